// Unfolds a deep branch of the tree in place. Without this, its link opens the branch as a page.
"use strict";

async function fillBranch({ target: branch }) {
  const link = branch.open && branch.querySelector(":scope > .deeper > a");
  if (!link) return;
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const paths = page.querySelector(".tree > ul");
  if (!link.isConnected) return;
  if (page.querySelector(".pager")) link.parentElement.before(paths);
  else link.parentElement.replaceWith(paths);
  // If the link stays, it leads to the rest; it must not be followed again from here.
  link.parentElement.className = "";
}

document.addEventListener("toggle", fillBranch, true);

// Steps between matches and sections without a reload, and keeps the XPath in step.
// The page works without it: each of these is a link.
"use strict";

{
  const record = document.getElementById("record");
  const xpath = document.getElementById("xpath");
  const stepper = document.querySelector(".stepper");

  const xpathOf = (inner) => {
    const steps = [];
    for (let at = inner.closest("[data-step]"); at; at = at.parentElement.closest("[data-step]")) {
      steps.unshift(at.dataset.step);
    }
    return [record.dataset.above, ...steps].join("/");
  };

  const elementAt = (path) => {
    const step = CSS.escape(path.slice(path.lastIndexOf("/") + 1));
    return [...record.querySelectorAll(`[data-step=${step}]`)].find((each) => xpathOf(each) === path);
  };

  const focusOn = (inner) => {
    const element = inner.closest("[data-step]");
    if (!element) return;
    record.querySelector("[data-focus]")?.removeAttribute("data-focus");
    if (element.parentElement !== record) element.toggleAttribute("data-focus", true);
    xpath.textContent = xpathOf(element);
  };

  // The address and the other view's link follow, so that the place can be shared and kept.
  const remember = (address) => {
    history.replaceState(null, "", address);
    for (const link of document.querySelectorAll("[data-view]")) {
      const other = new URL(address);
      other.searchParams.delete("view");
      if (new URL(link.href).searchParams.has("view")) other.searchParams.set("view", "source");
      link.href = other;
    }
  };

  const goTo = (target, address, block) => {
    document.getElementById("hit")?.removeAttribute("id");
    target.id = "hit";
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      fold.open = true;
    }
    focusOn(target);
    target.scrollIntoView({ block });
    remember(address);
  };

  const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

  stepper?.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    const target = link && record.querySelector(`[data-match="${link.dataset.to}"]`);
    if (!target || !isPlainClick(event)) return;
    event.preventDefault();
    goTo(target, link.href, "start");
    const [number, total] = [Number(link.dataset.to), Number(stepper.dataset.total)];
    const spelt = (count) => count.toLocaleString("en");
    stepper.querySelector("span").textContent = `Match ${spelt(number)} of ${spelt(total)}`;
    stepper.querySelectorAll("a").forEach((each, isNext) => {
      const address = new URL(each.href);
      each.dataset.to = isNext ? (number % total) + 1 : number - 1 || total;
      address.searchParams.set("match", each.dataset.to);
      each.href = address;
    });
  });

  document.addEventListener("keydown", (event) => {
    if (!["n", "p"].includes(event.key) || !isPlainClick(event)) return;
    if (!event.target.closest("input")) stepper?.querySelector(`[aria-keyshortcuts=${event.key}]`).click();
  });

  for (const outline of document.querySelectorAll(".outline")) {
    outline.addEventListener("click", (event) => {
      const link = event.target.closest("a[data-xpath]");
      const target = link && isPlainClick(event) && elementAt(link.dataset.xpath);
      if (!target) return;
      event.preventDefault();
      goTo(target, link.href, "start");
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
    });
  }

  record.addEventListener("click", (event) => {
    if (getSelection().isCollapsed) focusOn(event.target);
  });

  new IntersectionObserver(([heading]) => {
    document.querySelector(".running").classList.toggle("needless", heading.isIntersecting);
  }).observe(document.querySelector("h1"));

  // The clipboard is open to secure origins only. Elsewhere one click selects the XPath.
  const copy = document.getElementById("copy");
  copy.hidden = !navigator.clipboard;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(xpath.textContent);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
}

// While a badge on the page says that work is under way, keep each [data-live] part current.

const isBusy = () => document.querySelector("[data-live] .badge.busy") !== null;
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
// A form's CSRF token differs in every response, so markup would never compare equal.
const content = (part) => part.textContent + (part.querySelector("progress")?.value ?? "");

async function refresh() {
  const response = await fetch(location.href, { redirect: "manual" });
  if (response.status >= 500) return true;
  if (!response.ok) return false; // logged out, or the job is gone
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(part.id);
    if (twin && content(twin) !== content(part)) part.replaceChildren(...twin.childNodes);
  }
  return true;
}

for (let wait = 250; isBusy(); wait = Math.min(wait * 1.15, 3000)) {
  await pause(wait);
  // The server may be restarting, so a failed request is no reason to stop.
  if (!document.hidden && !(await refresh().catch(() => true))) break;
}

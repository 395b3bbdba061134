// Adds dropping, a check before sending, and progress to a form that also works without them.

const byId = (id) => document.getElementById(id);
const form = byId("upload");
const pickers = [...form.querySelectorAll("input[type=file]")];
const LISTED = 5;

const chosen = new Map(); // each File, by its name with its folders
let reading = Promise.resolve(); // dropped folders that are still being walked
let request = null;
let suggested = ""; // the name last offered for a new collection

const count = (number) => number.toLocaleString("en");
const totalBytes = () => [...chosen.values()].reduce((sum, file) => sum + file.size, 0);

function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["bytes", "KB", "MB", "GB"][power]}`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function complain(message) {
  byId("upload-error").replaceChildren(element("p", message, "notice bad"));
  byId("upload-error").focus();
}

function choose(files) {
  byId("upload-error").replaceChildren();
  const twins = files.filter(([name, file]) => {
    const earlier = chosen.get(name);
    return earlier && (earlier.size !== file.size || earlier.lastModified !== file.lastModified);
  });
  if (twins.length) complain(`Another ${twins[0][0]} was already chosen. The later one is kept.`);
  for (const [name, file] of files) chosen.set(name, file);

  const names = [...chosen.keys()].slice(0, LISTED);
  if (chosen.size > LISTED) names.push(`… and ${count(chosen.size - LISTED)} more`);
  byId("chosen").replaceChildren(...names.map((name) => element("li", name)));
  const number = `${count(chosen.size)} ${chosen.size === 1 ? "file" : "files"}`;
  byId("chosen-total").textContent = chosen.size ? `${number}, ${size(totalBytes())}` : "";
  byId("clear").hidden = !chosen.size;
  suggestName();
}

// A new collection is named after its one folder, archive or file, unless a name was typed.
function suggestName() {
  const field = form.elements.namedItem("name");
  if (!field || (field.value && field.value !== suggested)) return;
  const [top = "", ...others] = new Set([...chosen.keys()].map((name) => name.split("/")[0]));
  const stem = others.length ? "" : top.replace(/(\.(zip|tar|gz|tgz|xml))+$/i, "");
  const words = stem.normalize().toLowerCase().match(/[\p{L}\p{N}]+/gu);
  field.value = suggested = (words ?? []).join("-").slice(0, field.maxLength);
}

async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = entry.createReader();
  const found = [];
  // A folder comes in batches, of which the last is empty.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}

function takeDrop(event) {
  event.preventDefault();
  byId("drop").classList.remove("over");
  if (request) return;
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const parts = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
  });
  byId("chosen-total").textContent = "Reading…";
  const before = reading;
  reading = Promise.all([before, ...parts]).then(
    ([, ...found]) => choose(found.flat()),
    (error) => {
      choose([]);
      complain(`Something that was dropped cannot be read, so none of it was taken: ${error.message}`);
    },
  );
}

function showNewCollection() {
  const fields = byId("new-collection");
  if (fields) fields.hidden = fields.disabled = form.elements.collection.value !== "";
}

function post(body, onProgress = null) {
  return new Promise((resolve, reject) => {
    request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
    request.open("POST", form.action);
    request.upload.onprogress = onProgress;
    request.onload = () => resolve(request);
    request.onabort = () => reject(new Error("The upload was cancelled."));
    request.onerror = () =>
      reject(new Error("The connection broke, or a file changed since it was chosen. Try again."));
    request.send(body);
  });
}

function showProgress({ loaded, total }) {
  byId("sending").querySelector("progress").value = loaded / total;
  byId("sent").textContent =
    loaded < total ? `Sent ${size(loaded)} of ${size(total)}` : "Storing the files…";
  byId("cancel").hidden = loaded === total; // too late: the server has it all
}

// The server answers with this same page, its errors filled in.
function showRefusal({ status, responseText }) {
  const page = new DOMParser().parseFromString(responseText, "text/html");
  const error = page.getElementById("upload-error")?.textContent.trim();
  if (error) {
    if (page.querySelector("#upload-settings .errorlist")) {
      byId("upload-settings").replaceWith(page.getElementById("upload-settings"));
      showNewCollection();
    }
    complain(error);
  } else if (status === 413) {
    complain("The upload is larger than the server, or a proxy in front of it, accepts.");
  } else if (status < 400 || status === 403) {
    complain("Your login has ended, or may no longer upload. Reload this page.");
  } else {
    complain(`The server answered with status ${status}. Look under Jobs before you try again.`);
  }
}

function objection() {
  if (!chosen.size) return "Choose what to upload.";
  if (chosen.size > Number(form.dataset.mostFiles)) return form.dataset.tooManyFiles;
  const most = Number(form.dataset.mostBytes);
  return totalBytes() > most ? `An upload may be up to ${size(most)}. Send it in parts.` : "";
}

async function send() {
  await reading;
  if (objection()) return complain(objection());
  const body = new FormData(form);
  for (const picker of pickers) body.delete(picker.name);

  body.set("check", "1");
  const verdict = await post(body);
  if (verdict.status !== 204) return showRefusal(verdict);
  body.delete("check");
  for (const error of form.querySelectorAll(".errorlist, #upload-error > *")) error.remove();

  for (const [name, file] of chosen) body.append("files", file, name);
  showProgress({ loaded: 0, total: totalBytes() || 1 });
  byId("sending").hidden = false;
  byId("sending").scrollIntoView({ block: "nearest" });
  const answer = await post(body, showProgress);
  if (answer.status !== 200) return showRefusal(answer);
  request = null;
  location.assign(answer.responseURL);
  return "leaving";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("send").disabled = true;
  const outcome = await send().catch((error) => complain(error.message));
  request = null;
  if (outcome !== "leaving") rest();
});

function rest() {
  byId("send").disabled = false;
  byId("sending").hidden = byId("cancel").hidden = true;
  showNewCollection();
}

for (const picker of pickers) {
  picker.addEventListener("change", () => {
    choose([...picker.files].map((file) => [file.webkitRelativePath || file.name, file]));
    picker.value = "";
  });
}
byId("clear").addEventListener("click", () => {
  chosen.clear();
  choose([]);
  pickers[0].focus();
});
byId("cancel").addEventListener("click", () => request?.abort());
form.addEventListener("change", showNewCollection);

// Anywhere on the page, since a near miss would make the browser open the file instead.
document.addEventListener("drop", takeDrop);
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").classList.add("over");
});
document.addEventListener("dragleave", () => byId("drop").classList.remove("over"));
addEventListener("beforeunload", (event) => request && event.preventDefault());
addEventListener("pageshow", rest); // also on coming back to the page

form.classList.add("scripted");
form.querySelector(".with-script").hidden = false;

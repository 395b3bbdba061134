// Completion for tag and keyword boxes, as ARIA comboboxes. Every page works without it.
"use strict";

const PAUSE_MS = 60;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function ask(address, form, parameters, signal) {
  const query = new URLSearchParams(parameters);
  for (const name of new FormData(form).getAll("collection")) query.append("collection", name);
  const response = await fetch(`${address}?${query}`, { signal });
  return response.ok ? response.json() : {};
}

async function tagChoices(input, signal) {
  const { tags = [] } = await ask(input.dataset.tags, input.form, { prefix: input.value }, signal);
  return tags.map(({ tag, count }) => (
    { text: tag, value: tag, note: count.toLocaleString("en"), className: "is-tag" }
  ));
}

async function wordChoices(input, signal) {
  if (!input.value.trim() || input.selectionEnd < input.value.length) return [];
  const asked = { q: input.value, tag: input.form.elements.tag.value };
  const { completions = [] } = await ask(input.dataset.words, input.form, asked, signal);
  return completions.map(({ text, query, kind }) => (
    { text, value: query, note: kind === "word" ? "" : kind, className: "" }
  ));
}

function complete(input, number) {
  const choicesFor = input.dataset.tags ? tagChoices : wordChoices;
  const list = element("ul", { id: `completions-${number}`, className: "completions", role: "listbox", ariaLabel: "Completions", hidden: true });
  let choices = [];
  let active = -1;
  let timer;
  let asking;
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list);

  function activate(index) {
    active = index;
    [...list.children].forEach((item, at) => { item.ariaSelected = at === index; });
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function show(found) {
    // A lone completion that is already typed would only cover the page.
    choices = found.length === 1 && found[0].value === input.value ? [] : found;
    list.replaceChildren(...choices.map(({ text, note, className }, at) => element(
      "li",
      { id: `${list.id}-${at}`, role: "option", onclick: () => choose(at) },
      element("bdi", { className }, text),
      element("span", { className: "count" }, note),
    )));
    list.hidden = !choices.length;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function cancel() {
    clearTimeout(timer);
    asking?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function refresh() {
    cancel();
    activate(-1);
    timer = setTimeout(() => {
      asking = new AbortController();
      // A request that was cancelled or failed leaves a plain text box, which still works.
      choicesFor(input, asking.signal).then(show, () => {});
    }, PAUSE_MS);
  }

  function choose(index) {
    input.value = choices[index].value;
    close();
  }

  input.addEventListener("input", refresh);
  input.addEventListener("click", () => input.value || refresh());
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const places = choices.length + 1; // the box itself is one
      if (list.hidden) refresh();
      else activate(((active + 1 + step + places) % places) - 1);
    } else if (event.key === "Escape") {
      close();
    } else if (active >= 0 && (event.key === "Enter" || event.key === "Tab")) {
      choose(active);
      // A tag is chosen on the way to the keywords; anything else is the last thing to say.
      if (event.key === "Enter" && input.id === "tag") {
        event.preventDefault();
        input.form.elements.q.focus();
      }
    }
  });
}

document.querySelectorAll("[data-tags], [data-words]").forEach(complete);

// Empty boxes stay out of the address.
document.addEventListener("formdata", ({ target: form, formData }) => {
  for (const name of ["tag", "q", "sort", "by", "name", "column"]) {
    if (form.method !== "get" || !formData.has(name)) continue;
    const filled = formData.getAll(name).filter(Boolean);
    formData.delete(name);
    for (const value of filled) formData.append(name, value);
  }
}, true);

// Sends forms without leaving the page, and shows a screen anew when the files have changed.
// All that it shows is worded and worked out by stagewise.
"use strict";

const WATCH_MS = 2000;
const TYPING_MS = 200;
let queue = Promise.resolve();
let waiting = 0;
let isBehind = false;
// Showing or loading a screen anew would call off the way to the next one.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
for (const type of ["pageshow", "pointerdown", "keydown"]) addEventListener(type, () => (isLeaving = false));

function tell(text) {
  document.getElementById("message").textContent = text;
}

// One request at a time, so that answers cannot overtake each other.
function inTurn(work) {
  waiting += 1;
  queue = queue
    .then(work)
    .catch(() => tell(document.body.dataset.offline))
    .finally(() => {
      waiting -= 1;
      document.body.classList.remove("busy");
    });
}

function isEdited(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.tagName !== "SELECT") return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max([...field.options].findIndex((o) => o.defaultSelected), 0);
}

// What was typed and not yet sent stays, and so does the keyboard's place.
function show(page, url, sentForm, refusedForm) {
  if (isLeaving) return;
  const [old, fresh] = [document, page].map((each) => each.querySelector("main"));
  const fields = [...old.querySelectorAll("input[id], select[id], textarea[id]")];
  const isSameScreen = url === location.href;
  const edited = fields.filter((field) => isSameScreen && field.form !== sentForm && isEdited(field));
  const { id, selectionStart, selectionEnd } = document.activeElement;
  // Keys may have been pressed since the request left.
  const typed = document.activeElement.matches("[type=search], [data-waits]") && document.activeElement;
  const [oldPdf, freshPdf] = [old, fresh].map((each) => each.querySelector("iframe"));
  if (oldPdf && oldPdf.getAttribute("src") === freshPdf?.getAttribute("src")) {
    old.querySelector("aside").replaceWith(fresh.querySelector("aside"));
  } else {
    old.replaceWith(fresh);
  }
  for (const field of typed ? [...edited, typed] : edited) {
    const twin = document.getElementById(field.id);
    if (twin) Object.assign(twin, { value: field.value, checked: field.checked });
    // An edit stays an edit of the text that it began from, until stagewise has warned of another.
    const [was, now] = [field, twin].map((each) => each?.form?.elements.was);
    if (was && now && !refusedForm?.contains(field)) now.value = was.value;
  }
  const focused = id && document.getElementById(id);
  if (focused) {
    focused.focus({ preventScroll: true });
    if (selectionStart != null) focused.setSelectionRange(selectionStart, selectionEnd);
  }
  document.body.dataset.version = page.body.dataset.version;
  history.replaceState(null, "", url);
  document.dispatchEvent(new Event("shown"));
}

async function fetchPage(url, options) {
  const response = await fetch(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A button that is replaced while it is held down loses its click.
  while (document.querySelector(":is(a, button, label):active")) await new Promise((go) => setTimeout(go, 20));
  return [response, page];
}

function problemsOn(page) {
  return [...page.querySelectorAll("#problems p")].map((p) => p.textContent).join("\n");
}

async function refresh(refusedForm) {
  const [response, page] = await fetchPage(location.href);
  if (!page.querySelector("main")) throw new Error(response.statusText);
  const texts = [...document.querySelectorAll("textarea")];
  if (!response.ok && texts.some((text) => isEdited(text) || text === document.activeElement)) {
    // The screen stays with what is being written, as a sheet is often unreadable while it is saved.
    document.body.dataset.version = page.body.dataset.version;
    isBehind = true;
    return tell(problemsOn(page));
  }
  if (isBehind) tell("");
  isBehind = false;
  const [old, fresh] = [document, page].map((each) => each.querySelector(".masthead").textContent);
  if (old === fresh) show(page, response.url, undefined, refusedForm);
  else if (!isLeaving) location.reload();
}

async function send(form, button, values) {
  const isPost = (button?.getAttribute("formmethod") ?? form.getAttribute("method")) === "post";
  const url = form.getAttribute("action");
  document.body.classList.toggle("busy", isPost);
  const [response, page] = await (isPost
    ? fetchPage(url, { method: "POST", body: values })
    : fetchPage(`${url}?${values}`));
  if (!response.ok) {
    if (form.hasAttribute("data-on-change") && isPost) form.reset();
    await refresh(form);
    tell(problemsOn(page) || `${response.status} ${response.statusText}`);
  } else if (form.hasAttribute("data-reload") || button?.hasAttribute("data-reload")) {
    location.assign(response.url);
  } else {
    tell("");
    show(page, response.url, form);
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  event.preventDefault();
  // The second click of a double click would record the decision twice.
  if (button && form.dataset.isSending) return;
  const values = new URLSearchParams(new FormData(form, button));
  if (button) form.dataset.isSending = "yes";
  inTurn(() => send(form, button, values).finally(() => delete form.dataset.isSending));
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.hasAttribute("data-on-change") && !target.hasAttribute("data-waits")) {
    target.form.requestSubmit();
  }
});

let typing;
document.addEventListener("input", ({ target }) => {
  if (!target.form?.hasAttribute("data-on-input")) return;
  clearTimeout(typing);
  typing = setTimeout(() => document.getElementById(target.id).form.requestSubmit(), TYPING_MS);
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "message") tell("");
});

// The second click of a double click may land on the button that has taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

// A report must not be read and approved without the comment that the tester believes is in it.
addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("textarea")].some(isEdited)) event.preventDefault();
});

setInterval(() => {
  if (waiting || document.hidden || document.querySelector(".moving, [data-follows-itself]")) return;
  inTurn(async () => {
    const response = await fetch(document.body.dataset.watch);
    if (!response.ok) throw new Error(response.statusText);
    if ((await response.text()) !== document.body.dataset.version) await refresh();
  });
}, WATCH_MS);

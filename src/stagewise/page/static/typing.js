// Saves each value of a test as it is typed, and moves through the stages by keyboard.
"use strict";

const PAUSE_MS = 700;
const typingScreen = document.getElementById("typing").dataset;
// For each field that is not yet saved: the texts that the file may hold meanwhile.
const unsaved = new Map();
let saving = Promise.resolve();
let failure = "";
let latest = null;
let pause = null;
let drawnValues = "";
let isDrawing = false;
let isDrawn = true;

const allCells = () => [...document.querySelectorAll("[data-cell]")];

function fail(text) {
  if (text || failure) tell(text);
  failure = text;
  const status = document.getElementById("saved");
  status.textContent = unsaved.size ? typingScreen.unsaved : typingScreen.allSaved;
  status.classList.toggle("unsaved", Boolean(text) && unsaved.size > 0);
}

function post(field) {
  const body = new URLSearchParams({ entry: typingScreen.entry, field: field.id, value: field.value });
  for (const text of unsaved.get(field)) body.append("was", text);
  unsaved.get(field).add(field.value);
  // With keepalive, a value is sent even as its tab closes.
  return fetch(typingScreen.save, { method: "POST", body, keepalive: true });
}

// Sends what is unsaved, or else asks what another tab has changed.
async function exchange() {
  for (;;) {
    const [field] = unsaved.keys();
    const value = field?.value;
    const response = await (field ? post(field) : fetch(typingScreen.state));
    const state = await response.json();
    if (response.status === 409 && field) {
      unsaved.delete(field);
      field.value = field.dataset.saved;
      tell(state.problem);
      continue;
    }
    if (!response.ok) return fail(state.problem);
    if (field?.value === value) unsaved.delete(field);
    showState(state, field);
    fail("");
    if (!unsaved.size) return;
  }
}

function save() {
  saving = saving.then(exchange).catch(() => fail(document.body.dataset.offline));
  return saving;
}

function addStage(stage) {
  const last = document.querySelector(".stages tbody:last-of-type");
  const row = last.cloneNode(true);
  const renumbered = (text) => text.replace(/\d+(?=(-flag)?$)/, stage);
  row.dataset.stage = row.querySelector("th").textContent = stage;
  for (const each of row.querySelectorAll("[id]")) {
    for (const name of ["id", "aria-label", "aria-describedby"].filter((n) => each.hasAttribute(n))) {
      each.setAttribute(name, renumbered(each.getAttribute(name)));
    }
  }
  last.after(row);
}

function showState(state, sent) {
  for (const stage of state.stages) {
    if (!document.getElementById(`lactate-${stage}`)) addStage(stage);
  }
  for (const field of allCells().filter((each) => !unsaved.has(each))) {
    const value = state.values[field.id] ?? "";
    const isUntouched = field.value === field.dataset.saved && field !== sent;
    // What is being typed keeps its spelling until the field is left.
    if (field !== document.activeElement || (isUntouched && value !== field.dataset.saved)) {
      field.value = value;
    }
    if (field === sent || field.value === value) field.dataset.saved = value;
  }
  latest = state;
  if (!pause && !unsaved.size) showFlagsAndCurve();
}

// These wait for a pause or the next field, as the 1 of 138 is no heart rate to warn of.
function showFlagsAndCurve() {
  clearTimeout(pause);
  pause = null;
  if (!latest || unsaved.size) return;
  for (const field of allCells()) {
    const flag = latest.flags[field.id] ?? "";
    const note = document.getElementById(`${field.id}-flag`);
    if (note.textContent !== flag) note.textContent = flag;
    field.setAttribute("aria-invalid", Boolean(flag));
  }
  const values = JSON.stringify(latest.values);
  if (values !== drawnValues) draw();
  drawnValues = values;
}

document.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(showFlagsAndCurve, PAUSE_MS);
});
// A flag that appeared under a pressed mouse button would move the button away from its click.
document.addEventListener("keyup", ({ key }) => /^(Enter|Tab|Arrow)/.test(key) && showFlagsAndCurve());

// The curve has its own requests, so that no value waits for a picture.
async function draw() {
  isDrawn = false;
  if (isDrawing) return;
  isDrawing = true;
  while (!isDrawn) {
    isDrawn = true;
    const answer = await fetch(typingScreen.curve).then((r) => r.json(), () => ({}));
    if (answer.curve) document.getElementById("growing").innerHTML = answer.curve;
  }
  isDrawing = false;
}

function note(field) {
  if (!unsaved.has(field)) unsaved.set(field, new Set([field.dataset.saved]));
}

// Half of a correction must not reach the report of a finished test, which waits for the whole.
document.addEventListener("finished" in typingScreen ? "change" : "input", ({ target }) => {
  if (!target.matches("[data-cell]")) return;
  const isWaiting = unsaved.size > 0;
  note(target);
  if (!isWaiting) save();
  fail(failure);
});

function saveAtOnce() {
  const field = document.activeElement;
  if (field.matches("[data-cell]") && field.value !== field.dataset.saved) note(field);
  for (const each of unsaved.keys()) post(each).catch(() => {});
}
addEventListener("pagehide", saveAtOnce);
addEventListener("beforeunload", (event) => {
  if (failure && unsaved.size) event.preventDefault();
});

// A form waits for the values, and is not sent without them.
document.addEventListener(
  "submit",
  (event) => {
    if (!unsaved.size || event.target.matches(".settings")) return;
    event.preventDefault();
    event.stopPropagation();
    save().then(() => unsaved.size || event.target.requestSubmit(event.submitter));
  },
  true,
);

function nextField(field, key) {
  const [heading] = field.id.split("-");
  const step = key === "ArrowUp" ? -1 : 1;
  const fields = key === "Enter"
    ? allCells().filter((each) => each === field || heading === "load" === each.id.startsWith("load-"))
    : allCells().filter((each) => each.id.startsWith(`${heading}-`));
  return field.id === "stop_reason" ? document.getElementById("finish") : fields[fields.indexOf(field) + step];
}

document.addEventListener("keydown", (event) => {
  const { target: field, key } = event;
  if (!field.matches("input[data-cell]") || event.isComposing) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    document.getElementById("last_stage_duration").focus();
  } else if (key === "Enter" || (["ArrowUp", "ArrowDown"].includes(key) && field.closest(".stages"))) {
    event.preventDefault();
    const next = nextField(field, key);
    next?.focus();
    next?.select?.();
  }
});

setInterval(() => (unsaved.size || !document.hidden) && save(), WATCH_MS);

const readings = allCells().filter((field) => field.id.startsWith("lactate-"));
if (!("finished" in typingScreen)) readings[readings.findLastIndex((field) => field.value) + 1]?.focus();

// The handles and samples on a test's curve. A handle stops only at the loads that stagewise lists,
// each as [place in percent, label, value to send].
"use strict";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
const LAST_KEY_MS = 500;
const LAST_METHOD_MS = 1500;
const LEAST_DRAG_PIXELS = 3;
// A choice by keyboard is sent once the keys rest, or as soon as the tester turns to something else.
let unsent;

function sendLater(field, form, ms) {
  clearTimeout(unsent?.timer);
  field.classList.add("moving");
  unsent = { field, form, timer: setTimeout(sendNow, ms) };
}

function sendNow({ isLeaving } = {}) {
  if (!unsent) return;
  const { field, form, timer } = unsent;
  unsent = undefined;
  clearTimeout(timer);
  field.classList.remove("moving");
  const body = new URLSearchParams(new FormData(form));
  if (isLeaving) navigator.sendBeacon(form.getAttribute("action"), body);
  else inTurn(() => send(form, null, body));
}

function prepareHandle(handle, curve, stops) {
  const form = document.getElementById(handle.dataset.form);
  let grabbed;

  function nearest(place) {
    const distances = stops.map(([at]) => Math.abs(at - place));
    return distances.indexOf(Math.min(...distances));
  }

  function place() {
    return parseFloat(handle.style.left);
  }

  function keepFlagInside() {
    handle.classList.toggle("at-start", place() < 14);
    handle.classList.toggle("at-end", place() > 86);
  }

  function moveTo(index) {
    const [at, label, value] = stops[Math.max(0, Math.min(index, stops.length - 1))];
    handle.classList.add("moving");
    handle.style.left = `${at}%`;
    handle.querySelector("output").textContent = label;
    handle.setAttribute("aria-valuenow", at);
    handle.setAttribute("aria-valuetext", label);
    form.elements.value.value = value;
    keepFlagInside();
  }

  function release() {
    grabbed = undefined;
    if (handle.classList.contains("moving")) sendLater(handle, form, 0);
  }

  handle.addEventListener("pointerdown", (event) => {
    grabbed = { x: event.clientX, place: place() };
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", (event) => {
    const way = grabbed && event.clientX - grabbed.x;
    if (grabbed && (Math.abs(way) >= LEAST_DRAG_PIXELS || handle.classList.contains("moving"))) {
      moveTo(nearest(grabbed.place + (100 * way) / curve.clientWidth));
    }
  });
  handle.addEventListener("lostpointercapture", release);
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    moveTo(nearest(place()) + KEYS[event.key]);
    sendLater(handle, form, LAST_KEY_MS);
  });
  keepFlagInside();
}

function markTicked() {
  for (const spot of document.querySelectorAll(".spot")) {
    spot.classList.toggle("ticked", spot.control.checked);
  }
}

function prepareCurve() {
  const curve = document.querySelector(".curve");
  const stops = curve ? JSON.parse(curve.dataset.stops) : [];
  if (stops.length) curve.querySelectorAll(".handle").forEach((h) => prepareHandle(h, curve, stops));
  markTicked();
}

let isByKey = false;
addEventListener("keydown", ({ key }) => {
  isByKey = key !== "Enter";
  if (!isByKey) sendNow();
});
addEventListener("pointerdown", () => (isByKey = false));
addEventListener("focusout", () => sendNow());
addEventListener("beforeunload", () => sendNow({ isLeaving: true }));
addEventListener("pagehide", () => sendNow({ isLeaving: true }));

// A closed list of methods reports a change for each arrow key.
function holdBackMethod(event) {
  if (!isByKey || !event.target.matches(".card [name=method]")) return;
  event.stopPropagation();
  sendLater(event.target, event.target.form, LAST_METHOD_MS);
}
addEventListener("change", holdBackMethod, true);

// A link waits for the decisions that are on their way, and is not followed if one is refused.
addEventListener("click", (event) => {
  const link = document.querySelector(".curve") && event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  sendNow();
  if (!waiting) return;
  event.preventDefault();
  tell("");
  inTurn(() => document.getElementById("message").textContent || location.assign(link.href));
});

document.addEventListener("change", markTicked);
document.addEventListener("shown", prepareCurve);
prepareCurve();

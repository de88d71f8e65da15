// The cart screen: drags the stages, and sends a click on a plot or a chosen file.
"use strict";

// Where the pointer is, in the drawing's units and as a value of its horizontal axis.
function pointedAt(svg, event) {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const [low, high, start, end] = JSON.parse(svg.dataset.axis);
  return { x, value: low + ((x - start) / (end - start)) * (high - low) };
}

document.addEventListener("pointerdown", (down) => {
  const svg = down.target.closest("#breaths");
  if (!svg || down.button) return;
  const from = pointedAt(svg, down);
  const start = JSON.parse(svg.parentElement.dataset.start);
  const [stages, field] = ["stages", "start"].map((id) => document.getElementById(id));
  const follow = (event) => {
    const to = pointedAt(svg, event);
    const seconds = Math.max(Math.round(start === null ? to.value : start + to.value - from.value), 0);
    field.value = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    stages.setAttribute("transform", `translate(${to.x - from.x})`);
    return Math.abs(to.x - from.x);
  };
  const end = (event) => {
    svg.onpointermove = svg.onpointerup = svg.onpointercancel = null;
    svg.classList.remove("moving");
    const isMeant = event.type === "pointerup" && (follow(event) > 2 || start === null);
    if (isMeant) field.form.requestSubmit();
    else stages.removeAttribute("transform");
    field.form.reset();
  };
  svg.setPointerCapture(down.pointerId);
  svg.classList.add("moving");
  Object.assign(svg, { onpointermove: follow, onpointerup: end, onpointercancel: end });
});

document.addEventListener("pointermove", (event) => {
  const svg = event.target.closest?.(".gases svg");
  for (const line of svg ? document.querySelectorAll(".gases .pointer") : []) {
    line.setAttribute("transform", `translate(${pointedAt(svg, event).x})`);
  }
});

document.addEventListener("click", (event) => {
  const svg = event.target.closest(".gases svg");
  if (!svg || event.detail > 1) return;
  const form = document.getElementById("click-form");
  form.elements.vo2.value = Math.round(pointedAt(svg, event).value);
  form.requestSubmit();
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "upload" || !target.files.length) return;
  const values = new FormData(target.form);
  target.value = "";
  inTurn(() => send(target.form, undefined, values));
});

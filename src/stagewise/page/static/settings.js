// Keeps what was typed during the set-up, and lets only reviewed settings be saved.
"use strict";

function restoreKept() {
  for (const field of document.querySelectorAll("[data-kept]")) {
    field.value = sessionStorage.getItem(field.dataset.kept) ?? field.value;
  }
}

let lastReview = "";
let columnsScrolled = 0;

document.addEventListener("scroll", ({ target }) => {
  if (target.id === "columns") columnsScrolled = target.scrollLeft;
}, true);

document.addEventListener("input", ({ target }) => {
  if (target.dataset.kept) sessionStorage.setItem(target.dataset.kept, target.value);
  // Its button would save the form as it was before this edit.
  if (target.form?.id === "setup") document.querySelector("form#review button")?.setAttribute("disabled", "");
});

document.addEventListener("submit", ({ target }) => {
  if (target.id === "setup") lastReview = "";
});

document.addEventListener("shown", () => {
  restoreKept();
  document.getElementById("columns")?.scrollTo(columnsScrolled, 0);
  const review = document.getElementById("review");
  if (review && lastReview !== location.href) review.focus();
  lastReview = location.href;
});

// A new name or language at the top loads the page again, under settings that are half filled in.
document.querySelector(".settings").addEventListener("change", () => {
  const fields = [...document.querySelectorAll("#setup [id]:is(input, select)")].filter(isEdited);
  sessionStorage.unsent = JSON.stringify(fields.map(({ id, value, checked }) => ({ id, value, checked })));
});

for (const state of JSON.parse(sessionStorage.unsent ?? "[]")) {
  Object.assign(document.getElementById(state.id) ?? {}, state);
  document.querySelector("form#review button")?.setAttribute("disabled", "");
}
delete sessionStorage.unsent;
restoreKept();

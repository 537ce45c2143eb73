"use strict";

const search = document.getElementById("search");
const menus = [...document.querySelectorAll("#filters select")];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const failures = [...document.querySelectorAll("#failures li")].map((element) => {
  const parts = [...element.querySelectorAll("p, .label, .reason, .steps")];
  return { element, text: fold(parts.map((part) => part.textContent).join("\n")) };
});

function filter() {
  const words = fold(search.value).split(/\s+/);
  const chosen = menus.filter((menu) => menu.value);
  let shown = 0;
  for (const { element, text } of failures) {
    const matches =
      chosen.every((menu) => element.dataset[menu.name] === menu.value) &&
      words.every((word) => text.includes(word));
    element.hidden = !matches;
    shown += matches;
  }
  document.getElementById("shown").value = `${shown} of ${failures.length}`;
  document.getElementById("nothing").hidden = shown > 0;
}

for (const event of ["input", "change"]) {
  document.getElementById("filters").addEventListener(event, filter);
}
// A browser may restore the filters' values when the page is reloaded.
window.addEventListener("pageshow", filter);

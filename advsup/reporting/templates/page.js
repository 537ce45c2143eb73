const byId = (id) => document.getElementById(id);
const menus = [...document.querySelectorAll("#filters select")];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const failures = [...byId("list").children].map((element, at) => {
  const [source, paraphrase, cause] = report.pairs[at];
  return { element, source, paraphrase, cause, key: JSON.stringify([source, paraphrase]) };
});
const causeRows = [...document.querySelectorAll(".causes li")].map((element) => {
  const cause = JSON.parse(element.dataset.cause);
  return { element, cause, key: JSON.stringify(cause) };
});
const rows = [...causeRows, ...failures];
let most = report.step;
let onlyCause = null;

// Filtering

function searchable(failure) {
  const parts = [...failure.element.querySelectorAll("p, .label, .reason, .steps, .note")];
  return (failure.text ??= fold(parts.map((part) => part.textContent).join("\n")));
}

function filter() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const chosen = menus.filter((menu) => menu.value);
  const texts = new Set();
  let count = 0;
  for (const failure of failures) {
    const { element } = failure;
    const matches =
      (onlyCause === null || failure.cause === onlyCause) &&
      chosen.every((menu) => element.dataset[menu.name] === menu.value) &&
      words.every((word) => searchable(failure).includes(word));
    if (matches) texts.add(`${element.dataset.group} ${element.dataset.id}`);
    count += matches;
    const isHidden = !matches || count > most;
    if (element.hidden !== isHidden) element.hidden = isHidden;
  }
  const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  byId("shown").value = `${plural(count, "paraphrase")} of ${plural(texts.size, "text")}`;
  byId("nothing").hidden = count > 0;
  byId("more").hidden = count <= most;
  byId("any-cause").hidden = onlyCause === null;
  byId("any-cause").textContent = `Only ${onlyCause}. Show all causes`;
}

function showCause(cause) {
  onlyCause = cause;
  most = report.step;
  filter();
  byId("search").focus();
}

// Marking

const keyOf = (mark) => JSON.stringify(mark.cause ?? [mark.source, mark.paraphrase]);
const marks = new Map(report.marks.map((mark) => [keyOf(mark), mark]));
// What was pressed on this page, by the row's position, so that the browser stores no text.
let pressed = {};
try {
  pressed = JSON.parse(localStorage.getItem(`advsup ${report.id}`)) ?? {};
} catch {} // A sandbox has no storage.

function setMark({ key, source, paraphrase, cause }, verdict) {
  if (!verdict) marks.delete(key);
  else marks.set(key, source === undefined ? { cause, verdict } : { source, paraphrase, verdict });
}

const verdictOf = (row) => (marks.get(row.key) ?? marks.get(JSON.stringify(row.cause)))?.verdict ?? "";

function drawMarks() {
  for (const row of rows) {
    const verdict = verdictOf(row);
    if (verdict === (row.element.dataset.mark ?? "")) continue;
    row.element.dataset.mark = verdict;
    for (const button of row.element.querySelectorAll(".marks button")) {
      button.setAttribute("aria-pressed", button.value === verdict);
    }
  }
  byId("export").disabled = !marks.size;
  byId("export").textContent = `Export marks (${marks.size})`;
}

function press(at, verdict) {
  pressed[at] = marks.get(rows[at].key)?.verdict === verdict ? "" : verdict;
  setMark(rows[at], pressed[at]);
  drawMarks();
  try {
    localStorage.setItem(`advsup ${report.id}`, JSON.stringify(pressed));
  } catch {}
}

function exportMarks() {
  // A cause's failures are listed too, since a long rewording need not show its cause.
  const lines = new Map(marks);
  for (const failure of failures.filter(verdictOf)) {
    const { key, source, paraphrase } = failure;
    lines.set(key, { source, paraphrase, verdict: verdictOf(failure) });
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([...lines.values()].map((one) => `${JSON.stringify(one)}\n`)));
  link.download = "verdicts.jsonl";
  link.click();
}

document.addEventListener("click", ({ target }) => {
  const item = target.closest("li");
  const at = rows.findIndex((row) => row.element === item);
  if (target.matches(".marks button")) press(at, target.value);
  else if (target.matches(".show")) showCause(rows[at].cause);
});
byId("any-cause").addEventListener("click", () => showCause(null));
byId("export").addEventListener("click", exportMarks);
byId("more").addEventListener("click", () => {
  const before = new Set(failures.filter((one) => !one.element.hidden));
  most *= 3;
  filter();
  failures.find((one) => !one.element.hidden && !before.has(one)).element.querySelector("button").focus();
});
for (const event of ["input", "change"]) byId("filters").addEventListener(event, filter);
// A browser may restore the filters' values when the page is reloaded.
window.addEventListener("pageshow", filter);
for (const [at, verdict] of Object.entries(pressed)) if (rows[at]) setMark(rows[at], verdict);
drawMarks();

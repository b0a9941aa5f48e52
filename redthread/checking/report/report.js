const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isOn = (id) => document.getElementById(id)?.checked;
const form = document.getElementById("filters");
const search = document.getElementById("search");
const notes = all("aside");
const marks = all("mark").map((mark) => [mark, mark.dataset.notes.split(" ")]);
const marksOf = new Map(notes.map((note) => [note.id, []]));
for (const [mark, ids] of marks) for (const id of ids) marksOf.get(id).push(mark);
const tickOf = (note) => note.querySelector("footer input");
const wordsOf = new Map(notes.map((note) => [
  note, [note, ...marksOf.get(note.id)].map((part) => part.textContent).join(" ").toLowerCase(),
]));

// A browser may refuse storage to a file, and then ticks last only until the page is closed.
const store = `redthread done: ${document.title}`;
try {
  const done = new Set(JSON.parse(localStorage.getItem(store)));
  for (const note of notes) tickOf(note).checked = done.has(note.id);
} catch {}
function keepTicks() {
  const done = notes.filter((note) => tickOf(note).checked).map((note) => note.id);
  try { localStorage.setItem(store, JSON.stringify(done)); } catch {}
}

function filter() {
  const kinds = new Set(all("[name=kind]:checked").map((box) => box.value));
  const words = search.value.trim().toLowerCase();
  const [blocking, fresh, undone] = ["only-blocking", "only-new", "hide-done"].map(isOn);
  const shown = new Set();
  for (const note of notes) {
    const wanted = kinds.has(note.dataset.kinds) && wordsOf.get(note).includes(words)
      && !(blocking && note.classList.contains("minor"))
      && !(fresh && !note.classList.contains("new")) && !(undone && tickOf(note).checked);
    if (wanted) shown.add(note.id);
    note.classList.toggle("off", !wanted);
  }
  for (const [mark, ids] of marks) mark.classList.toggle("off", !ids.some((id) => shown.has(id)));
  for (const entry of all("[data-for]")) entry.hidden = !shown.has(entry.dataset.for);
  for (const link of all("nav .chapters a")) {
    const chapter = document.getElementById(link.hash.slice(1));
    link.lastElementChild.textContent = all("aside:not(.off)", chapter).length || "";
  }
  const marked = new Set(all("aside:not(.off), mark:not(.off)").map((one) => one.closest(".scene > div")));
  for (const row of all(".marked")) if (!marked.has(row)) row.classList.remove("marked");
  for (const row of marked) row.classList.add("marked");
  document.body.classList.toggle("brief", isOn("only-marked"));
  document.getElementById("shown").value = `${shown.size} of ${notes.length}`;
}

// The next of `among` after the focus, if that is on the screen, or else after what is.
function step(among, direction) {
  const focused = document.activeElement.closest("aside, .chapter");
  const box = focused?.getBoundingClientRect();
  const seen = box && box.bottom >= 0 && box.top < innerHeight;
  const from = seen ? focused : document.elementFromPoint(innerWidth / 2, 110) ?? form;
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = among.filter((one) => !one.contains(from) && from.compareDocumentPosition(one) & side);
  const next = (beyond.length ? beyond : among).at(Math.min(direction, 0));
  next?.scrollIntoView({ block: next.matches("aside") ? "center" : "start" });
  next?.focus({ preventScroll: true });
}

const keys = {
  n: () => step(all("aside:not(.off)"), 1),
  p: () => step(all("aside:not(.off)"), -1),
  "]": () => step(all(".chapter"), 1),
  "[": () => step(all(".chapter"), -1),
  "/": () => search.focus(),
  x: () => document.activeElement.closest("aside")?.querySelector("footer input").click(),
};
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    search.blur();
    form.querySelector("details").open = false;
  }
  if (event.target === search || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
form.addEventListener("submit", (event) => { event.preventDefault(); keys.n(); });
form.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  for (const box of all("[name=kind]")) box.checked = target.value === "all";
  filter();
});
document.addEventListener("input", ({ target }) => {
  if (target.closest("aside")) keepTicks();
  filter();
});
document.addEventListener("click", ({ target }) => {
  const ids = target.closest("mark:not(.off)")?.dataset.notes.split(" ") ?? [];
  const note = ids.map((id) => document.getElementById(id)).find((one) => !one.matches(".off"));
  if (note && getSelection().isCollapsed) note.focus();
});
document.addEventListener("focusin", ({ target }) => {
  for (const mark of all("mark.current")) mark.classList.remove("current");
  for (const mark of marksOf.get(target.closest("aside")?.id) ?? []) mark.classList.add("current");
});
filter();

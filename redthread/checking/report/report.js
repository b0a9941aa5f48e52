const filters = document.querySelector("fieldset");
filters.addEventListener("change", () => {
  const shown = new Set([...filters.querySelectorAll(":checked")].map((box) => box.value));
  for (const element of document.querySelectorAll("[data-kinds]")) {
    element.classList.toggle("off", !element.dataset.kinds.split(" ").some((kind) => shown.has(kind)));
  }
});
document.addEventListener("keydown", (event) => {
  const step = { n: 1, p: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
  const notes = [...document.querySelectorAll("aside:not(.off)")];
  const at = notes.indexOf(document.activeElement);
  const next = notes.at((at < 0 ? Math.min(step, 0) : at + step) % notes.length);
  next?.focus();
  next?.scrollIntoView({ block: "center" });
});

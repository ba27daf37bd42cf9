// The arrow keys lead to the previous and the next item, unless the focus is somewhere that needs them.

const RELATIONS = { ArrowLeft: "prev", ArrowRight: "next" };

document.addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (isModified || event.target.closest("input, textarea, select, [role=group]")) return;
  document.querySelector(`a[href][rel=${RELATIONS[event.key]}]`)?.click();
});

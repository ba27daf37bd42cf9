// The search page: keyboard use of the suggestions, and keeping the visitor's place when the results are replaced.

const box = document.getElementById("typed");
const list = document.getElementById("suggestions");
const finder = document.getElementById("finder");

function showSuggestions(shown) {
  list.hidden = !shown;
  box.setAttribute("aria-expanded", shown);
  highlight(null);
}

function highlight(option) {
  for (const other of list.children) other.setAttribute("aria-selected", other === option);
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

box.addEventListener("keydown", (event) => {
  const options = list.hidden ? [] : [...list.children];
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown" && options.length) highlight(options[(at + 1) % options.length]);
  else if (event.key === "ArrowUp" && options.length) highlight(options.at(Math.max(at, 0) - 1));
  else if (event.key === "Enter" && at >= 0) options[at].click();
  else if (event.key === "Escape" && options.length) showSuggestions(false);
  else return;
  event.preventDefault();
});
box.addEventListener("blur", () => showSuggestions(false));
list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose focus first

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target !== finder || !box.form.contains(detail.elt)) return;
  box.value = "";
  showSuggestions(false);
});

finder.addEventListener("click", (event) => {
  if (!event.target.matches("[data-edit]")) return;
  event.preventDefault();
  const field = document.getElementById(event.target.hash.slice(1));
  field.closest("details").open = document.getElementById("picker").open = true;
  (field.querySelector("summary") ?? field).focus();
  field.select?.();
});

let opened = new Map();
let scrolled = 0;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== finder) return;
  opened = new Map([...finder.querySelectorAll("details")].map((part) => [part.id, part.open]));
  scrolled = document.getElementById("picker")?.scrollTop ?? 0;
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === list) showSuggestions(box.value !== "" && list.children.length > 0);
  if (detail.target !== finder) return;
  for (const part of finder.querySelectorAll("details")) part.open = opened.get(part.id) ?? part.open;
  document.getElementById("picker")?.scrollTo(0, scrolled);
});

document.getElementById("photo")?.addEventListener("change", ({ target }) => {
  if (!target.files.length) return;
  document.getElementById("photo-state").textContent = "Looking at it…";
  target.form.requestSubmit();
});

// On a phone the features would push the results off the screen.
if (matchMedia("(max-width: 760px)").matches) document.getElementById("picker")?.removeAttribute("open");

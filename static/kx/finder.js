// The search page: keyboard use of the suggestions, and keeping the visitor's place when the results are replaced.

const box = document.getElementById("typed");
const list = document.getElementById("suggestions");
const finder = document.getElementById("finder");
const isPhone = matchMedia("(max-width: 760px)");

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

// Next means nothing until something is ticked.
finder.addEventListener("submit", (event) => {
  const first = event.target.querySelector("[name=pick]");
  if (!first || event.target.querySelector(":checked")) return;
  event.preventDefault();
  event.stopPropagation();
  first.setCustomValidity("Tick at least one, or choose Not sure.");
  first.reportValidity();
  first.setCustomValidity("");
}, { capture: true });

// At the first question, the button may still be below the screen.
finder.addEventListener("input", ({ target }) => {
  if (isPhone.matches) target.closest("#key")?.scrollIntoView({ behavior: "smooth" });
});

finder.addEventListener("click", (event) => {
  if (!event.target.matches("[data-edit]")) return;
  event.preventDefault();
  const field = document.getElementById(event.target.hash.slice(1));
  field.closest("details").open = document.getElementById("picker").open = true;
  (field.querySelector("summary") ?? field).focus();
  field.select?.();
});

// What the visitor had opened, ticked and focused when the results were replaced.
let place;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== finder) return;
  const source = detail.requestConfig.elt;
  const removable = source.closest("ul, ol")?.querySelectorAll("[data-remove]") ?? [];
  place = {
    opened: new Map([...finder.querySelectorAll("details")].map((part) => [part.id, part.open])),
    compared: [...finder.querySelectorAll("[form=compare]:checked")].map((tick) => tick.value),
    list: source.closest(".chips") ? ".chips" : source.closest(".trail") ? ".trail" : null,
    position: [...removable].indexOf(source.closest("li")?.querySelector("[data-remove]")),
    hasReplied: Boolean(source.closest("#key")),
    hasTyped: box.form.contains(source),
  };
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === list) showSuggestions(box.value !== "" && list.children.length > 0);
  if (detail.target !== finder) return;
  for (const part of finder.querySelectorAll("details")) part.open = place.opened.get(part.id) ?? part.open;
  for (const tick of finder.querySelectorAll("[form=compare]")) tick.checked = place.compared.includes(tick.value);
  if (place.hasTyped) {
    box.value = ""; // only now, so that a lost connection costs nothing that was typed
    showSuggestions(false);
    if (isPhone.matches) box.scrollIntoView(); // or the title and the chips would fill the screen
  }
  if (place.list) {
    const left = [...finder.querySelectorAll(`${place.list} [data-remove]`)];
    (left[Math.max(place.position, 0)] ?? left.at(-1) ?? box).focus({ preventScroll: !left.length });
  }
  if (place.hasReplied) {
    document.getElementById("asked")?.focus({ preventScroll: true });
    document.getElementById("key")?.scrollIntoView({ block: isPhone.matches ? "start" : "nearest" });
  }
});

document.getElementById("photo")?.addEventListener("change", ({ target }) => {
  if (!target.files.length) return;
  document.getElementById("photo-state").textContent = "Looking at it…";
  target.form.requestSubmit();
});

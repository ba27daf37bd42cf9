// Keeps the visitor's place when a list is replaced. htmx itself gives the focus back to an element with the same id.

const topOf = (id) => document.getElementById(id)?.getBoundingClientRect().top;
let place;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const facet = detail.requestConfig.elt.closest("#filters details");
  place = {
    facet: facet?.id,
    top: topOf(facet?.id),
    scrolled: [...document.querySelectorAll("#filters, #sheet, .options-whole")].map((part) => [part.id, part.scrollLeft, part.scrollTop]),
    hasSorted: Boolean(detail.requestConfig.elt.closest("thead, .sort")),
    isReplaced: detail.target.id === "browse",
  };
});

document.addEventListener("htmx:afterSwap", () => {
  if (!place.isReplaced) return;
  for (const [id, left, top] of place.scrolled) document.getElementById(id)?.scrollTo(left, id === "sheet" ? 0 : top);
  if (place.hasSorted) document.getElementById("sheet")?.scrollTo(0, 0); // the sorted column has moved to the front
  const facet = document.getElementById(place.facet);
  if (facet) {
    // Filters that stand beside the list scroll by themselves, so the list can start from its top.
    const filters = document.getElementById("filters");
    const isBeside = getComputedStyle(filters).position === "sticky";
    if (isBeside && topOf("listing") < 0) document.getElementById("listing").scrollIntoView();
    (isBeside ? filters : window).scrollBy(0, topOf(facet.id) - place.top);
  }
  if (document.activeElement !== document.body) return;
  (facet?.querySelector("summary") ?? document.getElementById("listing")).focus({ preventScroll: true });
});

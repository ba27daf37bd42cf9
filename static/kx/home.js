// Merges what the datasets and the libraries found into one list, the best fit first.

const findings = document.getElementById("findings");
const sources = document.getElementById("sources");
const progress = document.getElementById("progress");
const fitOf = (section) => Number(section.dataset.fit);
let hasFailed = false;

function merge() {
  for (const section of sources.querySelectorAll(".finding")) {
    const worse = [...findings.children].find((other) => fitOf(other) < fitOf(section) || yields(other, section));
    findings.insertBefore(section, worse ?? null);
  }
  const sections = [...findings.children];
  const best = Math.max(0, ...sections.map(fitOf));
  for (const section of sections) section.hidden = fitOf(section) <= Math.min(best, 1) / 2; // as is_relevant in search.py
  report(sections.filter((section) => !section.hidden).length);
}

// Of two that fit alike the dataset leads, whichever answered first.
function yields(placed, arriving) {
  const isDataset = (section) => section.querySelector(".candidates") !== null;
  return fitOf(placed) === fitOf(arriving) && isDataset(arriving) && !isDataset(placed);
}

function report(count) {
  const isSearching = sources.querySelector(".source") !== null;
  const isPartial = hasFailed || sources.querySelector(".unsearched") !== null;
  document.getElementById("nothing").hidden = isSearching || isPartial || count > 0;
  if (isSearching) progress.textContent = "Searching…";
  else if (hasFailed) progress.textContent = "Part of the search did not answer. Search again to retry.";
  else if (count) progress.textContent = `Found in ${count} ${count === 1 ? "collection" : "collections"}.`;
  else progress.textContent = isPartial ? "Nothing so far." : "Nothing found.";
  progress.classList.toggle("unseen", !isSearching && !hasFailed && (count > 0 || !isPartial));
}

// No event of htmx's reaches the page when an empty answer takes a source's place.
new MutationObserver(merge).observe(sources, { childList: true });
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  sources.addEventListener(name, (event) => {
    hasFailed ||= event.target.matches(".source");
    event.target.classList.remove("source");
    merge();
  });
}
merge();

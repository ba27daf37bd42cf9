// What every page shares: confirmations, and saying so when a background request fails.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Text that is there to be copied.
document.addEventListener("focusin", ({ target }) => target.matches("[data-select]") && target.select());

// In another site's frame, a link that leaves the embedded pages opens a tab, as most pages refuse to be framed.
document.querySelector("body.embedded")?.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  if (link && !link.href.startsWith(`${location.origin}/embed/`)) link.target = "_blank";
});

const failure = document.getElementById("request-failed");
const unexplained = failure.textContent;
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail: { xhr } }) => {
    // KX gives its reasons for refusing a request as plain text.
    const reason = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
    failure.textContent = reason || unexplained;
    failure.hidden = false;
  });
}
document.addEventListener("htmx:afterSwap", () => (failure.hidden = true));

// A browser sends a folder's files without their paths, so only here can a NAS's thumbnails be told from pictures.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("input[data-junk-names]")) return;
  const junk = new RegExp(`/(${target.dataset.junkNames})(/|$)`, "i");
  const kept = new DataTransfer();
  for (const file of target.files) if (!junk.test(file.webkitRelativePath)) kept.items.add(file);
  target.files = kept.files;
});

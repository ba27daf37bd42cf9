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

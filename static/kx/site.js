// What every page shares: confirmations, and saying so when a background request fails.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Text that is there to be copied.
document.addEventListener("focusin", ({ target }) => target.matches("[data-select]") && target.select());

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

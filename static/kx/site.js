// What every page shares: confirmations, and saying so when a background request fails.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

const failure = document.getElementById("request-failed");
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, () => (failure.hidden = false));
}
document.addEventListener("htmx:afterSwap", () => (failure.hidden = true));

// The search form. The server keeps no query photo, so the form holds it and sends it with each search.

import { draw, onDrop, setFiles } from "./library-pictures.js";

const form = document.getElementById("look");
const photo = form.elements.photo;
const chip = document.getElementById("photo-chip");

function photoChanged() {
  const [file] = photo.files;
  chip.hidden = !file;
  if (file) {
    chip.querySelector("span").textContent = file.name;
    draw(chip.querySelector("canvas"), file);
  }
  form.requestSubmit();
}

function usePhoto(files) {
  setFiles(photo, [...files].slice(0, 1));
  photoChanged();
}

photo.addEventListener("change", photoChanged);
onDrop((transfer) => usePhoto(transfer.files));
form.addEventListener("paste", (event) => event.clipboardData.files.length && usePhoto(event.clipboardData.files));
chip.querySelector("button").addEventListener("click", () => {
  usePhoto([]);
  photo.focus();
});
document.getElementById("forget-like")?.addEventListener("click", (event) => {
  event.target.closest(".chip").remove();
  form.elements.q.focus();
  form.requestSubmit();
});
for (const choice of form.elements.view) choice.addEventListener("change", () => form.requestSubmit());

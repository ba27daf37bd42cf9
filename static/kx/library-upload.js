// The upload form: gathers dropped and chosen files, with a description and tags for each.

import { draw, onDrop, setFiles } from "./library-pictures.js";

const ROWS_AT_A_TIME = 50;
const NOT_A_PICTURE = /\.(zip|gz|tgz|tar|csv|tsv|xlsx|xls|ods|xmp|json)$/i;
const HIDDEN = /(^|\/)\./;

const drop = document.getElementById("drop");
const takesPages = drop.dataset.kind === "page";
const junk = new RegExp(`(^|/)(${drop.dataset.junkNames})(/|$)`, "i");
const form = drop.closest("form");
const list = document.getElementById("chosen");
const tally = document.getElementById("chosen-tally");
const send = document.getElementById("send");
const chosen = new Map();
let unlisted = [];
let drawing = Promise.resolve();

function add(found) {
  for (const { file, path } of found) {
    const key = [path, file.size, file.lastModified].join("\n");
    if (HIDDEN.test(path) || junk.test(path) || chosen.has(key)) continue;
    chosen.set(key, { file, details: { path } });
    unlisted.push(key);
  }
  listMore();
  refresh();
}

function listMore() {
  list.append(...unlisted.slice(0, ROWS_AT_A_TIME).map(rowFor));
  unlisted = unlisted.slice(ROWS_AT_A_TIME);
}

function rowFor(key) {
  const { file, details } = chosen.get(key);
  const row = document.getElementById("chosen-file").content.firstElementChild.cloneNode(true);
  row.querySelector("strong").textContent = details.path;
  row.querySelector("button").ariaLabel = `Remove ${details.path}`;
  row.querySelector("button").addEventListener("click", () => {
    chosen.delete(key);
    row.remove();
    refresh();
  });
  for (const input of row.querySelectorAll("input")) {
    input.ariaLabel = `${input.dataset.field === "tags" ? "Tags" : "Description"} of ${details.path}`;
    input.addEventListener("input", () => (details[input.dataset.field] = input.value));
  }
  if (takesPages || NOT_A_PICTURE.test(file.name)) row.querySelectorAll("canvas, input").forEach((part) => part.remove());
  // One at a time, as each photo is decoded at its full size.
  else drawing = drawing.then(() => draw(row.querySelector("canvas"), file));
  return row;
}

function refresh() {
  const bytes = [...chosen.values()].reduce((sum, { file }) => sum + file.size, 0);
  const { mostFiles, mostBytes } = drop.dataset;
  const megabytes = (size) => `${Math.ceil(size / 2 ** 20).toLocaleString("en")} MB`;
  send.disabled = chosen.size > mostFiles || bytes > mostBytes;
  list.hidden = tally.hidden = !chosen.size;
  tally.textContent = `${chosen.size.toLocaleString("en")} ${chosen.size === 1 ? "file" : "files"}, ${megabytes(bytes)}`;
  if (send.disabled) {
    tally.textContent += `. One upload holds ${Number(mostFiles).toLocaleString("en")} files and ${megabytes(mostBytes)}: send these in parts.`;
  }
}

async function filesIn(entry) {
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  // Each call gives only a batch of the folder's entries.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
  return found.flat();
}

onDrop(async (transfer) => {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : { file: item.getAsFile(), path: item.getAsFile().name };
  });
  add((await Promise.all(found)).flat());
});

for (const input of drop.querySelectorAll("input")) {
  input.addEventListener("change", () => {
    add([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    input.value = "";
  });
}

list.addEventListener("scroll", () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) listMore();
});

form.addEventListener("submit", () => {
  const all = [...chosen.values()];
  setFiles(form.elements.upload, all.map(({ file }) => file));
  // A browser sends a file's name without its folders, which a sheet may need to tell two files apart.
  form.elements.details.value = JSON.stringify(all.map(({ details }) => details));
  send.textContent = "Uploading…";
});

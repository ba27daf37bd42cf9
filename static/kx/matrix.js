// The matrix's page: keys, pointer, clipboard and buttons.
//
// One text box has the focus throughout. It holds the cursor's cell, unseen and selected, so that typing replaces the
// text and a screen reader reads it.
import * as clipboard from "./matrix-clipboard.js";
import { element, Grid } from "./matrix-grid.js";
import { NAME, Sheet } from "./matrix-sheet.js";

const OFFERS_SHOWN = 8;
const REFUSALS_SHOWN = 10;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const part = (name) => document.getElementById(`matrix-${name}`);
const [frame, box, offers, dialog] = ["frame", "box", "offers", "dialog"].map(part);
const sheet = new Sheet(location.pathname, frame.dataset.storage, () => (grid.followCursor(), draw()));
const grid = new Grid(part("scroller"), sheet);
let mode = ""; // "typing", in which the arrows leave the cell, or "editing", in which they move the caret
let tabbedFrom = null; // the column to which Enter returns

const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const fold = (text) => text.trim().toLowerCase();
const pickedOffer = () => offers.querySelector("[aria-selected=true]");

// Drawing

function draw() {
  if (!sheet.listing) return say("state", sheet.trouble || "Loading…");
  const { row, column } = grid;
  drawSummary();
  grid.draw();
  placeBox();
  box.ariaLabel = row ? `${column.name} of ${sheet.text(row, NAME) || "a new entity"}` : `${column.name} of a new entity`;
  if (!mode) {
    box.value = sheet.text(row, column.key);
    box.setSelectionRange(0, box.value.length);
  }
  const problem = row?.drafts[column.key]?.problem;
  const fixed = column.isFixed && `${column.name} comes through a link, so it is edited on the entity's page.`;
  say("note", problem ? `Not saved: ${problem}` : fixed || (row?.alike ? `“${row.cells[NAME]}” cannot be told apart from ${row.alike}.` : ""));
  say("message", sheet.message);
}

// A live region is read out whenever it is written to.
function say(name, text) {
  if (part(name).textContent !== text) part(name).textContent = text;
}

function drawSummary() {
  const { refused, rows, columns, listing, trouble, queue } = sheet;
  const saved = refused.length ? `${counted(refused.length, "cell is", "cells are")} not saved.` : listing.isLagging ? "Saved. Updating the key…" : "Saved.";
  say("state", trouble ? `${trouble} What you type is kept, and is saved as soon as it can be.` : queue.length ? "Saving…" : saved);
  part("state").classList.toggle("bad", Boolean(trouble || refused.length));
  part("empty").hidden = rows.length > 0 || listing.total > 0;
  part("no-facets").hidden = !rows.length || columns.length > 1;
  part("no-match").hidden = rows.length > 0 || !listing.total;
  const alike = columns.length > 1 ? rows.filter((row) => row.alike).length : 0;
  part("alike").hidden = !alike;
  say("alike", `${alike.toLocaleString("en")} cannot be told apart`);
  part("pager").hidden = listing.pages === 1;
  say("page", `Page ${listing.page} of ${listing.pages}`);
  for (const [name, page] of [["previous", listing.page - 1], ["next", listing.page + 1]]) {
    const query = new URLSearchParams(location.search);
    query.set("page", page);
    Object.assign(part(name), { href: `?${query}`, hidden: page < 1 || page > listing.pages });
  }
  drawRefused(refused);
}

let refusedDrawn = [];
function drawRefused(refused) {
  const drafts = refused.slice(0, REFUSALS_SHOWN).map(([row, key]) => row.drafts[key]);
  part("refused").hidden = !refused.length;
  if (drafts.length === refusedDrawn.length && drafts.every((draft, at) => draft === refusedDrawn[at])) return;
  refusedDrawn = drafts;
  const button = (label, act) => element("button", { className: "button quiet", onclick: () => (act(), box.focus()) }, label);
  const items = drafts.map(({ text, problem, isCollision }, at) => {
    const [row, key] = refused[at];
    const x = () => sheet.columns.findIndex((column) => column.key === key);
    const place = `${sheet.columns[x()]?.name ?? "A cell"} of ${sheet.text(row, NAME) || "a new entity"}`;
    return element(
      "li",
      {},
      element("span", {}, element("b", {}, `${place}: “${text}”. `), problem),
      button("Show", () => go(sheet.rows.indexOf(row), x())),
      button(isCollision ? "Save mine" : "Try again", () => sheet.write([[row, key, text]])),
      button("Discard", () => sheet.discard([[row, key]])),
    );
  });
  part("refused").querySelector("ul").replaceChildren(...items);
}

function placeBox() {
  const cell = grid.table.querySelector(".cursor")?.getBoundingClientRect();
  const outer = frame.getBoundingClientRect();
  frame.classList.toggle("is-editing", Boolean(mode));
  if (!cell) return;
  const top = Math.max(0, Math.min(cell.top - outer.top, outer.height - cell.height));
  const left = Math.max(0, Math.min(cell.left - outer.left, outer.width - cell.width));
  Object.assign(part("editor").style, { top: `${top}px`, left: `${left}px`, width: `${cell.width}px` });
}

// Moving and typing

function go(y, x, isExtending) {
  grid.go(y, x, isExtending);
  draw();
}

function begin(how) {
  if (!sheet.listing || grid.column.isFixed) return draw();
  mode = how;
  sheet.editing = { row: grid.row, key: grid.column.key };
  if (how === "editing") box.setSelectionRange(box.value.length, box.value.length);
  go(grid.cursor.y, grid.cursor.x);
}

function finish(isKept = true) {
  if (!mode) return;
  if (isKept && pickedOffer()) takeOffer(pickedOffer());
  const { row, key } = sheet.editing;
  const text = box.value.trim();
  mode = "";
  sheet.editing = null;
  showOffers([]);
  if (isKept && (text !== sheet.text(row, key) || row?.drafts[key]?.problem)) sheet.write([[row?.twin ?? row ?? sheet.addRow(), key, text]]);
  draw();
}

function move([down, right], { ctrlKey, metaKey, shiftKey } = {}) {
  finish();
  const { y, x } = shiftKey ? grid.corner : grid.cursor;
  const isFar = ctrlKey || metaKey;
  const toY = isFar && down ? (down > 0 ? Math.max(y, sheet.rows.length - 1) : 0) : y + down;
  tabbedFrom = null;
  go(toY, x + right * (isFar ? sheet.columns.length : 1), shiftKey);
}

// Returns false at either end of the grid, where Tab leaves it.
function tab(step) {
  finish();
  const { y, x } = grid.cursor;
  const width = sheet.columns.length;
  const next = y * width + x + step;
  if (next < 0 || next >= (sheet.rows.length + 1) * width) return false;
  tabbedFrom = next % width === x + step ? (tabbedFrom ?? x) : null;
  go(Math.floor(next / width), next % width);
}

function clear() {
  const { rows, columns } = grid.selected;
  const cells = rows.flatMap((row) => columns.filter(({ key, isFixed }) => !isFixed && sheet.text(row, key)).map(({ key }) => [row, key, ""]));
  const isName = ([row, key]) => key === NAME && row.key;
  if (cells.some(isName)) sheet.message = "Names are kept. “Remove entity” removes a whole row.";
  sheet.write(cells.filter((cell) => !isName(cell)));
  draw();
}

// Each returns false to leave the key to the browser.
function onKeyInCell(event) {
  const { key } = event;
  if (!offers.hidden && (key === "ArrowDown" || key === "ArrowUp")) return pickOffer(ARROWS[key][0]);
  if (key === "Escape") return finish(false);
  if (key === "F2") return void (mode = "editing");
  return key in ARROWS && mode === "typing" && move(ARROWS[key]);
}

function onKeyInGrid(event) {
  const { key, shiftKey, altKey } = event;
  const { y, x } = grid.cursor;
  if ((event.ctrlKey || event.metaKey) && !altKey && /^[azy]$/i.test(key)) {
    if (fold(key) !== "a") return sheet.ask({ action: fold(key) === "y" || shiftKey ? "redo" : "undo" });
    grid.go(sheet.rows.length - 1, sheet.columns.length);
    return go(0, 0, true);
  }
  if (key === "F2") return begin("editing");
  if (key === "ArrowDown" && altKey) return begin("editing"), suggest(true);
  if (key in ARROWS) return move(ARROWS[key], event);
  if (key === "PageUp" || key === "PageDown") return move([grid.rowsInSight * (key === "PageUp" ? -1 : 1), 0], { shiftKey });
  if (key === "Home") return go(event.ctrlKey ? 0 : y, 0, shiftKey);
  if (key === "End") return go(event.ctrlKey ? sheet.rows.length - 1 : y, sheet.columns.length, shiftKey);
  if (key === "Delete" || key === "Backspace") return clear();
  if (key !== "Escape") return false;
  const column = sheet.columns[x];
  return grid.row?.drafts[column.key]?.problem ? sheet.discard([[grid.row, column.key]]) : part("add-entity").focus();
}

box.addEventListener("keydown", (event) => {
  if (event.isComposing || !sheet.listing) return;
  let outcome;
  if (event.key === "Tab") outcome = tab(event.shiftKey ? -1 : 1);
  else if (event.key === "Enter") move([event.shiftKey ? -1 : 1, (tabbedFrom ?? grid.cursor.x) - grid.cursor.x]);
  else outcome = (mode ? onKeyInCell : onKeyInGrid)(event);
  if (outcome !== false) event.preventDefault();
});
box.addEventListener("input", () => {
  if (!mode) begin("typing");
  suggest();
});
box.addEventListener("blur", () => document.hasFocus() && finish());

// Suggestions are for the value that is being typed, after the last semicolon.

const lastValueStart = () => box.value.lastIndexOf(";") + 1;

async function suggest(isAskedFor = false) {
  const { editing } = sheet;
  if (!editing || editing.key === NAME) return;
  pickedOffer()?.setAttribute("aria-selected", false);
  const values = await sheet.offers(editing.key);
  if (editing !== sheet.editing) return;
  const typed = isAskedFor ? "" : fold(box.value.slice(lastValueStart()));
  const found = values.filter((value) => fold(value) !== typed && ` ${fold(value)}`.includes(` ${typed}`));
  showOffers(found.slice(0, isAskedFor ? undefined : OFFERS_SHOWN));
}

function showOffers(values) {
  offers.replaceChildren(...values.map((value, at) => element("li", { role: "option", id: `matrix-offer-${at}` }, value)));
  offers.hidden = !values.length;
  box.removeAttribute("aria-activedescendant");
}

function pickOffer(step) {
  const all = [...offers.children];
  const next = all.at(((pickedOffer() ? all.indexOf(pickedOffer()) : step > 0 ? -1 : 0) + step) % all.length);
  for (const offer of all) offer.ariaSelected = offer === next;
  box.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

function takeOffer(offer) {
  box.value = `${box.value.slice(0, lastValueStart())} ${offer.textContent}`;
}

offers.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (event.target.role !== "option") return;
  takeOffer(event.target);
  showOffers([]);
  finish();
});

// The pointer. A click on the cursor's cell edits it, which also serves a double click and a touch screen.

grid.table.addEventListener("mousedown", (event) => {
  const place = event.button === 0 && grid.placeOf(event.target);
  if (!place) return;
  event.preventDefault();
  const isAgain = document.activeElement === box && !event.shiftKey && event.target.closest(".cursor");
  finish();
  tabbedFrom = null;
  box.focus({ preventScroll: true });
  if (isAgain) begin("editing");
  else go(place.y, place.x, event.shiftKey);
});
grid.table.addEventListener("mousemove", (event) => {
  const place = event.buttons === 1 && !mode && grid.placeOf(event.target);
  if (place && (place.y !== grid.corner.y || place.x !== grid.corner.x)) go(place.y, place.x, true);
});
for (const [target, name] of [[grid.scroller, "scroll"], [window, "resize"]]) {
  target.addEventListener(name, () => sheet.listing && (grid.draw(), placeBox()));
}

// The clipboard

for (const name of ["copy", "cut"]) {
  box.addEventListener(name, (event) => {
    if (mode) return;
    event.preventDefault();
    const { rows, columns } = grid.selected;
    event.clipboardData.setData("text/plain", clipboard.format(rows.map((row) => columns.map(({ key }) => sheet.text(row, key)))));
    if (name === "cut") clear();
  });
}

box.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (mode && !text.includes("\t")) return;
  event.preventDefault();
  if (!text || !sheet.listing) return;
  finish(false);
  const lines = clipboard.parse(text);
  if (hasHeadings(lines)) sheet.ask({ action: "table", lines });
  else pasteBlock(lines);
});

function hasHeadings([[first, ...others], second]) {
  if (!second || grid.selection.left > 0) return false;
  const names = new Set(sheet.columns.flatMap(({ name }) => [fold(name), fold(name.replace(/\(.*\)$/, ""))]));
  const isEmpty = !sheet.rows.length && sheet.columns.length === 1;
  return fold(first) === "name" || (others.length > 0 && (isEmpty || 2 * others.filter((cell) => names.has(fold(cell))).length >= others.length));
}

function pasteBlock(lines) {
  const { top, left } = grid.selection;
  const { rows, columns } = grid.selected;
  if (lines.length === 1 && lines[0].length === 1 && rows.length) lines = rows.map(() => columns.map(() => lines[0][0]));
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const keys = sheet.columns.slice(left, left + width).map(({ key }) => key);
  for (let number = sheet.columns.length; keys.length < width; number++) {
    if (!sheet.columns.some(({ name }) => name.replace(/ \(.*\)$/, "") === `Facet ${number}`)) keys.push(`+Facet ${number}`);
  }
  const cells = lines.flatMap((line, y) => {
    const row = sheet.rows[top + y] ?? sheet.addRow();
    return keys.map((key, x) => [row, key, line[x] ?? ""]);
  });
  sheet.write(cells);
}

// The buttons

const form = dialog.querySelector("form");
let facetChange;

function askAboutFacet(title, change, name) {
  facetChange = change;
  dialog.querySelector("h2").textContent = title;
  if (name !== undefined) form.elements.name.value = name;
  part("kind").hidden = change.action !== "add-facet";
  dialog.showModal();
}

function withFacet(act) {
  if (grid.cursor.x > 0) act(grid.column);
  else tell("Select a cell of that facet first.");
}

function tell(message) {
  sheet.message = message;
  draw();
}

const BUTTONS = {
  "add-entity": () => go(sheet.rows.length, 0),
  "remove-entity": () => {
    const { rows } = grid.selected;
    sheet.discard(rows.flatMap((row) => Object.keys(row.drafts).filter((key) => row.drafts[key].problem).map((key) => [row, key])));
    if (rows.some((row) => sheet.rows.includes(row))) sheet.ask({ action: "remove", rows });
  },
  "add-facet": () => askAboutFacet("Add a facet", { action: "add-facet" }),
  "rename-facet": () => withFacet(({ key, name }) => askAboutFacet("Rename the facet", { action: "rename-facet", key }, name)),
  "hide-facet": () => withFacet(({ key }) => sheet.ask({ action: "hide-facet", key })),
  "open-facet": () => withFacet(({ url }) => (url ? location.assign(url) : tell("A facet has a page once it has values and the key is updated."))),
  "open-entity": () => grid.row?.key && location.assign(`${frame.dataset.entities}${grid.row.key}/`),
  undo: () => sheet.ask({ action: "undo" }),
  redo: () => sheet.ask({ action: "redo" }),
  alike: () => {
    const next = sheet.rows.findIndex((row, y) => row.alike && y > grid.cursor.y);
    go(next < 0 ? sheet.rows.findIndex((row) => row.alike) : next, 0);
  },
  "discard-all": () => sheet.discard(sheet.refused),
};
for (const [name, act] of Object.entries(BUTTONS)) {
  part(name).addEventListener("click", () => {
    box.focus({ preventScroll: true }); // first, so that a dialog gives the focus back to it
    if (sheet.listing) act();
  });
}

part("cancel").addEventListener("click", () => (dialog.close(), form.reset(), say("refusal", "")));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = true;
  const { refusal } = await sheet.ask({ ...facetChange, ...Object.fromEntries(new FormData(form)) });
  form.ariaBusy = null;
  say("refusal", refusal ?? "");
  if (refusal) return;
  dialog.close();
  form.reset();
  if (facetChange.action === "add-facet") go(0, sheet.rows.length ? sheet.columns.length : 0);
});

addEventListener("beforeunload", (event) => {
  finish();
  if (sheet.queue.length) event.preventDefault();
});

sheet.start();

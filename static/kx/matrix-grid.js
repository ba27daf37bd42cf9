// Draws the matrix and keeps its selection. Only the rows in sight are in the page.
import { NAME } from "./matrix-sheet.js";

const ROW_HEIGHT = 32; // as in matrix.css
const SPARE_ROWS = 6;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const clamp = (number, most) => Math.max(0, Math.min(number, most));

export class Grid {
  cursor = { y: 0, x: 0 };
  corner = { y: 0, x: 0 }; // the far end of the selection
  #headings = "";
  #lines = new Map(); // the rows that are drawn, by number
  #gaps = [0, 1].map(() => element("tr", { ariaHidden: true })); // which stand for the rows above and below those
  #at = {}; // the cursor's row and column, by which it is found again when others come and go

  constructor(scroller, sheet) {
    Object.assign(this, { scroller, sheet, table: scroller.querySelector("table") });
    this.table.tBodies[0].append(...this.#gaps);
  }

  // None for the blank row at the end, in which a new entity is typed.
  get row() {
    return this.sheet.rows[this.cursor.y];
  }

  get column() {
    return this.sheet.columns[this.cursor.x];
  }

  get rowsInSight() {
    return Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1;
  }

  get selection() {
    const [ys, xs] = ["y", "x"].map((axis) => [this.cursor[axis], this.corner[axis]].sort((a, b) => a - b));
    return { top: ys[0], bottom: ys[1], left: xs[0], right: xs[1] };
  }

  get selected() {
    const { top, bottom, left, right } = this.selection;
    return { rows: this.sheet.rows.slice(top, bottom + 1), columns: this.sheet.columns.slice(left, right + 1) };
  }

  go(y, x, isExtending = false) {
    this.corner = { y: clamp(y, this.sheet.rows.length), x: clamp(x, this.sheet.columns.length - 1) };
    if (!isExtending) this.cursor = this.corner;
    this.#at = { row: this.row, column: this.column };
    this.#reveal(this.corner);
  }

  followCursor() {
    const { rows, columns } = this.sheet;
    const found = { y: rows.indexOf(this.#at.row?.twin ?? this.#at.row), x: columns.indexOf(this.#at.column) };
    if (this.sheet.editing && !this.sheet.editing.row) found.y = rows.length;
    const y = found.y < 0 ? clamp(this.cursor.y, rows.length) : found.y;
    const x = found.x < 0 ? clamp(this.cursor.x, columns.length - 1) : found.x;
    if (y !== this.cursor.y || x !== this.cursor.x) this.go(y, x);
    this.#at = { row: this.row, column: this.column };
  }

  placeOf(target) {
    const cell = target.closest("tbody [role]:is(td, th)");
    return cell && { y: cell.parentElement.ariaRowIndex - 2, x: cell.cellIndex };
  }

  // Rows are made as they come into sight, and only cells that have changed are touched, so that a key is quick.
  draw() {
    const { scroller, selection } = this;
    const count = this.sheet.rows.length;
    const first = clamp(Math.floor(scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS, count);
    const last = clamp(first + this.rowsInSight + 2 * SPARE_ROWS, count);
    const [above, below] = this.#gaps;
    const isStale = this.#drawHeadings();
    for (const [y, line] of this.#lines) {
      if (isStale || y < first || y > last) line.remove(), this.#lines.delete(y);
    }
    let previous = above;
    for (let y = first; y <= last; y++) {
      if (!this.#lines.has(y)) previous.after(this.#newLine(y));
      previous = this.#lines.get(y);
      for (const cell of previous.cells) this.#drawCell(cell, y, cell.cellIndex, selection);
    }
    above.style.height = `${first * ROW_HEIGHT}px`;
    below.style.height = `${(count - last) * ROW_HEIGHT}px`;
    this.table.ariaRowCount = count + 2;
  }

  // Returns whether they have changed.
  #drawHeadings() {
    const { columns } = this.sheet;
    const headings = JSON.stringify(columns);
    if (headings === this.#headings) return false;
    const heading = ({ name, url }) => element("th", { scope: "col", title: name }, url ? element("a", { href: url, tabIndex: -1 }, name) : name);
    this.#headings = headings;
    this.table.tHead.rows[0].replaceChildren(...columns.map(heading));
    this.table.style.setProperty("--facets", columns.length - 1);
    return true;
  }

  #newLine(y) {
    const cells = this.sheet.columns.map((_, x) => element(x ? "td" : "th", { role: x ? "gridcell" : "rowheader" }));
    this.#lines.set(y, element("tr", { ariaRowIndex: y + 2 }, ...cells));
    return this.#lines.get(y);
  }

  #drawCell(cell, y, x, { top, bottom, left, right }) {
    const row = this.sheet.rows[y];
    const { key, isFixed } = this.sheet.columns[x];
    const draft = row?.drafts[key];
    const states = { blank: !row, fixed: isFixed, saving: draft && !draft.problem, refused: draft?.problem, cursor: y === this.cursor.y && x === this.cursor.x };
    const className = Object.keys(states).filter((state) => states[state]).join(" ");
    const text = row ? this.sheet.text(row, key) : key === NAME ? "New entity…" : "";
    const ariaSelected = String(top <= y && y <= bottom && left <= x && x <= right);
    for (const [name, value] of Object.entries({ className, ariaSelected, title: draft?.problem ?? text })) {
      if (cell[name] !== value) cell[name] = value;
    }
    const alike = key === NAME && row?.alike ? `Cannot be told apart from ${row.alike}` : "";
    if (cell.textContent === text && (cell.firstElementChild?.title ?? "") === alike) return;
    cell.replaceChildren(alike && element("span", { className: "alike", role: "img", title: alike, ariaLabel: alike }), text);
  }

  // The headings and the names stay in place, and cover what scrolls under them.
  #reveal({ y, x }) {
    const { scroller } = this;
    this.draw();
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, (y + 2) * ROW_HEIGHT - scroller.clientHeight), y * ROW_HEIGHT);
    const [names, heading] = [0, x].map((at) => this.table.tHead.rows[0].cells[at]);
    const least = heading.offsetLeft + heading.offsetWidth - scroller.clientWidth;
    scroller.scrollLeft = x ? Math.min(Math.max(scroller.scrollLeft, least), heading.offsetLeft - names.offsetWidth) : 0;
  }
}

// Draws the matrix and keeps its selection. Only the rows in sight are in the page.
import { NAME } from "./matrix-sheet.js";

const ROW_HEIGHT = 32; // as in matrix.css
const SPARE_ROWS = 8;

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
  #at = {}; // the cursor's row and column, by which it is found again when others come and go

  constructor(scroller, sheet) {
    Object.assign(this, { scroller, sheet, table: scroller.querySelector("table") });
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
    const y = found.y < 0 ? clamp(this.cursor.y, rows.length) : found.y;
    const x = found.x < 0 ? clamp(this.cursor.x, columns.length - 1) : found.x;
    if (y !== this.cursor.y || x !== this.cursor.x) this.go(y, x);
    this.#at = { row: this.row, column: this.column };
  }

  placeOf(target) {
    const cell = target.closest("tbody [role]:is(td, th)");
    return cell && { y: cell.parentElement.ariaRowIndex - 2, x: cell.cellIndex };
  }

  draw() {
    const { rows, columns } = this.sheet;
    this.#drawHeadings();
    const first = clamp(Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS, rows.length);
    const last = clamp(first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS, rows.length);
    const drawn = [];
    const { selection } = this;
    for (let y = first; y <= last; y++) {
      drawn.push(element("tr", { ariaRowIndex: y + 2 }, ...columns.map((_, x) => this.#cell(y, x, selection))));
    }
    this.table.ariaRowCount = rows.length + 2;
    this.table.tBodies[0].replaceChildren(this.#gap(first), ...drawn, this.#gap(rows.length - last));
  }

  #drawHeadings() {
    const { columns } = this.sheet;
    if (this.#headings === (this.#headings = JSON.stringify(columns))) return;
    const heading = ({ name, url }) => element("th", { scope: "col", title: name }, url ? element("a", { href: url, tabIndex: -1 }, name) : name);
    this.table.tHead.rows[0].replaceChildren(...columns.map(heading));
    this.table.style.setProperty("--facets", columns.length - 1);
  }

  #cell(y, x, { top, bottom, left, right }) {
    const row = this.sheet.rows[y];
    const { key, isFixed } = this.sheet.columns[x];
    const draft = row?.drafts[key];
    const text = row ? this.sheet.text(row, key) : key === NAME ? "New entity…" : "";
    const ariaSelected = top <= y && y <= bottom && left <= x && x <= right;
    const cell = element(x ? "td" : "th", { role: x ? "gridcell" : "rowheader", title: draft?.problem ?? text, ariaSelected }, text);
    const states = { blank: !row, fixed: isFixed, saving: draft && !draft.problem, refused: draft?.problem, cursor: y === this.cursor.y && x === this.cursor.x };
    cell.className = Object.keys(states).filter((state) => states[state]).join(" ");
    if (key === NAME && row?.alike) {
      const words = `Cannot be told apart from ${row.alike}`;
      cell.prepend(element("span", { className: "alike", role: "img", title: words, ariaLabel: words }));
    }
    return cell;
  }

  #gap(rows) {
    const gap = element("tr", { ariaHidden: true });
    gap.style.height = `${rows * ROW_HEIGHT}px`;
    return gap;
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

// The matrix's rows and columns, and the queue that saves changes to them one at a time.
//
// A row's `cells` are what the server last said. Its `drafts` are what was typed and is not saved: on its way, or
// refused with a `problem`. Drafts are also kept in the browser's storage, so they outlast the page.
export const NAME = "name";
const RETRY_MS = 2000;
const LAGGING_POLL_MS = 1500;
const IDLE_POLL_MS = 15000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const hasDrafts = (row) => Object.keys(row.drafts).length > 0;

// What is on the screen stays in its order, and a newcomer goes before the item that follows it in the fresh list.
function merged(old, fresh, isKept) {
  const known = new Set(old);
  const before = new Map();
  let waiting = [];
  for (const item of fresh) {
    if (known.has(item)) {
      before.set(item, waiting);
      waiting = [];
    } else waiting.push(item);
  }
  return old.flatMap((item) => (before.has(item) ? [...before.get(item), item] : isKept(item) ? [item] : [])).concat(waiting);
}

export class Sheet {
  columns = [{ key: NAME, name: "Name" }];
  rows = [];
  listing = null; // the rest of the server's last answer
  editing = null; // the row and key of the cell that is being typed in
  message = "";
  trouble = ""; // why nothing can be saved for now
  queue = [];
  done = [];
  undone = [];
  #offers = new Map();
  #version = "";
  #requests = 0;
  #wake = () => {};

  constructor(url, storageKey, onChange) {
    Object.assign(this, { url, storageKey, onChange, tab: `${storageKey}:${Math.random()}` });
  }

  async start() {
    while (!(await this.#refresh())) await pause(RETRY_MS);
    this.#restore();
    for (;;) {
      await new Promise((resolve) => {
        this.#wake = () => setTimeout(resolve, LAGGING_POLL_MS);
        setTimeout(resolve, this.listing.isLagging ? LAGGING_POLL_MS : IDLE_POLL_MS);
      });
      if (!this.queue.length && !document.hidden) await this.#refresh();
    }
  }

  text(row, key) {
    return row?.drafts[key]?.text ?? row?.cells[key] ?? "";
  }

  get refused() {
    return this.rows.flatMap((row) => Object.keys(row.drafts).filter((key) => row.drafts[key].problem).map((key) => [row, key]));
  }

  addRow(key = "") {
    const row = { key, cells: {}, drafts: {}, alike: "", isNew: true };
    this.rows.push(row);
    return row;
  }

  // Takes [row, key, text] for each cell, and saves them as one entry of the history.
  write(cells) {
    const drafts = new Map();
    for (const [row, key, text] of cells) {
      if (!drafts.has(row)) drafts.set(row, {});
      // What was refused may only have waited for the row's name.
      for (const [other, draft] of key === NAME ? Object.entries(row.drafts) : []) {
        if (draft.problem) drafts.get(row)[other] = row.drafts[other] = { text: draft.text };
      }
      drafts.get(row)[key] = row.drafts[key] = { text };
    }
    if (drafts.size) this.ask({ action: "cells", drafts });
  }

  discard(cells) {
    for (const [row, key] of cells) delete row.drafts[key];
    this.#version = "";
    this.#changed();
  }

  // Resolves to the server's answer, however long it takes to get one.
  ask(change) {
    return new Promise((resolve) => {
      if (this.queue.push({ ...change, resolve }) === 1) this.#work();
      this.#changed();
    });
  }

  offers(key) {
    if (!this.#offers.has(key)) {
      const forget = () => (this.#offers.delete(key), []);
      this.#offers.set(key, this.#fetch(`offers/?column=${key}`).then(({ values }) => values ?? [], forget));
    }
    return this.#offers.get(key);
  }

  async #work() {
    while (this.queue.length) {
      const change = this.queue[0];
      const answer = await (change.action === "undo" || change.action === "redo" ? this.#undo(change.action) : this.#save(change));
      this.queue.shift();
      this.#offers.clear();
      this.listing.isLagging ||= Boolean(answer.edit);
      this.#changed();
      change.resolve(answer);
    }
    this.#wake();
  }

  async #save({ drafts, rows, ...change }) {
    const sent = [...(drafts ?? [])].map(([row, typed]) => [row.twin ?? row, typed]);
    if (drafts) change.rows = sent.map(([row, typed]) => this.#asSent(row, typed));
    if (rows) change.keys = rows.map((row) => row.key);
    const answer = await this.#post(change);
    this.message = answer.refusal ?? (answer.summary ? `${answer.summary}.` : "");
    if (!drafts) await this.#refresh();
    const byKey = new Map(this.rows.map((row) => [row.key, row]));
    const refused = (drafts ? sent : (answer.rows ?? [])).flatMap((_, at) => {
      const saved = answer.rows?.[at];
      if (drafts) return this.#settle(...sent[at], saved, answer.refusal, byKey);
      return Object.keys(saved.refused).length ? this.#refuse((saved.key && byKey.get(saved.key)) || this.addRow(saved.key), saved.refused) : [];
    });
    if (answer.edit || refused.length) {
      this.done.push({ edit: answer.edit, refused });
      this.undone = [];
    }
    if (change.rows?.[0].cells.some(({ column }) => column.startsWith("+"))) await this.#refresh();
    return answer;
  }

  #asSent(row, typed) {
    const name = row.drafts[NAME];
    const cells = !row.key && name && !name.problem ? { [NAME]: name, ...typed } : typed;
    return { key: row.key, cells: Object.entries(cells).map(([column, { text }]) => ({ column, text, was: row.cells[column] ?? "" })) };
  }

  #settle(row, typed, saved, refusal, byKey) {
    const current = Object.keys(typed).filter((key) => row.drafts[key] === typed[key]);
    if (!saved) return this.#refuse(row, Object.fromEntries(current.map((key) => [key, { text: typed[key].text, problem: refusal }])));
    const was = Object.fromEntries(Object.keys(saved.refused).map((key) => [key, row.cells[key] ?? ""]));
    for (const key of current) delete row.drafts[key];
    if (row.key && !saved.key) row.cells = {};
    if (!row.key && saved.key && byKey.has(saved.key)) {
      row.twin = byKey.get(saved.key);
      Object.assign(row.twin.drafts, row.drafts);
      row.drafts = {};
      row = row.twin;
      this.message ||= `“${saved.cells[NAME]}” is in the matrix already.`;
    }
    row.key = saved.key;
    for (const [key, draft] of Object.entries(saved.refused)) draft.isCollision = (saved.cells[key] ?? "") !== was[key];
    Object.assign(row.cells, saved.cells);
    return this.#refuse(row, Object.fromEntries(Object.entries(saved.refused).filter(([key]) => !row.drafts[key])));
  }

  #refuse(row, drafts) {
    Object.assign(row.drafts, drafts);
    return Object.entries(drafts).map(([key, draft]) => [row, key, draft]);
  }

  // To redo is to undo an undoing.
  async #undo(action) {
    const [from, to] = action === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.pop();
    if (!step) {
      this.message = `There is nothing to ${action} on this page. Earlier edits are in the history.`;
      return {};
    }
    for (const [row, key, draft] of step.refused) if (row.drafts[key] === draft) delete row.drafts[key];
    const answer = step.edit ? await this.#post({ action: "undo", edit: step.edit }) : { summary: "Discarded what was not saved" };
    if (answer.edit) to.push({ edit: answer.edit, refused: [] });
    this.message = answer.refusal ?? `${answer.summary}.`;
    this.#version = "";
    await this.#refresh(false);
    return answer;
  }

  async #post(change) {
    this.#requests++;
    for (;;) {
      // From the cookie, since signing in again in another tab gives a new token.
      const headers = { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] };
      try {
        return await this.#fetch("change/", { method: "POST", headers, body: JSON.stringify(change) });
      } catch {
        await pause(RETRY_MS);
      }
    }
  }

  // Throws if trying again may help.
  async #fetch(path, options) {
    let trouble = "The site cannot be reached.";
    try {
      const response = await fetch(this.url + path, options);
      const { status } = response;
      if (response.redirected || status === 403) trouble = "You are signed out. Sign in again in another tab.";
      else if (status === 204 || response.headers.get("Content-Type") === "application/json") {
        const answer = status === 204 ? {} : await response.json();
        if (response.ok || answer.refusal) return this.#report(""), answer;
      } else if (response.ok) trouble = "The dataset's files are being imported.";
      if ([400, 404, 413, 500].includes(status)) return { refusal: `The site could not take this (error ${status}).` };
    } catch {
      // The connection dropped.
    }
    this.#report(trouble);
    throw new Error(trouble);
  }

  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.onChange();
  }

  async #refresh(keepsNewRows = true) {
    const query = new URLSearchParams(location.search);
    query.set("version", this.#version);
    const requests = this.#requests;
    const listing = await this.#fetch(`contents/?${query}`).catch(() => null);
    if (listing?.refusal) this.#report(listing.refusal);
    if (!listing?.rows || requests !== this.#requests) return false; // a save has overtaken it
    this.#version = listing.version;
    const columns = new Map(this.columns.map((column) => [column.key, column]));
    const freshColumns = listing.columns.map((column) => Object.assign(columns.get(column.key) ?? {}, column));
    this.columns = merged(this.columns, freshColumns, ({ key }) => key === NAME);
    const rows = new Map(this.rows.map((row) => [row.key, row]));
    const freshRows = listing.rows.map((fresh) => this.#update(rows.get(fresh.key) ?? { cells: {}, drafts: {} }, fresh));
    // A row that was added here may belong on another page.
    const isPartial = keepsNewRows && listing.rows.length < listing.total && this.queue[0]?.action !== "remove";
    this.rows = merged(this.rows, freshRows, (row) => hasDrafts(row) || row === this.editing?.row || (isPartial && row.isNew));
    this.listing = listing;
    this.onChange();
    return true;
  }

  // A cell that is being changed keeps the text that its curator saw, so that the server can tell a collision.
  #update(row, fresh) {
    for (const key of [...Object.keys(row.drafts), ...(row === this.editing?.row ? [this.editing.key] : [])]) {
      if (fresh.cells[key] !== row.cells[key] && !row.drafts[key]) this.#version = "";
      fresh.cells[key] = row.cells[key];
    }
    return Object.assign(row, fresh);
  }

  #changed() {
    this.rows = this.rows.filter((row) => row.key || hasDrafts(row) || row === this.editing?.row);
    const rows = this.rows.filter(hasDrafts);
    const tables = this.queue.filter(({ action }) => action === "table");
    try {
      if (rows.length || tables.length) localStorage.setItem(this.tab, JSON.stringify({ rows, tables }));
      else localStorage.removeItem(this.tab);
    } catch {
      // Storage is full or off. The page still asks before it is closed.
    }
    this.onChange();
  }

  // Takes over what earlier pages left unsaved. If one is still open, sending its cells twice does no harm.
  #restore() {
    const cells = [];
    const byKey = new Map(this.rows.map((row) => [row.key, row]));
    for (const item of Object.keys(localStorage).filter((key) => key.startsWith(`${this.storageKey}:`))) {
      const { rows, tables } = JSON.parse(localStorage.getItem(item));
      localStorage.removeItem(item);
      for (const table of tables) this.ask(table);
      for (const kept of rows) {
        const row = byKey.get(kept.key) ?? Object.assign(this.addRow(), kept);
        for (const [key, draft] of Object.entries(kept.drafts)) {
          row.cells[key] = kept.cells[key];
          if (draft.problem) row.drafts[key] = draft;
          else cells.push([row, key, draft.text]);
        }
      }
    }
    this.write(cells);
    this.#changed();
  }
}

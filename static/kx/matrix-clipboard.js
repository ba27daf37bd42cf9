// Cells as spreadsheets put them on the clipboard: tabs between them, and quotes around one that has a line break.

export function parse(text) {
  const lines = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/y;
  const source = text.replace(/\r\n?/g, "\n").replace(/\n+$/, "");
  for (;;) {
    const [, quoted, bare, end] = cell.exec(source);
    lines.at(-1).push(bare ?? quoted.replaceAll('""', '"'));
    if (!end) return lines;
    if (end === "\n") lines.push([]);
  }
}

export function format(lines) {
  return lines.map((line) => line.map(formatCell).join("\t")).join("\n");
}

function formatCell(text) {
  // A spreadsheet would run it as a formula. The apostrophe is dropped again when it is pasted here.
  if (/^[=+\-@]/.test(text) && Number.isNaN(Number(text))) text = `'${text}`;
  return /[\t\n"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Tables and lists as CSV.

// Tokens of the reference on each side of an exported error.
const EXPORTED_CONTEXT = 5;
const ERROR_FIELDS = ["id", "system", "position", "kind", "cause", "before", "ref", "hyp", "after"];
const FIGURE = /^[+-]?(0|[1-9]\d*)(\.\d+)?%?$/;
const NO_FIGURE = "–";

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function downloadCsv(name, rows) {
  // As in escape.py: an apostrophe keeps a spreadsheet from running a text as a formula.
  const cell = (value) =>
    typeof value === "number" ? value : `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  download(name, "text/csv", `\ufeff${rows.map((row) => row.map(cell)).join("\r\n")}\r\n`);
}

/** A button that saves what `rowsOf` gives, under the title of its card or else of the view. */
function exportButton(rowsOf, title = t("export")) {
  // A view may draw several test sets in turn, and a table's cells read the one that is on show.
  const own = data;
  function save({ currentTarget }) {
    const heading =
      currentTarget.closest(".card")?.querySelector("h2") ?? document.querySelector("#tabs [aria-current]");
    const shown = data;
    data = own;
    downloadCsv(`${cellParts(heading.cloneNode(true)).text}.csv`, rowsOf());
    data = shown;
  }
  return el("button.export", { title, onclick: save }, "CSV");
}

/** A header of these fields, and each record's values under it. */
const recordRows = (fields, records) =>
  [fields, ...records.map((record) => fields.map((field) => record[field] ?? ""))];

/** A table's headings and the text of its cells. `columns` are as for `table`. */
function cellRows(columns, headings, rows) {
  const exported = columns.flatMap(([, content], index) => {
    const heading = headings[index].textContent.trim() || t(index ? "export.kind" : "export.name");
    const cells = rows.map((row) => el("td", {}, content(row)));
    return cells.some((cell) => cell.querySelector(".track, .strip")) ? [] : columnsOf(heading, cells.map(cellParts));
  });
  return exported[0].map((_, row) => exported.map((column) => column[row]));
}

/** Takes a cell apart into its text and its small print. Badges go, and so do the commas in our own numbers. */
function cellParts(cell) {
  const isUsers = cell.querySelector("bdi") !== null;
  const plain = ({ textContent }) => (isUsers ? textContent : textContent.replace(/(?<=\d),(?=\d{3})/g, "")).trim();
  const asides = [...cell.querySelectorAll("small, div")];
  for (const each of [...asides, ...cell.querySelectorAll(".key")]) each.remove();
  return { isUsers, text: plain(cell), aside: asides.map(plain).filter(Boolean).join("; ") };
}

/** One column under its heading, with figures as numbers; and another for its small print, if it has any. */
function columnsOf(heading, cells) {
  const isFigure = ({ isUsers, text }) => !isUsers && FIGURE.test(text);
  const figures = cells.filter(isFigure);
  const inPercent = figures.length > 0 && figures.every(({ text }) => text.endsWith("%"));
  function value(cell) {
    if (isFigure(cell) && cell.text.endsWith("%") === inPercent) return parseFloat(cell.text);
    return cell.text === NO_FIGURE && !cell.isUsers ? "" : cell.text;
  }
  const main = [inPercent ? `${heading} (%)` : heading, ...cells.map(value)];
  const asides = cells.map((cell) => cell.aside);
  return asides.some(Boolean) ? [main, [t("export.aside", { heading }), ...asides]] : [main];
}

/** A row for each error that a list of utterances is about. The arguments are from `listing`. */
function errorRows({ places, owner, errorsIn }) {
  const records = places.flatMap((place) => {
    const tokens = tokensOf(place);
    const text = (from, to) => tokens.slice(Math.max(0, from), to).join(data.unit === "character" ? "" : " ");
    return errorsIn(place).map((edit) => {
      const slot = shownSlot(edit);
      const [position, next] = [slot >> 1, (slot + 1) >> 1];
      const [before, after] = [text(position - EXPORTED_CONTEXT, position), text(next, next + EXPORTED_CONTEXT)];
      return { ...edit, id: data.ids[place], system: owner.name, position, kind: edit.op, before, after };
    });
  });
  return recordRows(ERROR_FIELDS, records);
}

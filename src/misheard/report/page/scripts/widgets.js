// Elements, controls and tables. Text only ever enters the page as text nodes.

const OPERATIONS = { S: "substitutions", D: "deletions", I: "insertions" };
// On a phone, a table with more columns than this shows each row as a block. A long name counts as two.
const MOST_COLUMNS = 4;
const LONG_NAME = 14;

/** An element from a selector such as "p.faint". A tag that starts with "svg:" is a shape. */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Give an element these children, in lists of any depth. Null, false and undefined are left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const link = (href, ...children) => el("a", { href }, children);
const card = (title, ...children) => el("section.card", {}, title && el("h2", {}, title), children);
const wideCard = (title, ...children) => el("section.card.wide", {}, title && el("h2", {}, title), children);
const note = (...children) => el("p.faint", {}, children);
const isolated = (text) => el("bdi", {}, text);
const said = (text) => el("bdi", { lang: data.language }, text);
// One error may be a whole call that was dropped.
const shortened = (text) => text.replace(/^(.{60}).{30,}(.{60})$/su, "$1 … $2");
const arrow = (ref, hyp) => [said(shortened(ref || "∗")), " → ", said(shortened(hyp || "∗"))];
const key = (op) => el(`span.key.${op}`, {}, op);
const badge = (system) => isSeveral() && el("span.key.system", { title: displayed(system.name) }, letter(system));
const named = (system) => el("span.named", {}, badge(system), isolated(displayed(system.name)));
const largest = (rows, value) => rows.reduce((most, row) => Math.max(most, value(row)), 0) || 1;

/** A term that explains itself where it stands, under the pointer or at a tap. */
function term(name, text = t(name)) {
  const meaning = t(`explain.${name}`);
  function explain(event) {
    const popover = fill(document.getElementById("explanation"), meaning);
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    popover.showPopover();
    const x = Math.max(8, Math.min(left, document.documentElement.clientWidth - popover.offsetWidth - 8));
    popover.style.cssText = `left:${x + scrollX}px;top:${bottom + scrollY + 4}px`;
  }
  return el("button.term", { title: meaning, onclick: explain }, text);
}

const rateTerm = () => term(`rate.${data.unit}`, titleOf("rate_name", data.metric));

/** `options` are pairs of a value and its text. */
function select(label, options, value, onchange) {
  const choices = options.map(([each, text]) => el("option", { value: each, selected: each === value }, text));
  return el("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, choices);
}

/** A choice among names, each of which has the string `{name}.{choice}`. */
function choice(name, choices, value, onchange) {
  return select(t(name), choices.map((each) => [each, t(`${name}.${each}`)]), value, onchange);
}

function searchBox(label, oninput) {
  const attributes = { type: "search", dir: "auto", value: state.q, placeholder: label, "aria-label": label };
  return el("input", { ...attributes, oninput: (event) => oninput(event.target.value) });
}

function tickBox(label, checked, onchange) {
  const attributes = { type: "checkbox", checked, "aria-label": label };
  return el("input", { ...attributes, onchange: (event) => onchange(event.target.checked) });
}

/** Keep the focus on a pair of Previous and Next buttons, though the one pressed may now be disabled. */
function focusPager(controls, forward) {
  const enabled = [...controls.querySelectorAll("button:enabled")];
  enabled.at(forward ? -1 : 0)?.focus({ preventScroll: true });
}

function bar(fraction) {
  return el(".track", {}, el(".fill", { style: `width:${100 * fraction}%` }));
}

/** A point with its interval, on a scale from low to high. */
function intervalBar(value, ends, low, high) {
  const at = (number) => (100 * (number - low)) / (high - low || 1);
  return el(".track", {},
    ends && el(".range", { style: `left:${at(ends[0])}%;width:${at(ends[1]) - at(ends[0])}%` }),
    low < 0 && el(".zero", { style: `left:${at(0)}%` }),
    el(".point", { style: `left:${at(value)}%` }));
}

/**
 * A table that shows its first rows, and more on request. It exports all of them.
 * Each column is [heading, cell of a row, whether a phone leaves it out], or false for none.
 * `exported` gives the rows of the CSV, where the text of the cells will not do.
 */
function table(allColumns, rows, first = 10, exported = undefined) {
  if (!rows.length) return note(t("none"));
  const columns = allColumns.filter(Boolean);
  const tag = (name, optional) => (optional ? `${name}.optional` : name);
  const headings = columns.map(([heading, , optional]) => el(tag("th", optional), {}, heading));
  const cells = (row) => columns.map(([, content, optional], index) =>
    el(tag("td", optional), { "data-label": headings[index].textContent }, content(row)));
  const body = el("tbody");
  const more = el("button", { onclick: () => add(100) });
  function add(number) {
    const shown = body.rows.length;
    body.append(...rows.slice(shown, shown + number).map((row) => el("tr", {}, cells(row))));
    const isWhole = body.rows.length === rows.length;
    // A hidden button would drop the focus.
    if (isWhole && document.activeElement === more) body.rows[shown].querySelector("a")?.focus();
    Object.assign(more, { hidden: isWhole, textContent: counted("more", rows.length - body.rows.length) });
  }
  add(first);
  const hasLongNames = [...body.querySelectorAll(".named")].some((name) => name.textContent.length > LONG_NAME);
  const isBroad = columns.filter(([, , optional]) => !optional).length + hasLongNames > MOST_COLUMNS;
  return [
    el(isBroad ? "table.broad" : "table", {}, el("thead", {}, el("tr", {}, headings)), body),
    more,
    exportButton(exported ?? (() => cellRows(columns, headings, rows))),
  ];
}

const notice = (...children) => el("p.card.wide.notice", { role: "alert" }, children);

/** Redraw, and give the focus to the new twin of the control that had it. */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  const twin = focused.matches("#tabs a") ? "#tabs [aria-current]" : `[aria-label="${CSS.escape(focused.ariaLabel)}"]`;
  redraw();
  if (document.activeElement === document.body) document.querySelector(twin)?.focus({ preventScroll: true });
}

// Elements, charts and tables. Text only ever enters the page as text nodes.

function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(2).filter((child) => child || child === 0);
const link = (href, ...children) => el("a", { href }, children);
const card = (title, ...children) => el("section.card", {}, title && el("h2", {}, title), children);
const said = (text) => el("bdi", { lang: data.language ?? undefined }, text);
const arrow = (ref, hyp) => [said(ref || "∗"), " → ", said(hyp || "∗")];
const key = (op) => el(`span.key.${op}`, {}, op);
const named = (system) => el("span.named", {}, several && el("span.key.system", {}, letter(system)), el("bdi", {}, system.name));
const largest = (rows, value) => rows.reduce((most, row) => Math.max(most, value(row)), 0) || 1;

function wide(element) {
  element.classList.add("wide");
  return element;
}

function select(label, options, value, onchange) {
  const choices = options.map(([each, text]) => el("option", { value: each, selected: each === value }, text));
  return el("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, choices);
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
 * A table that shows its first rows, and more on request.
 * Each column is [heading, cell of a row]; a narrow screen leaves out those marked optional.
 */
function table(columns, rows, first = 10) {
  if (!rows.length) return el("p.faint", {}, t("none"));
  const cell = (tag, optional, content) => el(optional ? `${tag}.optional` : tag, {}, content);
  const body = el("tbody");
  const more = el("button", { onclick: () => add(100) });
  function add(number) {
    const shown = body.rows.length;
    for (const row of rows.slice(shown, shown + number)) {
      body.append(el("tr", {}, columns.map(([, content, optional]) => cell("td", optional, content(row)))));
    }
    more.textContent = t("more", { count: count(rows.length - body.rows.length) });
    // A hidden button would drop the focus.
    if (body.rows.length === rows.length && document.activeElement === more) body.rows[shown].querySelector("a")?.focus();
    more.hidden = body.rows.length === rows.length;
  }
  add(first);
  const head = el("tr", {}, columns.map(([heading, , optional]) => cell("th", optional, heading)));
  return [el("table", {}, el("thead", {}, head), body), more];
}

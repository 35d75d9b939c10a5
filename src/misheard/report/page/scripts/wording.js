// Words from the catalogue, and figures as text. A sentence that the terminal has too comes whole from Python.

/** The text under a key, with each {name} filled in. A count of one may have its own wording. */
function t(key, values = {}) {
  const singular = String(values.count) === "1" ? report.strings[`${key}.one`] : undefined;
  return (singular ?? report.strings[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The words for a name such as a metric's. One from a user or a plugin stands for itself. */
const titleOf = (family, name) => report.strings[`${family}.${name}`] ?? name;

/** What the page calls a set or a system. Only those of a search have titles besides their names. */
const displayed = (name) => report.titles?.[name] ?? name;

/** As Python formats it: an exact tie goes to the even digit, where `toFixed` would go up. */
function decimal(number, digits) {
  const isTie = Math.abs(number * 2 ** (digits + 1)) % 2 === 1;
  return (isTie ? (2 * Math.round((number * 10 ** digits) / 2)) / 10 ** digits : number).toFixed(digits);
}

const count = (number) => number.toLocaleString("en");
const counted = (key, number) => t(key, { count: count(number) });
const significant = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });
const percent = (fraction, digits = 2) => (fraction === null ? "–" : `${decimal(100 * fraction, digits)}%`);
const signed = (fraction) => `${fraction > 0 ? "+" : ""}${decimal(100 * fraction, 2)}`;
const range = (ends, format) => (ends ? t("range", { low: format(ends[0]), high: format(ends[1]) }) : "–");
const pValue = (p) => (p === null ? "–" : p < 0.001 ? "<0.001" : decimal(p, 3));
const listed = (names) => names.join(t("comma"));

/** Errors against an empty reference are a count, and no share of anything. */
const rateOf = (counts) => (counts.ref_len ? counts.rate : null);

// S, D and I mark errors, so no system is called by them.
const LETTERS = "ABCEFGHJKLMNOPQRTUVWXYZ";

function letter(system) {
  const index = data.systems.indexOf(system);
  return data.systems.length > LETTERS.length ? String(index) : LETTERS[index];
}

function utteranceScore(system, place) {
  const [errors, length] = [system.utterance_errors[place], lengthOf(system, place)];
  if (!length) return counted("errors.on_silence", errors);
  return `${count(errors)} / ${count(length)} · ${percent(system.utterance_rates[place], 0)}`;
}

function clock(seconds, digits = 0) {
  const rounded = Number(Math.abs(seconds).toFixed(digits));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${seconds < 0 ? "-" : ""}${hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes}:${rest}`;
}

// The data that Python wrote (see page_data/), and its wording.

const data = JSON.parse(document.getElementById("data").textContent);
const several = data.systems.length > 1;

/** An interface string, with each {name} filled in. A count of one may have its own wording. */
function t(key, values = {}) {
  const singular = String(values.count) === "1" ? data.strings[`${key}.one`] : undefined;
  return (singular ?? data.strings[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** As Python formats it: an exact tie goes to the even digit, where `toFixed` would go up. */
function decimal(number, digits) {
  const isTie = Math.abs(number * 2 ** (digits + 1)) % 2 === 1;
  return (isTie ? (2 * Math.round((number * 10 ** digits) / 2)) / 10 ** digits : number).toFixed(digits);
}

const count = (number) => number.toLocaleString("en");
const percent = (fraction, digits = 2) => `${decimal(100 * fraction, digits)}%`;
const signed = (fraction) => `${fraction > 0 ? "+" : ""}${decimal(100 * fraction, 2)}`;
const span = (ends, format) => (ends ? t("range", { low: format(ends[0]), high: format(ends[1]) }) : "–");
const pValue = (p) => (p < 0.001 ? "<0.001" : decimal(p, 3));
const letter = (system) => String.fromCharCode(65 + data.systems.indexOf(system));

function tokensOf(place) {
  const [ref, tokens] = [data.refs[place], data.tokens[place]];
  if (typeof tokens === "string") return tokens.split(" ");
  return tokens || (data.spaced ? ref.split(" ") : [...ref]);
}

/** Of the tokens, those that are only in the alternatives that other systems chose. */
const untakenBy = (system, place) => system.untaken[place] ?? [];
const lengthOf = (system, place) => tokensOf(place).length - untakenBy(system, place).length;

/** From a position along a system's own path to one among all the tokens. */
function positionOf(system, place, own) {
  const untaken = untakenBy(system, place);
  // Bisect for how many come before it: untaken[k] - k of the system's own precede the k-th.
  let [low, high] = [0, untaken.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (untaken[middle] - middle <= own) low = middle + 1;
    else high = middle;
  }
  return own + low;
}

const sharedSlot = (system, place, own) => 2 * positionOf(system, place, own >> 1) + (own & 1);

const utteranceScore = (system, place) =>
  `${count(system.utterance_errors[place])} / ${count(lengthOf(system, place))} · ${percent(system.utterance_rates[place], 0)}`;

function hypOf(system, place) {
  return system.hyps[place] === 0 ? data.refs[place] : system.hyps[place];
}

// Indexed, not destructured: a filter calls this for every error of the test set.
function editAt(system, numbers, index) {
  const confusion = numbers[index + 1];
  const row = system.confusions[confusion];
  return {
    at: numbers[index], confusion, cause: data.causes[numbers[index + 2]], finding: numbers[index + 3],
    op: row[0], ref: row[1], hyp: row[2], spelling: row[5],
  };
}

function editsOf(system, place) {
  const numbers = system.edits[place];
  const edits = [];
  for (let index = 0; index < numbers.length; index += 4) {
    const edit = editAt(system, numbers, index);
    edit.at = positionOf(system, place, edit.at);
    edits.push(edit);
  }
  return edits;
}

function hasEdit(system, place, test) {
  const numbers = system.edits[place];
  for (let index = 0; index < numbers.length; index += 4) {
    if (test(editAt(system, numbers, index))) return true;
  }
  return false;
}

function download(name, type, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The data that Python wrote (see html_data.py), and its wording.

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
  const ref = data.refs[place];
  return data.tokens[place] || (data.spaced ? ref.split(" ") : [...ref]);
}

function hypOf(system, place) {
  return system.hyps[place] === 0 ? data.refs[place] : system.hyps[place];
}

function editsOf(system, place) {
  const numbers = system.edits[place];
  const edits = [];
  for (let index = 0; index < numbers.length; index += 4) {
    const [op, ref, hyp, , , spelling] = system.confusions[numbers[index + 1]];
    const [at, confusion, cause, finding] = numbers.slice(index, index + 4);
    edits.push({ at, confusion, cause: data.causes[cause], finding, op, ref, hyp, spelling });
  }
  return edits;
}

function download(name, type, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The data that Python wrote (see page_data/), and ways to look things up in it.

const report = JSON.parse(document.getElementById("report").textContent);

/** The test set on show. */
let data;

/** Make a function of up to two arguments remember its results. */
function memoized(compute) {
  const known = new Map();
  return (first, second) => {
    const results = known.get(first) ?? known.set(first, new Map()).get(first);
    if (!results.has(second)) results.set(second, compute(first, second));
    return results.get(second);
  };
}

/** A test set is read only when it is first shown, so that a report of many opens quickly. */
const setNamed = memoized((name) => {
  const set = JSON.parse(document.querySelectorAll("script.set")[report.sets.indexOf(name)].textContent);
  return Object.assign(set, { name });
});

const isSeveral = () => data.systems.length > 1;
const systemNamed = (name) => data.systems.find((system) => system.name === name);
const placesById = memoized((set) => new Map(set.ids.map((id, place) => [id, place])));

/** How a system differs from a baseline, with the verdict. */
const testOf = (system, baseline) => system.against[data.systems.indexOf(baseline)];

/** A system's figures in the form that gives the verdict: as spoken, or as written. */
const deciding = (figures) => (data.judged_as_spoken ? figures.as_spoken : figures);
const notDeciding = (figures) => (data.judged_as_spoken ? figures : figures.as_spoken);

/** The first index below `length` for which `isBefore` is false. */
function bisect(length, isBefore) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The distinct numbers, in order. */
const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

const hypOf = (system, place) => (system.hyps[place] === 0 ? data.refs[place] : system.hyps[place]);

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
  const untaken = system.untaken[place];
  return untaken ? own + bisect(untaken.length, (index) => untaken[index] - index <= own) : own;
}

/** Reference token i is slot 2i + 1, and what is inserted before it is in slot 2i. */
const slotOf = (edit) => 2 * edit.at + (edit.op === "I" ? 0 : 1);
const sharedSlot = (system, place, own) => 2 * positionOf(system, place, own >> 1) + (own & 1);

function editsOf(system, place) {
  const numbers = system.edits[place] ?? [];
  const edits = [];
  // Indexed, not destructured: a filter comes here for every error of the test set.
  for (let index = 0; index < numbers.length; index += 4) {
    const row = system.confusions[numbers[index + 1]];
    edits.push({
      at: positionOf(system, place, numbers[index]),
      op: row[0],
      ref: row[1],
      hyp: row[2],
      spelling: row[5],
      cause: data.causes[numbers[index + 2]],
      finding: system.diagnosis?.[numbers[index + 3]],
    });
  }
  return edits;
}

/** One side of an utterance: its text as written, its tokens, their slots, and its exceptional spans. */
function referenceSide(place) {
  const tokens = tokensOf(place);
  return { text: data.refs[place], tokens, slots: tokens.map((_, at) => 2 * at + 1), spans: data.spans[place] };
}

/** A system's tokens are what its edits make of its path through the reference. */
function hypothesisSide(system, place) {
  const reference = tokensOf(place);
  const untaken = new Set(untakenBy(system, place));
  const edits = editsOf(system, place);
  const [tokens, slots] = [[], []];
  for (let at = 0, next = 0; at <= reference.length; at++) {
    let isKept = at < reference.length && !untaken.has(at);
    for (; edits[next]?.at === at; next++) {
      isKept &&= edits[next].op === "I";
      if (edits[next].op === "D") continue;
      tokens.push(edits[next].hyp);
      slots.push(slotOf(edits[next]));
    }
    if (!isKept) continue;
    tokens.push(reference[at]);
    slots.push(2 * at + 1);
  }
  return { text: hypOf(system, place), tokens, slots, spans: system.spans[place] };
}

/** Where each of a side's tokens starts and ends in its text, by the rule in page_data/written.py. */
function spansOf({ text, tokens, spans = [] }) {
  const piece = data.spaced ? /[^ ]+/gu : /[^ ]/gu;
  let next = 0;
  return tokens.map((_, index) => {
    if (spans[next] === index) {
      next += 3;
      piece.lastIndex = spans[next - 1];
      return spans.slice(next - 2, next);
    }
    const match = piece.exec(text);
    return match ? [match.index, piece.lastIndex] : [text.length, text.length];
  });
}

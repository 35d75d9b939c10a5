// The search: which utterances match, and in which slots.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const APOSTROPHES = "'‘’ʻʼ`´′＇׳";
// What writers leave out at will: accents, Hebrew points, and Arabic vowels, hamza and tatweel.
// The vowel signs of Indic scripts and Thai are not among them, since they are letters.
const OPTIONAL_MARK = String.raw`[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]`;
const OPTIONAL_MARKS = new RegExp(OPTIONAL_MARK, "g");
// The scripts in which a letter with a mark is still that letter, unlike the Russian й.
const FOLDED_SCRIPT = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}]/u;
const LAST_FOLDED = 0x1fff;
const WORD_LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;

/** A character without its optional marks, which is nothing if it is one itself. */
function unmarked(character) {
  if (APOSTROPHES.includes(character)) return "'";
  const parts = FOLDED_SCRIPT.test(character) ? character.normalize("NFD") : character;
  return parts.replace(OPTIONAL_MARKS, "");
}

/** For each unmarked character, all that it stands for. */
const markedForms = memoized(() => {
  const characters = Array.from({ length: LAST_FOLDED + 1 }, (_, code) => String.fromCodePoint(code));
  return Map.groupBy([...characters, ...APOSTROPHES], (character) => unmarked(character).toLowerCase());
});

/** The texts are searched as they are, so that a match has its place in them. It is the pattern that bends. */
function characterPattern(character) {
  const forms = [character, ...(markedForms().get(character.toLowerCase()) ?? [])];
  return `[${forms.map((form) => `\\u{${form.codePointAt(0).toString(16)}}`).join("")}]${OPTIONAL_MARK}*`;
}

/** Case, optional marks and the kind of apostrophe are ignored, and so are spaces and punctuation between words. */
function searchPattern(flags) {
  const query = [...(state.q ?? "").normalize()].map(unmarked).join("");
  const pieces = query.match(new RegExp(`[${UNSPACED}]|[^\\s${UNSPACED}]+`, "gu"));
  if (!pieces) return null;
  const words = pieces.map((piece) => [...piece].map(characterPattern).join("")).join(String.raw`[\s\p{P}]*`);
  // As in scoring, an apostrophe between letters is part of its word.
  const hasEdge = (piece) => state.match === "whole" && !new RegExp(`[${UNSPACED}]`, "u").test(piece);
  const start = hasEdge(pieces[0]) ? `(?<!${WORD_LETTER}[${APOSTROPHES}]?)` : "";
  const end = hasEdge(pieces.at(-1)) ? `(?![${APOSTROPHES}]?${WORD_LETTER})` : "";
  return new RegExp(start + words + end, flags);
}

/** A switch that is on while the address has this value under this name. */
function searchSwitch(name, value, change) {
  const label = t(`search.${value}`);
  const onchange = (isTicked) => change({ [name]: isTicked ? value : undefined });
  return el("label", {}, tickBox(label, state[name] === value, onchange), label);
}

/** A quick test of whether an utterance's id, or any of its texts on show, has the search. */
function searchTest() {
  const [pattern, systems] = [searchPattern("iu"), shownSystems()];
  return (place) =>
    pattern.test(data.refs[place]) || pattern.test(data.ids[place]) ||
    (data.tokens[place] && pattern.test(data.tokens[place].join?.(" ") ?? data.tokens[place])) ||
    systems.some((system) => system.hyps[place] && pattern.test(system.hyps[place]));
}

/**
 * The stretches that match on any side, as scored or as written. Those that overlap are one.
 * Each is its first and last slot, and then whether only a written text has it.
 */
function searchHits(place, pattern) {
  const differing = shownSystems().filter((system) => system.hyps[place] !== 0 || untakenBy(system, place).length);
  const sides = [referenceSide(place), ...differing.map((system) => hypothesisSide(system, place))];
  const found = sides.flatMap((side) => [...scoredMatches(side, pattern), ...writtenMatches(side, pattern)]);
  const hits = [];
  for (const [first, last, isWritten] of found.sort((a, b) => a[0] - b[0])) {
    const previous = hits.at(-1);
    if (previous?.[1] >= first) previous.splice(1, 2, Math.max(previous[1], last), previous[2] && isWritten);
    else hits.push([first, last, isWritten]);
  }
  return hits;
}

function scoredMatches({ tokens, slots }, pattern) {
  const gap = data.unit === "character" ? "" : " ";
  const matches = [...tokens.join(gap).matchAll(pattern)];
  let end = -gap.length;
  const spans = matches.length ? tokens.map((token) => [end + gap.length, (end += gap.length + token.length)]) : [];
  return matches.map((match) => [...slotsUnder(match, spans, slots), false]);
}

function writtenMatches(side, pattern) {
  const matches = side.tokens.length ? [...side.text.matchAll(pattern)] : [];
  const spans = matches.length ? spansOf(side) : [];
  return matches.map((match) => [...slotsUnder(match, spans, side.slots), true]);
}

/** The first and last slot of the tokens that a match touches; or of the next, if it is not scored. */
function slotsUnder(match, spans, slots) {
  const first = Math.min(bisect(spans.length, (index) => spans[index][1] <= match.index), spans.length - 1);
  const last = bisect(spans.length, (index) => spans[index][0] < match.index + match[0].length) - 1;
  return [slots[first], slots[Math.max(first, last)]];
}

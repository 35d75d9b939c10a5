// The search: which utterances match, and in which slots.

/** Case is ignored, and so are spaces and punctuation between words or Chinese characters. */
function searchPattern(query, flags) {
  const between = String.raw`[\s\p{P}]*`;
  const pieces = query.trim().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu);
  return new RegExp(pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join(between), flags);
}

function searchTest(query) {
  const pattern = searchPattern(query, "iu");
  return (place) =>
    pattern.test(data.refs[place]) || pattern.test(data.ids[place]) ||
    (data.tokens[place] && pattern.test(data.tokens[place].join?.(" ") ?? data.tokens[place])) ||
    data.systems.some((system) => system.hyps[place] && pattern.test(system.hyps[place]));
}

/** Matches in the reference's tokens and in each system's. */
function searchHits(place, pattern) {
  const tokens = tokensOf(place);
  const hits = [];
  data.systems.forEach((system, index) => {
    const untaken = untakenBy(system, place);
    const isSearched = index > 0 && !untaken.length && !untakenBy(data.systems[0], place).length;
    const edits = editsOf(system, place);
    if (!isSearched) addHits(hits, pattern, edited(tokens, untaken, []));
    if (edits.length) addHits(hits, pattern, edited(tokens, untaken, edits));
  });
  return hits;
}

/** The words that the edits make of a path through the tokens, and the slot of each. */
function edited(tokens, untaken, edits) {
  const [words, slots] = [[], []];
  for (let at = 0, edit = 0, skip = 0; at <= tokens.length; at++) {
    let isKept = at < tokens.length;
    if (untaken[skip] === at) [isKept, skip] = [false, skip + 1];
    for (; edit < edits.length && edits[edit].at === at; edit++) {
      isKept &&= edits[edit].op === "I";
      if (!edits[edit].hyp) continue;
      words.push(edits[edit].hyp);
      slots.push(slotOf(edits[edit]));
    }
    if (!isKept) continue;
    words.push(tokens[at]);
    slots.push(2 * at + 1);
  }
  return { words, slots };
}

function addHits(hits, pattern, { words, slots }) {
  const gap = data.joined ? "" : " ";
  // Matches come in order, so one walk along the words places them all.
  let [word, end] = [-1, 0];
  function slotAt(offset) {
    while (end <= offset) end += words[++word].length + gap.length;
    return slots[word];
  }
  for (const match of words.join(gap).matchAll(pattern)) {
    hits.push([slotAt(match.index), slotAt(match.index + match[0].length - 1)]);
  }
}

// Which utterances an address asks for, and what to mark in them.

// Counting the matches of a search in more utterances than this would hold up the typing.
const MOST_SEARCHED = 3000;

/**
 * For each kind of count: its label, and a test of a single `edit`, or the `stretches` or `places`
 * that Python listed for it.
 */
const FILTERS = {
  op: (_, { value }) => ({
    label: t(entryOf(OPERATIONS, "filter", value)),
    edit: (edit) => edit.op === value,
  }),
  cause: (_, { value }) => ({
    label: t(`cause.${required(data.causes.includes(value) && value, "filter", value)}`),
    edit: (edit) => edit.cause === value,
  }),
  confusion: (_, { ref = null, hyp = null }) => ({
    label: [key(ref && hyp ? "S" : ref ? "D" : "I"), confusionLabel(ref, hyp)],
    edit: (edit) => edit.ref === ref && edit.hyp === hyp,
  }),
  word: (_, { value }) => ({ label: said(value), edit: (edit) => edit.ref === value }),
  token: (_, { value }) => ({ label: said(value), edit: (edit) => wrongToken(edit) === value }),
  phrase: (system, parts) => pairFilter(system, system.phrases, parts),
  flip: (system, parts) => pairFilter(system, system.flips, parts),
  entity(system, { ref = "", hyp = "" }) {
    const rows = system.entities.filter((row) => row[1] === ref && row[2] === hyp);
    return { label: arrow(ref, hyp), ...stretchFilter(system, rows.flatMap((row) => row.slice(3))) };
  },
  worst: (system, parts) => pairFilter(system, system.worst, parts),
  forgiven(system, { ref = "", hyp = "" }) {
    const places = system.forgiven.filter((row) => row[0] === ref && row[1] === hyp).flatMap((row) => row[3]);
    return { label: arrow(ref, hyp), places };
  },
  finding(system, { value, detail }) {
    const finding = system.diagnosis.find((each) => each.name === value && (!detail || each.detail === detail));
    const label = finding ? finding.evidence : t(`cause.${value}`, { detail });
    return { label, edit: (edit) => finding && edit.finding === finding };
  },
  keyword(system, { value }) {
    const row = data.keywords.findIndex(([name]) => name === value);
    const [, ...shared] = required(data.keywords[row], "keyword", value);
    const [, detection, ...own] = system.keywords.each.find(([each]) => each === row) ?? [];
    const { ref_count: spoken = 0, hyp_count: written = 0, hits = 0 } = system.keywords.detections[detection] ?? {};
    const occurrences = t("occurrences.keyword", { said: count(spoken), false: count(written - hits) });
    return { label: said(value), occurrences, ...stretchFilter(system, [...shared, ...own]) };
  },
  group(system, { by, value }) {
    const places = entryOf(system.own_groups[by] ?? data.groups[by] ?? {}, "group", value);
    return { label: groupingName(by) + t("colon") + groupName(value), places };
  },
  missing: (system) => ({ label: counted("utterances.missing", system.missing.length), places: system.missing }),
  empty: (system) => ({ label: counted("utterances.empty", system.empty.length), places: system.empty }),
};

/** For each way to show what changed: the edits that are marked, and how much an utterance changed that way. */
const CHANGES = {
  worse: { side: "introduced", size: ({ fixed, introduced }) => introduced.length - fixed.length },
  better: { side: "fixed", size: ({ fixed, introduced }) => fixed.length - introduced.length },
  introduced: { side: "introduced", size: ({ introduced }) => introduced.length },
  fixed: { side: "fixed", size: ({ fixed }) => fixed.length },
};

function pairFilter(system, rows, { ref = "", hyp = "" }) {
  const numbers = rows.filter((row) => row[0] === ref && row[1] === hyp).flatMap((row) => row[3]);
  return { label: arrow(ref, hyp), ...stretchFilter(system, numbers) };
}

/** From three numbers for each stretch. */
function stretchFilter(system, numbers) {
  const stretches = new Map();
  for (let index = 0; index < numbers.length; index += 3) {
    const [place, ...slots] = numbers.slice(index, index + 3);
    if (!stretches.has(place)) stretches.set(place, []);
    stretches.get(place).push(slots.map((slot) => sharedSlot(system, place, slot)));
  }
  return { places: [...stretches.keys()], stretches };
}

const filterOf = (system) => state.kind && entryOf(FILTERS, "filter", state.kind)(system, state);

const showChoices = () => ["wrong", "all", "correct", ...(isSeveral() ? Object.keys(CHANGES) : [])];

/** A count's own utterances and a search include those without errors, unless told otherwise. */
function showAsked() {
  const show = state.show ?? (state.kind || state.q || state.id ? "all" : "wrong");
  return required(showChoices().includes(show) && show, "filter", show);
}

const sortChoices = () => [...(showAsked() in CHANGES ? ["changed"] : []), "errors", "rate", "severity", "order"];
const sortAsked = () => (sortChoices().includes(state.sort) ? state.sort : sortChoices()[0]);

/** The position that the address points to. If the reference has changed, it is the nearest with that word. */
function positionAsked(place) {
  if (state.at === undefined) return undefined;
  const [tokens, at] = [tokensOf(place), Number(state.at)];
  const fitting = [...tokens.keys()].filter((each) => (state.word ? tokens[each] === state.word : each === at));
  return required(fitting.sort((a, b) => Math.abs(a - at) - Math.abs(b - at))[0], "word", state.word ?? state.at);
}

/**
 * The utterances asked for, in order; a function from each to what the reader came for in it, as
 * first and last slots; and the number of those stretches, if anything is sought and they were counted.
 */
function listing(system) {
  const [filter, change, pattern] = [filterOf(system), changeAsked(), searchPattern("giu")];
  const filtered = filterHits(system, filter, change);
  const searched = memoized((place) => {
    const hits = pattern ? searchHits(place, pattern) : [];
    return state.only === "wrong" ? hits.filter(touchesError(system, place)) : hits;
  });
  const isWrong = (place) => system.utterance_errors[place] > 0;
  const tests = [
    { wrong: isWrong, correct: (place) => !isWrong(place) }[showAsked()],
    change && ((place) => change.size(place) > 0),
    state.id !== undefined && filter?.places && ((place) => filter.places.includes(place)),
    filter?.edit && !change && isWrong,
    pattern && searchTest(),
    pattern && state.only === "wrong" && ((place) => isWrong(place) && searched(place).length > 0),
  ].filter(Boolean);
  const candidates = state.id === undefined ? (filter?.places ?? [...data.ids.keys()]) : [placeOf(state.id)];
  const passing = tests.reduce((left, test) => left.filter(test), candidates);

  const counter = filtered ?? (pattern && passing.length <= MOST_SEARCHED && searched);
  const counts = counter ? passing.map((place) => counter(place).length) : [];
  const places = filter?.edit ? passing.filter((_, index) => counts[index] > 0) : passing;
  return {
    filter,
    places: sortedPlaces(places, system, change),
    occurrences: counts.reduce((sum, each) => sum + each, 0),
    hitsIn: (place) => [...(filtered?.(place) ?? []), ...searched(place)],
  };
}

/** If what changed is asked for: an utterance's `edits` that changed that way, and the `size` of its change. */
function changeAsked() {
  if (!(showAsked() in CHANGES)) return undefined;
  const { side, size } = CHANGES[showAsked()];
  const changes = changesBetween(baseline(), challenger());
  const changeIn = (place) => changes.get(place) ?? { fixed: [], introduced: [] };
  return { edits: (place) => changeIn(place)[side], size: (place) => size(changeIn(place)) };
}

/** A function from an utterance to the stretches that a filter or a change marks in it, if either marks any. */
function filterHits(system, filter, change) {
  if (filter?.stretches) return (place) => filter.stretches.get(place) ?? [];
  if (!filter?.edit && !change) return undefined;
  const editsIn = change?.edits ?? ((place) => editsOf(system, place));
  const shown = (edit) => edit.shown ?? slotOf(edit);
  return (place) => editsIn(place).filter(filter?.edit ?? Boolean).map((edit) => [shown(edit), shown(edit)]);
}

function sortedPlaces(places, system, change) {
  const weight = {
    changed: change?.size,
    errors: (place) => system.utterance_errors[place],
    rate: (place) => system.utterance_rates[place] ?? 0,
    severity: (place) => system.severities[place],
    order: () => 0,
  }[sortAsked()];
  return places.toSorted((a, b) => weight(b) - weight(a) || a - b);
}

function touchesError(system, place) {
  const slots = editsOf(system, place).map(slotOf);
  return ([first, last]) => slots[bisect(slots.length, (index) => slots[index] < first)] <= last;
}

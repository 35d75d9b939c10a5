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
    // What is outlined is as written, and may be a few errors more or fewer.
    const errors = finding && data.judged_as_spoken && counted("errors.count", finding.errors);
    const occurrences = errors && t("occurrences.spoken", { errors });
    return { label, occurrences, edit: (edit) => finding && edit.finding === finding };
  },
  keyword(system, { value }) {
    const row = data.keywords.findIndex(([name]) => name === value);
    const [, ...shared] = required(data.keywords[row], "keyword", value);
    const [, detection, ...own] = system.keywords.each.find(([each]) => each === row) ?? [];
    const { ref_count: spoken = 0, hyp_count: written = 0, hits = 0 } = system.keywords.detections[detection] ?? {};
    const counts = { said: count(spoken), missed: count(spoken - hits), false: count(written - hits) };
    const occurrences = t("occurrences.keyword", counts);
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

/**
 * The `places` of the utterances asked for, in order. `hitsIn` gives what the reader came for in one,
 * as first and last slots: the matches if there is a search, or else what the filter marks. `occurrences`
 * counts those, unless they are too many. `errorsIn` gives the errors among them, which are the `owner`'s.
 */
function listing(system) {
  const [filter, change, pattern] = [filterOf(system), changeAsked(), searchPattern("giu")];
  const filtered = filterHits(system, filter, change);
  const filteredErrors = errorsUnder(system, filter, change);
  const searched = memoized((place) => {
    const hits = searchHits(place, pattern);
    return state.only === "wrong" ? hits.filter(touchesAny(filteredErrors(place))) : hits;
  });
  const isWrong = (place) => system.utterance_errors[place] > 0;
  const tests = [
    { wrong: isWrong, correct: (place) => !isWrong(place) }[showAsked()],
    change && ((place) => change.size(place) > 0),
    state.id !== undefined && filter?.places && ((place) => filter.places.includes(place)),
    filter?.edit && !change && isWrong,
    pattern && searchTest(),
    filter?.edit && ((place) => filtered(place).length > 0),
    pattern && state.only === "wrong" && ((place) => (change || isWrong(place)) && searched(place).length > 0),
  ].filter(Boolean);
  const candidates = state.id === undefined ? (filter?.places ?? [...data.ids.keys()]) : [placeOf(state.id)];
  const places = tests.reduce((left, test) => left.filter(test), candidates);

  // A search may have matched only the id.
  const hasMatches = (place) => pattern && searched(place).length > 0;
  const counter = pattern ? places.length <= MOST_SEARCHED && searched : filtered;
  return {
    filter,
    places: sortedPlaces(places, system, change, filtered),
    occurrences: counter ? places.reduce((sum, place) => sum + counter(place).length, 0) : 0,
    hitsIn: (place) => (hasMatches(place) ? searched(place) : (filtered?.(place) ?? [])),
    owner: change?.owner ?? system,
    errorsIn: (place) => filteredErrors(place).filter(hasMatches(place) ? isWithinAny(searched(place)) : Boolean),
  };
}

/** If what changed is asked for: an utterance's `edits` that changed that way, their `owner`, and the `size`. */
function changeAsked() {
  if (!(showAsked() in CHANGES)) return undefined;
  const { side, size } = CHANGES[showAsked()];
  const changes = changesBetween(baseline(), challenger());
  const changeIn = (place) => changes.get(place) ?? { fixed: [], introduced: [] };
  const owner = side === "fixed" ? baseline() : challenger();
  return { owner, edits: (place) => changeIn(place)[side], size: (place) => size(changeIn(place)) };
}

/** A function from an utterance to its errors: those of the filter and the change, or else all. */
function errorsUnder(system, filter, change) {
  const editsIn = change?.edits ?? ((place) => editsOf(system, place));
  const testIn = (place) => (filter?.stretches ? isWithinAny(filter.stretches.get(place) ?? []) : filter?.edit);
  return (place) => editsIn(place).filter(testIn(place) ?? Boolean);
}

/** A function from an utterance to the stretches that a filter or a change marks in it, if either marks any. */
function filterHits(system, filter, change) {
  if (filter?.stretches) return (place) => filter.stretches.get(place) ?? [];
  if (!filter?.edit && !change) return undefined;
  const errorsIn = errorsUnder(system, filter, change);
  return memoized((place) => errorsIn(place).map(shownSlot).map((slot) => [slot, slot]));
}

/** Where a filter marks some of the errors, "most errors" means the most of those. */
function sortedPlaces(places, system, change, filtered) {
  const weight = {
    changed: change?.size,
    errors: (place) => filtered?.(place).length ?? system.utterance_errors[place],
    rate: (place) => system.utterance_rates[place] ?? 0,
    severity: (place) => system.severities[place],
    order: () => 0,
  }[sortAsked()];
  return places.toSorted((a, b) => weight(b) - weight(a) || a - b);
}

function touchesAny(edits) {
  const slots = ascending(edits.map(shownSlot));
  return ([first, last]) => slots[bisect(slots.length, (index) => slots[index] < first)] <= last;
}

const isWithinAny = (stretches) => (edit) =>
  stretches.some(([first, last]) => first <= shownSlot(edit) && shownSlot(edit) <= last);

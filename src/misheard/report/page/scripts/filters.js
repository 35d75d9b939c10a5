// Which utterances an address asks for.

/**
 * For each kind of count, its label, and either the utterances that Python listed for it or a test
 * of a single edit.
 */
const FILTERS = {
  op: (system, op) => ({ label: t(OPERATIONS[op]), edit: (edit) => edit.op === op }),
  cause: (system, cause) => ({ label: t(`cause.${cause}`), edit: (edit) => edit.cause === cause }),
  confusion: (system, row) => ({
    label: [key(system.confusions[row][0]), confusionLabel(system.confusions[row])],
    edit: (edit) => edit.confusion === Number(row),
  }),
  word: (system, token) => ({ label: said(token), edit: (edit) => edit.ref === token }),
  token: (system, token) => ({ label: said(token), edit: (edit) => (edit.ref ?? edit.hyp) === token }),
  phrase: (system, row) => ({ label: arrow(...system.phrases[row]), places: system.phrases[row][3] }),
  finding: (system, row) => ({
    label: `${t("diagnosis")} ${Number(row) + 1}`,
    places: system.diagnosis[row].utterances,
  }),
  keyword: (system, name) => ({
    label: said(name),
    places: system.keywords.each.find((each) => each.name === name).utterances,
  }),
  group: (system, name, by) => ({ label: `${groupingName(by)}: ${name}`, places: [...data.groups[by][name]] }),
  utterance: (system, place) => ({ label: data.ids[place].toString(), places: [Number(place)] }),
  missing: (system) => ({ label: t("utterances.missing", { count: system.missing.length }), places: system.missing }),
  empty: () => ({ label: t("utterances.empty", { count: data.empty.length }), places: data.empty }),
};

function filterOf(system, { kind, value = "", by }) {
  try {
    return Object.hasOwn(FILTERS, kind) ? FILTERS[kind](system, value, by) : undefined;
  } catch {
    // A link made for another report may name a row that this one lacks.
    return undefined;
  }
}

/** A count's own utterances and a search include those without errors, unless told otherwise. */
const defaultShow = (state) => (state.kind || state.q ? "all" : "wrong");

function matchingPlaces(system, state) {
  const filter = filterOf(system, state);
  const tests = [showTest(system, state.show ?? defaultShow(state))];
  if (filter?.edit) tests.push((place) => system.edits[place].length && editsOf(system, place).some(filter.edit));
  if (state.q?.trim()) tests.push(searchTest(state.q));
  const places = (filter?.places ?? [...data.ids.keys()]).filter((place) => tests.every((test) => test(place)));
  const weights = { errors: system.utterance_errors, rate: system.utterance_rates }[state.sort ?? "errors"];
  return places.sort((a, b) => (weights ? weights[b] - weights[a] : 0) || a - b);
}

function showTest(system, show) {
  if (show === "fixed" || show === "broken") {
    // For the baseline, it is what any other system changed.
    const changes = (system.changes ? [system] : data.systems.slice(1)).flatMap((each) => each.changes.utterances);
    const changed = new Set(changes.filter((change) => change[show === "fixed" ? 3 : 4]).map(([place]) => place));
    return (place) => changed.has(place);
  }
  return (place) => show === "all" || system.utterance_errors[place] > 0 === (show !== "correct");
}

/** Case is ignored, and so are spaces and punctuation between words or Chinese characters. */
function searchTest(query) {
  const between = String.raw`[\s\p{P}]*`;
  const pieces = query.trim().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu);
  const pattern = new RegExp(pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join(between), "iu");
  return (place) =>
    pattern.test(data.refs[place]) || pattern.test(data.ids[place]) ||
    (data.tokens[place] && pattern.test(data.tokens[place].join(" "))) ||
    data.systems.some((system) => system.hyps[place] && pattern.test(system.hyps[place]));
}

// Which utterances an address asks for.

/**
 * For each kind of count, its label, and either a test of a single edit, or the stretches or the
 * utterances that Python listed for it.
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
  phrase: (system, row) => ({ label: arrow(...system.phrases[row]), ...listed(system, system.phrases[row][3]) }),
  flip: (system, row) => ({ label: arrow(...system.flips[row].slice(1)), ...listed(system, system.flips[row][3]) }),
  finding: (system, row) => ({ label: evidenceOf(system.diagnosis[row]), edit: (edit) => edit.finding === Number(row) }),
  keyword: (system, name) => {
    const row = data.keywords.findIndex(([each]) => each === name);
    const own = system.keywords.each.find(([each]) => each === row)?.slice(2) ?? [];
    return { label: said(name), ...listed(system, [...data.keywords[row].slice(1), ...own]) };
  },
  group: (system, name, by) => ({ label: `${groupingName(by)}: ${name}`, places: [...(system.own_groups[by] ?? data.groups[by])[name]] }),
  utterance: (system, place) => ({ label: data.ids[place].toString(), places: [Number(place)] }),
  missing: (system) => ({ label: t("utterances.missing", { count: system.missing.length }), places: system.missing }),
  empty: (system) => ({ label: t("utterances.empty", { count: system.empty.length }), places: system.empty }),
};

// These kinds number the rows of one system's tables. Each row is known to another system by this text.
const OWN_ROWS = {
  confusion: (system) => system.confusions.map((row) => JSON.stringify(row.slice(0, 3))),
  phrase: (system) => system.phrases.map((row) => JSON.stringify(row.slice(0, 2))),
  flip: (system) => system.flips.map((row) => JSON.stringify(row)),
  finding: (system) => system.diagnosis.map((row) => `${row.name} ${row.detail}`),
};

/** A filter for stretches, from three numbers for each. */
function listed(system, numbers) {
  const stretches = new Map();
  for (let index = 0; index < numbers.length; index += 3) {
    const [place, ...slots] = numbers.slice(index, index + 3);
    if (!stretches.has(place)) stretches.set(place, []);
    stretches.get(place).push(slots.map((slot) => sharedSlot(system, place, slot)));
  }
  return { places: [...stretches.keys()], stretches };
}

/** `of` names the system whose row it is, where the chosen one has no such row. */
function filterOf(system, { kind, value = "", by, of }) {
  const owner = data.systems[of] ?? system;
  try {
    return Object.hasOwn(FILTERS, kind) ? { ...FILTERS[kind](owner, value, by), owner } : undefined;
  } catch {
    // A link made for another report may name a row that this one lacks.
    return undefined;
  }
}

/** A count's own utterances and a search include those without errors, unless told otherwise. */
const defaultShow = (state) => (state.kind || state.q ? "all" : "wrong");

const isChange = (show) => show === "fixed" || show === "broken";
const defaultSort = (state) => (isChange(state.show) ? "changed" : "errors");

function matchingPlaces(system, state) {
  const filter = filterOf(system, state);
  const changes = changesOf(system, state.show);
  const tests = [changes ? (place) => changes.has(place) : showTest(system, state.show ?? defaultShow(state))];
  if (filter?.edit) tests.push((place) => hasEdit(filter.owner, place, filter.edit));
  if (state.q?.trim()) tests.push(searchTest(state.q));
  const places = (filter?.places ?? [...data.ids.keys()]).filter((place) => tests.every((test) => test(place)));
  const weight = {
    errors: (place) => system.utterance_errors[place],
    rate: (place) => system.utterance_rates[place],
    changed: (place) => (changes ? changes.get(place).errors : system.utterance_errors[place]),
  }[state.sort ?? defaultSort(state)];
  return places.sort((a, b) => (weight ? weight(b) - weight(a) : 0) || a - b);
}

/** For each utterance with errors fixed, or with errors introduced, how many and in which slots. */
function changesOf(system, show) {
  if (!isChange(show)) return undefined;
  const column = show === "fixed" ? 3 : 4;
  const changes = new Map();
  // For the baseline, it is what any other system changed.
  for (const each of system.changes ? [system] : data.systems.slice(1)) {
    for (const row of each.changes.utterances) {
      if (!row[column]) continue;
      const { errors = 0, slots = [] } = changes.get(row[0]) ?? {};
      const found = row[column + 2].map((slot) => sharedSlot(show === "fixed" ? data.systems[0] : each, row[0], slot));
      changes.set(row[0], { errors: Math.max(errors, row[column]), slots: slots.concat(found) });
    }
  }
  return changes;
}

/** A function from an utterance to what the reader came for in it, each as its first and last slot. */
function hitFinder(system, state) {
  const filter = filterOf(system, state);
  const changes = changesOf(system, state.show);
  const pattern = state.q?.trim() && searchPattern(state.q, "giu");
  const single = (slot) => [slot, slot];
  return (place) => {
    let hits = filter?.edit ? editsOf(filter.owner, place).filter(filter.edit).map(slotOf).map(single) : filter?.stretches?.get(place);
    if (changes) {
      const { slots } = changes.get(place);
      const both = hits?.filter(([first, last]) => slots.some((slot) => first <= slot && slot <= last));
      hits = both?.length ? both : hits ?? slots.map(single);
    }
    return [...(hits ?? []), ...(pattern ? searchHits(place, pattern) : [])];
  };
}

function showTest(system, show) {
  return (place) => show === "all" || system.utterance_errors[place] > 0 === (show !== "correct");
}

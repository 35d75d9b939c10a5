// The errors that one system has and another has not. They are found here, by comparing the two
// systems' slots, because any system may be the baseline and Python would have to list every pair.
// The rule is that of `find_changes`, and a test holds the two together.

/** A system's errors in the form that gives the verdict. */
const judged = (system) => system.spoken ?? system;

/** Those of one utterance. An edit as spoken is `shown` in a slot of the text as written. */
function judgedEdits(system, place) {
  const edits = editsOf(judged(system), place);
  if (!system.spoken) return edits;
  const written = Map.groupBy(editsOf(system, place), slotOf);
  return edits.map((edit, index) => {
    const shown = sharedSlot(system, place, system.spoken.edits[place][4 * index + 3]);
    return { ...edit, shown, finding: written.get(shown)?.[0].finding };
  });
}

/** For each utterance that differs, the baseline's edits that are `fixed` and the system's `introduced`. */
const changesBetween = memoized((base, system) => {
  const changes = new Map();
  for (const place of data.ids.keys()) {
    if (!judged(base).edits[place]?.length && !judged(system).edits[place]?.length) continue;
    const spot = spotFinder(ascending([base, system].flatMap((each) => untakenBy(judged(each), place))));
    const [before, after] = [base, system].map((each) => Map.groupBy(judgedEdits(each, place), spot));
    const [fixed, introduced] = [surplus(before, after), surplus(after, before)];
    if (fixed.length || introduced.length) changes.set(place, { fixed, introduced });
  }
  return changes;
});

/** `side` is "fixed" or "introduced". */
function totalChanged(base, system, side) {
  return [...changesBetween(base, system).values()].reduce((sum, change) => sum + change[side].length, 0);
}

/** A spot is a slot, but a stretch where the two took different alternatives is all one spot. */
function spotFinder(unshared) {
  return (edit) => {
    const below = bisect(unshared.length, (index) => unshared[index] < edit.at);
    return unshared[below] === edit.at ? 2 * (edit.at - below) : slotOf(edit) - 2 * below;
  };
}

const shownSlot = (edit) => edit.shown ?? slotOf(edit);
const wrongToken = (edit) => edit.ref ?? edit.hyp;

/** At each spot, as many of our edits as we have more of, choosing those that the others lack. */
function surplus(ours, theirs) {
  return [...ours].flatMap(([spot, edits]) => {
    const others = theirs.get(spot) ?? [];
    if (edits.length <= others.length) return [];
    const unmatched = Map.groupBy(others, wrongToken);
    return edits.filter((edit) => !unmatched.get(wrongToken(edit))?.pop()).slice(0, edits.length - others.length);
  });
}

/** The numbers fixed and introduced under each name that `nameOf` gives an edit, the most worsened first. */
function tallyChanges(changes, nameOf) {
  const rows = new Map();
  for (const change of changes.values()) {
    for (const side of ["fixed", "introduced"]) {
      for (const name of change[side].map(nameOf)) {
        if (!rows.has(name)) rows.set(name, { name, fixed: 0, introduced: 0 });
        rows.get(name)[side]++;
      }
    }
  }
  return [...rows.values()].sort((a, b) => b.introduced - b.fixed - (a.introduced - a.fixed));
}

// Each system against the baseline.

function compareView() {
  const [base, system] = [baseline(), challenger()];
  const changes = changesBetween(base, system);
  const of = { system: system.name };
  /** The columns that count what was fixed and introduced, with links to a filter of this kind. */
  const sides = (kind) => ["fixed", "introduced"].map((show) =>
    [term(show), (row) => (row[show] ? link(examples(kind, { value: row.name, show, ...of }), count(row[show])) : 0)]);
  const words = tallyChanges(changes, wrongToken).filter((word) => word.introduced > word.fixed);
  return [
    testsCard(base, system),
    worseCard(base, system, changes),
    card([t("worse.words"), " · ", named(system)], table([["", (word) => said(word.name)], ...sides("token")], words)),
    card([t("causes"), " · ", named(system)], table(
      [[t("cause"), (cause) => t(`cause.${cause.name}`)], ...sides("cause")],
      tallyChanges(changes, (edit) => edit.cause), Infinity)),
    base === data.systems[0] && system.other_tests && otherTestsCard(system),
  ];
}

function testsCard(base, system) {
  const others = data.ranking.map(systemNamed).filter((each) => each !== base);
  const test = (each) => testOf(each, base);
  const reach = (each) => Math.max(...(test(each).difference_interval ?? [test(each).difference]).map(Math.abs));
  const extent = 1.1 * largest(others, reach);
  const drawn = (each) => intervalBar(test(each).difference, test(each).difference_interval, -extent, extent);
  const changed = (each, show) =>
    link(addressOf("utterances", { show, system: each.name }), count(totalChanged(base, each, show)));
  return wideCard(t("against", { name: displayed(base.name) }),
    verdictParagraph(system, base),
    noteIfAny("settling", testOf(system, base).settling),
    table([
      [t("system"), (each) => link(addressOf("compare", { system: each.name }), named(each))],
      [t("change.axis"), drawn, true],
      [term("change"), (each) => el(`b.${test(each).verdict}`, {}, signed(test(each).difference))],
      [term("interval"), (each) => range(test(each).difference_interval, signed), true],
      [term("p", t("p.decides")), (each) => el("b", {}, pValue(test(each).p_value))],
      [term("verdict"), (each) => verdictWord(test(each))],
      [term("fixed"), (each) => changed(each, "fixed")],
      [term("introduced"), (each) => changed(each, "introduced")],
    ], others, 16),
    data.judged_as_spoken && note(t("spoken.tested")),
    testedNote(),
    resamplingNote());
}

function worseCard(base, system, changes) {
  const errorsIn = (each, place) => editsOf(judged(each), place).length;
  const growth = (place) => changes.get(place).introduced.length - changes.get(place).fixed.length;
  const places = [...changes.keys()].filter((place) => growth(place) > 0).sort((a, b) => growth(b) - growth(a));
  const worse = { show: "worse", system: system.name };
  return card([t("worse.utterances"), " · ", named(system)],
    places.length > 0 && el("p", { id: "worse" },
      link(addressOf("utterances", worse), counted("utterances.count", places.length))),
    table([
      ["", (place) => link(utteranceAddress(place, undefined, worse), isolated(data.ids[place]))],
      [t("before"), (place) => count(errorsIn(base, place))],
      [t("after"), (place) => count(errorsIn(system, place))],
    ], places));
}

function otherTestsCard(system) {
  return card([t("other_tests"), " · ", named(system)],
    note(t("explain.other_tests")),
    table([["", ([name]) => term(name)], ["p", ([, p]) => pValue(p)]], Object.entries(system.other_tests)));
}

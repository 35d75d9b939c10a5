// What is confused with what, by count or by rate.

function errorsView(system) {
  const tables = el(".contents");
  // Only the tables are redrawn, so that the control in use keeps the focus.
  function change(changes) {
    amend(changes);
    fill(tables, errorTables(system));
  }
  return [
    el(".controls.wide", {},
      searchBox(t("search.errors"), (q) => change({ q })),
      searchSwitch("match", "whole", change),
      choice("rank", ["count", "rate"], state.rank, (rank) => change({ rank }))),
    fill(tables, errorTables(system)),
  ];
}

function errorTables(system) {
  const pattern = searchPattern("iu");
  /** The rows that have the search in one of these columns, ranked by the rate in another if asked. */
  function chosen(rows, columns, rate) {
    const found = pattern ? rows.filter((row) => columns.some((column) => pattern.test(row[column] ?? ""))) : rows;
    return state.rank === "rate" && rate ? found.toSorted((a, b) => b[rate] - a[rate]) : found;
  }
  const confusions = chosen(system.confusions, [1, 2], 4);
  const pairColumns = (kind) => [
    [t("confusion"), ([ref, hyp]) => link(examples(kind, { ref, hyp }), arrow(ref, hyp))],
    [t("count"), (row) => count(row[2])],
  ];
  return [
    Object.entries(OPERATIONS).map(([op, name]) => card([key(op), t(`${name}.plain`)], confusionTable(op, confusions))),
    card(t("words"), table([
      [t("reference"), ([token]) => link(examples("word", { value: token }), said(token))],
      [t("errors"), (word) => count(word[1])],
      [term("rate"), (word) => percent(word[2], 1)],
    ], chosen(system.words, [0], 2))),
    card(t("phrases"), table(pairColumns("phrase"), chosen(system.phrases, [0, 1]))),
    card(t("flips"), table([...pairColumns("flip"), ["", (row) => t(`flip.${row[4]}`)]], chosen(system.flips, [0, 1]))),
    system.forgiven.length > 0 && forgivenCard(pairColumns("forgiven"), chosen(system.forgiven, [0, 1])),
  ];
}

/** The count of each kind of difference that is forgiven as spoken, and then its cases. */
function forgivenCard(columns, rows) {
  const total = (cases) => cases.reduce((sum, row) => sum + row[2], 0);
  const kinds = [...Map.groupBy(rows, (row) => row[4])].sort(([, a], [, b]) => total(b) - total(a));
  return card(term("forgiven"),
    el(".facts", { id: "forgiven" }, kinds.map(([kind, cases]) =>
      el("span", {}, t(`forgiven.${kind}`), t("colon"), count(total(cases))))),
    table([...columns, ["", (row) => t(`forgiven.${row[4]}`)]], rows));
}

const confusionLabel = (ref, hyp) => (ref && hyp ? arrow(ref, hyp) : said(ref ?? hyp));

function confusionTable(op, confusions, first) {
  const heading = { S: "confusion", D: "reference", I: "hypothesis" }[op];
  return table([
    [t(heading), ([, ref, hyp]) => link(examples("confusion", { ref, hyp }), confusionLabel(ref, hyp))],
    [t("count"), (row) => count(row[3])],
    [term("rate"), (row) => percent(row[4], 1)],
  ], confusions.filter((row) => row[0] === op), first);
}

// What is confused with what, by count or by rate.

function errorsView(system) {
  const byRate = readState().rank === "rate";
  const orders = ["count", "rate"].map((order) => [order, t(`rank.${order}`)]);
  const rerank = (rank) => (location.hash = addressOf("errors", { rank }));
  const words = byRate ? system.words.toSorted((a, b) => b[2] - a[2]) : system.words;
  return [
    el(".controls.wide", {}, select(t("sort"), orders, byRate ? "rate" : "count", rerank), el("span.faint", {}, t("rate.is"))),
    Object.entries(OPERATIONS).map(([op, name]) => card([key(op), t(name)], confusionTable(system, op, byRate))),
    card(t("words"), table([
      [t("reference"), ([token]) => link(examples("word", token), said(token))],
      [t("errors"), (word) => count(word[1])],
      [t("rate"), (word) => percent(word[2], 1)],
    ], words)),
    card(t("phrases"), table([
      [t("confusion"), (row) => link(examples("phrase", row), arrow(...system.phrases[row]))],
      [t("count"), (row) => count(system.phrases[row][2])],
    ], [...system.phrases.keys()])),
    card(t("flips"), table([
      [t("confusion"), (row) => link(examples("flip", row), arrow(...system.flips[row].slice(1)))],
      ["", (row) => t(`flip.${system.flips[row][0]}`)],
    ], [...system.flips.keys()])),
  ];
}

function confusionLabel([op, ref, hyp]) {
  return op === "S" ? arrow(ref, hyp) : said(ref ?? hyp);
}

function confusionTable(system, op, byRate, first) {
  const { confusions } = system;
  const rows = [...confusions.keys()].filter((row) => confusions[row][0] === op);
  if (byRate) rows.sort((a, b) => confusions[b][4] - confusions[a][4]);
  const heading = { S: "confusion", D: "reference", I: "hypothesis" }[op];
  return table([
    [t(heading), (row) => link(examples("confusion", row), confusionLabel(confusions[row]))],
    [t("count"), (row) => count(confusions[row][3])],
    [t("rate"), (row) => percent(confusions[row][4], 1)],
  ], rows, first);
}

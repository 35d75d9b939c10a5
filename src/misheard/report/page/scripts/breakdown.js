// Rates by speaker, length, column and keyword.

function breakdownView(system) {
  return [Object.keys(system.groups).map((by) => groupCard(system, by, 12)), system.keywords && keywordCard(system)];
}

const groupingName = (by) => t("by", { by: titleOf("grouping", by) });
const groupName = (name) => (name === "(none)" ? t("group.none") : name);

function groupCard(system, by, first) {
  const groups = system.groups[by];
  const most = largest(groups, rateOf);
  return card(groupingName(by), table([
    ["", ({ name }) => link(examples("group", { by, value: name }), isolated(groupName(name)))],
    ["", (group) => bar(rateOf(group) / most), true],
    [rateTerm(), (group) => percent(rateOf(group))],
    [t("utterances"), (group) => count(group.size)],
    [term("tokens"), (group) => count(group.ref_len), true],
    [t("share"), (group) => percent(group.share, 0)],
  ], groups, by === "length" ? Infinity : first));
}

function keywordCard({ keywords }) {
  const side = (name) =>
    t(`keywords.${name}`, { rate: percent(rateOf(keywords[name])), of: errorsOfTokens(keywords[name]) });
  const rows = keywords.each.map(([name, row]) => ({ name: data.keywords[name][0], ...keywords.detections[row] }));
  return card(t("keywords"),
    note(side("biased"), el("br"), side("unbiased")),
    table([
      ["", ({ name }) => link(examples("keyword", { value: name }), said(name))],
      [t("keywords.said"), (each) => count(each.ref_count)],
      [term("recall"), (each) => percent(each.ref_count ? each.recall : null, 0)],
      [term("precision"), (each) => percent(each.hyp_count ? each.precision : null, 0)],
      [term("f1"), (each) => percent(each.f1, 0), true],
    ], rows));
}

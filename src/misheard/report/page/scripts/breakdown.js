// Rates by speaker, length, column and keyword.

function breakdownView(system) {
  return [Object.keys(system.groups).map((by) => groupCard(system, by, 12)), system.keywords && keywordCard(system)];
}

const groupingName = (by) => (["speaker", "length"].includes(by) ? t(`by.${by}`) : t("by", { by }));

function groupCard(system, by, first) {
  const groups = system.groups[by];
  const most = largest(groups, (group) => group.rate);
  return card(groupingName(by), table([
    ["", (group) => link(examples("group", group.name, { by }), el("bdi", {}, group.name))],
    ["", (group) => bar(group.rate / most)],
    [data.metric, (group) => percent(group.rate)],
    [t("utterances"), (group) => count(group.size)],
    [t("tokens"), (group) => count(group.ref_len), true],
    [t("share"), (group) => percent(group.share, 0)],
  ], groups, by === "length" ? Infinity : first));
}

function keywordCard({ keywords }) {
  const side = (name) => t(`keywords.${name}`, {
    rate: percent(keywords[name].rate), errors: count(keywords[name].errors), tokens: count(keywords[name].ref_len),
  });
  return card(t("keywords"),
    el("p.faint", {}, side("biased"), el("br"), side("unbiased")),
    table([
      ["", (each) => link(examples("keyword", each.name), said(each.name))],
      [t("count"), (each) => count(each.ref_count)],
      [t("recall"), (each) => (each.ref_count ? percent(each.recall, 0) : "–")],
      [t("precision"), (each) => (each.hyp_count ? percent(each.precision, 0) : "–")],
      ["F1", (each) => percent(each.f1, 0), true],
    ], keywords.each.map(([name, row]) => ({ name: data.keywords[name][0], ...keywords.detections[row] }))));
}

// Each system against the baseline.

function changesView(chosen) {
  const others = data.systems.slice(1);
  const system = chosen.changes ? chosen : others[0];
  const of = (each) => ({ system: data.systems.indexOf(each) });
  const extent = 1.1 * largest(others, (each) => Math.max(...(each.difference_interval ?? [each.difference]).map(Math.abs)));
  const changed = (each, show, number) => link(addressOf("utterances", { show, ...of(each) }), count(number));
  return [
    wide(card(t("against", { name: data.systems[0].name }),
      el(`p.verdict.${system.verdict}`, {}, verdictOf(system)),
      others.filter((each) => each !== system).map((each) => el("p.faint", {}, verdictOf(each))),
      table([
        [t("system"), (each) => link(addressOf("compare", of(each)), named(each))],
        [t("change.axis"), (each) => intervalBar(each.difference, each.difference_interval, -extent, extent), true],
        [t("change"), (each) => el(`b.${each.verdict}`, {}, signed(each.difference))],
        [t("interval"), (each) => span(each.difference_interval, signed), true],
        ["p", (each) => pValue(each.p_value), true],
        ["MAPSSWE p", (each) => pValue(each.changes.mapsswe.p_value), true],
        ["McNemar p", (each) => pValue(each.changes.mcnemar.p_value), true],
        [t("fixed"), (each) => changed(each, "fixed", each.fixed)],
        [t("introduced"), (each) => changed(each, "broken", each.introduced)],
      ], others, Infinity),
      testedNote(),
      el("p.faint", {}, resamplingNote()))),
    card([t("worse.utterances"), " · ", named(system)], table([
      ["", ([place]) => link(examples("utterance", place, of(system)), el("bdi", {}, data.ids[place]))],
      [t("before"), (change) => change[1]],
      [t("after"), (change) => change[2]],
    ], system.changes.utterances.filter(([, before, after]) => after > before))),
    card([t("worse.words"), " · ", named(system)], table([
      ["", ([token]) => link(examples("token", token, { show: "broken", ...of(system) }), said(token))],
      [t("fixed"), (word) => word[1]],
      [t("introduced"), (word) => word[2]],
    ], system.changes.words.filter(([, fixed, introduced]) => introduced > fixed))),
  ];
}

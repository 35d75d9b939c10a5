// A search for settings: what to use, and the trials behind that. Every trial opens its errors.

// More numbers than this would hide the points.
const MOST_LABELS = 12;

function tuningView() {
  const { heading, trials, chosen, how, command, hotwords, refused, condition, caveats } = report.tuning;
  return [
    el("section.card.wide.answer", {},
      el("p.plain", { id: "choice" }, heading),
      confirmation("held out"),
      commandToUse(how, command),
      condition !== "clean" && note(t("tuning.condition"), el("code", {}, condition)),
      caveats.map((caveat) => note(caveat))),
    hotwords && hotwordsCard(hotwords),
    trialsCard(trials),
    trials[0].rtf !== null && card(t("tuning.plot"), trialsChart(trials, chosen)),
    refused.length > 0 && wideCard(t("tuning.refused"),
      table([["", (row) => el("code", {}, row.join(": "))]], refused)),
  ];
}

const commandToUse = (how, command) => command && [el("p", {}, how), el("pre", {}, command)];

/** The test of one set's second system against its first. That set becomes the one on show. */
function confirmation(set) {
  data = setNamed(set);
  const [base, other] = data.systems;
  const tested = (cell) => (system) => (system === base ? t("baseline.is") : cell(testOf(system, base)));
  return [
    other ? verdictParagraph(other, base) : el("p.verdict", {}, t("tuning.no_gain")),
    table([
      [term("held_out"), (system) => link(cellAddress(set, system.name), displayed(system.name))],
      ...rateColumns(),
      other && [term("p", t("p.decides")), tested((test) => pValue(test.p_value))],
    ], data.systems),
    resamplingNote(),
  ];
}

function hotwordsCard({ words, how, command, found }) {
  return wideCard(t("tuning.hotwords"),
    el("p", {}, said(listed(words))),
    confirmation("hotwords"),
    table([
      [t("keywords"), (index) => displayed(data.systems[index].name)],
      [t("tuning.found"), (index) => `${count(found[index].hits)} / ${count(found[index].ref_count)}`],
      [t("tuning.false"), (index) => count(found[index].hyp_count - found[index].hits)],
    ], [...found.keys()]),
    commandToUse(how, command));
}

const trialAddress = (trial) => cellAddress("tuning part", trial.name);

function trialsCard(trials) {
  return card(t("tuning.trials"),
    table([
      ["", (trial) => [link(trialAddress(trial), displayed(trial.name)), " ", el("code", {}, trial.settings)]],
      [titleOf("rate_name", report.tuning.metric), (trial) => percent(trial.rate)],
      trials[0].spoken !== null && [term("spoken"), (trial) => percent(trial.spoken)],
      trials[0].rtf !== null && [term("rtf"), (trial) => (trial.rtf === null ? "–" : significant(trial.rtf))],
      trials.some((trial) => trial.failed) && [t("failed"), (trial) => count(trial.failed)],
    ], trials, 20),
    note(t("tuning.flattered")));
}

function trialsChart(trials, chosen) {
  const points = trials.filter((trial) => trial.rtf !== null).map((trial) => ({
    x: trial.rtf,
    y: trial.spoken ?? trial.rate,
    kind: trial.name === chosen ? "chosen" : trial.name === "baseline" ? "baseline" : "others",
    title: `${displayed(trial.name)} · ${percent(trial.spoken ?? trial.rate)} · ${trial.settings}`,
    label: (trial.name === chosen || trials.length <= MOST_LABELS) && trial.number && String(trial.number),
    href: trialAddress(trial),
  }));
  const series = ["others", "baseline", "chosen"].map((kind) =>
    ({ name: t(`tuning.${kind}`), points: points.filter((point) => point.kind === kind) }));
  const across = roundAxis(t("rtf"), [0, ...points.map(({ x }) => x)]);
  return chart(series, across, rateAxis(titleOf("rate_name", report.tuning.metric), points.map(({ y }) => y)));
}

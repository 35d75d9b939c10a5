// The first screen: how often a word is wrong, which system to choose, and what to do next.

function overview(system) {
  if (data.unit === "time") return [answerCard(system), isSeveral() && systemsCard(), metricsView(system)];
  const groupings = ["speaker", "length"].filter((by) => by in system.groups);
  return [
    answerCard(system),
    isSeveral() && systemsCard(),
    countsCard(system),
    diagnosisCard(system),
    causesCard(system),
    card(t("commonest"), confusionTable("S", system.confusions, 6)),
    groupings.map((by) => groupCard(system, by, 6)),
  ];
}

/** Its one figure is the rate that decides, which is the one in the leaderboard's cell. */
function answerCard(system) {
  const figures = deciding(system);
  const interval = system.ref_len > 0 && figures.interval;
  return el("section.card.wide.answer", {},
    isSeveral() && el("h2", {}, named(system)),
    headline(percent(rateOf(figures)), rateTerm(), data.judged_as_spoken && term("spoken"),
      interval && el("span.faint", {}, term("interval"), " ", range(interval, percent))),
    el("p", { id: "plain" }, plainRate(rateOf(figures), data.unit)),
    noteIfAny("shaky", data.sentences.shaky[system.name]),
    isSeveral() && choiceOfSystem(),
    system.errors > 0 && data.unit !== "time" &&
      el("p", { id: "next" }, el("b", {}, t("next.step")), nextStep(system)));
}

const otherForm = () => (data.judged_as_spoken ? term("as_written", t("rates.written")) : term("spoken"));

function nextStep({ diagnosis: [finding] }) {
  if (!finding) return link(addressOf("utterances"), t("next.read"));
  const gap = t("between_sentences");
  return [findingLink(finding), gap, t("next.share", { share: percent(finding.share, 0) }), gap, adviceOf(finding)];
}

function systemsCard() {
  const base = baseline();
  const high = 1.04 * largest(data.systems.map(deciding), ({ rate, interval }) => interval?.[1] ?? rate);
  const tested = (cell) => (system) => (system === base ? t("baseline.is") : cell(testOf(system, base)));
  const choose = (system) => addressOf("overview", { system: system.name });
  return wideCard(null,
    table([
      [t("system"), (system) => link(choose(system), named(system))],
      ["", (system) => intervalBar(deciding(system).rate, deciding(system).interval, 0, high), true],
      ...rateColumns(),
      data.tested === "errors" && [`${t("errors")} / ${t("tokens")}`, (system) => errorsOfTokens(deciding(system))],
      [term("verdict", t("against", { name: displayed(base.name) })), tested(verdictWord)],
    ], data.ranking.map(systemNamed), Math.max(8, data.ranking.indexOf(chosenSystem().name) + 1)),
    testedNote());
}

/** The rate that decides, with its interval, and then the other rate if there is one. */
const rateColumns = () => [
  [data.judged_as_spoken ? [rateTerm(), " · ", term("spoken")] : rateTerm(),
    (system) => el("b", {}, percent(rateOf(deciding(system))))],
  [term("interval"), (system) => range(system.ref_len && deciding(system).interval, percent), true],
  data.as_spoken && [otherForm(), (system) => percent(rateOf(notDeciding(system)))],
];

const errorsOfTokens = (system) => `${count(system.errors)} / ${count(system.ref_len)}`;
const verdictWord = ({ verdict }) => verdict && el(`span.${verdict}`, {}, t(`verdict.word.${verdict}`));

function countsCard(system) {
  const { score } = system;
  const operations = Object.entries(OPERATIONS);
  const fact = (number, text, href) => number > 0 && link(href, counted(text, number));
  return card(data.judged_as_spoken ? term("as_written", t("errors.as_written")) : t("errors.counted"),
    el("p", { id: "totals" },
      link(addressOf("utterances"), counted("errors.count", score.errors)),
      counted("errors.of", score.ref_len),
      data.judged_as_spoken && el("span", { id: "other" }, ` (${percent(rateOf(system))})`)),
    system.as_spoken && !data.judged_as_spoken && el("p", { id: "other" },
      term("spoken"), t("colon"), percent(rateOf(system.as_spoken)), " ",
      el("code", {}, `--normalize ${data.as_spoken}`)),
    note(t(`explain.rate.${data.unit}`)),
    el(".track.tall", {}, operations.map(([op, name]) => el(`.fill.${op}`, { style: `flex:${score[name]}` }))),
    el(".facts", { id: "split" }, operations.map(([op, name]) =>
      link(examples("op", { value: op }), key(op), `${t(`${name}.plain`)} ${count(score[name])}`))),
    el(".facts", {},
      link(addressOf("utterances", { show: "all" }), counted("utterances.all", score.sentences)),
      fact(score.sentence_errors, "utterances.wrong", addressOf("utterances")),
      fact(system.missing.length, "utterances.missing", examples("missing")),
      fact(system.empty.length, "utterances.empty", examples("empty")),
      score.extra.length > 0 && el("span", {}, counted("utterances.extra", score.extra.length))),
    system.attribution && attributionFacts(system, system.attribution),
    el(".facts", {}, Object.entries(system.metrics).map(([name, { title, value }]) =>
      link(addressOf("metrics"), t("metric_figure", { metric: metricName(name), figure: title }), t("colon"), value))),
    data.skipped.length > 0 && el("details", { id: "skipped" },
      el("summary", {}, counted("utterances.skipped", data.skipped.length)),
      note(listed(data.skipped))),
    resamplingNote());
}

function diagnosisCard(system) {
  const items = system.diagnosis.slice(0, 4).map((finding) =>
    el("li", {},
      el("b", {}, percent(finding.share, 0)),
      el("", {},
        findingLink(finding), " ", el("span.faint", {}, counted("errors.count", finding.errors)),
        el("", {}, el("span.faint", {}, t("such_as"), t("colon")), arrow(...finding.example)),
        el(".faint", {}, finding.without, t("between_sentences"), adviceOf(finding)),
        finding.command && el("code", {}, finding.command))));
  if (!items.length) return card(t("diagnosis"), note(t("none")));
  const rows = () => recordRows(["name", "evidence", "errors", "share", "lever", "command"], system.diagnosis);
  return card(t("diagnosis"), el("ol.findings", {}, items), exportButton(rows));
}

const causeLink = (name, parts) =>
  el("a", { href: examples("cause", { value: name, ...parts }) }, t(`cause.${name}`));

function causesCard(system) {
  const most = largest(system.causes, (cause) => cause.share);
  return card(t("causes"), table([
    [t("cause"), ({ name }) => [causeLink(name), el(".faint", {}, t(`explain.cause.${name}`))]],
    ["", (cause) => bar(cause.share / most), true],
    [t("errors"), (cause) => count(cause.errors)],
    [t("share"), (cause) => percent(cause.share, 0)],
  ], system.causes, 6));
}

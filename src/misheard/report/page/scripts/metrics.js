// Further metrics. Each one's tables come from its own description, so a new one needs nothing here.

// The lists of points that can be drawn: the fields on their axes, and the line that is ideal.
const PLOTS = {
  drift: { x: "time", y: "offset", ideal: () => 0 },
  reliability: { x: "confidence", y: "accuracy", ideal: (x) => x },
};

const metricName = (name) => titleOf("metric", name);

function metricsView(system) {
  return Object.entries(system.metrics).map(([name, { answer, cost, sections, plots }]) => [
    (isSeveral() || name === "der" ? wideCard : card)(metricName(name),
      el("p.verdict.metric-answer", {}, isSeveral() && [isolated(displayed(system.name)), t("colon")], answer),
      data.sentences.metric_leads[name] && el("p.metric-lead", {}, data.sentences.metric_leads[name]),
      `explain.metric.${name}` in report.strings && note(t(`explain.metric.${name}`)),
      data.unit !== "time" && metricComparison((each) => each.metrics[name]),
      cost && metricComparison((each) => each.metrics[name].cost),
      isSeveral() && sections.length > 0 && el("h3", {}, named(system)),
      sections.map(sectionOf)),
    Object.entries(plots).map(([plot, points]) => points.length > 0 && plotCard(plot, points)),
    name === "der" && diarizationCard(system),
    name === "entities" && system.entities.length > 0 && wrongEntitiesCard(system),
  ]);
}

/** `own` gives a system's figure. The metrics are tested against the first system alone. */
function metricComparison(own) {
  const against = t("against", { name: displayed(data.systems[0].name) });
  return table([
    [t("system"), named],
    [own(data.systems[0]).title, (system) => el("b", {}, own(system).value)],
    [term("interval"), (system) => range(own(system).interval, String), true],
    isSeveral() && [t("change"), (system) => own(system).difference],
    isSeveral() && [term("verdict", against), (system) => verdictWord(own(system))],
  ], data.systems, 8);
}

/** A sentence, or a table whose first row is its header. */
function sectionOf(section) {
  if (typeof section === "string") return note(section);
  const [header, ...rows] = section;
  return table(header.map((heading, at) => [heading, (row) => row[at]]), rows);
}

/** Each way in which an entity was misheard, the commonest first, as a link to where it was. */
function wrongEntitiesCard(system) {
  const cases = [...Map.groupBy(system.entities, (row) => JSON.stringify(row.slice(0, 3))).values()];
  return wideCard(t("entities.wrong"), table([
    [t("confusion"), ([[, ref, hyp]]) => link(examples("entity", { ref, hyp }), arrow(ref, hyp))],
    [t("count"), (rows) => count(rows.length)],
    ["", ([[type]]) => titleOf("entity", type)],
  ], cases.sort((a, b) => b.length - a.length)));
}

/** Each recording's errors of diarization from its start to its end, the worst recording first. */
function diarizationCard({ diarization }) {
  function strips(recording) {
    const [{ step, seconds }] = recording.strips;
    const at = (time) => (100 * time) / (step * seconds.length);
    const stretch = (from, to) => `left:${at(from)}%;width:${at(to - from)}%`;
    return recording.strips.map((strip) => diarizationStrip(strip, stretch));
  }
  return wideCard(t("recordings"),
    table([
      ["", ({ name }) => isolated(name)],
      ["", strips],
      [term("metric.der", "DER"), ({ rate }) => percent(rate)],
    ], diarization.toSorted((a, b) => b.rate - a.rate)),
    el(".controls.faint.legend", {},
      diarization[0]?.strips.map(({ error }) => el("span", {}, el(`i.${error}`), t(`der.${error}`)))));
}

function plotCard(name, rows) {
  const { x, y, ideal } = PLOTS[name];
  const points = rows.map((row) => ({ x: row[x], y: row[y], title: counted("plot.words", row.words) }));
  const across = roundAxis(t(`plot.${x}`), points.map((point) => point.x));
  const guide = [across.start, across.end].map((end) => ({ x: end, y: ideal(end) }));
  const up = roundAxis(t(`plot.${y}`), [...points, ...guide].map((point) => point.y));
  return card(t(`plot.${name}`),
    note(t(`explain.plot.${name}`)),
    chart([{ points, isCurve: true }, { points: guide, isGuide: true }], across, up));
}

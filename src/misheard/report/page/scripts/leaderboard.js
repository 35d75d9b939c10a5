// Systems by test sets. Every cell opens its errors.

// For each cost that a system may have been given, the field that holds it.
const COSTS = { speed: "rtfx", price: "price" };

function leaderboardView() {
  const board = report.leaderboard;
  const cells = board.systems.flatMap((system) => system.cells);
  const metrics = new Set(cells.flatMap((cell) => Object.keys(cell?.metrics ?? {})));
  metrics.delete(board.rank_by?.name);
  return [
    el("section.card.wide.answer", {}, leaderboardAnswer(board)),
    board.rank_by && rankedByMetricCard(board),
    ratesCard(board),
    Object.keys(board.pareto).map((cost) => costCard(board, cost)),
    board.curves?.map((curve) => curveCard(board, curve)),
    [...metrics].map((name) => wideCard(metricName(name), table([
      [t("system"), (system) => isolated(system.name)],
      ...metricColumns(board, name),
    ], board.systems, Infinity))),
    board.delays?.length > 0 && wideCard(t("metric.streaming"), board.delays.map(sectionOf)),
    board.runs && runsCard(board.runs),
  ];
}

const averageOf = (system) => system.average_as_spoken ?? system.average;
const decidingIn = (set, cell) => (set.judged_as_spoken ? cell.as_spoken : cell);
const cellAddress = (set, system, view = "overview") => address({ view, set, system });

function leaderboardAnswer(board) {
  const { systems: [best], lead, rank_by: by } = board;
  if (!best.rank) return el("p.verdict", {}, lead);
  const { figure, next } = by ? answerByMetric(best, by) : answerByRate(best, board);
  return [
    figure && [el("h2", {}, isolated(best.name)), figure],
    lead && choiceOf(!best.tied_with.length, lead),
    el("p", { id: "next" }, el("b", {}, t("next.step")), t("board.next"), " ", next),
  ];
}

const answerByMetric = (best, by) => ({ figure: headline(best.shown, by.title) });

function answerByRate(best, { sets, judged_as_spoken: isSpoken, has_average: hasAverage }) {
  const averaged = sets.filter((set) => set.averaged);
  const units = new Set(averaged.map((set) => set.unit));
  const weight = (set) => rateOf(decidingIn(set, best.cells[sets.indexOf(set)]));
  const [hardest] = averaged.toSorted((a, b) => weight(b) - weight(a));
  return {
    figure: hasAverage && [
      headline(percent(averageOf(best)), term("average"), isSpoken && term("spoken")),
      el("p", { id: "plain" }, plainRate(averageOf(best), units.size > 1 ? "mixed" : averaged[0].unit)),
    ],
    next: link(cellAddress(hardest.name, best.name), t("board.hardest", { best: best.name, set: hardest.name })),
  };
}

/** A column for each set. `content` is given a cell, its set and its system. */
function setColumns({ sets }, content, view) {
  return sets.map((set, index) => [
    [isolated(set.name), " ", el("span.faint", {}, view ? "" : titleOf("rate_name", set.metric))],
    (system) => {
      const cell = system.cells[index];
      const figure = cell && content(cell, set, system);
      return figure ? link(cellAddress(set.name, system.name, set.unit === "time" ? undefined : view), figure) : "–";
    },
  ]);
}

const metricColumns = (board, name) => setColumns(board, (cell) => cell.metrics[name]?.value, "metrics");

/** The columns that stand before the sets': each system's rank, the `average` that gives it, ties and costs. */
function rankingColumns({ systems, pareto }, average) {
  const ties = (system) => el("span", { title: listed(system.tied_with) }, system.tied_ranks || "–");
  const figure = (field) => (system) => (system[field] === null ? "–" : significant(system[field]));
  return [
    [t("system"), ({ rank, name }) => el("span.named", {}, el("span.key.system", {}, rank ?? "–"), isolated(name))],
    average,
    systems.some((system) => system.tied_with.length) && [term("tied"), ties],
    pareto.speed && [term("rtfx"), figure("rtfx")],
    pareto.price && [t("price"), figure("price")],
  ];
}

function rankedByMetricCard(board) {
  const average = [t("average"), (system) => el("b", {}, system.shown)];
  const columns = [...rankingColumns(board, average), ...metricColumns(board, board.rank_by.name)];
  return wideCard(board.rank_by.title, table(columns, board.systems, Infinity));
}

function ratesCard(board) {
  const { systems, rank_by: by } = board;
  const hasBoth = systems.some(({ cells }) => cells.some((cell) => cell?.as_spoken));
  const decides = board.judged_as_spoken ? "spoken" : "written";
  const form = hasBoth && ["spoken", "written"].includes(state.rates) ? state.rates : decides;
  function rateCell(cell, set, system) {
    const isSpoken = form === decides ? set.judged_as_spoken : form === "spoken";
    const figures = (isSpoken && cell.as_spoken) || cell;
    if (!figures.ref_len) return counted("errors.on_silence", figures.errors);
    return [
      el(form === decides && set.best === system.name ? "b.best" : "span", {}, percent(rateOf(figures))),
      el("small", {}, figures.interval && range(figures.interval, (end) => decimal(100 * end, 1))),
      cell.missing > 0 && el("small.worse", {}, counted("board.missing", cell.missing)),
    ];
  }
  const averageIn = (system) => (form === "spoken" ? averageOf(system) : system.average);
  const average = board.has_average && [term("average"), (system) => el("b", {}, percent(averageIn(system)))];
  const columns = by ? [[t("system"), ({ name }) => isolated(name)], average] : rankingColumns(board, average);
  return wideCard(null,
    hasBoth && el(".controls", {},
      choice("rates", ["spoken", "written"], form, (rates) => go({ rates })),
      !by && el("span.faint", {}, term("spoken", t(`board.ranked.${decides}`)))),
    table([...columns, ...setColumns(board, rateCell)], systems, Infinity),
    note(t("board.legend"), " ", term("interval"), t("board.legend.end")),
    board.notes.map((sentence) => note(sentence)));
}

function costCard({ systems, pareto, rank_by: by }, cost) {
  const points = systems.filter((system) => system.rank && system[COSTS[cost]] !== null).map((system) => ({
    x: system[COSTS[cost]],
    y: system.metric_average ?? averageOf(system),
    title: `${system.name} · ${system.shown ?? percent(averageOf(system))}`,
    label: pareto[cost].includes(system.name) && system.name,
  }));
  const series = [
    { name: t(`board.front.${cost}`), points: points.filter((x) => x.label).sort((a, b) => a.x - b.x), isCurve: true },
    { name: t("board.others"), points: points.filter((point) => !point.label) },
  ];
  if (points.length < 2) return null;
  const across = roundAxis(t(COSTS[cost]), points.map(({ x }) => x));
  const axis = by && by.unit !== "%" ? roundAxis : rateAxis;
  const up = axis(by ? metricName(by.name) : t("average"), points.map(({ y }) => y));
  return card(t(by ? COSTS[cost] : `board.${cost}`), chart(series, across, up));
}

/** Each model's rate as one condition grows more severe. Clean audio stands before the scale. */
function curveCard({ sets, systems }, { data: name, family, unit, start, end, points }) {
  const clean = start - (end - start || 4) / 4;
  const indexOf = (set) => sets.findIndex((each) => each.name === set);
  const series = points.map(([model, own]) => ({
    name: model,
    isCurve: true,
    points: own.map(([x, set]) => {
      const cell = systems.find((system) => system.name === model).cells[indexOf(set)];
      const { rate, interval } = decidingIn(sets[indexOf(set)], cell);
      return { x: x ?? clean, y: rate, interval, title: `${set} · ${percent(rate)}`, href: cellAddress(set, model) };
    }),
  }));
  const ticks = points[0][1].map(([x]) => (x === null ? [clean, t("board.clean")] : [x, significant(x)]));
  const tops = series.flatMap((each) => each.points.map((point) => point.interval?.[1] ?? point.y));
  const own = points[0][1].map(([, set]) => sets[indexOf(set)]);
  const [{ metric }] = own;
  const isSpoken = own.some((set) => set.judged_as_spoken);
  return card([isolated(name), " · ", el("code", {}, family), isSpoken && [" · ", term("spoken")]],
    chart(series, { title: unit, start: ticks[0][0], end, ticks }, rateAxis(titleOf("rate_name", metric), [0, ...tops])));
}

/** What each model is, and why any of its clips failed. */
function runsCard(runs) {
  const distinct = (values) => [...new Set(values.filter(Boolean))];
  return wideCard(t("board.models"), table([
    [t("system"), ([name, own]) => [
      isolated(name),
      distinct(own.map((run) => run.model)).map((model) => el("", {}, el("code", {}, model))),
      distinct(own.map((run) => run.failure)).map((reason) =>
        el(".worse", {}, t("failed"), t("colon"), el("code", {}, reason))),
    ]],
  ], [...Map.groupBy(runs, (run) => run.system)], Infinity));
}

// The frame around the views.

/** The views of the whole report, and then those of the test set on show. */
function views() {
  const hasText = data.unit !== "time";
  const all = {
    leaderboard: report.leaderboard && leaderboardView,
    tuning: report.tuning && tuningView,
    overview,
    errors: hasText && errorsView,
    worst: hasText && worstView,
    breakdown: hasText && breakdownView,
    metrics: hasText && Object.keys(data.systems[0].metrics).length > 0 && metricsView,
    timeline: data.timeline && timelineView,
    compare: hasText && isSeveral() && compareView,
    audit: data.audit && auditView,
    utterances: hasText && utterancesView,
  };
  return new Map(Object.entries(all).filter(([, view]) => view));
}

const isOfOneSet = (view) => view !== "leaderboard" && view !== "tuning";

/** The view and the systems stay, if the other set has them. */
function chooseSet(set) {
  data = setNamed(set);
  const view = views().has(state.view) ? state.view : "overview";
  const kept = (name) => systemNamed(name)?.name;
  location.hash = address({ view, set, system: kept(state.system), baseline: kept(state.baseline) });
}

function tools() {
  const names = data.systems.map((each) => [each.name, `${letter(each)} · ${displayed(each.name)}`]);
  const labelled = (name, options, value, onchange) =>
    options.length > 1 && el("label", {}, el("span.faint", {}, t(name)), select(t(name), options, value, onchange));
  return [
    labelled("set", report.sets.map((name) => [name, displayed(name)]), data.name, chooseSet),
    labelled("system", names, chosenSystem().name, (system) => go({ system })),
    labelled("baseline", names, baseline().name, (name) => go({ baseline: name })),
    el("button", { id: "json", onclick: exportJson }, "JSON"),
  ];
}

const signature = () => [term("signature"), t("colon"), el("code", {}, chosenSystem().score.signature)];

function exportJson() {
  const changed = (system, side) =>
    (system === baseline() || !system.edits ? undefined : totalChanged(baseline(), system, side));
  const systems = data.systems.map((system) => ({
    name: system.name,
    interval: system.interval,
    ...testOf(system, baseline()),
    fixed: changed(system, "fixed"),
    introduced: changed(system, "introduced"),
    ...system.score,
  }));
  const totals = { format_version: 1, ...data.resampling, tested: data.tested, baseline: baseline().name, systems };
  download("report.json", "application/json", JSON.stringify(totals, null, 2));
}

/** The view that the address asks for, or a notice that it names something that is not here. */
function contentOf(view) {
  try {
    required(report.sets.includes(state.set ?? data.name), "set", state.set);
    for (const name of [state.system, state.baseline].filter(Boolean)) required(systemNamed(name), "system", name);
    return required(views().get(view), "view", view)(chosenSystem());
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
    return notice(error.message, " ", link("#", t("not_found.start")));
  }
}

function draw() {
  readState();
  data = setNamed(report.sets.includes(state.set) ? state.set : report.sets[0]);
  const view = state.view ?? [...views().keys()][0];
  const part = (id) => document.getElementById(id);
  keepingFocus(() => {
    part("explanation").hidePopover();
    fill(part("tools"), isOfOneSet(view) && tools());
    fill(part("tabs"), [...views().keys()].map((name) =>
      el("a", { href: addressOf(name), "aria-current": name === view && "page" }, t(`view.${name}`))));
    fill(part("view"), contentOf(view));
    fill(part("signature"), isOfOneSet(view) && signature());
    restorePlace();
  });
}

history.scrollRestoration = "manual";
// In the capturing phase, so as to come before any change of address.
for (const name of ["click", "change", "scrollend"]) addEventListener(name, rememberPlace, true);
addEventListener("hashchange", draw);
draw();

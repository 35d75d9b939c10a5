// The frame around the views.

const VIEWS = {
  overview,
  errors: errorsView,
  breakdown: breakdownView,
  ...(data.timeline && { timeline: timelineView }),
  ...(several && { compare: changesView }),
  utterances: utterancesView,
};

function chooseSystem(system) {
  const state = readState();
  if (Object.hasOwn(OWN_ROWS, state.kind)) {
    const owner = data.systems[state.of] ?? chosenSystem();
    const rowsOf = OWN_ROWS[state.kind];
    const row = rowsOf(data.systems[system]).indexOf(rowsOf(owner)[state.value]);
    Object.assign(state, row < 0 ? { of: data.systems.indexOf(owner) } : { value: row, of: undefined });
  }
  location.hash = address({ ...state, system, page: undefined });
}

function exportJson() {
  const names = "name interval difference difference_interval relative_reduction p_value fixed introduced verdict";
  const systems = data.systems.map((system) =>
    ({ ...Object.fromEntries(names.split(" ").map((name) => [name, system[name]])), ...system.score }));
  download("report.json", "application/json", JSON.stringify({ format_version: 1, ...data.resampling, tested: data.tested, systems }, null, 2));
}

function draw() {
  const asked = readState().view;
  const view = Object.hasOwn(VIEWS, asked) ? asked : "overview";
  const system = chosenSystem();
  const focused = document.activeElement;
  const twin = focused.matches("select") ? `select[aria-label="${focused.ariaLabel}"]` : focused.matches("#tabs a") && "#tabs [aria-current=page]";
  const fill = (id, ...children) => document.getElementById(id).replaceChildren(...present(children));
  const names = data.systems.map((each, index) => [index, `${letter(each)} · ${each.name}`]);
  fill("tools",
    several && select(t("system"), names, data.systems.indexOf(system), chooseSystem),
    el("button", { id: "json", onclick: exportJson }, "JSON"));
  fill("tabs", Object.keys(VIEWS).map((name) =>
    el("a", { href: addressOf(name), "aria-current": name === view && "page" }, t(`view.${name}`))));
  fill("view", VIEWS[view](system));
  fill("signature", t("signature", { signature: system.score.signature }));
  restorePlace();
  if (twin && document.activeElement === document.body) document.querySelector(twin)?.focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
// In the capturing phase, so as to come before any change of address.
for (const name of ["click", "change", "scrollend"]) addEventListener(name, rememberPlace, true);
addEventListener("hashchange", draw);
draw();

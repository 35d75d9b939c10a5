// The frame around the views.

const VIEWS = {
  overview,
  errors: errorsView,
  breakdown: breakdownView,
  ...(several && { compare: changesView }),
  utterances: utterancesView,
};
// These number the rows of one system's tables, and mean nothing for another's.
const OWN_ROWS = ["confusion", "phrase", "finding"];

function chooseSystem(system) {
  const state = readState();
  const cleared = OWN_ROWS.includes(state.kind) && { kind: undefined, value: undefined };
  location.hash = address({ ...state, system, page: undefined, ...cleared });
}

function exportJson() {
  const names = "name interval difference difference_interval relative_reduction p_value fixed introduced verdict";
  const systems = data.systems.map((system) =>
    ({ ...Object.fromEntries(names.split(" ").map((name) => [name, system[name]])), ...system.score }));
  download("report.json", "application/json", JSON.stringify({ format_version: 1, ...data.resampling, systems }, null, 2));
}

function draw() {
  const asked = readState().view;
  const view = Object.hasOwn(VIEWS, asked) ? asked : "overview";
  const system = chosenSystem();
  const fill = (id, ...children) => document.getElementById(id).replaceChildren(...present(children));
  const names = data.systems.map((each, index) => [index, `${letter(each)} · ${each.name}`]);
  fill("tools",
    several && select(t("system"), names, data.systems.indexOf(system), chooseSystem),
    el("button", { id: "json", onclick: exportJson }, "JSON"));
  fill("tabs", Object.keys(VIEWS).map((name) =>
    el("a", { href: addressOf(name), "aria-current": name === view && "page" }, t(`view.${name}`))));
  fill("view", VIEWS[view](system));
  fill("signature", t("signature", { signature: system.score.signature }));
  scrollTo(0, 0);
}

addEventListener("hashchange", draw);
draw();

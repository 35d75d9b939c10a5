// The list of utterances: its controls, its pages and its cards.

const PAGE_SIZE = 25;
const FILTER_PARTS = ["kind", "value", "by", "ref", "hyp", "detail", "id", ...Object.keys(NO_PLACE)];

function utterancesView(system) {
  const controls = el(".contents");
  const results = el(".wide", { id: "results" });
  // The search box is not redrawn, so that it keeps the focus and the caret.
  function change(changes) {
    amend({ ...NO_PLACE, ...changes });
    keepingFocus(redraw);
  }
  function redraw() {
    const found = listing(system);
    fill(controls, listControls(found, change));
    fill(results, listOf(system, found, () => keepingFocus(redraw)));
  }
  redraw();
  return [el(".controls.wide", {}, searchBox(t("search"), (q) => change({ q })), controls), results];
}

function listControls(found, change) {
  const { filter } = found;
  // Only the filter goes: the search and the order stay.
  const unfiltered = address({ ...state, ...Object.fromEntries(FILTER_PARTS.map((name) => [name, undefined])) });
  return [
    state.q && [searchSwitch("only", "wrong", change), searchSwitch("match", "whole", change)],
    (filter || state.id) && el("span.chip", {},
      filter?.label, filter && state.id && " · ", state.id && isolated(state.id), " ",
      el("a", { href: unfiltered, "aria-label": t("clear") }, "✕")),
    choice("show", showChoices(), showAsked(), (show) => change({ show })),
    choice("sort", sortChoices(), sortAsked(), (sort) => change({ sort })),
    data.systems.length > 2 && choice("rows", ["all", "pair"], rowsShown(), (rows) => go({ rows })),
    exportButton(() => errorRows(found), t("export.errors")),
  ];
}

/** "19 occurrences in 18 utterances", so that the list can be checked against the count that led to it. */
function sizeOfList(system, { filter, places, occurrences }) {
  const utterances = counted("utterances.count", places.length);
  const isWhole = !(state.q || state.show || state.id);
  const inThem = (what) => t("occurrences.in", { occurrences: what, utterances });
  if (filter?.occurrences && isWhole) return inThem(filter.occurrences);
  if (!filter?.edit && !filter?.stretches && showAsked() in CHANGES && !state.q) {
    return t(`occurrences.${CHANGES[showAsked()].side}`, { errors: counted("errors.count", occurrences), utterances });
  }
  if (occurrences) return inThem(counted("occurrences", occurrences));
  const errors = places.reduce((sum, place) => sum + system.utterance_errors[place], 0);
  return errors && !state.q ? inThem(counted("errors.count", errors)) : utterances;
}

function listOf(system, found, redraw) {
  const { filter, places, hitsIn } = found;
  const held = places.findIndex(isHeld);
  const first = held < 0 ? 0 : held - (held % PAGE_SIZE);
  const last = Math.min(first + PAGE_SIZE, places.length);
  function turn(to) {
    holdPlace(places[to]);
    redraw();
    focusPager(document.querySelector(".pager"), to > first);
    scrollTo(0, 0);
  }
  // Paper has no controls to say what was asked for.
  const asked = [
    isSeveral() && t("system") + t("colon") + displayed(system.name),
    t("show") + t("colon") + t(`show.${showAsked()}`),
    t(`sort.${sortAsked()}`),
    state.q && t("searched", { query: state.q }),
  ];
  return [
    el("p.printed", {}, asked.filter(Boolean).join(" · ")),
    el(".controls.faint", {}, el("b", { id: "matches", role: "status" }, sizeOfList(system, found)), listLegend()),
    !places.length && (filter || state.id) && notice(t("not_found.errors", { name: displayed(system.name) })),
    lostPlaceNotice(places[held]),
    places.slice(first, last).map((place) => utteranceCard(place, hitsIn(place))),
    places.length > PAGE_SIZE && el(".controls.pager", {},
      el("button.back", { disabled: first === 0, onclick: () => turn(first - PAGE_SIZE) }, t("previous")),
      el("button.forward", { disabled: last === places.length, onclick: () => turn(last) }, t("next")),
      el("span.faint", {}, t("page", { first: count(first + 1), last: count(last), count: count(places.length) }))),
  ];
}

/** The list is shown even if the place that the address holds in it is gone. */
function lostPlaceNotice(place) {
  const lost = (what, name) => notice(t(`not_found.${what}`, { name }));
  if (place !== undefined) {
    return state.at !== undefined && positionHeld(place) === undefined && lost("word", state.word ?? state.at);
  }
  return state.from !== undefined && lost(placesById(data).has(state.from) ? "listed" : "utterance", state.from);
}

function listLegend() {
  const systems = shownSystems();
  const names = () => ({ name: displayed(challenger().name), baseline: displayed(baseline().name) });
  return [
    Object.entries(OPERATIONS).map(([op, name]) => el("span", {}, key(op), t(`${name}.plain`))),
    isSeveral() && systems.map(named),
    systems.some((each) => Object.keys(each.untaken).length) && el("span", {}, `· ${t("untaken")}`),
    showAsked() in CHANGES && el("span", {}, t(`outlined.${CHANGES[showAsked()].side}`, names())),
    el("span.optional.keys", {}, t("keys")),
  ];
}

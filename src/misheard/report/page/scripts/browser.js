// The utterances: their controls, pages and cards.

const PAGE_SIZE = 25;
// Each card's alignment, for the keys.
const alignments = new WeakMap();

function utterancesView(system) {
  const state = readState();
  const results = el(".wide", { id: "results" });
  const shows = ["wrong", "all", "correct", ...(several ? ["fixed", "broken"] : [])];
  const sortChoice = select(t("sort"), [], undefined, (sort) => change({ sort }));
  function offerSorts(now) {
    const sorts = [...(isChange(now.show) ? ["changed"] : []), "errors", "rate", "order"];
    const chosen = now.sort ?? defaultSort(now);
    sortChoice.replaceChildren(...sorts.map((each) => el("option", { value: each, selected: each === chosen }, t(`sort.${each}`))));
  }
  // Only the filter goes: the search and the order stay.
  const unfiltered = () => address({ ...readState(), kind: undefined, value: undefined, by: undefined, of: undefined, page: undefined });
  const clear = el("a", { href: unfiltered(), "aria-label": t("clear") }, "✕");
  // These redraw only the results, so that the control in use keeps the focus.
  function change(changes) {
    history.replaceState(null, "", address({ ...readState(), page: undefined, ...changes }));
    showChoice.value = readState().show ?? defaultShow(readState());
    clear.href = unfiltered();
    if (!changes.sort) offerSorts(readState());
    drawResults(system, results, change);
  }
  const showChoice = select(t("show"), shows.map((each) => [each, t(`show.${each}`)]),
    state.show ?? defaultShow(state), (show) => change({ show }));
  const filter = filterOf(system, state);
  const controls = el(".controls.wide", {},
    el("input", { type: "search", value: state.q, placeholder: t("search"), "aria-label": t("search"),
      oninput: (event) => change({ q: event.target.value }) }),
    filter && el("span.chip", {}, filter.owner !== system && [t("filter.of", { name: filter.owner.name }), " "], filter.label, " ", clear),
    showChoice,
    sortChoice,
    el("button", { id: "csv", onclick: () => exportCsv(matchingPlaces(system, readState())) }, "CSV"));
  offerSorts(state);
  drawResults(system, results, change);
  return [controls, results];
}

function drawResults(system, results, change) {
  const state = readState();
  const places = matchingPlaces(system, state);
  const pages = Math.max(1, Math.ceil(places.length / PAGE_SIZE));
  const page = Math.min(Math.max(1, Math.trunc(state.page) || 1), pages);
  const hitsIn = hitFinder(system, state);
  function turn(to) {
    change({ page: to });
    focusPager(results.querySelector(".pager"), to > page);
    scrollTo(0, 0);
  }
  // Paper has no controls to say what was asked for.
  const asked = [
    several && `${t("system")}: ${system.name}`,
    `${t("show")}: ${t(`show.${state.show ?? defaultShow(state)}`)}`,
    t(`sort.${state.sort ?? defaultSort(state)}`),
    state.q && t("searched", { query: state.q }),
  ];
  results.replaceChildren(
    el("p.printed", {}, asked.filter(Boolean).join(" · ")),
    el(".controls.faint", {},
      el("b", { id: "matches", role: "status" }, t("utterances.count", { count: count(places.length) })),
      Object.entries(OPERATIONS).map(([op, name]) => el("span", {}, key(op), t(name))),
      several && data.systems.map((each) => el("span", {}, named(each))),
      data.systems.some((each) => Object.keys(each.untaken).length) && el("span", {}, `· ${t("untaken")}`),
      isChange(state.show) && el("span", {}, t(`outlined.${state.show}`)),
      el("span.optional.keys", {}, t("keys"))),
    ...places.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((place) => utteranceCard(place, hitsIn(place))),
    el(".controls.pager", { hidden: pages === 1 }, pages > 1 && [
      el("button.back", { disabled: page === 1, onclick: () => turn(page - 1) }, t("previous")),
      el("button.forward", { disabled: page === pages, onclick: () => turn(page + 1) }, t("next")),
      el("span.faint", {}, t("page", { page: count(page), pages: count(pages) }))]));
}

function utteranceCard(place, hits) {
  const alignment = alignmentOf(place, hits);
  const scores = data.systems.map((system) => el("span.faint", {},
    several && el("span.key.system", {}, letter(system)),
    utteranceScore(system, place)));
  function toggleWritten(event) {
    const shown = article.querySelector(".written");
    event.target.setAttribute("aria-expanded", !shown);
    if (shown) shown.remove();
    else article.append(asWritten(place));
  }
  const article = el("article.card.utterance", {},
    el(".controls", {},
      link(examples("utterance", place), el("bdi", {}, data.ids[place])), timelineLink(place), scores,
      el("button.raw", { "aria-expanded": "false", onclick: toggleWritten }, t("written")), player(place)),
    alignment.content);
  alignments.set(article, alignment);
  return article;
}

function asWritten(place) {
  const line = (label, text) => el("p", {}, el("span.faint", {}, label), el("span", { dir: "auto" }, text));
  return el(".written", { lang: data.language ?? undefined },
    line(t("ref"), data.refs[place]),
    data.systems.map((system) => line(several ? letter(system) : t("hyp"), hypOf(system, place))));
}

function player(place) {
  if (!data.audio?.clips[place]) return null;
  const [source, ...times] = data.audio.clips[place];
  const src = data.audio.sources[source] + (times.length ? `#t=${times}` : "");
  return el("audio", { controls: "", preload: "none", src });
}

function exportCsv(places) {
  // As in escape.py: an apostrophe keeps a spreadsheet from running a text as a formula.
  const cell = (value) =>
    typeof value === "number" ? value : `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const ownLength = (value) => (several && data.tested === "errors" ? [value] : []);
  const header = ["id", "ref_len", "ref", ...data.systems.flatMap(({ name }) => [`${name} errors`, ...ownLength(`${name} ref_len`), name])];
  const rows = places.map((place) => [data.ids[place], lengthOf(data.systems[0], place), data.refs[place],
    ...data.systems.flatMap((system) => [system.utterance_errors[place], ...ownLength(lengthOf(system, place)), hypOf(system, place)])]);
  download("utterances.csv", "text/csv", `\ufeff${[header, ...rows].map((row) => row.map(cell)).join("\r\n")}\r\n`);
}

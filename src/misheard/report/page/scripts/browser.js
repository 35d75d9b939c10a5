// The utterances: search, filters, pages, and keys that step through the errors.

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

/** The card and slot to step from: the focus while it is in view, or else the top of the viewport. */
function startingPoint(cards, forward) {
  const focused = document.activeElement;
  const { top, bottom } = focused.getBoundingClientRect();
  const own = bottom > 0 && top < innerHeight && focused.closest("article");
  if (own && focused.dataset.slot) return [own, Number(focused.dataset.slot)];
  const card = own || (cards.find((each) => each.getBoundingClientRect().bottom > 0) ?? cards.at(-1));
  const first = [...card.querySelectorAll("[data-slot]")].find((each) => each.getBoundingClientRect().top >= 0);
  return [card, first ? first.dataset.slot - (forward ? 1 : 0) : Infinity];
}

/** Focus the next or previous hit, or error if nothing is sought, on through windows and pages. */
function step(forward) {
  const cardsShown = () => [...document.querySelectorAll("article")];
  let cards = cardsShown();
  if (!cards.length) return;
  let [card, from] = startingPoint(cards, forward);
  // One page at most is turned, since a list of correct utterances has nowhere to stop.
  for (let turned = false; ; from = forward ? -1 : Infinity) {
    const { stops, reveal } = alignments.get(card);
    const stop = forward ? stops.find((slot) => slot > from) : stops.findLast((slot) => slot < from);
    if (stop !== undefined) {
      const column = reveal(stop);
      column.focus({ preventScroll: true });
      column.scrollIntoView({ block: "center" });
      return;
    }
    card = cards[cards.indexOf(card) + (forward ? 1 : -1)];
    if (card) continue;
    const button = document.querySelector(`.pager ${forward ? ".forward" : ".back"}:enabled`);
    if (!button || turned) return;
    button.click();
    turned = true;
    cards = cardsShown();
    card = cards.at(forward ? 0 : -1);
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  if ((event.key === "n" || event.key === "p") && !event.target.matches("select")) {
    // The timeline steps by segments, and has buttons for that.
    const button = document.getElementById(event.key === "n" ? "next-wrong" : "previous-wrong");
    if (button) button.click();
    else step(event.key === "n");
  }
  if (event.key === "/") {
    event.preventDefault();
    if (!document.querySelector("input")) {
      // Drawn at once, so that the next key pressed lands in the box.
      rememberPlace();
      history.pushState(null, "", addressOf("utterances"));
      draw();
    }
    document.querySelector("input").focus();
  }
});

// The utterances: search, filters, pages, and keys that step through the errors.

const PAGE_SIZE = 25;

function utterancesView(system) {
  const state = readState();
  const results = el(".wide", { id: "results" });
  const shows = ["wrong", "all", "correct", ...(several ? ["fixed", "broken"] : [])];
  const sorts = ["errors", "rate", "order"];
  // These redraw only the results, so that the control in use keeps the focus.
  function change(changes) {
    history.replaceState(null, "", address({ ...readState(), page: undefined, ...changes }));
    showChoice.value = readState().show ?? defaultShow(readState());
    drawResults(system, results, change);
  }
  const showChoice = select(t("show"), shows.map((each) => [each, t(`show.${each}`)]),
    state.show ?? defaultShow(state), (show) => change({ show }));
  const filter = filterOf(system, state);
  const controls = el(".controls.wide", {},
    el("input", { type: "search", value: state.q, placeholder: t("search"), "aria-label": t("search"),
      oninput: (event) => change({ q: event.target.value }) }),
    filter && el("span.chip", {}, filter.label, " ",
      el("a", { href: addressOf("utterances"), "aria-label": t("clear") }, "✕")),
    showChoice,
    select(t("sort"), sorts.map((each) => [each, t(`sort.${each}`)]), state.sort ?? "errors", (sort) => change({ sort })),
    el("button", { id: "csv", onclick: () => exportCsv(matchingPlaces(system, readState())) }, "CSV"));
  drawResults(system, results, change);
  return [controls, results];
}

function drawResults(system, results, change) {
  const state = readState();
  const places = matchingPlaces(system, state);
  const pages = Math.max(1, Math.ceil(places.length / PAGE_SIZE));
  const page = Math.min(Math.max(1, Math.trunc(state.page) || 1), pages);
  const sought = filterOf(system, state)?.edit;
  function turn(to) {
    change({ page: to });
    scrollTo(0, 0);
  }
  results.replaceChildren(
    el(".controls.faint", {},
      el("b", { id: "matches", role: "status" }, t("utterances.count", { count: count(places.length) })),
      Object.entries(OPERATIONS).map(([op, name]) => el("span", {}, key(op), t(name))),
      several && data.systems.map((each) => el("span", {}, named(each))),
      el("span.optional", {}, t("keys"))),
    ...places.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((place) => utteranceCard(place, sought)),
    el(".controls.pager", { hidden: pages === 1 }, pages > 1 && [
      el("button.back", { disabled: page === 1, onclick: () => turn(page - 1) }, t("previous")),
      el("button.forward", { disabled: page === pages, onclick: () => turn(page + 1) }, t("next")),
      el("span.faint", {}, t("page", { page: count(page), pages: count(pages) }))]));
}

function utteranceCard(place, sought) {
  const scores = data.systems.map((system) => el("span.faint", {},
    several && el("span.key.system", {}, letter(system)),
    `${count(system.utterance_errors[place])} / ${count(data.lengths[place])} · ${percent(system.utterance_rates[place], 0)}`));
  function toggleWritten(event) {
    const shown = article.querySelector(".written");
    event.target.setAttribute("aria-expanded", !shown);
    if (shown) shown.remove();
    else article.append(asWritten(place));
  }
  const article = el("article.card.utterance", {},
    el(".controls", {},
      link(examples("utterance", place), el("bdi", {}, data.ids[place])), scores,
      el("button.raw", { "aria-expanded": "false", onclick: toggleWritten }, t("written")), player(place)),
    alignmentOf(place, sought));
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
  const header = ["id", "ref_len", "ref", ...data.systems.flatMap(({ name }) => [`${name} errors`, name])];
  const rows = places.map((place) => [data.ids[place], data.lengths[place], data.refs[place],
    ...data.systems.flatMap((system) => [system.utterance_errors[place], hypOf(system, place)])]);
  download("utterances.csv", "text/csv", `\ufeff${[header, ...rows].map((row) => row.map(cell)).join("\r\n")}\r\n`);
}

/** Focus the next or previous error, moving on through a long utterance and through the pages. */
function stepToError(forward) {
  const errorsIn = (element) => [...element.querySelectorAll(".column.wrong")];
  const button = (element) => element?.querySelector(`${forward ? ".forward" : ".back"}:enabled`);
  const focusEnd = (element) => errorsIn(element).at(forward ? 0 : -1);
  const errors = errorsIn(document);
  const current = document.activeElement;
  let target = errors.includes(current) ? errors[errors.indexOf(current) + (forward ? 1 : -1)] : errors[0];
  const article = errors.includes(current) && current.closest("article");
  if (article && !article.contains(target ?? null)) {
    let further;
    while (!further && button(article)) {
      button(article).click();
      further = focusEnd(article);
    }
    target = further ?? target;
  }
  const pager = document.querySelector(".pager");
  if (!target && button(pager)) {
    button(pager).click();
    target = focusEnd(document);
  }
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "center" });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key === "n" || event.key === "p") stepToError(event.key === "n");
  if (event.key === "/" && document.querySelector("input")) {
    event.preventDefault();
    document.querySelector("input").focus();
  }
});

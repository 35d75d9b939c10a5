// The timeline's chart: its lanes, and the ways to choose a segment.

const distanceTo = (place, time) => Math.max(startOf(place) - time, time - endOf(place), 0);
const nearest = (places, time) =>
  places.reduce((best, place) => (distanceTo(place, time) < distanceTo(best, time) ? place : best));
const middleOf = (place) => (startOf(place) + endOf(place)) / 2;

/** The chart and its controls. The chosen segment's utterance is drawn in `opened`. */
function timelineChart(system, recording, opened) {
  const { lanes, moves } = recording;
  const inOrder = lanes.flatMap(([, places]) => places).sort((a, b) => startOf(a) - startOf(b) || a - b);
  const scale = timeScale(startOf(inOrder[0]), largest(inOrder, endOf));
  const segments = new Map(inOrder.map((place) => [place, segment(system, place, scale.stretch)]));
  let chosen;
  const zoom = zoomOf(scale, () => (chosen === undefined ? undefined : middleOf(chosen)));

  /** A segment of an hour's recording may be two pixels wide, so a click beside it will do. */
  function openClicked(event, places) {
    const own = event.target.closest("[data-place]");
    open(own ? Number(own.dataset.place) : nearest(places, zoom.timeAt(event.clientX)));
  }

  function open(place, focus = true) {
    if (place === undefined) return;
    const [old, now] = [segments.get(chosen ?? inOrder[0]), segments.get(place)];
    Object.assign(old, { tabIndex: -1, ariaCurrent: null });
    Object.assign(now, { tabIndex: 0, ariaCurrent: "true" });
    chosen = place;
    const lost = moves.filter((move) => move.lost[0] === place).flatMap((move) => move.lost);
    holdPlace(place, positionHeld(place), state.written);
    fill(opened, utteranceCard(place, stretchFilter(system, lost).stretches.get(place) ?? []));
    if (focus) now.focus({ preventScroll: true });
    now.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function nextWrong(forward) {
    const now = inOrder.indexOf(chosen);
    const onlyMoves = state.step === "moves" && moves.length > 0;
    const wrong = (place) => (onlyMoves ? movesByPlace(system, "lost").has(place) : system.utterance_errors[place] > 0);
    open(forward ? inOrder.slice(now + 1).find(wrong) : inOrder.slice(0, now < 0 ? undefined : now).findLast(wrong));
  }

  zoom.grid.append(...laneRows(recording, segments, scale, openClicked).flat(), gapsOf(recording, scale));
  zoom.scroller.addEventListener("keydown", (event) => pressInLanes(event, lanes, open, zoom));
  segments.get(inOrder[0]).tabIndex = 0;
  // Once it is in the page, and has a size.
  queueMicrotask(() => {
    if (state.id === undefined) return;
    open(placeOf(state.id), document.activeElement === document.body);
    zoom.centre(middleOf(chosen));
    // Back has its own place to return to.
    if (!history.state) opened.scrollIntoView({ block: "nearest" });
  });
  const controls = [
    zoom.control,
    moves.length > 0 && choice("step", ["errors", "moves"], state.step, (step) => amend({ step })),
    el("button", { id: "previous-wrong", onclick: () => nextWrong(false) }, t("timeline.previous")),
    el("button", { id: "next-wrong", onclick: () => nextWrong(true) }, t("timeline.next")),
  ];
  return { scroller: zoom.scroller, controls };
}

/** A label and a lane for each speaker, each false speaker, and each kind of diarization error. */
function laneRows({ lanes, figures, moves, diarization }, segments, { stretch }, onclick) {
  const lane = (name, places, ...children) =>
    el(".lane", { role: "group", "aria-label": name, onclick: (event) => onclick(event, places) }, children);
  const label = (name, faint) => el(".speaker", {}, name && el("", {}, isolated(name)), el(".faint", {}, faint));
  const received = Map.groupBy(moves, (move) => move.lane);
  const marks = (own = []) => own.map((move) => moveMark(move, stretch));
  return [
    ...lanes.map(([speaker, places], index) => [
      speakerLabel(speaker, figures.lanes[index]),
      lane(speaker, places, places.map((place) => segments.get(place)), marks(received.get(speaker))),
    ]),
    ...[...Map.groupBy(received.get(null) ?? [], (move) => move.speaker)].map(([name, own]) => [
      label(name, t("timeline.false")),
      lane(name, own.map((move) => move.lost[0]), marks(own)),
    ]),
    ...(diarization?.strips ?? []).map((strip) => [
      label(null, t(`der.${strip.error}`)),
      diarizationStrip(strip, stretch),
    ]),
  ];
}

function gapsOf({ unscored }, { start, end, stretch }) {
  return el(".gaps", {}, unscored.filter(([from, to]) => to > start && from < end).map(([from, to]) =>
    el(".unscored", { style: stretch(Math.max(from, start), Math.min(to, end)) })));
}

function pressInLanes(event, lanes, open, zoom) {
  const place = Number(event.target.dataset.place);
  const row = lanes.findIndex(([, places]) => places.includes(place));
  if (row < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  const own = lanes[row][1];
  const across = (by) => lanes[row + by] && nearest(lanes[row + by][1], middleOf(place));
  const action = {
    ArrowLeft: () => open(own[own.indexOf(place) - 1]),
    ArrowRight: () => open(own[own.indexOf(place) + 1]),
    ArrowUp: () => open(across(-1)),
    ArrowDown: () => open(across(1)),
    Home: () => open(own[0]),
    End: () => open(own.at(-1)),
    "+": () => zoom.closer(1),
    "=": () => zoom.closer(1),
    "-": () => zoom.closer(-1),
  }[event.key];
  if (action) event.preventDefault();
  action?.();
}

function segment(system, place, stretch) {
  const rate = system.utterance_rates[place];
  // Words on an empty reference have no rate, and are as bad as can be.
  const band = BANDS.filter((top) => (rate ?? system.utterance_errors[place]) > top).length;
  const label = `${timesOf(place)} · ${utteranceScore(system, place)}`;
  const style = stretch(startOf(place), endOf(place));
  const attributes = { tabindex: -1, title: label, "aria-label": label, "data-place": place, style };
  return el(`button.segment.band${band}`, attributes, rate > 0 && el("span", {}, percent(rate, 0)));
}

/** Words in the lane of the speaker who received them, at the time that they were said. */
function moveMark(move, stretch) {
  const [place] = move.lost;
  const title = `${clock(move.times[0], 1)} · ${move.owner} · ${moveText(move)}`;
  return el(".move", { title, "data-place": place, style: stretch(...move.times) });
}

/** One kind of diarization error. A bar is at full height where all of its time is wrong. */
function diarizationStrip({ error, step, seconds }, stretch) {
  const bars = seconds.map((wrong, index) => wrong > 0 &&
    el("", { style: `${stretch(index * step, (index + 1) * step)};height:${Math.min(100, (100 * wrong) / step)}%` }));
  return el(`.strip.${error}`, { title: t(`der.${error}`) }, bars);
}

function speakerLabel(speaker, figures) {
  const name = isolated(speaker || "–");
  const heardAs = figures.matched && `→ ${listed(figures.matched) || t("attribution.nobody")}`;
  const isGroup = Object.hasOwn(data.groups.speaker ?? {}, speaker);
  return el(".speaker", { title: [speaker, heardAs].filter(Boolean).join(" ") },
    el("", {}, isGroup ? link(examples("group", { by: "speaker", value: speaker }), name) : name),
    el(".faint", {}, percent(rateOf(figures), 1), heardAs && [" ", el("bdi.matched", {}, heardAs)]));
}

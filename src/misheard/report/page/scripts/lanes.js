// The timeline's chart: its lanes, its zoom, and the ways to choose a segment.

const distanceTo = (place, time) => Math.max(startOf(place) - time, time - endOf(place), 0);
const nearest = (places, time) => places.reduce((best, place) => (distanceTo(place, time) < distanceTo(best, time) ? place : best));
const middleOf = (place) => (startOf(place) + endOf(place)) / 2;

/** The chosen segment's utterance is drawn in `opened`. */
function timelineChart(system, { lanes, unscored }, figures, opened) {
  const inOrder = lanes.flatMap(([, places]) => places).sort((a, b) => startOf(a) - startOf(b) || a - b);
  const start = startOf(inOrder[0]);
  const length = largest(inOrder, (place) => endOf(place) - start);
  const at = (time) => (100 * (time - start)) / length;
  const stretch = (from, to) => `left:${at(from)}%;width:${at(to) - at(from)}%`;
  const segments = new Map(inOrder.map((place) => [place, segment(system, place, stretch)]));
  const axis = el(".axis");
  const gaps = unscored.filter(([from, to]) => to > start && from < start + length)
    .map(([from, to]) => el(".unscored", { style: stretch(Math.max(from, start), Math.min(to, start + length)) }));
  const rows = lanes.map(([speaker, places], index) => [
    speakerLabel(speaker, figures.lanes[index]),
    el(".lane", { role: "group", "aria-label": speaker, onclick: (event) => open(clicked(event, places)) },
      places.map((place) => segments.get(place))),
  ]);
  const grid = el(".lanes", {}, el(".corner"), axis, rows, el(".gaps", {}, gaps));
  const scroller = el(".timeline", {}, grid);
  const zooms = ["", ...ZOOMS.filter((seconds) => seconds < length && length / seconds <= MOST_SCREENS).map(String)];
  let zoom = zooms.includes(readState().zoom) ? readState().zoom : "";
  let chosen;

  const remember = (changes) => history.replaceState(history.state, "", address({ ...readState(), ...changes }));

  /** A segment of an hour's recording may be two pixels wide, so a click beside it will do. */
  function clicked(event, places) {
    const { left, width } = axis.getBoundingClientRect();
    const own = event.target.closest(".segment");
    return own ? Number(own.dataset.place) : nearest(places, start + (length * (event.clientX - left)) / width);
  }

  function open(place, focus = true) {
    if (place === undefined) return;
    const [old, now] = [segments.get(chosen ?? inOrder[0]), segments.get(place)];
    Object.assign(old, { tabIndex: -1, ariaCurrent: null });
    Object.assign(now, { tabIndex: 0, ariaCurrent: "true" });
    chosen = place;
    opened.replaceChildren(utteranceCard(place, []));
    remember({ at: place, recording: undefined });
    if (focus) now.focus({ preventScroll: true });
    now.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function drawAxis() {
    const shown = Number(zoom) || length;
    const most = innerWidth < 800 ? 4 : 10;
    const gap = TICKS.find((seconds) => shown / seconds <= most) ?? 3600 * Math.ceil(shown / most / 3600);
    const first = Math.ceil(start / gap);
    const times = Array.from({ length: Math.ceil((start + length) / gap) - first }, (_, tick) => (first + tick) * gap);
    // A label at the very end would be cut off.
    const fitting = times.filter((time) => time + shown / most / 2 < start + length);
    axis.replaceChildren(...fitting.map((time) => el("span", { style: `left:${at(time)}%` }, clock(time, gap < 1 ? 1 : 0))));
    grid.style.setProperty("--screens", length / shown);
  }

  function centre(time) {
    scroller.scrollLeft = (axis.offsetWidth * at(time)) / 100 - (scroller.clientWidth - axis.offsetLeft) / 2;
  }

  function setZoom(to) {
    if (to === undefined) return;
    const middle = (scroller.scrollLeft + (scroller.clientWidth - axis.offsetLeft) / 2) / axis.offsetWidth;
    zoomChoice.value = zoom = to;
    remember({ zoom });
    drawAxis();
    centre(chosen === undefined ? start + length * middle : middleOf(chosen));
  }

  function nextWrong(forward) {
    const now = inOrder.indexOf(chosen);
    const wrong = (place) => system.utterance_errors[place] > 0;
    open(forward ? inOrder.slice(now + 1).find(wrong) : inOrder.slice(0, now < 0 ? undefined : now).findLast(wrong));
  }

  scroller.addEventListener("keydown", (event) => {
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
      "+": () => setZoom(zooms[zooms.indexOf(zoom) + 1]),
      "=": () => setZoom(zooms[zooms.indexOf(zoom) + 1]),
      "-": () => setZoom(zooms[zooms.indexOf(zoom) - 1]),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  });

  const zoomChoice = select(t("zoom"), zooms.map((each) => [each, zoomName(Number(each))]), zoom, setZoom);
  segments.get(inOrder[0]).tabIndex = 0;
  drawAxis();
  // Once it is in the page, and has a size.
  queueMicrotask(() => {
    const asked = Number(readState().at);
    if (!segments.has(asked)) return;
    open(asked, document.activeElement === document.body);
    centre(middleOf(asked));
  });
  const controls = [
    zooms.length > 1 && zoomChoice,
    el("button", { id: "previous-wrong", onclick: () => nextWrong(false) }, t("timeline.previous")),
    el("button", { id: "next-wrong", onclick: () => nextWrong(true) }, t("timeline.next")),
  ];
  return { scroller, controls };
}

function zoomName(seconds) {
  if (!seconds) return t("zoom.whole");
  return seconds < 60 ? t("zoom.seconds", { count: seconds }) : t("zoom.minutes", { count: seconds / 60 });
}

function segment(system, place, stretch) {
  const rate = system.utterance_rates[place];
  const label = `${timesOf(place)} · ${utteranceScore(system, place)}`;
  const attributes = { tabindex: -1, title: label, "aria-label": label, "data-place": place, style: stretch(startOf(place), endOf(place)) };
  return el(`button.segment.band${bandOf(rate)}`, attributes, rate > 0 && el("span", {}, percent(rate, 0)));
}

function speakerLabel(speaker, { rate, matched }) {
  const name = el("bdi", {}, speaker || "–");
  const heardAs = matched && `→ ${matched.join(", ") || t("attribution.nobody")}`;
  return el(".speaker", { title: [speaker, heardAs].filter(Boolean).join(" ") },
    el("", {}, Object.hasOwn(data.groups.speaker ?? {}, speaker) ? link(examples("group", speaker, { by: "speaker" }), name) : name),
    el(".faint", {}, percent(rate, 1), heardAs && [" ", el("bdi.matched", {}, heardAs)]));
}

// Who spoke when, and how well it was heard: one recording, with a lane for each speaker.

// The highest rate in each band but the last. A higher band has a taller bar and a stronger colour.
const BANDS = [0, 0.1, 0.25, 0.5];
// Seconds across the view, and between the axis's ticks.
const ZOOMS = [1800, 600, 120, 30];
const TICKS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const MOST_SCREENS = 1000;

const bandOf = (rate) => BANDS.filter((top) => rate > top).length;
const startOf = (place) => data.timeline.times[place][0];
const endOf = (place) => data.timeline.times[place][1];

/** For each utterance on a timeline, its recording's number and its speaker. */
const placed = new Map(data.timeline?.recordings.flatMap(({ lanes }, recording) =>
  lanes.flatMap(([speaker, places]) => places.map((place) => [place, { recording, speaker }]))));

function clock(seconds, digits = 0) {
  const rounded = Number(Math.abs(seconds).toFixed(digits));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${seconds < 0 ? "-" : ""}${hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes}:${rest}`;
}

const timesOf = (place) => `${clock(startOf(place), 1)}–${clock(endOf(place), 1)}`;

/** Leads from an utterance to its place on the timeline. */
function timelineLink(place) {
  return placed.has(place) && el("a.when", { href: addressOf("timeline", { at: place }) }, timesOf(place));
}

function timelineView(system) {
  const state = readState();
  const { recordings } = data.timeline;
  const number = placed.get(Number(state.at))?.recording ?? (recordings[state.recording]?.lanes ? Number(state.recording) : 0);
  const figures = system.timeline[number];
  const opened = el(".wide", { id: "opened" }, el("p.faint", {}, t("timeline.hint")));
  const chart = timelineChart(system, recordings[number], figures, opened);
  const choose = (recording) => (location.hash = addressOf("timeline", { recording, zoom: readState().zoom }));
  const names = recordings.map(({ name }, index) => [index, name]);
  return [
    wide(card(null,
      el(".controls", {},
        names.length > 1 ? select(t("recording"), names, number, choose) : el("b", {}, el("bdi", {}, names[0][1])),
        el("span", { id: "recording-rate" }, `${data.metric} ${percent(figures.rate)} (${count(figures.errors)} / ${count(figures.ref_len)})`),
        el(".controls.end", {}, chart.controls)),
      figures.attribution && attributionFacts(figures.attribution, true),
      chart.scroller,
      timelineLegend(recordings[number]))),
    opened,
    names.length > 1 && wide(recordingsCard(system)),
  ];
}

function timelineLegend({ unscored }) {
  const ranges = ["0%", ...BANDS.slice(1).map((top) => `≤${percent(top, 0)}`), `>${percent(BANDS.at(-1), 0)}`];
  return el(".controls.faint.legend", {},
    ranges.map((range, band) => el("span", {}, el(`i.band${band}`), range)),
    unscored.length > 0 && el("span", {}, el("i.unscored"), t("timeline.unscored")),
    el("span.optional.keys", {}, t("timeline.keys")));
}

/** One recording's speakers are named, and a whole test set's are counted. */
function attributionFacts(attribution, byName) {
  const { counted, errors, share } = attribution;
  const listing = (kind, names = attribution[kind]) =>
    names.length > 0 && el("span", {}, t(`attribution.${kind}`, { speakers: byName ? names.join(", ") : count(names.length) }));
  return el(".facts.attribution", {},
    el("span", {}, t(counted ? "attribution" : "attribution.uncounted", { count: count(errors), share: percent(share, 0) })),
    listing("missed"), listing("false"));
}

function recordingsCard(system) {
  const { recordings } = data.timeline;
  const of = (row) => system.timeline[row];
  const most = largest(system.timeline, ({ rate }) => rate);
  const attributed = system.attribution?.counted;
  return card(t("recordings"), table([
    ["", (row) => link(addressOf("timeline", { recording: row }), el("bdi", {}, recordings[row].name))],
    ["", (row) => bar(of(row).rate / most)],
    [data.metric, (row) => percent(of(row).rate)],
    [t("errors"), (row) => count(of(row).errors)],
    ...(attributed ? [[t("attribution.errors"), (row) => of(row).attribution?.errors ?? "–", true]] : []),
    [t("tokens"), (row) => count(of(row).ref_len), true],
    [t("speakers"), (row) => recordings[row].lanes.length, true],
  ], [...recordings.keys()].sort((a, b) => of(b).rate - of(a).rate)));
}

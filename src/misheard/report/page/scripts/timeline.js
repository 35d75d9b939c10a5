// Who spoke when, and how well it was heard: one recording, with a lane for each speaker.

// The highest rate in each band but the last. A higher band has a taller bar and a stronger colour.
const BANDS = [0, 0.1, 0.25, 0.5];

const startOf = (place) => data.timeline.times[place][0];
const endOf = (place) => data.timeline.times[place][1];
const timesOf = (place) => `${clock(startOf(place), 1)}–${clock(endOf(place), 1)}`;

/** For each utterance on a timeline, its recording's number and its speaker. */
const lanesOf = memoized((set) => new Map(set.timeline?.recordings.flatMap(({ lanes }, recording) =>
  lanes.flatMap(([speaker, places]) => places.map((place) => [place, { recording, speaker }])))));

/** Leads from an utterance to its place on the timeline. */
function timelineLink(place) {
  if (!lanesOf(data).has(place)) return null;
  return el("a.when", { href: addressOf("timeline", { id: data.ids[place] }) }, timesOf(place));
}

const diarizationOf = (system, name) => system.diarization.find((each) => each.name === name);

function recordingAsked() {
  if (state.id !== undefined) return required(lanesOf(data).get(placeOf(state.id)), "utterance", state.id).recording;
  if (state.recording === undefined) return 0;
  const number = data.timeline.recordings.findIndex(({ name }) => name === state.recording);
  return required(number >= 0 && number, "recording", state.recording);
}

function timelineView(system) {
  const { recordings } = data.timeline;
  const number = recordingAsked();
  const [recording, figures] = [recordings[number], system.timeline[number]];
  const moves = system.moves.filter((move) => lanesOf(data).get(move.lost[0])?.recording === number);
  const diarization = diarizationOf(system, recording.name);
  const opened = el(".wide", { id: "opened" }, note(t("timeline.hint")));
  const { scroller, controls } = timelineChart(system, { ...recording, figures, moves, diarization }, opened);
  const choose = (name) => go({ ...NO_PLACE, recording: name, id: undefined });
  const names = recordings.map(({ name }) => [name, name]);
  return [
    wideCard(null,
      el(".controls", {},
        names.length > 1 ? select(t("recording"), names, recording.name, choose) : el("b", {}, recording.name),
        el("span", { id: "recording-rate" }, rateTerm(), ` ${percent(rateOf(figures))} (${errorsOfTokens(figures)})`),
        diarization && el("span", {}, term("metric.der", "DER"), ` ${percent(diarization.rate)}`),
        el(".controls.end", {}, controls)),
      figures.attribution && attributionFacts(system, figures.attribution, true),
      scroller,
      timelineLegend(recording, moves)),
    opened,
    names.length > 1 && recordingsCard(system),
  ];
}

function timelineLegend({ unscored }, moves) {
  const ranges = ["0%", ...BANDS.slice(1).map((top) => `≤${percent(top, 0)}`), `>${percent(BANDS.at(-1), 0)}`];
  return el(".controls.faint.legend", {},
    ranges.map((text, band) => el("span", {}, el(`i.band${band}`), text)),
    moves.length > 0 && el("span", {}, el("i.move"), t("timeline.moved")),
    unscored.length > 0 && el("span", {}, el("i.unscored"), t("timeline.unscored")),
    el("span.optional.keys", {}, t("timeline.keys")));
}

function recordingsCard(system) {
  const rows = data.timeline.recordings.map((recording, number) => ({ ...system.timeline[number], ...recording }));
  const most = largest(rows, rateOf);
  return wideCard(t("recordings"), table([
    ["", ({ name }) => link(addressOf("timeline", { recording: name }), isolated(name))],
    ["", (row) => bar(rateOf(row) / most), true],
    [rateTerm(), (row) => percent(rateOf(row))],
    system.metrics.der && [term("metric.der", "DER"), ({ name }) => percent(diarizationOf(system, name)?.rate ?? null)],
    [t("errors"), (row) => count(row.errors)],
    system.attribution?.counted && [t("attribution.errors"), (row) => row.attribution?.errors ?? "–", true],
    [term("tokens"), (row) => count(row.ref_len), true],
    [t("speakers"), (row) => row.lanes.length, true],
  ], rows.sort((a, b) => rateOf(b) - rateOf(a))));
}

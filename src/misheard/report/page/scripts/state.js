// What is on show lives in the address's fragment, so that any view can be linked to.
// An address names things, and never numbers them, so it means the same in a rebuilt report.

// With more systems than this, an alignment shows two unless all are asked for.
const MOST_STACKED = 5;

// The parts of an address that hold the reader's place in a list. See `holdPlace`.
const NO_PLACE = { from: undefined, at: undefined, word: undefined };

let state;
/** The fragment that `state` was read from. After a click on a link, the address is ahead of it for a moment. */
let fragment;

/** The address names something that this report does not have. */
class NotFound extends Error {
  constructor(what, name) {
    super(t(`not_found.${what}`, { name }));
  }
}

function required(found, what, name) {
  if (found === undefined || found === false) throw new NotFound(what, name);
  return found;
}

const entryOf = (entries, what, name) => required(Object.hasOwn(entries, name) && entries[name], what, name);

function readState() {
  fragment = location.hash;
  state = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
}

function address(parts) {
  const given = Object.entries(parts).filter(([, value]) => (value ?? "") !== "");
  return `#${new URLSearchParams(given)}`;
}

/** The test set and systems on show. They are always named, since a rebuilt report may have other defaults. */
function subjects(view, show) {
  const isCompared = state.baseline !== undefined || view === "compare" || show in CHANGES;
  const systems = isSeveral() && { system: chosenSystem().name, baseline: isCompared ? baseline().name : undefined };
  return { set: data.name, ...systems };
}

/** The address of a view, for the test set and systems on show unless `parts` names others. */
function addressOf(view, parts = {}) {
  return address({ view, ...subjects(view, parts.show), rows: state.rows, ...parts });
}

/** The address of the utterances behind a count. */
const examples = (kind, parts) => addressOf("utterances", { kind, ...parts });

const tokenParts = (place, at) => ({ at, word: at === undefined ? undefined : tokensOf(place)[at] });

/** The address of an utterance, or of the token at a position in it. */
const utteranceAddress = (place, at, parts = {}) =>
  addressOf("utterances", { id: data.ids[place], ...tokenParts(place, at), ...parts });

/** Go to the same view with these changes. They make another list, so the place in this one is let go. */
function go(changes) {
  location.hash = address({ ...state, ...(state.id === undefined && NO_PLACE), ...changes });
}

/** Change the address, with no new entry in the history and no redrawing. */
function amend(changes) {
  history.replaceState(history.state, "", address({ ...state, ...subjects(state.view, changes.show), ...changes }));
  readState();
}

/** Put the place in view in the address: an utterance, any position in it, and whether "As written" is open. */
function holdPlace(place, at, written) {
  if (location.hash !== fragment) return;
  const isListed = state.view === "utterances" && state.id === undefined;
  amend({ [isListed ? "from" : "id"]: data.ids[place], ...tokenParts(place, at), written });
}

const isHeld = (place) => data.ids[place] === (state.id ?? state.from);

/** The position that the address holds in an utterance. If that has changed, it is the nearest with the word. */
function positionHeld(place) {
  if (state.at === undefined || !isHeld(place)) return undefined;
  const [tokens, at] = [tokensOf(place), Number(state.at)];
  const fitting = [...tokens.keys()].filter((each) => (state.word ? tokens[each] === state.word : each === at));
  return fitting.sort((a, b) => Math.abs(a - at) - Math.abs(b - at))[0];
}

const placeOf = (id) => required(placesById(data).get(id), "utterance", id);

/** By default it is the best. */
const chosenSystem = () => systemNamed(state.system ?? bestName()) ?? data.systems[0];

/** The system with the fewest errors, unless a metric ranks the leaderboard and its best has this test set. */
function bestName() {
  const first = report.leaderboard?.rank_by && report.leaderboard.systems[0].name;
  return data.ranking.includes(first) ? first : data.ranking[0];
}

/** By default it is the first of two systems, as they are a change. Of more, it is the best of the others. */
function baseline() {
  const usual = data.systems.length > 2 && data.ranking.find((name) => name !== chosenSystem().name);
  return systemNamed(state.baseline ?? data.baseline ?? usual) ?? data.systems[0];
}

/** The system that is set against the baseline: the chosen one, or else the best of the others. */
function challenger() {
  return [chosenSystem(), ...data.ranking.map(systemNamed)].find((system) => system !== baseline());
}

const rowsShown = () => state.rows ?? (data.systems.length > MOST_STACKED ? "pair" : "all");
const shownSystems = () => (rowsShown() === "pair" && isSeveral() ? [baseline(), challenger()] : data.systems);

/** Keep the reader's place in this entry of the history, for Back and Forward. */
function rememberPlace() {
  const rows = [...document.querySelectorAll("tbody")].map((body) => body.rows.length);
  const focus = [...document.links].indexOf(document.activeElement);
  history.replaceState({ top: scrollY, rows, focus }, "");
}

function restorePlace() {
  const { top = 0, rows = [], focus } = history.state ?? {};
  document.querySelectorAll("tbody").forEach((body, index) => {
    const more = body.parentElement.nextElementSibling;
    while (body.rows.length < rows[index] && !more.hidden) more.dispatchEvent(new Event("click"));
  });
  document.links[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
  const held = heldElement();
  if (held && !isInView(held)) held.scrollIntoView({ block: "center" });
}

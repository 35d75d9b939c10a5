// One utterance's card: its scores, its alignment, its texts as written and its audio.

// A longer utterance gets an error map, and is drawn this many tokens at a time.
const WINDOW = 240;
// A window opens this many tokens before the position that it is to show.
const LEAD = 2 * CONTEXT;

/**
 * For each card: its `place`; the slots at which the keys stop; `reveal`, which draws a slot and returns its
 * column; `moveTo`, which makes a slot the place in view; and `current`, which returns that place's element.
 */
const cardParts = new WeakMap();

/** `hits` are the stretches that the reader came for. It opens as the address has it, or else at the first. */
function utteranceCard(place, hits) {
  const asked = positionHeld(place);
  const rows = rowsOf(place, hits.length || asked === undefined ? hits : [[2 * asked + 1, 2 * asked + 1]]);
  const { length } = rows.tokens;
  const stops = ascending(hits.length ? hits.map(([first]) => first) : rows.edits.flat().map(slotOf));
  const script = { dir: directionOf(data.refs[place]), lang: data.language };
  const body = el(".alignment", { ...script, onfocusin: follow, onpointermove: follow });
  const isOpen = (isHeld(place) && state.written === "open") || hits.some(([, , isWritten]) => isWritten);
  const written = el(".written", { ...script, hidden: !isOpen });
  const title = el("a", {}, isolated(data.ids[place]));
  const map = length > WINDOW && errorMaps(rows, hits, turnTo);
  // The window's start, the slot that the written texts point out, and the position in view.
  let start, here, position;

  function show(from) {
    start = map ? Math.max(0, Math.min(Math.round(from), length - 1)) : 0;
    here = undefined;
    fill(body, labelColumn(rows), tokenColumns(rows, start, end()));
    if (map) map.frame(start, end());
    drawWritten();
  }
  const end = () => Math.min(start + WINDOW, length);
  const writtenState = () => (written.hidden ? undefined : "open");

  function point(at) {
    position = at === undefined || !length ? undefined : Math.min(at, length - 1);
    title.href = utteranceAddress(place, position, { written: writtenState() });
  }

  /** Every way of moving in a card ends here. */
  function hold(at = position) {
    point(at);
    holdPlace(place, position, writtenState());
  }

  function turnTo(from) {
    show(from);
    hold(start + LEAD);
  }

  function drawWritten() {
    if (written.hidden) return;
    fill(written, writtenLines(place, rows, start, end()));
    // Once the lines are in the page, and have a size.
    queueMicrotask(() => pointOutWritten(written, here));
  }

  function toggleWritten(event) {
    written.hidden = !written.hidden;
    event.target.ariaExpanded = !written.hidden;
    drawWritten();
  }

  /** The written texts keep up with the column under the pointer or the focus, and the address with the focus. */
  function follow(event) {
    const slot = event.target.closest("[data-slot]")?.dataset.slot;
    if (slot === undefined) return;
    here = Number(slot);
    pointOutWritten(written, here);
    if (event.type === "focusin") hold(here >> 1);
  }

  const columnAt = (slot) => body.querySelector(`[data-slot="${slot}"]`);
  function reveal(slot) {
    if (!columnAt(slot)) show((slot >> 1) - LEAD);
    return columnAt(slot);
  }

  point(asked ?? (map && hits.length ? stops[0] >> 1 : undefined));
  show((position ?? 0) - LEAD);
  if (asked !== undefined) here = 2 * asked + 1;
  const article = el(`article.card.utterance${map ? ".long" : ""}`, { onclick: () => hold() },
    el(".controls", {},
      title,
      timelineLink(place),
      hits.length > 1 && el("span.hits", {}, counted("occurrences", hits.length)),
      rows.systems.map((system) => el("span.faint", {}, badge(system), utteranceScore(system, place))),
      el("button.raw", { "aria-expanded": String(!written.hidden), onclick: toggleWritten }, t("written")),
      player(place)),
    map && map.element,
    rows.systems.map((system, index) => flagsOf(system, place, rows.edits[index], (slot) => reveal(slot).focus())),
    map ? [written, body] : [body, written]);
  const moveTo = (slot) => hold(map ? slot >> 1 : undefined);
  cardParts.set(article, { place, stops, reveal, moveTo, current: () => columnAt(2 * position + 1) ?? title });
  return article;
}

function player(place) {
  if (!data.audio) return null;
  const clip = data.audio.clips[place];
  const name = clip || data.ids[place];
  if (typeof clip === "string") return el("span.faint.no-audio", {}, t("audio.none", { name }));
  const [source, ...times] = clip;
  const path = data.audio.sources[source];
  function explain({ target }) {
    const text = path.startsWith("data:") ? t("audio.unplayable") : t("audio.missing", { path: readable(path) });
    target.replaceWith(el("span.worse.no-audio", { role: "alert" }, text));
  }
  function stopOthers({ target }) {
    for (const other of document.querySelectorAll("audio")) if (other !== target) other.pause();
  }
  const src = path + (times.length ? `#t=${times}` : "");
  return el("audio", { controls: "", preload: "none", src, onerror: explain, onplay: stopOthers });
}

/** A link's path as it is on the disk. A name that is not UTF-8 gets replacement characters. */
const readable = (path) => new URLSearchParams(`path=${path}`).get("path");

// One utterance: every system's hypothesis stacked under the reference.

// A longer utterance gets an error map, and is drawn this many tokens at a time.
const WINDOW = 240;
// Correct tokens kept either side of an error, and the fewest worth folding.
const CONTEXT = 3;
const SHORTEST_FOLD = 10;
const FOLDED_FROM = 80;
const SHORTEST_RUN = 8;
const MAP_TICKS = 300;
const STACKED = ["S", "I", "D"];
const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff]/u;

/**
 * `hits` are the stretches that the reader came for. Returns the content, the slots at which the
 * keys stop, and a function that draws a slot if need be and returns its column.
 */
function alignmentOf(place, hits) {
  const tokens = tokensOf(place);
  const edits = data.systems.map((system) => editsOf(system, place));
  const chosen = edits[data.systems.indexOf(chosenSystem())];
  const marked = new Uint8Array(2 * tokens.length + 1);
  for (const hit of hits) marked.fill(1, hit[0], hit[1] + 1);
  const stops = Int32Array.from(new Set(hits.length ? hits.map((hit) => hit[0]) : edits.flat().map(slotOf))).sort();
  const slots = edits.map((each) => Map.groupBy(each, slotOf));
  const untaken = data.systems.map((system) => new Set(untakenBy(system, place).map((at) => 2 * at + 1)));
  const forgiven = data.systems.map((system) => new Map(system.forgiven[place]));
  const direction = RIGHT_TO_LEFT.test(data.refs[place]) ? "rtl" : "ltr";
  const body = el(".alignment", { dir: direction, lang: data.language ?? undefined });
  const draw = (start, end) => body.replaceChildren(labelColumn(), ...columns({ tokens, slots, untaken, forgiven }, marked, start, end));
  const drawn = (slot) => body.querySelector(`[data-slot="${slot}"]`);
  if (tokens.length <= WINDOW) {
    draw(0, tokens.length);
    return { content: [runFlags(chosen), body], stops, reveal: drawn };
  }
  const { content, goTo } = windowed(tokens.length, edits, chosen, body, draw, hits.length ? stops : []);
  function reveal(slot) {
    if (!drawn(slot)) goTo(slot >> 1);
    return drawn(slot);
  }
  return { content, stops, reveal };
}

/** Reference token i is slot 2i + 1, and what is inserted before it is in slot 2i. */
const slotOf = (edit) => 2 * edit.at + (edit.op === "I" ? 0 : 1);

function labelColumn() {
  const names = several ? data.systems.map(letter) : [t("hyp")];
  return el(".column.labels", {}, [t("ref"), ...names].map((name) => el("span", {}, name)));
}

/** `rows` has the tokens and, for each system, its edits by slot, the slots off its path, and what was forgiven. */
function columns(rows, marked, start, end) {
  const { tokens, slots, untaken } = rows;
  const drawn = [];
  let correct = [];
  const plain = (slot) => column(rows, slot, false);
  function flush() {
    const hidden = correct.slice(CONTEXT, -CONTEXT);
    if (tokens.length < FOLDED_FROM || hidden.length < SHORTEST_FOLD) {
      drawn.push(...correct.map(plain));
    } else {
      const unfold = (event) => event.target.replaceWith(...hidden.map(plain));
      const fold = el("button.fold", { onclick: unfold }, t("folded", { count: hidden.length }));
      drawn.push(...correct.slice(0, CONTEXT).map(plain), fold, ...correct.slice(-CONTEXT).map(plain));
    }
    correct = [];
  }
  for (let slot = 2 * start; slot < 2 * end + (end === tokens.length); slot++) {
    if ([...slots, ...untaken].some((each) => each.has(slot)) || (slot % 2 && marked[slot])) {
      flush();
      drawn.push(column(rows, slot, marked[slot] === 1));
    } else if (slot % 2) {
      correct.push(slot);
    }
  }
  flush();
  return drawn;
}

function column({ tokens, slots, untaken, forgiven }, slot, isSought) {
  const token = slot % 2 ? tokens[slot >> 1] : "";
  const found = slots.map((each) => each.get(slot));
  const isWrong = found.some(Boolean);
  function rightCell(index) {
    if (untaken[index].has(slot)) return el("bdi.untaken", { title: t("untaken") }, "·");
    return el("bdi.same", {}, token && (forgiven[index].get(slot >> 1) ?? token));
  }
  const cells = found.map((edits, index) => (edits ? editCell(edits, data.systems[index]) : rightCell(index)));
  const spelling = found.length === 1 && found[0]?.[0].spelling;
  const reference = el("bdi", {}, spelling ? underlined(token, spelling, "I") : token);
  const isChoice = untaken.some((each) => each.has(slot));
  const classes = `.column${isChoice ? ".choice" : ""}${isWrong ? ".wrong" : ""}${isSought ? ".sought" : ""}`;
  return el(classes, { tabindex: (isWrong || isSought) && -1, "data-slot": slot }, reference, cells);
}

function editCell(edits, system) {
  const [{ op, hyp, spelling, cause }] = edits;
  const text = edits.map((edit) => edit.hyp ?? "∗").join(data.joined ? "" : " ");
  const attributes = {
    "data-mark": op,
    // Rows are labelled only on the first line; with many, each error says whose it is.
    "data-system": data.systems.length > 2 && letter(system),
    title: `${system.name} · ${t(OPERATIONS[op])} · ${t(`cause.${cause}`)}`,
  };
  return el(`bdi.edit.${op}`, attributes, spelling ? underlined(hyp, spelling, "D") : text);
}

/** `ops` aligns the letters of two spellings; `absent` is the step that has none on this side. */
function underlined(token, ops, absent) {
  const steps = [...ops].filter((op) => op !== absent);
  return [...token].map((character, index) => (steps[index] === "C" ? character : el("u", {}, character)));
}

/** Long runs of deletions or insertions, which point to a fault rather than to mishearing. */
function runFlags(edits, goTo) {
  const runs = [];
  for (const edit of edits) {
    const run = runs.at(-1);
    const continues = run?.op === edit.op && edit.at === run.at + (edit.op === "I" ? 0 : run.length);
    if (continues) run.length++;
    else runs.push({ op: edit.op, at: edit.at, length: 1 });
  }
  const long = runs.filter((run) => run.op !== "S" && run.length >= SHORTEST_RUN);
  const flags = long.sort((a, b) => b.length - a.length).slice(0, 8).map((run) =>
    el(`${goTo ? "button" : "span"}.flag.${run.op}`, { onclick: () => goTo?.(run.at) },
      key(run.op), t(`run.${run.op}`, { count: run.length })));
  return flags.length > 0 && el(".controls", {}, flags);
}

function windowed(length, edits, chosen, body, draw, hitSlots) {
  let start;
  const frame = el(".window");
  const position = el("span.faint");
  const back = el("button.back", { onclick: () => turn(false) }, t("previous"));
  const forward = el("button.forward", { onclick: () => turn(true) }, t("next"));
  const pager = el(".controls", {}, back, forward, position);
  function turn(isForward) {
    show(start + (isForward ? WINDOW : -WINDOW));
    focusPager(pager, isForward);
  }
  function show(from) {
    start = Math.max(0, Math.min(Math.round(from), length - 1));
    const end = Math.min(start + WINDOW, length);
    draw(start, end);
    frame.style.cssText = `left:${(100 * start) / length}%;width:${(100 * (end - start)) / length}%`;
    position.textContent = t("window", { start: count(start + 1), end: count(end), length: count(length) });
    back.disabled = start === 0;
    forward.disabled = end === length;
  }
  const goTo = (at) => show(at - 2 * CONTEXT);
  function seek(event) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    show(((event.clientX - left) / width) * length - WINDOW / 2);
  }
  goTo((hitSlots[0] ?? 0) >> 1);
  const ticks = new Set(hitSlots.map((slot) => Math.round((MAP_TICKS * (slot >> 1)) / length)));
  const map = el(".map", { onclick: seek, title: t("map") },
    edits.map((each) => errorMap(each, length)),
    [...ticks].map((tick) => el(".hit", { style: `left:${(100 * tick) / MAP_TICKS}%` })), frame);
  const labels = several && el(".labels", {}, data.systems.map((system) => el("span.key.system", {}, letter(system))));
  return { content: [el(".maps", {}, labels, map), pager, runFlags(chosen, goTo), body], goTo };
}

/** A bar is at full height where half of its stretch is wrong. */
function errorMap(edits, length) {
  const [bins, height] = [Math.min(300, length >> 2), 52];
  const canvas = el("canvas", { width: 4 * bins, height, role: "img", "aria-label": t("map") });
  const context = canvas.getContext("2d");
  const style = getComputedStyle(document.documentElement);
  const step = (2 * height * bins) / length;
  const counts = Object.fromEntries(STACKED.map((op) => [op, new Int32Array(bins)]));
  for (const edit of edits) counts[edit.op][Math.min(bins - 1, Math.floor((edit.at * bins) / length))]++;
  const heights = new Array(bins).fill(0);
  for (const op of STACKED) {
    context.fillStyle = style.getPropertyValue(`--${op}`);
    counts[op].forEach((errors, bin) => {
      heights[bin] += errors * step;
      if (errors) context.fillRect(4 * bin, height - heights[bin], 3, errors * step + 0.3);
    });
  }
  return canvas;
}

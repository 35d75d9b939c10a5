// An alignment: the hypotheses of the systems on show, stacked under the reference.

// Correct tokens kept either side of an error, and the fewest worth folding.
const CONTEXT = 3;
const SHORTEST_FOLD = 10;
const FOLDED_FROM = 80;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/gu;

/** By most of its letters, since an Arabic sentence may well start with a Latin name. */
function directionOf(text) {
  const sample = text.slice(0, 1000);
  return 2 * (sample.match(RIGHT_TO_LEFT)?.length ?? 0) > (sample.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

/**
 * An utterance's tokens, and the slots that are `marked` as sought. For each system on show: its
 * edits, in order and by slot; the slots off its path; and its optional words and fragments as heard, by position.
 */
function rowsOf(place, hits) {
  const [tokens, systems] = [tokensOf(place), shownSystems()];
  const edits = systems.map((system) => editsOf(system, place));
  const marked = new Uint8Array(2 * tokens.length + 1);
  for (const [first, last] of hits) marked.fill(1, first, last + 1);
  return {
    tokens,
    marked,
    systems,
    edits,
    slots: edits.map((each) => Map.groupBy(each, slotOf)),
    untaken: systems.map((system) => new Set(untakenBy(system, place).map((at) => 2 * at + 1))),
    completed: systems.map((system) => new Map(system.completed[place])),
  };
}

const rowLabel = (system) => (isSeveral() ? letter(system) : t("hyp"));

function labelColumn({ systems }) {
  return el(".column.labels", {}, [t("ref"), ...systems.map(rowLabel)].map((name) => el("span", {}, name)));
}

/** The columns of the tokens from `start` to `end`. Long correct stretches are folded. */
function tokenColumns(rows, start, end) {
  const { tokens, marked, slots, untaken } = rows;
  const drawn = [];
  let correct = [];
  const draw = (slot) => tokenColumn(rows, slot);
  function flush() {
    const hidden = correct.slice(CONTEXT, -CONTEXT);
    if (tokens.length < FOLDED_FROM || hidden.length < SHORTEST_FOLD) {
      drawn.push(correct.map(draw));
    } else {
      const unfold = (event) => event.target.replaceWith(...hidden.map(draw));
      const fold = el("button.fold", { onclick: unfold }, counted("folded", hidden.length));
      drawn.push(correct.slice(0, CONTEXT).map(draw), fold, correct.slice(-CONTEXT).map(draw));
    }
    correct = [];
  }
  for (let slot = 2 * start; slot < 2 * end + (end === tokens.length); slot++) {
    if ([...slots, ...untaken].some((each) => each.has(slot)) || (slot % 2 && marked[slot])) {
      flush();
      drawn.push(draw(slot));
    } else if (slot % 2) {
      correct.push(slot);
    }
  }
  flush();
  return drawn;
}

function tokenColumn({ tokens, marked, systems, slots, untaken, completed }, slot) {
  const token = slot % 2 ? tokens[slot >> 1] : "";
  const found = slots.map((each) => each.get(slot));
  function rightCell(index) {
    if (untaken[index].has(slot)) return el("bdi.untaken", { title: t("untaken") }, "·");
    return el("bdi.same", {}, token && (completed[index].get(slot >> 1) ?? token));
  }
  const cells = found.map((edits, index) =>
    edits ? editCell(edits, systems[index], systems.length > 2) : rightCell(index));
  const spelling = found.length === 1 && found[0]?.[0].spelling;
  const kinds = { choice: untaken.some((each) => each.has(slot)), wrong: found.some(Boolean), sought: marked[slot] };
  const classes = Object.keys(kinds).filter((kind) => kinds[kind]);
  return el([".column", ...classes].join("."), { tabindex: -1, "data-slot": slot },
    isolated(spelling ? underlined(token, spelling, "I") : token), cells);
}

/** Rows are labelled only on the first line, so among many each error `isSigned` with its system. */
function editCell(edits, system, isSigned) {
  const [{ op, hyp, spelling, cause }] = edits;
  const text = edits.map((edit) => edit.hyp ?? "∗").join(data.unit === "character" ? "" : " ");
  const isMoved = edits.some((edit) => edit.cause === "misplaced");
  const attributes = {
    "data-mark": op,
    "data-system": isSigned && letter(system),
    title: `${displayed(system.name)} · ${t(OPERATIONS[op])} · ${t(`cause.${cause}`)}`,
  };
  return el(`bdi.edit.${op}${isMoved ? ".moved" : ""}`, attributes, spelling ? underlined(hyp, spelling, "D") : text);
}

/** `ops` aligns the letters of two spellings; `absent` is the step that has none on this side. */
function underlined(token, ops, absent) {
  const steps = [...ops].filter((op) => op !== absent);
  return [...token].map((character, index) => (steps[index] === "C" ? character : el("u", {}, character)));
}

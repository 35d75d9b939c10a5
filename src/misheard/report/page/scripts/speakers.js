// What a meeting's system made of its speakers, and the words that it gave to the wrong one.

/** One recording's speakers are named, and a whole test set's are counted. */
function attributionFacts(system, attribution, byName) {
  const { counted: isCounted, errors, share } = attribution;
  const spelled = (names) => (byName ? listed(names) : count(names.length));
  const speakers = (kind) =>
    attribution[kind].length > 0 && el("span", {}, t(`attribution.${kind}`, { speakers: spelled(attribution[kind]) }));
  const figures = { count: count(errors), share: percent(share, 0) };
  return el(".facts.attribution", {},
    term("attribution", t(isCounted ? "attribution" : "attribution.uncounted", figures)),
    speakers("missed"),
    speakers("false"),
    !byName && system.moves.length > 0 && link(firstMoveAddress(system), t("step.moves")));
}

/** The earliest words that went to the wrong speaker: on the timeline, or else at the top of a list. */
function firstMoveAddress(system) {
  const lanes = lanesOf(data);
  const places = system.moves.map(({ lost: [place] }) => place).filter((place) => lanes.has(place));
  const [first] = places.sort((a, b) => lanes.get(a).recording - lanes.get(b).recording || startOf(a) - startOf(b));
  if (first === undefined) return examples("cause", { value: "misplaced", sort: "order" });
  return addressOf("timeline", { step: "moves", id: data.ids[first] });
}

/** The hypothesis speaker, with the reference speaker whom they were matched with. */
function receiverOf({ speaker, lane }) {
  return speaker && lane ? t("move.receiver", { speaker, lane }) : (speaker ?? lane);
}

const moveText = (move) => t("move.lost", { count: count(move.words), receiver: receiverOf(move) });

const movesByPlace = memoized((system, end) => Map.groupBy(system.moves, (move) => move[end]?.[0]));

/** A flag for each utterance that this one lost words to, or got them from. It links to the other end. */
function moveFlags(system, place) {
  const flags = (end, other, text) => {
    const own = movesByPlace(system, end).get(place) ?? [];
    return [...Map.groupBy(own, (move) => `${move.speaker} ${move[other]?.[0]}`).values()].map((moves) => {
      const href = moves[0][other] && movedAddress(system, moves[0][other]);
      const words = moves.reduce((sum, move) => sum + move.words, 0);
      return el(`${href ? "a" : "span"}.flag.moved`, { href }, "⇄ ", text({ ...moves[0], words }));
    });
  };
  const source = ({ words, owner, times }) =>
    t("move.extra", { count: count(words), owner }) + (times ? t("move.time", { time: clock(times[0], 1) }) : "");
  return [...flags("lost", "extra", moveText), ...flags("extra", "lost", source)];
}

function movedAddress(system, [place, slot]) {
  const { length } = tokensOf(place);
  const at = length > WINDOW ? Math.min(slot >> 1, length - 1) : undefined;
  return utteranceAddress(place, at, { system: system.name, kind: "cause", value: "misplaced" });
}

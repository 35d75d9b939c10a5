// Where the reference is probably wrong, because most systems agree on something else.

function auditView() {
  const { suspects, systems, count: total } = data.audit;
  const context = ({ before, ref, suggested, after }) =>
    el("span", { dir: directionOf(before + ref + after), lang: data.language },
      el("span.faint", {}, `${before} `),
      el("del", {}, ref), " ", el("ins", {}, suggested),
      el("span.faint", {}, ` ${after}`));
  return [
    wideCard([t("audit"), " · ", count(total)],
      note(t("explain.audit")),
      table([
        [t("audit.change"), (each) => [context(each), el("", {}, link(suspectAddress(each), isolated(each.id)))]],
        [term("votes"), (each) => t("votes.of", each)],
      ], suspects, 25),
      total > suspects.length && note(counted("audit.first", suspects.length))),
    suspects.length > 0 && card(t("audit.effect"), table([
      [t("system"), ({ name }) => named(systemNamed(name))],
      [rateTerm(), ({ name, rate }) => percent(systemNamed(name).ref_len ? rate : null)],
      [t("audit.corrected"), (each) => percent(each.corrected_rate)],
    ], systems)),
  ];
}

/** A suspect's position counts mixed tokens. In any other unit it is searched for. */
function suspectAddress({ id, position, ref, before }) {
  const place = placeOf(id);
  const isPlaced = data.mixed && data.tested !== "errors" && position < tokensOf(place).length;
  return isPlaced ? utteranceAddress(place, position) : utteranceAddress(place, undefined, { q: `${before} ${ref}` });
}

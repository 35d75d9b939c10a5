// Where the reference is probably wrong, because most systems agree on something else.

// The columns of `audit --csv`, which `audit --apply` reads.
const SUSPECT_FIELDS = ["id", "before", "ref", "suggested", "after", "votes", "against", "systems", "position"];

/** The suspects that the reader has accepted in a test set. They outlast a visit to another view. */
const acceptedIn = memoized(() => new Set());

function auditView() {
  const { suspects, systems, count: total, shared } = data.audit;
  const { checkbox, controls } = acceptance(suspects);
  const context = ({ before, ref, suggested, after }) =>
    el("span", { dir: directionOf(before + ref + after), lang: data.language },
      el("span.faint", {}, `${before} `),
      el("del", {}, ref), " ", el("ins", {}, suggested),
      el("span.faint", {}, ` ${after}`));
  const source = (suspect) => el("", {},
    link(suspectAddress(suspect), isolated(suspect.id)), " ",
    el("span.faint.voters", {}, t("audit.voters", { names: listed(suspect.systems.map(displayed)) })));
  return [
    shared !== null && notice(t("audit.related", { share: percent(shared, 0) })),
    wideCard([t("audit"), " · ", count(total)],
      note(t("explain.audit")),
      suspects.length > 0 && controls,
      table([
        [t("audit.change"), (each) => [context(each), source(each)]],
        [term("votes"), (each) => t("votes.of", each)],
        [t("audit.accept"), checkbox],
      ], suspects, 25, () => suspectRows(suspects)),
      total > suspects.length && note(counted("audit.first", suspects.length))),
    suspects.length > 0 && card(t("audit.effect"), table([
      [t("system"), ({ name }) => named(systemNamed(name))],
      [rateTerm(), ({ name, rate }) => percent(systemNamed(name).ref_len ? rate : null)],
      [t("audit.corrected"), (each) => percent(each.corrected_rate)],
    ], systems)),
  ];
}

/** A `checkbox` for any suspect, and the `controls` that save those that are ticked. */
function acceptance(suspects) {
  const accepted = acceptedIn(data);
  const onclick = () => downloadCsv("accepted.csv", suspectRows(suspects.filter((each) => accepted.has(each))));
  const save = el("button", { id: "save", onclick });
  const label = () =>
    Object.assign(save, { disabled: !accepted.size, textContent: counted("audit.save", accepted.size) });
  const checkbox = (suspect) => tickBox(t("audit.accept"), accepted.has(suspect), (isTicked) => {
    if (isTicked) accepted.add(suspect);
    else accepted.delete(suspect);
    label();
  });
  const command = el("code", {}, "misheard audit REF --apply accepted.csv -o NEW");
  return { checkbox, controls: el(".controls", {}, label(), el("span.faint", {}, t("audit.apply"), command)) };
}

const suspectRows = (suspects) =>
  recordRows(SUSPECT_FIELDS, suspects.map((each) => ({ ...each, systems: each.systems.join(" ") })));

/** A suspect's position counts mixed tokens. In any other unit it is searched for. */
function suspectAddress({ id, position, ref, before }) {
  const place = placeOf(id);
  const isPlaced = data.mixed && data.tested !== "errors" && position < tokensOf(place).length;
  return isPlaced ? utteranceAddress(place, position) : utteranceAddress(place, undefined, { q: `${before} ${ref}` });
}

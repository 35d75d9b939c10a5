// The most severe errors, each among the words around it.

// The fields of an error, in the order of `analyze --csv-table worst`.
const WORST_FIELDS = ["id", "severity", "before", "ref", "hyp", "after", "cause", "meaning"];

function worstView(system) {
  const errors = system.worst.map(([ref, hyp, severity, [place], before, after, cause, meaning]) =>
    ({ id: data.ids[place], severity, before, ref, hyp, after, cause, meaning }));
  const inContext = ({ id, before, ref, hyp, after }) => el("span", { dir: "auto" },
    said(before), " ", link(examples("worst", { ref, hyp, id }), arrow(ref, hyp)), " ", said(after));
  const exported = (error) => ({ ...error, ref: shortened(error.ref), hyp: shortened(error.hyp) });
  return wideCard(t("view.worst"),
    note(t("worst.legend")),
    table([
      [t("confusion"), inContext],
      [t("severity"), ({ severity }) => decimal(severity, 2)],
      [t("cause"), ({ cause, meaning }) => t(meaning ? `flip.${meaning}` : `cause.${cause}`)],
    ], errors, 25, () => recordRows(WORST_FIELDS, errors.map(exported))));
}

// The most severe errors, each among the words around it.

// The fields of an error, in the order of `analyze --csv-table worst`.
const WORST_FIELDS = ["id", "severity", "before", "ref", "hyp", "after", "cause", "meaning"];

function worstView(system) {
  const errors = system.worst.map(([ref, hyp, severity, [place], before, after, cause, meaning]) =>
    ({ id: data.ids[place], severity, before, ref, hyp, after, cause, meaning }));
  const short = (text) => text.replace(/^(.{60}).{30,}(.{60})$/su, "$1 … $2");
  const inContext = ({ id, before, ref, hyp, after }) => el("span", { dir: "auto" },
    said(before), " ", link(examples("worst", { ref, hyp, id }), arrow(short(ref), short(hyp))), " ", said(after));
  const rows = errors.map((error) => WORST_FIELDS.map((field) => error[field]));
  return wideCard(t("view.worst"),
    note(t("worst.legend")),
    table([
      [t("confusion"), inContext],
      [t("severity"), ({ severity }) => decimal(severity, 2)],
      [t("cause"), ({ cause, meaning }) => t(meaning ? `flip.${meaning}` : `cause.${cause}`)],
    ], errors, 25),
    errors.length > 0 && el("button", { id: "csv", onclick: () => downloadCsv("worst.csv", [WORST_FIELDS, ...rows]) }, "CSV"));
}

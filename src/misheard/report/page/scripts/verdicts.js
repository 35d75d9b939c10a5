// The parts of an answer: how often a word is wrong, which system to choose, and how sure that is.

/** "About 1 word in 8 is wrong." */
function plainRate(rate, unit) {
  const [token, tokens] = [t(`unit.${unit}`, { count: 1 }), t(`unit.${unit}`)];
  if (unit === "time") return t("plain.time", { rate: percent(rate, 0) });
  if (rate === null) return t("plain.empty");
  if (rate === 0) return t("plain.none", { token });
  if (rate > 0.4) return t("plain.many", { count: count(Math.round(10 * rate)), tokens });
  return t("plain.few", { token, count: count(Number(Math.round(1 / rate).toPrecision(2))) });
}

/** The one large figure of a first screen, with what it is a figure of. */
const headline = (figure, ...labels) => el(".headline", {}, el("b", { id: "rate" }, figure), labels);

/** Which system to choose. `lead` is the sentence that says why. */
function choiceOf(isClear, lead, scope) {
  const sentences = isClear ? [t("choose.clear"), lead] : [t("choose.unclear"), lead, t("choose.otherwise")];
  return el(`p.verdict.${isClear ? "better" : "unclear"}`, { id: "choice" },
    scope, sentences.join(t("between_sentences")));
}

function choiceOfSystem() {
  if (report.tuning && data.name === "tuning part") return note(t("tuning.flattered"));
  const [best, second] = data.ranking.map(systemNamed);
  // The leaderboard may choose another, on the average of all sets.
  const scope = report.leaderboard && report.sets.length > 1 && t("choose.here");
  return choiceOf(testOf(second, best).verdict === "worse", data.sentences.lead, scope);
}

function verdictParagraph(system, base) {
  const { verdict, summary } = testOf(system, base);
  return el(`p.verdict.${verdict}`, {}, summary);
}

const noteIfAny = (id, sentence) => sentence && el("p.faint", { id }, sentence);
const resamplingNote = () => note(term("resampled", data.sentences.resampling));

const testedNote = () => data.tested === "errors" &&
  el("p.faint.tested", {}, t("compared.by_errors"), t("between_sentences"), t("compared.change_in_errors"));

/** A finding's advice, in which backticks stand around what is to be typed. */
const adviceOf = ({ lever }) => lever.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));

function findingLink({ name, detail, evidence }) {
  return link(examples("finding", { value: name, detail: name === "confused_sounds" ? detail : undefined }), evidence);
}

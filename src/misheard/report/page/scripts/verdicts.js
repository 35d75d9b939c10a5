// Results in plain sentences: how often a word is wrong, which system to choose, and what to try.

/** "About 1 word in 8 is wrong." */
function plainRate(rate, unit) {
  const [token, tokens] = [t(`unit.${unit}.one`), t(`unit.${unit}`)];
  if (unit === "time") return t("plain.time", { rate: percent(rate, 0) });
  if (rate === null) return t("plain.empty");
  if (rate === 0) return t("plain.none", { token });
  if (rate > 0.4) return t("plain.many", { count: count(Math.round(10 * rate)), tokens });
  return t("plain.few", { token, count: count(Number(Math.round(1 / rate).toPrecision(2))) });
}

/** The best system, tested against the runner-up. */
function choiceOfSystem() {
  if (report.tuning && data.name === "tuning part") return note(t("tuning.flattered"));
  const [best, second] = data.ranking.map(systemNamed);
  const [fewer, more] = [best, second].map((system) => deciding(system).errors);
  const names = { best: displayed(best.name), second: displayed(second.name) };
  const outcome = fewer === more ? "tie" : testOf(second, best).verdict === "worse" ? "clear" : "unclear";
  const sentence = t(`choose.${outcome}`, { ...names, size: percent(1 - fewer / more, 1), scope: scope() });
  return el(`p.verdict.${outcome === "clear" ? "better" : "unclear"}`, { id: "choice" },
    // The leaderboard may choose another, on the average of all sets.
    report.leaderboard && report.sets.length > 1 && t("choose.here"),
    sentence, data.judged_as_spoken && [" ", el("span.faint", {}, term("spoken", t("spoken.judged")))]);
}

function scope() {
  const { resampled, speakers } = data.resampling;
  return resampled === "utterance" && speakers ? counted("verdict.scope", speakers) : "";
}

/** One sentence; or two, where how the text is written changes the verdict. */
function verdictOf(system, base) {
  const test = testOf(system, base);
  const written = verdictSentence(system, base, test.as_written ?? test);
  if (!test.as_spoken) return written;
  const spoken = t("verdict.spoken", { verdict: verdictSentence(system, base, test.as_spoken) });
  if (test.as_spoken.verdict === test.as_written.verdict) return data.judged_as_spoken ? spoken : written;
  return t(data.judged_as_spoken ? "verdict.spoken_decides" : "verdict.written_decides", { spoken, written });
}

function verdictSentence(system, base, { difference, relative_reduction: reduction, verdict }) {
  const size = reduction === null ? count(Math.round(difference * base.ref_len)) : percent(Math.abs(reduction), 1);
  return t(difference ? `verdict.${verdict}` : "verdict.same", {
    name: displayed(system.name),
    baseline: displayed(base.name),
    change: t(difference < 0 ? "verdict.fewer" : "verdict.more", { size }),
    scope: scope(),
  });
}

function verdictParagraph(system, base) {
  return el(`p.verdict.${testOf(system, base).verdict}`, {}, verdictOf(system, base));
}

/** For an unclear verdict: the smallest change that the set can detect, and the size needed. */
function settlingNote(system, base) {
  const { detectable, units_needed: needed } = testOf(system, base);
  if (!needed || !base.ref_len) return null;
  const { resampled, units } = data.resampling;
  const reach = detectable === null ? t("settle.none") : t("settle.reach", { change: decimal(100 * detectable, 2) });
  return el("p.faint", { id: "settling" },
    reach, t(`settle.${resampled}`, { more: count(needed - units), all: count(needed) }));
}

function shakyNote(system) {
  const few = deciding(system).rests_on;
  return few && el("p.faint", { id: "shaky" }, counted("resampled.shaky", few));
}

function resamplingNote() {
  const { resampled, units, speakers, stretches } = data.resampling;
  const kind = units < 2 ? "none" : resampled === "speaker" ? "speaker" : speakers ? "few" : "utterance";
  return note(
    term("resampled", t(`resampled.${kind}`, { units: count(units), speakers })),
    stretches > 0 && counted("resampled.stretches", stretches));
}

const testedNote = () => data.tested === "errors" && el("p.faint.tested", {}, t("tested.errors"));

// Python words the findings and their advice in English; other languages have their own.

function evidenceOf({ name, detail, errors, utterances, evidence }) {
  if (!(`finding.${name}` in report.strings)) return evidence;
  return t(`finding.${name}`, { detail }) + t("finding.size", { errors: count(errors), utterances: count(utterances) });
}

const adviceOf = (finding) => report.strings[`advice.${finding.name}`] ?? finding.lever;

function findingLink(finding, text = evidenceOf(finding)) {
  const detail = finding.name === "confused_sounds" ? finding.detail : undefined;
  return link(examples("finding", { value: finding.name, detail }), text);
}

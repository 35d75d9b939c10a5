from misheard import Format, Language, Metric, Option


def rewrite(text):
    return " ".join({"ye": "you", "aye": "yes"}.get(word, word) for word in text.split())


PIRATE = Language("pirate", rewrite=rewrite, hesitations={"arr"}, negations={"nay"})


def read(source, request):
    return dict(line.split("=", 1) for line in source.lines() if line)


TOY = Format("toy", (".toy",), read)


def count(shard):
    length = shard.settings.options["opening_words"]
    for each in shard:
        yield each.id, {"right": int(each.alignment.ops[:length] == "C" * length), "all": 1}


def values(totals):
    return {"right": totals["right"] / totals["all"] if totals["all"] else None}


WORDS = Option(takes="N", help="how many words open an utterance", default=1, parse=int)
OPENINGS = Metric(
    "openings", count, values, unit="%", higher_is_better=True, options={"opening_words": WORDS}
)

"""British spellings, made American. Pairs that are said differently (learnt, aluminium) are not."""

import re

_PREFIXED = re.compile("(un|dis|mis|re)(.+)")


def _family(stems: str, british: str, american: str, endings: str) -> dict[str, str]:
    """Each stem, with each ending. Forms that are not words do no harm."""
    return {
        f"{stem}{british}{ending}": f"{stem}{american}{ending}"
        for stem in stems.split()
        for ending in endings.split(",")
    }


def _pairs(pairs: str, endings: str = "") -> dict[str, str]:
    return {
        british + ending: american + ending
        for british, american in (pair.split("/") for pair in pairs.split())
        for ending in endings.split(",")
    }


_RE_STEMS = (
    "cent epicent theat amphitheat met kilomet centimet millimet nanomet lit millilit fib calib "
    "lust meag mit nit och sab scept sepulch somb spect"
)
_AMERICAN = {
    **_family(
        "arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab neighb od "
        "parl ranc rig rum sav savi splend succ tum val vap vig watercol multicol",
        "our",
        "or",
        ",s,ed,ing,ings,er,ers,able,ably,al,ally,ful,fully,less,ite,ites,itism,hood,hoods,ly,y,ist",
    ),
    **_family(_RE_STEMS, "re", "er", ",s,ly,piece,glass"),
    **_family(_RE_STEMS, "r", "er", "ed,ing"),
    **_family("man", "oeuvre", "euver", ",s"),
    **_family("man", "oeuvr", "euver", "ed,ing,able"),
    **_family(
        "barre beve cance caro channe chise counci counse cudge dia disheve due ename equa fue "
        "funne grave grove initia jewe labe leve libe marsha marve mode pane peda penci pumme "
        "quarre rave reve riva shove shrive signa snorke spira swive tasse tota trave tunne "
        "woo yode",
        "ll",
        "l",
        "ed,ing,er,ers,or,ors,ous,ously,ist,ists,en",
    ),
    **_family("appa disti enro enthra fulfi insti insta", "l", "ll", ",s,ment,ments"),
    **_family("ski wi", "l", "ll", "ful,fully"),
    **_family("defen licen offen preten", "c", "s", "e,es,ed,ing,eless"),
    **_family("analog catalog dialog", "ue", "", ",s"),
    **_family("catalog", "u", "", "ed,ing"),
    **_family("ana cata dia electro hydro para", "lys", "lyz", "e,ed,ing,er,ers"),
    **_family("practi", "s", "c", "e,es,ed,ing"),
    **_family("m sm", "ould", "old", ",s,ed,ing,y,er,ers,ered,ering"),
    **_family("focu bia", "ss", "s", "ed,es,ing"),
    **_family("worshi", "pp", "p", "ed,er,ers,ing"),
    **_pairs("grey/gray plough/plow draught/draft", ",s,ed,ing,er,est,ish,ness,y,sman,man"),
    **_pairs("sceptic/skeptic", ",s,al,ally,ism"),
    **_pairs(
        "acknowledgement/acknowledgment adviser/advisor "
        "artefact/artifact cheque/check chequebook/checkbook doughnut/donut gaol/jail "
        "gramme/gram judgement/judgment kerb/curb kilogramme/kilogram moustache/mustache "
        "mollusc/mollusk omelette/omelet programme/program pyjama/pajama sulphate/sulfate "
        "sulphide/sulfide tyre/tire waggon/wagon whisky/whiskey yoghurt/yogurt",
        ",s",
    ),
    **_pairs(
        "ageing/aging axe/ax chequered/checkered chilli/chili cosy/cozy jewellery/jewelry "
        "likeable/likable liquorice/licorice sizeable/sizable storey/story storeys/stories "
        "sulphur/sulfur sulphuric/sulfuric tranquillity/tranquility"
    ),
}

_ISE = re.compile(r"(.{3,}[^aeiouvw])is(e|es|ed|ing|er|ers|able|ation|ations|ational)")
_ALWAYS_ISE = tuple(
    "advert chast circumc compr comprom conc dem desp disenfranch enterpr exc exerc expert franch "
    "inc merchand parad prec prem prom repr surm surpr treat appr sunr".split()
)
_DIGRAPH = re.compile(
    r"(?<=an)a(?=em|esth)|(?<=leuk)a(?=em)|(?<=\bh)a(?=em)|(?<=p)a(?=edi)|(?<=arch)a(?=eo)"
    r"|(?<=gyn)a(?=ec)|(?<=medi)a(?=ev)|(?<=\bc)a(?=esarean)|(?<=\bf)[ao](?=ec|et)"
    r"|\bo(?=estro|esoph|edem)|(?<=rrh)o(?=ea)|(?<=pal)a(?=eo)"
)


def american(word: str) -> str:
    if word in _AMERICAN:
        return _AMERICAN[word]
    if len(word) < 6:
        return word
    if (parts := _PREFIXED.match(word)) and parts[2] in _AMERICAN:
        return parts[1] + _AMERICAN[parts[2]]
    if word.endswith("'s"):
        return american(word[:-2]) + "'s"
    if "ae" in word or "oe" in word:
        word = _DIGRAPH.sub("", word)
    parts = _ISE.fullmatch(word) if "is" in word else None
    if parts and not parts[1].endswith(_ALWAYS_ISE):
        return f"{parts[1]}iz{parts[2]}"
    return word

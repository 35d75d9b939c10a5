"""ELAN's annotation format, EAF."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.timed.parsing import span
from misheard.formats.timed.tiers import Tier, of_tiers

_REMEDY = "open it in ELAN, and save it again"
# No real file nests its tiers this deeply, but a damaged one may refer in a circle.
_DEEPEST = 50


def read(source: Source, request: Request) -> list[Transcripts]:
    # XML states its own encoding.
    content = source.data() if source.extension == ".eaf" else "\n".join(source.lines())
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{source.name} is not valid XML ({error}); {_REMEDY}") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{source.name} is XML, but not ELAN's; {_REMEDY}")
    try:
        tiers = _tiers(root)
    except InputError as error:
        raise InputError(f"{source.name}: {error}; {_REMEDY}") from None
    return [of_tiers(tiers, source.name, "eaf", request)]


def _tiers(root: Element) -> list[Tier]:
    slots = _time_slots(root)
    by_id = {each.get("ANNOTATION_ID"): each for each in root.iterfind("TIER/ANNOTATION/*")}

    def segment(annotation: Element) -> Segment:
        text = annotation.findtext("ANNOTATION_VALUE", "").strip()
        # An annotation on a dependent tier has the times of the one that it refers to.
        timed = annotation
        for _ in range(_DEEPEST):
            if timed.tag != "REF_ANNOTATION":
                break
            timed = by_id.get(timed.get("ANNOTATION_REF"), timed)
        try:
            times = span(*(slots.get(timed.get(f"TIME_SLOT_REF{end}")) for end in "12"))
        except InputError:
            name = quote(annotation.get("ANNOTATION_ID"))
            raise InputError(f"the annotation {name} has no valid times") from None
        return Segment("", "", "", None, *times, text)

    return [
        Tier(
            tier.get("TIER_ID", ""),
            list(map(segment, tier.iterfind("ANNOTATION/*"))),
            tier.get("PARTICIPANT", "").strip() or None,
            tier.get("PARENT_REF"),
        )
        for tier in root.iterfind("TIER")
    ]


def _time_slots(root: Element) -> dict[str | None, float]:
    """Each slot's time in seconds. One that is not aligned has the time of the slot before it."""
    slots, time = {}, 0.0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        if (value := slot.get("TIME_VALUE")) is not None:
            try:
                time = float(value) / 1000
            except ValueError:
                raise InputError(f"{quote(value)} is not a time in milliseconds") from None
        slots[slot.get("TIME_SLOT_ID")] = time
    return slots

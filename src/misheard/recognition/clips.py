"""A test set's audio, with its references and speakers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote, strings
from misheard.formats.audio.lists import Clip, Recording, read_listing
from misheard.formats.format_table import Request
from misheard.formats.reading import read, read_source
from misheard.formats.source import Path, Source
from misheard.pairing.ids import join
from misheard.pairing.speakers import Speakers, find_speakers


@dataclass(frozen=True, repr=False)
class AudioSet:
    """Clips in the order of their list. None is opened until it is needed.

    Attributes:
        references: All that came with the audio, so one without a clip counts as missing.
        speakers: The speaker of each id that has one.
        lists: The files that it was read from, other than audio.
    """

    source: str
    clips: list[Clip]
    references: Transcripts | None = None
    speakers: dict[str, str] = field(default_factory=dict)
    lists: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        return [clip.id for clip in self.clips]

    def subset(self, ids: Iterable[str]) -> AudioSet:
        """Just these utterances, in the set's own order."""
        wanted, refs = set(ids), self.references
        if unknown := wanted.difference(self.ids, refs or ()):
            raise InputError(f"{self.source} has no utterance {examples(sorted(unknown))}")
        if refs is not None:
            refs = refs.select([row for row, key in enumerate(refs) if key in wanted])
        return replace(
            self,
            clips=[clip for clip in self.clips if clip.id in wanted],
            references=refs,
            speakers={key: name for key, name in self.speakers.items() if key in wanted},
        )

    def __len__(self) -> int:
        return len(self.clips)

    def __repr__(self) -> str:
        return f"<AudioSet: {len(self)} clips from {self.source}>"


def read_audio(
    source: Path,
    *,
    split: str | None = None,
    allow_commands: bool = False,
    references: Path | None = None,
    ref_column: str | None = None,
    id_column: str | None = None,
    encoding: str = "utf-8",
    folder: Path = "",
) -> AudioSet:
    """Read a wav.scp, a manifest, a folder, a known corpus, a list of paths or one audio file.

    Args:
        split: The one part of a corpus to read, such as "test-clean".
        allow_commands: Whether a wav.scp may hold shell commands, which are then run.
        references: A file to use instead of any references that come with the audio.
        ref_column, id_column: The columns of `references`, or else of the manifest.
        encoding: That of the lists and references.
        folder: Stands for the working folder: for these paths, and a list's paths and commands.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected the path of audio or of a list of it, not {quote(source)}")
    name = os.path.join(folder, source)
    named = Request({"ref": ref_column}, id_column)
    request = (named if references is None else Request({"ref": None}))._replace(split=split)
    listing = read_listing(name, request, allow_commands, encoding, os.fspath(folder))
    clips, refs, lists = listing.clips, listing.references, listing.files
    listed = Transcripts(
        [clip.id for clip in clips], [""] * len(clips), source=name, format="kaldi"
    )
    if references is not None:
        lists = [*lists, refs.source] if refs else lists
        refs = read_source(
            Source(os.path.join(folder, references), encoding), None, named, other=listed
        )
    if refs is not None:
        lists = [*lists, refs.source]
        refs = _under_ids_of(listed, refs)
        if refs is None and references is not None:
            raise InputError(
                f"{os.fspath(references)} has none of the ids of {name} ({examples(listed)}); "
                "start each reference with its clip's id"
            )
    speakers = dict(refs.speakers) if refs else {}
    utt2spk = os.path.join(listing.folder or "", "utt2spk")
    if listing.folder is not None and os.path.isfile(utt2spk):
        speakers = dict(read(utt2spk, format="kaldi", encoding=encoding))
        lists = [*lists, utt2spk]
    elif not speakers:
        speakers = speakers_by_id(listed.ids)
    speakers = {key: speakers[key] for key in [*listed, *(refs or ())] if speakers.get(key)}
    return AudioSet(name, clips, refs, speakers, lists)


def without_audio(lists: Transcripts, references: object) -> AudioSet:
    """The test set of some N-best lists: it has their ids and references, and no recordings."""
    refs = references.references if isinstance(references, AudioSet) else references
    if isinstance(refs, str | os.PathLike):
        refs = read_source(Source(refs, "utf-8"), None, Request({"ref": None}), other=lists)
    elif isinstance(refs, Mapping) and not isinstance(refs, Transcripts):
        texts = strings("the references", refs.values())
        refs = Transcripts(list(map(str, refs)), texts, source="the references", format="kaldi")
    if not isinstance(refs, Transcripts) or (own := _under_ids_of(lists, refs)) is None:
        raise InputError(
            f"the references have none of the ids of {lists.source} ({examples(lists)}); "
            "give each reference its list's id"
        )
    if isinstance(references, AudioSet):
        speakers = references.speakers
    else:
        speakers = speakers_by_id(own.ids, own)
    return AudioSet(own.source, [Clip(key, Recording(key)) for key in lists], own, speakers)


def speakers_by_id(
    ids: list[str], refs: Transcripts | None = None, given: Speakers | None = None
) -> dict[str, str]:
    """The speaker of each id that has one, as `find_speakers` finds them."""
    names = find_speakers(ids, refs, given) or ()
    return {key: name for key, name in zip(ids, names, strict=False) if name}


def as_audio(audio: AudioSet | Path) -> AudioSet:
    return audio if isinstance(audio, AudioSet) else read_audio(audio)


def _under_ids_of(listed: Transcripts, refs: Transcripts) -> Transcripts | None:
    """The references, with their ids spelled as the clips' are; None if they are of other audio."""
    if not refs.keyed:
        is_one_recording = len(listed) == 1 and refs.column is None
        if is_one_recording:
            refs = refs.replace(ids=listed.ids, texts=["\n".join(refs.texts)])
        return refs.with_ids(listed.ids) if len(listed) == len(refs) == 1 else None
    refs, joined = join(refs, listed)
    own = dict(zip(joined.ids, listed.ids, strict=True))
    if own.keys().isdisjoint(refs.ids):
        return None
    return refs.with_ids([own.get(key, key) for key in refs])

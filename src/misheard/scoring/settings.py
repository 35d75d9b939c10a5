"""Everything that moves a score, and the signature that states it."""

from __future__ import annotations

from types import CodeType
from typing import Literal, NamedTuple, TypeAlias

from misheard.errors import require_choice
from misheard.text.tokenizer import PROFILES, Normalizer, Tokenizer, Unit, tokenizer
from misheard.version import VERSION

Missing: TypeAlias = Literal["count", "skip", "error"]

ALIGNERS = ("default",)
MISSING_POLICIES = ("count", "skip", "error")


class Settings(NamedTuple):
    unit: Unit = "mixed"
    normalize: Normalizer = "basic"
    aligner: str = "default"
    missing: Missing = "count"
    count_spaces: bool = False

    def tokenizer(self) -> Tokenizer:
        """The tokenizer for these settings, all of which are checked on the way."""
        require_choice("aligner", self.aligner, ALIGNERS)
        require_choice("missing policy", self.missing, MISSING_POLICIES)
        return tokenizer(self.normalize, self.unit, self.count_spaces)

    def describe(self) -> str:
        spaces = "|spaces:counted" if self.count_spaces else ""
        return (
            f"unit:{self.unit}{spaces}|normalize:{_normalizer_name(self.normalize)}"
            f"|aligner:{self.aligner}|missing:{self.missing}"
        )

    def signature(self, fingerprint: int) -> str:
        return f"{self.describe()}|refs:{fingerprint:016x}|version:{VERSION}"


def _normalizer_name(normalizer: Normalizer) -> str:
    if isinstance(normalizer, str):
        return f"{normalizer}-v{PROFILES[normalizer].version}"
    named = normalizer if hasattr(normalizer, "__qualname__") else type(normalizer)
    module = getattr(named, "__module__", "builtins")
    name = f"{module}.{named.__qualname__}"
    if isinstance(code := getattr(normalizer, "__code__", None), CodeType) and "<" in name:
        from zlib import crc32

        # Lambdas share a name, so their code tells them apart.
        constants = [item for item in code.co_consts if isinstance(item, str | int | float)]
        name += f"-{crc32(code.co_code + repr((constants, code.co_names)).encode()):08x}"
    return f"custom({name})"

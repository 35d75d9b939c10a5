"""The `editdistance` package: `import misheard.compat.editdistance as editdistance`."""

from misheard.scoring.api import distance

eval = distance

__all__ = ["distance", "eval"]

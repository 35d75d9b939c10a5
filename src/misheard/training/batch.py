"""Check a batch of token ids, whether arrays or tensors, and give it one shape."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from functools import cache
from operator import index
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from misheard.errors import InputError, quote

# A NumPy array or a PyTorch tensor; naming the second would import it.
Array: TypeAlias = Any

# PyTorch's losses and Hugging Face's Trainer mark what is not a label with this id.
IGNORE_INDEX = -100
_LARGEST_ID = 2**63 - 1
# The columns of a batch's counts, in the order in which the kernels write them.
REF_LEN, HYP_LEN, ERRORS, SUBSTITUTIONS = COLUMNS = range(4)


class IdBatch(NamedTuple):
    """A checked batch of references and N-best lists.

    `ref` is [batch, length] and `hyp` is [batch, n, length], and lengths lack the last axis.

    They are tensors if they are counted `on_cuda`, and else arrays. `device` is None for arrays.
    """

    ref: Array
    hyp: Array
    ref_lengths: Array | None
    hyp_lengths: Array | None
    device: Any
    is_n_best: bool
    on_cuda: bool

    def as_given(self, values: Array) -> Array:
        """Give the values of each hypothesis the shape, type and device that the caller used."""
        values = values if self.is_n_best else values[:, 0]
        if self.device is not None and not self.on_cuda:
            return sys.modules["torch"].as_tensor(values, device=self.device)
        return values


def check_batch(
    ref: Array, hyp: Array, ref_lengths: Array, hyp_lengths: Array, needs_host: bool
) -> IdBatch:
    """Check shapes, types and devices. With `needs_host`, CUDA tensors are copied to the host."""
    device = _device(ref)
    if device != _device(hyp):
        raise InputError(f"ref is {_place(ref)} but hyp is {_place(hyp)}; put both in one place")
    on_cuda = device is not None and not needs_host and ref.is_cuda and _has_kernel(device)
    ref, hyp = _integers("ref", ref, on_cuda), _integers("hyp", hyp, on_cuda)
    if ref.ndim != 2 or hyp.ndim not in (2, 3) or len(ref) != len(hyp):
        raise InputError(
            f"ref has the shape {tuple(ref.shape)} and hyp {tuple(hyp.shape)}; give ref as "
            "[batch, length], and hyp as [batch, length] or [batch, n, length]"
        )
    if ref_lengths is not None:
        ref_lengths = _lengths("ref", ref_lengths, ref, device, on_cuda)
    if hyp_lengths is not None:
        hyp_lengths = _lengths("hyp", hyp_lengths, hyp, device, on_cuda)
    is_n_best = hyp.ndim == 3
    if not is_n_best:
        hyp, hyp_lengths = hyp[:, None], None if hyp_lengths is None else hyp_lengths[:, None]
    return IdBatch(ref, hyp, ref_lengths, hyp_lengths, device, is_n_best, on_cuda)


def dropped_ids(pad: int | None, blank: int | None, ignore: Iterable[int]) -> tuple[int, ...]:
    """The ids that do not count as tokens, sorted. Any padding includes `IGNORE_INDEX`."""
    try:
        ids = {index(each) for each in (pad, blank, *ignore) if each is not None}
        are_ids = all(abs(each) <= _LARGEST_ID for each in ids)
    except TypeError:
        are_ids = False
    if not are_ids:
        raise InputError(
            f"pad and blank must be an id or None, and ignore a list of ids, not {quote(pad)}, "
            f"{quote(blank)} and {quote(ignore)}"
        )
    return tuple(sorted(ids if pad is None else ids | {IGNORE_INDEX}))


@cache
def _has_kernel(device: Any) -> bool:
    """Whether Triton can build and launch our kernel on this CUDA device."""
    # It can be absent or too old, or lack a C compiler or Python's headers; each fails differently.
    try:
        from misheard.training import cuda

        cuda.try_out(device)
    except Exception as error:
        reason = str(error).strip().rpartition("\n")[2]
        warnings.warn(
            f"misheard counts on the CPU, which makes the host wait for {device}. Counting there "
            f"needs Triton 3.3 or later and a C compiler ({type(error).__name__}: {reason})",
            RuntimeWarning,
            stacklevel=5,
        )
        return False
    return True


def _device(values: Array) -> Any:
    # A tensor cannot exist unless PyTorch has been imported.
    torch = sys.modules.get("torch")
    return values.device if torch is not None and isinstance(values, torch.Tensor) else None


def _place(values: Array) -> str:
    return "not a tensor" if _device(values) is None else f"on {values.device}"


def _integers(name: str, values: Array, stays_a_tensor: bool) -> Array:
    if _device(values) is not None:
        dtype = values.dtype
        if dtype.is_floating_point or dtype.is_complex or dtype is sys.modules["torch"].bool:
            raise _not_integers(name, dtype)
        if stays_a_tensor:
            return values
        values = (values if values.is_cpu else values.cpu()).numpy()
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length; pad them to one") from None
    if array.dtype.kind not in "iu" and array.size:
        raise _not_integers(name, array.dtype)
    readable = array.dtype in (np.int64, np.int32) and array.flags.aligned
    return array if readable else array.astype(np.int64)


def _not_integers(name: str, dtype: object) -> InputError:
    remedy = "for logits take argmax(-1) first, and for strings use batch_wer or batch_cer"
    if name.endswith("_lengths"):
        remedy = "give each row's number of ids, not a fraction or a mask"
    return InputError(f"{name} holds {dtype}, not integers; {remedy}")


def _lengths(side: str, lengths: Array, ids: Array, device: Any, on_cuda: bool) -> Array:
    """Check one side's lengths. As in PyTorch, they may be on the host whatever the device."""
    name, place = f"{side}_lengths", _device(lengths)
    on_host = place is None or place.type == "cpu"
    if not on_host and place != device:
        raise InputError(f"{name} is on {place}, but {side} is not; put both in one place")
    lengths = _integers(name, lengths, on_cuda and not on_host)
    if tuple(lengths.shape) != tuple(ids.shape[:-1]):
        raise InputError(
            f"{name} has the shape {tuple(lengths.shape)}; give one length for each row of "
            f"{side}, in the shape {tuple(ids.shape[:-1])}"
        )
    if not isinstance(lengths, np.ndarray):
        return lengths.long()
    lengths = lengths.astype(np.int64)
    # As unsigned numbers, negative lengths are too large as well.
    if (wrong := lengths.view(np.uint64) > ids.shape[-1]).any():
        raise InputError(
            f"{name} holds {lengths[wrong][0]}, at {np.argwhere(wrong)[0].tolist()}; "
            f"a length must be from 0 to {ids.shape[-1]}, the width of {side}"
        )
    if on_cuda:
        # Only a copy from pinned memory leaves the host free to go on.
        return sys.modules["torch"].from_numpy(lengths).pin_memory().to(device, non_blocking=True)
    return lengths

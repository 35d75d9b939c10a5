"""Triton kernels that clean rows of token ids and align them, one warp to a row or pair.

Sizes and strides are not specialised on, so a new batch shape compiles nothing.
"""

# Triton reads annotations as its own types, so only compile-time arguments carry one.
# mypy: disable-error-code="no-untyped-def, untyped-decorator, var-annotated, assignment"
# Triton compiles tuple concatenation but not unpacking.
# ruff: noqa: RUF005

import triton
import triton.language as tl

LANES = tl.constexpr(32)
CHUNK = tl.constexpr(128)


@triton.jit(
    do_not_specialize=(
        "ids lengths kept_lengths n_dropped collapse group width batch_stride group_stride stride"
    ).split()
)
def clean(
    ids,
    lengths,
    dropped,
    kept,
    kept_lengths,
    n_dropped,
    collapse,
    group,
    width,
    batch_stride,
    group_stride,
    stride,
):
    """Pack the ids that count to the front of each row of `kept`."""
    row = tl.program_id(0).to(tl.int64)
    source = ids + row // group * batch_stride + row % group * group_stride
    length = width
    if lengths is not None:
        # The caller asserts the range; a wrong length must still not read outside the row.
        length = tl.minimum(tl.maximum(tl.load(lengths + row), 0), width)
    total = tl.full((), 0, tl.int64)
    for start in range(0, length, CHUNK):
        at = start + tl.arange(0, CHUNK).to(tl.int64)
        keep = at < length
        token = tl.load(source + at * stride, mask=keep, other=0)
        follows = keep & (at * collapse > 0)
        previous = tl.load(source + (at - 1) * stride, mask=follows, other=0)
        keep = keep & ~(follows & (token == previous))
        for index in range(n_dropped):
            keep = keep & (token.to(tl.int64) != tl.load(dropped + index))
        ones = keep.to(tl.int32)
        tl.store(kept + row * width + total + tl.cumsum(ones, 0) - 1, token, mask=keep)
        total += tl.sum(ones, 0)
    tl.store(kept_lengths + row, total)


@triton.jit(do_not_specialize=["group", "ref_width", "hyp_width", "edge_width"])
def align(
    refs,
    hyps,
    ref_lengths,
    hyp_lengths,
    edges,
    out,
    group,
    ref_width,
    hyp_width,
    edge_width,
    SPAN: tl.constexpr,
):
    """Write each pair's two lengths, edit distance and substitutions.

    A gap costs `weight` and a substitution one more, so the cheapest alignment has the fewest
    errors and then the fewest substitutions. The table holds the saving over using only gaps,
    which makes its borders zero and a gap free.

    The table is filled in strips of columns. Each lane keeps SPAN columns in registers and
    runs one row behind its left neighbour, so a step needs one exchange between lanes and no
    scan. `edges` carries a strip's last column to the next, and its type is the table's.
    """
    score = edges.dtype.element_ty
    pair = tl.program_id(0).to(tl.int64)
    ref = refs + pair // group * ref_width
    hyp = hyps + pair * hyp_width
    edge = edges + pair * edge_width
    ref_length = tl.load(ref_lengths + pair // group)
    hyp_length = tl.load(hyp_lengths + pair)

    # The counts are symmetric, and steps are fewest with the shorter side down the rows.
    if ref_length <= hyp_length:
        down, across = ref, hyp
    else:
        down, across = hyp, ref
    rows = tl.minimum(ref_length, hyp_length).to(score)
    columns = tl.maximum(ref_length, hyp_length)
    weight = rows + 1

    lane = tl.arange(0, LANES)
    neighbour = tl.maximum(lane - 1, 0)
    first_lane = lane == 0
    zeros = tl.full((LANES,), 0, score)
    saving = zeros
    for start in range(0, columns, LANES * SPAN):
        column = start + lane.to(tl.int64) * SPAN
        tokens = ()
        cells = ()
        for k in tl.static_range(SPAN):
            tokens = tokens + (tl.load(across + column + k, mask=column + k < columns, other=0),)
            cells = cells + (zeros,)
        reads_edge = first_lane & (column > 0)
        writes_edge = (lane == LANES - 1) & (column + SPAN < columns)
        lag = tl.minimum((columns - 1 - start) // SPAN, LANES - 1).to(score)
        corner = zeros
        for step in range(rows + lag):
            row = step - lane
            live = (row >= 0) & (row < rows)
            token = tl.load(down + row, mask=live, other=0)
            # Outside the table nothing is saved, which leaves a lane's cells as they are.
            hit = tl.where(live, 2 * weight, zeros)
            miss = tl.where(live, rows, zeros)
            border = tl.load(edge + row, mask=live & reads_edge, other=0)
            left = tl.where(first_lane, border, tl.gather(cells[SPAN - 1], neighbour, 0))
            diagonal = corner
            corner = left
            filled = ()
            for k in tl.static_range(SPAN):
                paired = diagonal + tl.where(token == tokens[k], hit, miss)
                diagonal = cells[k]
                left = tl.maximum(tl.maximum(paired, diagonal), left)
                filled = filled + (left,)
            cells = filled
            tl.store(edge + row, left, mask=live & writes_edge)
        for k in tl.static_range(SPAN):
            saving = tl.where(column + k == columns - 1, cells[k], saving)
        # The first lane is about to read what the last one wrote.
        tl.debug_barrier()

    cost = (ref_length + hyp_length) * weight - tl.max(saving, 0)
    tl.store(out + 4 * pair, ref_length)
    tl.store(out + 4 * pair + 1, hyp_length)
    tl.store(out + 4 * pair + 2, cost // weight)
    tl.store(out + 4 * pair + 3, cost % weight)

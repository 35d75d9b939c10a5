"""The log probabilities that a causal or masked model of transformers gives to candidate texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log
from typing import Any, TypeAlias

from misheard.errors import InputError, quote
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import DEFAULT_RULE
from misheard.recognition.backends.libraries import loading, quiet
from misheard.recognition.backends.protocol import ModelName
from misheard.recognition.backends.transformers_checkpoint import Pretrained
from misheard.text.scanning import mixed_tokens
from misheard.text.spacing import join_tokens

# A causal model gives a whole vocabulary's logits for each token of a batch.
_BATCH_TOKENS = 512

Ids: TypeAlias = tuple[int, ...]
# The model's input, a position in its output, and the token whose probability is wanted there.
Query: TypeAlias = tuple[Ids, int, int]


class LanguageModel(Pretrained):
    """A loaded language model. Its scores can be compared only within one list."""

    def __init__(self, source: ModelName, device: str | None, dtype: str = "float32") -> None:
        super().__init__(f"the language model {source}", source, device)
        config, known = self.config, self.transformers
        is_decoder = getattr(config, "is_decoder", False)
        self.is_masked = type(config) in known.MODEL_FOR_MASKED_LM_MAPPING and not is_decoder
        is_causal = type(config) in known.MODEL_FOR_CAUSAL_LM_MAPPING
        if config.is_encoder_decoder or not (self.is_masked or is_causal):
            raise InputError(
                f"{source} is a {config.model_type} model; lm takes a causal language model, such "
                "as openai-community/gpt2, or a masked one, such as google-bert/bert-base-chinese"
            )
        with loading(self.name):
            self.tokenizer = tokenizer = self.read("AutoTokenizer")
            kind = "AutoModelForMaskedLM" if self.is_masked else "AutoModelForCausalLM"
            model = self.read_model(kind, dtype, "use a model that was trained to predict text")
            self.model = model.to(self.device).eval()
        starts = tokenizer.cls_token_id, tokenizer.bos_token_id, tokenizer.eos_token_id
        ends = tokenizer.sep_token_id, tokenizer.eos_token_id
        self.start, self.end = _first_known(starts), _first_known(ends)
        positions = getattr(config, "max_position_embeddings", tokenizer.model_max_length)
        self.longest = min(positions, tokenizer.model_max_length)

    def scores(self, lists: Sequence[Sequence[str]]) -> list[list[float]]:
        """The score of each text of each list. Equal inputs run once."""
        ask = self._masked_queries if self.is_masked else _causal_queries
        queries = [list(ask(self._tokens(texts))) for texts in lists]
        answers = self._answer({query for own in queries for text in own for query in text})
        return [[sum(answers[query] for query in text) for text in own] for own in queries]

    def _tokens(self, texts: Sequence[str]) -> list[Ids]:
        """Each text's ids, between the marks for its start and end."""
        # Models have seen little text in capitals alone, or with spaces between Chinese words.
        lower = "".join(texts).isupper()
        written = [
            join_tokens([(False, token) for token in mixed_tokens(text.lower() if lower else text)])
            for text in texts
        ]
        found = self.tokenizer(written, add_special_tokens=False, split_special_tokens=True)
        rows = [(*self.start, *ids, *self.end) for ids in found.input_ids]
        if (length := max(map(len, rows))) > self.longest:
            raise InputError(
                f"{quote(texts[0])} has {length} tokens, and {self.name} takes {self.longest}; "
                "give lists of shorter segments"
            )
        return rows

    def _masked_queries(self, rows: list[Ids]) -> Iterator[list[Query]]:
        """Each token at which the texts differ, given the rest of its text.

        Masking the other tokens too would take ten times as long. In a run of such tokens the
        later ones are masked as well, or the parts of a wrong word would vouch for each other.
        """
        for row, places in zip(rows, _differing(rows), strict=True):
            queries, masked = [], row
            for at in range(len(row) - len(self.end) - 1, len(self.start) - 1, -1):
                if at in places:
                    masked = (*masked[:at], self.tokenizer.mask_token_id, *masked[at + 1 :])
                    queries.append((masked, at, row[at]))
                else:
                    masked = row
            yield queries

    def _answer(self, queries: set[Query]) -> dict[Query, float]:
        asked: dict[Ids, list[Query]] = {}
        for query in sorted(queries):
            asked.setdefault(query[0], []).append(query)
        answers: dict[Query, float] = {}
        # Inputs of one length need no padding.
        for length, group in groupby(sorted(asked, key=len), len):
            rows, size = list(group), max(1, _BATCH_TOKENS // length)
            for start in range(0, len(rows), size):
                answers.update(self._run([asked[row] for row in rows[start : start + size]]))
        return answers

    def _run(self, batch: list[list[Query]]) -> Iterator[tuple[Query, float]]:
        """The log probabilities for a batch of inputs, each given as its queries."""
        queries = [query for own in batch for query in own]
        rows = [row for row, own in enumerate(batch) for _ in own]
        _, places, tokens = map(list, zip(*queries, strict=True))

        def keep_masked(module: Any, inputs: Any, output: Any) -> None:
            """Spare the output layer, which is large, all positions but the masked ones."""
            output["last_hidden_state"] = output.last_hidden_state[rows, places][None]

        inputs = self.torch.tensor([own[0][0] for own in batch], device=self.device)
        with quiet(), self.torch.inference_mode():
            if self.is_masked:
                with self.model.base_model.register_forward_hook(keep_masked):
                    logits = self.model(input_ids=inputs).logits[0]
            else:
                logits = self.model(input_ids=inputs).logits[rows, places]
            found = logits.float().log_softmax(-1)[range(len(rows)), tokens].tolist()
        unknown = self.tokenizer.unk_token_id
        for query, token, value in zip(queries, tokens, found, strict=True):
            # The unknown token stands for very many, which share its probability.
            is_unknown = token == unknown and token not in self.end
            yield query, (value - log(logits.shape[-1]) if is_unknown else value)


def _first_known(marks: Sequence[int | None]) -> list[int]:
    """The first of these marks that a tokenizer has, in a list that is empty if it has none."""
    return [mark for mark in marks if mark is not None][:1]


def _causal_queries(rows: list[Ids]) -> Iterator[list[Query]]:
    """Each token, given those before it."""
    for row in rows:
        yield [(row[:-1], at, token) for at, token in enumerate(row[1:])] if len(row) > 1 else []


def _differing(rows: list[Ids]) -> list[set[int]]:
    """Each row's positions, but for those that all the rows share by alignment with the first."""
    partners = [_partners(rows[0], row) for row in rows]
    shared = set(partners[0]).intersection(*partners)
    return [
        set(range(len(row))) - {own[at] for at in shared}
        for row, own in zip(rows, partners, strict=True)
    ]


def _partners(first: Ids, row: Ids) -> dict[int, int]:
    """The row's position for each of the first's that it matches, except beside a gap.

    A text that lacks a word has no token to mask there, so its neighbours answer for it.
    """
    ops = sequence_operations(first, row, DEFAULT_RULE)
    found, first_at, row_at = {}, 0, 0
    for step, op in enumerate(ops):
        around = ops[max(0, step - 1) : step + 2]
        if op == "C" and "D" not in around and "I" not in around:
            found[first_at] = row_at
        first_at += op != "I"
        row_at += op != "D"
    return found

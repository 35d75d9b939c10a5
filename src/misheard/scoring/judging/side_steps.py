"""Where one side's tokens stand among the steps of an alignment."""

from itertools import accumulate


class SideSteps:
    """Turns positions among one side's tokens into steps, and back.

    `gap` is the step that has no token on this side: "I" for a reference, "D" for a hypothesis.
    """

    def __init__(self, ops: str, gap: str) -> None:
        self.step_of = [step for step, op in enumerate(ops) if op != gap]
        self.tokens_before = list(accumulate([op != gap for op in ops], initial=0))

    def steps_of(self, tokens: range) -> range:
        """The steps from the first of these tokens to the last."""
        if not tokens:
            return range(0)
        return range(self.step_of[tokens[0]], self.step_of[tokens[-1]] + 1)

    def tokens_in(self, steps: range) -> range:
        return range(self.tokens_before[steps.start], self.tokens_before[steps.stop])

"""Seeded meetings, written as stm and ctm, for the tests of the views."""

import random

from oracles import garble

ENGLISH = (
    "the budget for next quarter is still open and we need to agree on hiring before friday "
    "marketing wants a new campaign but engineering thinks that launch date should move"
).split()
CHINESE = list(
    "我们今天讨论下季度的预算和招聘计划市场部希望增加投入但是工程团队认为发布时间需要推迟"
)


def turns(seed, count, words=ENGLISH, speakers=("ann", "bob", "cy", "dee"), recording="meeting"):
    """Each as recording, speaker, start, end and words."""
    rng = random.Random(seed)
    time = 0.0
    for _ in range(count):
        said = rng.choices(words, k=rng.randint(4, 14))
        end = round(time + 0.3 * len(said), 2)
        yield recording, rng.choice(speakers), time, end, said
        time = round(end + rng.uniform(0.1, 0.9), 2)


def heard(seed, spoken, rate, confused=0.0):
    """With words garbled, speakers renamed, and some turns given to another speaker."""
    rng = random.Random(seed)
    names = {name: f"spk{n}" for n, name in enumerate(dict.fromkeys(each[1] for each in spoken))}
    for recording, speaker, start, end, said in spoken:
        name = rng.choice([*names.values()]) if rng.random() < confused else names[speaker]
        yield recording, name, start, end, garble(rng, said, said, rate * rng.choice([0, 1, 2]), 1)


def stm(spoken, space=" "):
    return "".join(f"{r} 1 {who} {a} {b} {space.join(said)}\n" for r, who, a, b, said in spoken)


def ctm(spoken):
    return "".join(
        f"{recording} 1 {start + n * (end - start) / len(said):.2f} 0.1 {word}\n"
        for recording, _, start, end, said in spoken
        for n, word in enumerate(said)
    )

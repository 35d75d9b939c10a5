"""Files that invite a wrong guess. Each gives the right figure, or a refusal where one will do."""

import base64
import json
from pathlib import Path

import pytest

FILES = [Path(__file__).with_name(x) for x in ("file_cases.jsonl", "transcript_cases.jsonl")]
LINES = [line for path in FILES for line in path.read_bytes().splitlines()]
CASES = {case["id"]: case for case in map(json.loads, LINES) if "files" in case}
# The others that may be refused can be read without a doubt.
REFUSED = {
    "unknown-markup": "seems to be HTML or XML",
    "reference-as-hypothesis": "may be in 'model_output'; name their column with --hyp-column",
    "label-column": "any of 'target', 'transcription'; name the column with --ref-column",
    "one-blank-id": "h.csv, line 3: no id under 'audio'",
    "numbered-lines": "--format prefixed",
    "one-plain-line": "--format lines",
    "late-wrapped-line": "h, line 516: 'thanks' does not look like the ids",
    "azure-failed-part": "part 2: the service reported a failure",
    "one-line-with-a-code": "--format lines",
    "tts-list": "meta.lst",
    "unsaved-formula": "row 2: 'hypothesis' is a formula with no saved result",
}


@pytest.mark.parametrize("name", CASES)
def test_case(name, write, cli):
    case = CASES[name]
    for path, content in case["files"].items():
        Path(path).parent.mkdir(exist_ok=True)
        write(path, content if isinstance(content, str) else base64.b64decode(content["base64"]))
    status, out, err = cli(*case["args"], "--json")
    if name in REFUSED:
        assert (case["may_refuse"], status) == (True, 2)
        assert REFUSED[name] in err
    else:
        assert status == 0, err
        assert {key: json.loads(out).get(key) for key in case["expect"]} == case["expect"]

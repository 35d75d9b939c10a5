"""What services return instead of a transcript: errors, and descriptions of jobs."""

from typing import Any

from misheard.data import columns
from misheard.errors import quote
from misheard.formats.vendors.shape import find, find_all, find_text
from misheard.formats.vendors.shapes import SHAPES

_STATUS = (
    "status|JobStatus|job.status|TranscriptionJob.TranscriptionJobStatus"
    "|CallAnalyticsJob.CallAnalyticsJobStatus"
)
_FAILED = {"error", "failed", "rejected", "expired", "deleted"}
_UNFINISHED = {"queued", "processing", "in_progress", "running", "notstarted", "waiting"}
_FINISHED = {"completed", "done", "succeeded", "transcribed"}
_REASON = (
    "error.message|error|error_message|err_msg|failure_detail|TranscriptionJob.FailureReason"
    "|CallAnalyticsJob.FailureReason|job.errors.0.message|properties.error.message"
    "|response.results.*.error.message|results.*.error.message|detail.message|detail.0.msg"
    "|detail|message|Message"
)
# An object with other keys than these may be texts by id, one of which is called "error".
_ENVELOPE = {
    *"error err_code err_msg code code_description message detail innerError request_id".split(),
    *"status title type name metadata done response results totalBilledDuration".split(),
    *"error_code error_type error_message status_code statusCode validation_errors".split(),
    *"object param path timestamp Code Message RequestId HostId Recommend".split(),
}
_NOT_FINISHED = "the job had not finished when this was saved; fetch its result again"
_NO_TRANSCRIPT = (
    "it describes a finished job, but has no transcript in a known place; download the job's "
    "transcript, or save its words in a .txt file"
)


def missing_transcript(document: dict[str, Any], has_shape: bool) -> str | None:
    """Why a service's response has no transcript, with the remedy; None if that is not so.

    `has_shape` says whether the document is laid out as some vendor's transcript.
    """
    if problem := _declared_problem(document, has_shape):
        return problem
    texts = columns.matching(document, columns.TEXT + columns.REF + columns.HYP)
    if any(isinstance(document[key], str) and document[key].strip() for key in texts):
        return None
    status, reason = find_text(document, _STATUS), find_text(document, _REASON)
    is_envelope = not has_shape and document.keys() <= _ENVELOPE
    is_receipt = "request_id" in document and document.keys() <= {"request_id", "message"}
    if status.lower() in _FAILED or (reason and is_envelope and not is_receipt):
        return _failure(reason or status)
    if (error := document.get("error") or document.get("error_message")) and (has_shape or texts):
        return _failure(reason or error)
    # Google names an operation by a number, or by a path that ends in "operations/" and an id.
    name = find_text(document, "name")
    is_operation = is_envelope and (name.isdigit() or "/operations/" in name)
    is_running = is_operation and document.get("done") is not True
    if status.lower() in _UNFINISHED or is_running or is_receipt:
        return _NOT_FINISHED
    if (status.lower() in _FINISHED or is_operation) and not (has_shape or texts):
        return _NO_TRANSCRIPT
    return None


def _declared_problem(document: dict[str, Any], has_shape: bool) -> str | None:
    """What is wrong according to the statuses that shapes declare."""
    is_job = False
    for status in (each for shape in SHAPES for each in shape.statuses):
        if find(document, status.beside) is None:
            continue
        for value in (str(x).removesuffix(".0") for x in find_all(document, status.path)):
            if value in status.waiting:
                return _NOT_FINISHED
            if value not in status.done:
                return _failure(find_text(document, status.reason) or f"status {value}")
            is_job = True
    return _NO_TRANSCRIPT if is_job and not has_shape else None


def _failure(reason: Any) -> str:
    return (
        f"the service reported a failure ({quote(reason, 200)}); transcribe the recording again, "
        "or leave it out of its folder to count its words as deleted"
    )

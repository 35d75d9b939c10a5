"""A limit on a whole HTTP request. httpx limits only each wait, which a trickle never exceeds."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from typing import Any

from misheard.recognition.backends.libraries import library


def client_with_deadline(openai: Any) -> Any:
    """An HTTP client for OpenAI's, on which a request's read timeout bounds all of it."""

    class Client(openai.DefaultHttpxClient):  # type: ignore[misc]
        def send(self, request: Any, **options: Any) -> Any:
            return _send_in_time(super().send, request, options)

    # A redirect would send the audio to a place that the user was not told of.
    return Client(follow_redirects=False)


def _send_in_time(send: Any, request: Any, options: dict[str, Any]) -> Any:
    answer: Future[Any] = Future()
    begun: list[Any] = []

    def receive() -> None:
        try:
            begun.append(response := send(request, **{**options, "stream": True}))
            response.read()
            answer.set_result(response)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=receive, daemon=True).start()
    try:
        return answer.result(request.extensions["timeout"]["read"])
    except TimeoutError:
        for response in begun:
            response.close()
        # As this error, OpenAI's client tries again.
        raise library("httpx2", "openai").ReadTimeout("timed out", request=request) from None

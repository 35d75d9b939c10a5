"""A transcription server on loopback. The fixture `server` starts it."""

import io
import json
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from audio_samples import pitch

import misheard

pytest.importorskip("av")
pytest.importorskip("openai")
soundfile = pytest.importorskip("soundfile")

KEY = "sk-test-0123456789"


class Handler(BaseHTTPRequestHandler):
    """It hears a clip's pitch. The server's `answer` can give another status, body and headers."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body
        )
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        hertz = pitch(soundfile.read(io.BytesIO(fields["file"]))[0])
        self.server.requests.append(
            {
                **fields,
                "Authorization": self.headers["Authorization"],
                "at": time.time(),
                "hertz": hertz,
                "body": body,
            }
        )
        status, answer, headers = self.server.answer(hertz) or (200, {"text": f"hertz {hertz}"}, {})
        content = json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        for byte in content if self.server.seconds_a_byte else ():
            time.sleep(self.server.seconds_a_byte)
            self.wfile.write(bytes([byte]))
        if not self.server.seconds_a_byte:
            self.wfile.write(content)

    def log_message(self, *message):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    seconds_a_byte = 0

    def answer(self, hertz):
        return None

    def handle_error(self, *request):
        """A client that has stopped waiting has closed its connection."""


def transcribe(audio="set", concurrency=None, **settings):
    return misheard.transcribe(audio, "openai:tiny", settings=settings, concurrency=concurrency)

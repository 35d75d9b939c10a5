import threading

import pytest
from audio_samples import write_set


@pytest.fixture
def server(write, monkeypatch):
    """A mock server, to which the openai back end then sends the clips of the folder `set`."""
    from mock_server import KEY, Handler, Server

    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("MISHEARD_CACHE", "cache")
        write_set("set")
        yield server
        server.shutdown()

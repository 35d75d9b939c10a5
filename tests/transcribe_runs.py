"""What the tests of `transcribe` and of its store share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from audio_samples import MODEL, pitch, write_set

from misheard.recognition.backends.models import Model
from misheard.recognition.backends.protocol import Backend, ModelName

TESTS = Path(__file__).parent
UNVERSIONED = ["transcribe", "set", "--model", MODEL, "--set", "notes=.", "-o", "hyp.txt"]
RUN = [*UNVERSIONED[:4], "--model-version", "1", *UNVERSIONED[4:]]


@pytest.fixture
def a_set_and_an_empty_store(write, monkeypatch):
    monkeypatch.setenv("MISHEARD_CACHE", "cache")
    monkeypatch.setenv("PYTHONPATH", str(TESTS), prepend=os.pathsep)
    write_set("set")


def start(*words):
    command = [sys.executable, "-m", "misheard", *words]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


class Batched(Model):
    """A back end that takes batches, under a fingerprint that never changes."""

    batch_size = 4
    source = ModelName("batched")
    backend = Backend(None)

    def __init__(self, decode=lambda batch: [str(pitch(samples)) for samples in batch]):
        vars(self).update(name="batched", decode=decode, loads=[], configure=lambda settings: None)

    def fingerprint(self):
        return "fixed"

    def settings_key(self, settings):
        return json.dumps(settings)

    def load(self, device=None):
        self.loads.append(device)
        return self

"""A back end that stores every reply, so that methods replay one pool of samples."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from threading import Lock

import msgspec

from wenheng.models.generation import Generation


def key_of(request):
    parts = [request.messages, request.prefix.text, request.stop]
    parts += [request.max_tokens, float(request.temperature), request.seed]
    return sha256(json.dumps(parts).encode()).hexdigest()


class StoredBackend:
    """A reply keeps the tokens that it cost, so each method is charged as if it ran alone.

    Without a `backend`, only what is stored can be asked for.
    """

    continues = True

    def __init__(self, path: Path, backend=None):
        self.name = path.stem
        self.facts = {"model": self.name}
        self.concurrency = backend.concurrency if backend else 1
        self.path, self.backend, self.lock = path, backend, Lock()
        lines = path.read_text("utf-8").split("\n")[:-1] if path.exists() else []
        self.replies = {
            key: msgspec.convert(reply, Generation) for key, reply in map(json.loads, lines)
        }

    def add(self, request, generation):
        with self.lock, self.path.open("a", encoding="utf-8") as file:
            self.replies[key_of(request)] = generation
            file.write(json.dumps([key_of(request), asdict(generation)]) + "\n")

    def generate(self, requests, cancelled):
        for request in requests:
            if key_of(request) not in self.replies:
                if self.backend is None:
                    raise LookupError(f"{self.path} lacks a reply. Give --base-url to draw it.")
                self.add(request, *self.backend.generate([request], cancelled))
        return [self.replies[key_of(request)] for request in requests]

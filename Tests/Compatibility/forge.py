"""Writes a segment of any facts, from docs/format.md, for what Coffer's commands cannot be made to store.

Debian's Python runs it, for its `cryptography`. Standard input is a JSON object of `folder`, `phrase`, `format` and
`items`. Each item is a list of facts, each with `field` and `value` (hex), and perhaps `rule`, `automatic` and `blob`
(text). An item's id and a fact's version are its place in its list, from 1. All must fit one chunk.
"""

import hmac
import json
import os
import sys
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from mnemonic import Mnemonic

SIZE = 32768


def context(purpose: str, subject: bytes = b"") -> bytes:
    return f"coffer/1/{purpose}\0".encode() + subject


def derive(key: bytes, purpose: str) -> bytes:
    return bytes(HKDF(SHA256(), 32, None, context(purpose)).derive(key))


def seal(key: bytes, info: bytes, plain: bytes) -> bytes:
    salt = os.urandom(32)
    keys = HKDF(SHA256(), 64, salt, info).derive(key)
    return bytes(salt + keys[32:] + AESGCM(keys[:32]).encrypt(bytes(11) + b"\1", plain, None))


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + number(value >> 7)


def sized(data: bytes) -> bytes:
    return number(len(data)) + data


def listed(elements: list[bytes]) -> bytes:
    return number(len(elements)) + b"".join(elements)


class Forgery:
    def __init__(self, folder: Path, phrase: str) -> None:
        self.folder, self.key = folder, derive(bytes(Mnemonic("english").to_entropy(phrase)), "space")
        self.pack, self.ranges = b"", list[bytes]()

    def name(self, role: str) -> bytes:
        id = os.urandom(16)
        return id + hmac.digest(derive(self.key, "names"), context(role, id), "sha256")[:16]

    def blob(self, plain: bytes) -> bytes:
        id, key = os.urandom(16), os.urandom(32)
        sealed = seal(key, context("blob", id), plain)
        self.pack += sealed
        self.ranges.append(id + number(0) + number(len(sealed)))
        return id + key + number(len(plain))

    def fact(self, version: int, field: str, value: str, rule: int = 1, automatic: int = 0, blob: str = "") -> bytes:
        head = version.to_bytes(16, "big") + sized(field.encode()) + bytes([rule, automatic]) + bytes(8 + 16)
        return head + sized(bytes.fromhex(value)) + listed([self.blob(blob.encode())] if blob else [])

    def entry(self, subject: bytes, facts: list[dict[str, Any]]) -> bytes:
        return b"\2" + subject + listed([self.fact(place, **fact) for place, fact in enumerate(facts, 1)]) + listed([])

    def put(self, path: str, data: bytes) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(data)

    def write(self, format: int, items: list[list[dict[str, Any]]]) -> None:
        entries = [self.entry(b"\2" + place.to_bytes(16, "big"), facts) for place, facts in enumerate(items, 1)]
        pack, segment = self.name("pack"), self.name("segment")
        contents = pack + b"\1" + number(SIZE) + listed(self.ranges)
        entries.insert(0, self.entry(b"\1" + pack[:16], [{"field": "contents", "value": contents.hex(), "rule": 2}]))
        header = b"\1" + number(format) + bytes(16 + 8) + listed([]) + listed([])
        plain = bytes(2) + b"".join(len(record).to_bytes(4, "big") + record for record in [header, *entries])
        sealed = seal(derive(self.key, "segments"), context("segment", segment), plain.ljust(SIZE - 80, b"\0"))
        self.put(f"packs/{pack.hex()[:2]}/{pack.hex()}", self.pack.ljust(SIZE, b"\0"))
        self.put(f"segments/{segment.hex()}", sealed)


if __name__ == "__main__":
    order = json.load(sys.stdin)
    Forgery(Path(order["folder"]), order["phrase"]).write(order["format"], order["items"])

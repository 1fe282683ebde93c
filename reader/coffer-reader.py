#!/usr/bin/python3
"""Recovers a Coffer space as ordinary files. It asks for the twelve words, or takes them from standard input."""

import argparse
import getpass
import hmac
import io
import json
import os
import re
import resource
import sys
from base64 import b32encode
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from mnemonic import Mnemonic

# The terms and numbers are those of docs/format.md. A piece is `size` bytes of a stream from `start`, at `offset`.
HEADER, CHUNK, TAG, NO_RECORD, ENTRY = 64, 65536, 16, b"\xff\xff", b"\2"
SPACE, PACK, ITEM = bytes(17), 1, 2
MEMBER, HIGHEST, TRASH, TOMBSTONE = 2, 3, 4, 5
Piece = NamedTuple("Piece", [("path", Path), ("offset", int), ("size", int), ("start", int)])
Blob = NamedTuple("Blob", [("id", bytes), ("key", bytes), ("length", int)])
Blobs = tuple[Blob, ...]
Fact = NamedTuple(
    "Fact", [("version", bytes), ("field", str), ("rule", int), ("automatic", int), ("value", bytes), ("blobs", Blobs)]
)


class Decoder(io.BytesIO):
    def number(self) -> int:
        return byte if (byte := ord(self.read(1))) < 128 else byte - 128 + (self.number() << 7)

    def data(self) -> bytes:
        return self.read(self.number())

    def many(self, element: Callable[[], Any]) -> list[Any]:
        return [element() for _ in range(self.number())]

    def ids(self) -> set[bytes]:
        return set(self.many(lambda: self.read(16)))

    def fact(self) -> Fact:
        head = self.read(16), self.data().decode(), ord(self.read(1)), ord(self.read(1))
        _time_and_writer = self.read(24)
        return Fact(*head, self.data(), tuple(self.many(lambda: Blob(self.read(16), self.read(32), self.number()))))


def context(purpose: str, subject: bytes = b"") -> bytes:
    return f"coffer/1/{purpose}\0".encode() + subject


def derive(key: bytes, purpose: str) -> bytes:
    return bytes(HKDF(SHA256(), 32, None, context(purpose)).derive(key))


def readings(pieces: list[Piece], start: int, end: int) -> Iterator[bytes]:
    """Each way to put a range of a stream together from the pieces at hand."""
    for piece in (piece for piece in pieces if piece.start <= start < piece.start + piece.size):
        stop = min(end, piece.start + piece.size)
        with suppress(OSError), piece.path.open("rb") as file:
            data = os.pread(file.fileno(), stop - start, piece.offset + start - piece.start)
            yield from [data] if stop == end else (data + rest for rest in readings(pieces, stop, end))


def unseal(key: bytes, info: bytes, pieces: list[Piece], size: int) -> Iterator[bytes | None]:
    """The chunks of a stream of `size` sealed bytes, with None for each that no piece has intact."""
    derived = {header: HKDF(SHA256(), 64, header[:32], info).derive(key) for header in readings(pieces, 0, HEADER)}
    cipher = next((AESGCM(both[:32]) for head, both in derived.items() if both[32:] == head[32:]), None)  # Commitment.
    for number, start in enumerate(range(HEADER, max(size, HEADER + 1), CHUNK + TAG)):
        chunk, end = None, min(start + CHUNK + TAG, size)
        for sealed in readings(pieces, start, end):
            with suppress(InvalidTag):
                chunk = cipher.decrypt(number.to_bytes(11) + bytes([end == size]), sealed, None) if cipher else None
                break
        yield chunk


def records(chunks: list[bytes | None]) -> Iterator[Decoder]:
    """A segment's records, without those that touch a damaged chunk. A chunk's pointer says where to go on."""
    pending = None
    for chunk in chunks:
        if chunk and pending is not None:
            pending += chunk[2:]
        else:
            pending = bytearray(chunk[2 + int.from_bytes(chunk[:2]) :]) if chunk and chunk[:2] != NO_RECORD else None
        while pending and 4 < (end := 4 + int.from_bytes(pending[:4])) <= len(pending):
            yield Decoder(pending[4:end])
            del pending[:end]


def merge(objects: dict[bytes, list[Piece]], key: bytes, problems: list[str]) -> dict[bytes, list[Fact]]:
    """The live facts of each subject, from all segments that a space key opens."""
    facts, replaced = defaultdict[bytes, set[Fact]](set), defaultdict[bytes, set[bytes]](set)
    names, segments = derive(key, "names"), derive(key, "segments")
    own = [name for name in objects if hmac.digest(names, context("segment", name[:16]), "sha256")[:16] == name[16:]]
    needed, intact = {name[:16] for name in own}, set[bytes]()
    for name, size in {(name, copy.size) for name in own for copy in objects[name]}:
        for record in records(chunks := list(unseal(segments, context("segment", name), objects[name], size))):
            if record.read(1) == ENTRY:
                subject = record.read(17)
                facts[subject].update(record.many(record.fact))
                replaced[subject] |= record.ids()
            elif (version := record.number()) > 1:  # The other kind of record is the header.
                sys.exit(f"coffer-reader: this space has format {version}, which needs a newer reader")
            else:
                _writer_and_time, parents, replaces = record.read(24), record.ids(), record.ids()
                needed |= parents
                intact |= set() if None in chunks else replaces | {name[:16]}
    problems += [f"segment {id.hex()} is damaged or missing" for id in sorted(needed - intact)]
    return {s: [f for f in facts[s] if f.version not in replaced[s] or f.rule == TOMBSTONE] for s in sorted(facts)}


def standing(facts: list[Fact]) -> Iterator[Fact]:
    """What stands of each field: nothing if it is cleared, and in a conflict the lowest version of each value."""
    for rivals in (list(group) for _, group in groupby(sorted(facts, key=lambda f: f.field), lambda f: f.field)):
        rule = max(fact.rule for fact in rivals)
        rivals = [fact for fact in rivals if rule == HIGHEST or not fact.automatic] or rivals
        rivals = [max(rivals, key=lambda fact: fact.value)] if rule in (MEMBER, HIGHEST) else rivals
        sides = sorted({(f.value, f.blobs): f for f in sorted(rivals, reverse=True) if f.value or f.blobs}.values())
        yield from sides[:1] if rivals[0].automatic else sides


def items(subjects: dict[bytes, list[Fact]]) -> Iterator[tuple[str, bool, list[Fact]]]:
    """Each item's id, whether it is in the trash, and what stands of it: of a purged one, only its strays."""
    for id, facts in ((subject[1:].hex(), facts) for subject, facts in subjects.items() if subject[0] == ITEM):
        chosen = [f for f in facts if not f.automatic and not MEMBER <= f.rule <= TOMBSTONE and (f.value or f.blobs)]
        purged = any(fact.rule == TOMBSTONE for fact in facts)
        seen = [Decoder(fact.value[8:]).ids() for fact in facts if fact.rule == TRASH and fact.value]
        trashed = bool(seen) and {f.version for f in facts if not f.automatic and f.rule != TRASH} <= set().union(*seen)
        if chosen or (not purged and any(fact.field == "kind" for fact in facts)):
            yield id, purged or trashed, list(standing(chosen if purged else facts))


def shown(fact: Fact) -> object:
    """A value for JSON: a code's parts, a number, a flag, text, or else hex."""
    if fact.field == "code":
        code = Decoder(fact.value)
        parts = {"type": code.data().decode(), "algorithm": code.data().decode(), "digits": code.number()}
        return parts | {"period": int.from_bytes(code.read(8)), "secret": b32encode(code.data()).decode().rstrip("=")}
    if fact.field in ("created", "added", "modified", "pages", "width", "height", "duration", "counter"):
        return int.from_bytes(fact.value, signed=True)
    with suppress(UnicodeDecodeError):
        return True if fact.value == b"\1" else fact.value.decode()
    return {"hex": fact.value.hex()}


def safe(name: str) -> str:
    """A name that cannot lead out of its folder, and leaves room for an ending."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f/]|^\.\.?$", "_", name)
    stem, extension = os.path.splitext(name) if "." in name[-10:] else (name, "")
    return stem.encode()[:190].decode(errors="ignore") + extension


class Recovery:
    """Reads a space, writes its items below the current folder, and collects what is wrong."""

    def __init__(self, source: Path, key: bytes) -> None:
        objects, self.pieces = defaultdict[bytes, list[Piece]](list), defaultdict[bytes, list[Piece]](list)
        self.problems, seen = list[str](), dict[str, str]()
        for folder, inner, names in os.walk(source, onerror=lambda e: self.problems.append(str(e)), followlinks=True):
            is_loop = seen.setdefault(os.path.realpath(folder), folder) != folder
            inner[:] = [n for n in inner if not is_loop and (n != "lost+found" or os.access(Path(folder, n), os.R_OK))]
            for path in (Path(folder, name) for name in names if not name.startswith(".") and name[-4:] != ".tmp"):
                if path.parent.name == "drop" and path.parent.with_name("segments").exists():
                    self.problems.append(f"{path} was dropped and is not filed yet, so it is left out")
                elif re.match("[0-9a-f]{64}", path.name):
                    size = path.stat().st_size if os.path.isfile(path) else 0
                    objects[bytes.fromhex(path.name[:64])].append(Piece(path, 0, size, 0))
        if derive(key, "rotation notice name") in objects:
            self.problems.append("a rotation has replaced these words, and later changes need the new ones")
        self.subjects = merge(objects, key, self.problems)
        packs = (fact for subject, facts in self.subjects.items() if subject[0] == PACK for fact in facts)
        for pack in (Decoder(fact.value) for fact in packs if fact.field == "contents"):
            name, _role, _size, offset = pack.read(32), pack.read(1), pack.number(), 0
            for blob, start, size in pack.many(lambda: (pack.read(16), pack.number(), pack.number())):
                self.pieces[blob] += [Piece(copy.path, offset, size, start) for copy in objects[name] if copy.size]
                offset += size

    def item(self, id: str, trashed: bool, facts: list[Fact]) -> dict[str, object]:
        """Writes an item's blobs, and describes each of its fields."""
        text = defaultdict(str, {fact.field: fact.value.decode(errors="replace") for fact in reversed(facts)})
        name = text["name"] or (text["title"] or id) + (".md" if text["original"] == "text/markdown" else "")
        original = ["trash" if trashed else "files", *text["folder"][:800].split("/"), name]
        other, fields = ["other", f"{name[:38]} {id}"], defaultdict[str, list[object]](list)
        for fact in facts:
            path = Path(*map(safe, original if fact.field == "original" else [*other, fact.field]))
            fields[fact.field].append({"value": shown(fact), "files": [self.save(blob, path) for blob in fact.blobs]})
        return {"id": id, "trashed": trashed, "fields": fields}

    def save(self, blob: Blob, path: Path) -> str | None:
        """Writes a blob, with holes for its damaged chunks, and says where. It gets its name last."""
        size, intact = HEADER + blob.length + TAG * max(1, -(-blob.length // CHUNK)), list[bool]()
        try:
            with open("unfinished", "wb") as file:
                for chunk in unseal(blob.key, context("blob", blob.id), self.pieces[blob.id], size):
                    file.seek(CHUNK, os.SEEK_CUR) if chunk is None else file.write(chunk)
                    intact.append(chunk is not None)
                file.truncate(blob.length)
            if not all(intact):
                self.problems.append(f"{path} is damaged or missing")
                path = path.with_stem(f"{path.stem} (damaged)")
            while os.path.lexists(path):
                path = path.with_stem(f"{path.stem} ({blob.id.hex()[:8]})")
            if any(intact):
                os.renames("unfinished", path)
                return str(path)
        except (OSError, UnicodeError) as error:
            self.problems.append(f"{path} could not be written: {error}")
        Path("unfinished").unlink(missing_ok=True)
        return None


def main(source: Path, out: Path) -> tuple[int, list[str]]:
    typed = getpass.getpass("The twelve words: ") if sys.stdin.isatty() else sys.stdin.buffer.read().decode("latin-1")
    english, words = Mnemonic("english"), re.findall("[a-z]+", typed.replace("\0", "").lower())  # Also for UTF-16.
    if not english.check(phrase := english.expand(" ".join(words))):
        return 3, [f"of these {len(words)} words, one is missing, mistyped or out of order"]
    if not (recovery := Recovery(source.absolute(), derive(bytes(english.to_entropy(phrase)), "space"))).subjects:
        return 3, [*recovery.problems, f"nothing in {source} could be opened with these words"]
    out.mkdir()
    os.chdir(out)
    ordered = sorted(items(recovery.subjects), key=lambda i: [len(f.value) for f in i[2] if f.field == "folder"])
    found = [recovery.item(*item) for item in reversed(ordered)]  # Inner folders first: no file takes the name of one.
    own = standing(recovery.subjects.get(SPACE, []))
    space = {fact.field: shown(fact) for fact in own if not fact.field.startswith("earlier-")}  # Those are keys.
    with open("items.json", "w", encoding="utf-8", errors="replace") as file:
        json.dump({"space": space, "items": found, "problems": recovery.problems}, file, indent=1, ensure_ascii=False)
    print(f"Items: {len(found)}. Problems: {len(recovery.problems)}.")
    return 4 if recovery.problems else 0, recovery.problems


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="coffer-reader", description=__doc__)
    parser.add_argument("source", type=Path, help="a sync folder or a vault's folder")
    parser.add_argument("out", type=Path, help="the folder to make, in which nothing is encrypted")
    os.umask(0o077)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        code, lines = main(**vars(parser.parse_args()))
    except (OSError, EOFError, KeyboardInterrupt) as error:
        code, lines = 1, [str(error) or "interrupted"]
    sys.stderr.writelines(f"coffer-reader: {line}\n" for line in lines)
    sys.exit(code)

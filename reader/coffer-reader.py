#!/usr/bin/python3
"""Recovers a Coffer space as ordinary files, given its twelve words and a copy of its objects.

It follows docs/format.md, and shares no code with Coffer. Exit codes: 0 everything was recovered, 1 failed,
2 wrong usage, 3 wrong phrase, 4 something is damaged or missing and the rest was recovered.
"""

import argparse
import base64
import getpass
import hashlib
import hmac
import io
import itertools
import json
import os
import re
import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from mnemonic import Mnemonic

T = TypeVar("T")
HEADER, CHUNK, TAG = 64, 65536, 16
SPACE, PACK, ITEM = 0, 1, 2
MEMBER, HIGHEST, TRASH, TOMBSTONE = 2, 3, 4, 5


class WrongPhrase(Exception):
    """The words are no phrase, or open nothing in the source."""


class Blob(NamedTuple):
    id: bytes
    key: bytes
    length: int


class Fact(NamedTuple):
    version: bytes
    field: str
    rule: int
    automatic: int
    time: int
    writer: bytes
    value: bytes
    blobs: tuple[Blob, ...]


class Piece(NamedTuple):
    """The `size` bytes of a sealed stream from `start`, which lie in a file at `offset`."""

    path: Path
    offset: int
    size: int
    start: int = 0


class Decoder(io.BytesIO):
    """The notation of "Conventions"."""

    def integer(self, size: int) -> int:
        return int.from_bytes(self.read(size), "big", signed=size == 8)

    def number(self) -> int:
        byte = self.integer(1)
        return byte if byte < 128 else byte - 128 + (self.number() << 7)

    def data(self) -> bytes:
        return self.read(self.number())

    def text(self) -> str:
        return self.data().decode(errors="replace")

    def many(self, element: Callable[[], T]) -> list[T]:
        return [element() for _ in range(self.number())]

    def ids(self) -> set[bytes]:
        return set(self.many(lambda: self.read(16)))

    def fact(self) -> Fact:
        head = self.read(16), self.text(), self.integer(1), self.integer(1), self.integer(8), self.read(16), self.data()
        return Fact(*head, tuple(self.many(lambda: Blob(self.read(16), self.read(32), self.number()))))


def context(purpose: str, subject: bytes = b"") -> bytes:
    return f"coffer/1/{purpose}\0".encode() + subject


def derive(key: bytes, purpose: str) -> bytes:
    return bytes(HKDF(SHA256(), 32, None, context(purpose)).derive(key))


def readings(pieces: list[Piece], start: int, end: int) -> Iterator[bytes]:
    """Each way to put a range of a stream together from the pieces at hand."""
    for piece in (piece for piece in pieces if piece.start <= start < piece.start + piece.size):
        stop = min(end, piece.start + piece.size)
        with suppress(OSError), piece.path.open("rb") as file:
            file.seek(piece.offset + start - piece.start)
            data = file.read(stop - start)
            yield from [data] if stop == end else (data + rest for rest in readings(pieces, stop, end))


def unseal(key: bytes, info: bytes, pieces: list[Piece], size: int) -> Iterator[bytes | None]:
    """The chunks of a stream of `size` sealed bytes, with None for each that no piece has intact."""
    cipher = None
    for header in readings(pieces, 0, HEADER):
        keys = HKDF(SHA256(), 64, header[:32], info).derive(key)
        cipher = AESGCM(keys[:32]) if keys[32:] == header[32:] else cipher
    for number, start in enumerate(range(HEADER, max(size, HEADER + 1), CHUNK + TAG)):
        chunk, end = None, min(start + CHUNK + TAG, size)
        for sealed in readings(pieces, start, end):
            if cipher and chunk is None:
                with suppress(InvalidTag):
                    chunk = cipher.decrypt(number.to_bytes(11, "big") + bytes([end == size]), sealed, None)
        yield chunk


def objects_in_folder(folder: Path, problems: list[str]) -> dict[str, list[Piece]]:
    """The copies of each object, by its name."""

    def note(error: OSError) -> None:
        if Path(error.filename).name != "lost+found":
            problems.append(f"{error.filename} could not be read: {error.strerror}")

    objects = defaultdict(list)
    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=note):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        for path in (Path(parent, name) for name in names if re.match("[0-9a-f]{64}", name)):
            if path.suffix != ".tmp" and path.is_file():
                objects[path.name[:64]].append(Piece(path, 0, path.stat().st_size))
    return objects


def objects_in_backup(path: Path, key: bytes) -> dict[str, list[Piece]]:
    def small_object(purpose: str, size: int, before: int) -> Decoder:
        copies = [Piece(path, before, size), Piece(path, path.stat().st_size - before - size, size)]
        chunks = list(unseal(key, context(purpose), copies, size))
        if None in chunks:
            raise WrongPhrase(f"{path} is not a backup file of these words, or is damaged at both ends")
        return Decoder(Decoder(b"".join(filter(None, chunks))).data())

    list_size = small_object("backup head", 4096, 0).number()
    listing = small_object("backup list", list_size, 4096)
    objects, offset = defaultdict(list), 4096 + list_size
    for name, size in listing.many(lambda: (listing.text(), listing.number())):
        objects[Path(name).name[:64]].append(Piece(path, offset, size))
        offset += size
    return objects


def records(chunks: list[bytes | None]) -> Iterator[Decoder]:
    """A segment's records, without those that touch a damaged chunk."""
    pending = None
    for chunk in chunks:
        if chunk is None:
            pending = None
        elif pending is not None:
            pending += chunk[2:]
        elif chunk[:2] != b"\xff\xff":
            pending = bytearray(chunk[2 + int.from_bytes(chunk[:2], "big") :])
        while pending and len(pending) >= (end := 4 + int.from_bytes(pending[:4], "big")):
            if end == 4:
                return
            yield Decoder(pending[4:end])
            del pending[:end]


def standing(facts: list[Fact]) -> list[Fact]:
    """What stands of one field's live facts: none if it is cleared, and several in a conflict."""
    rule = max(fact.rule for fact in facts)
    if rule != HIGHEST:
        facts = [fact for fact in facts if not fact.automatic] or facts
    if rule in (MEMBER, HIGHEST):
        facts = [max(facts, key=lambda fact: fact.value)]
    sides = sorted({(f.value, f.blobs): f for f in sorted(facts, reverse=True) if f.value or f.blobs}.values())
    return sides[:1] if facts[0].automatic else sides


def fields_of(facts: list[Fact]) -> dict[str, list[Fact]]:
    groups = itertools.groupby(sorted(facts, key=lambda fact: fact.field), lambda fact: fact.field)
    return {field: sides for field, group in groups if (sides := standing(list(group)))}


def is_trashed(facts: list[Fact]) -> bool:
    seen = [Decoder(fact.value[8:]).ids() for fact in facts if fact.rule == TRASH and fact.value]
    others = {fact.version for fact in facts if not fact.automatic and fact.rule != TRASH}
    return bool(seen) and others <= set().union(*seen)


class Space:
    """The merge of all segments that a phrase opens, and where its blobs lie."""

    def __init__(self, source: Path, entropy: bytes) -> None:
        key = derive(entropy, "space")
        name_key, self.key = derive(key, "names"), derive(key, "segments")
        self.problems: list[str] = []
        is_folder = source.is_dir()
        self.objects = objects_in_folder(source, self.problems) if is_folder else objects_in_backup(source, self.key)
        self.facts: dict[bytes, set[Fact]] = defaultdict(set)
        self.replaced: dict[bytes, set[bytes]] = defaultdict(set)
        self.named: set[bytes] = set()  # The segments that are there, or that one names as a parent.
        self.intact: set[bytes] = set()  # Those that are whole, or that a whole one replaces.
        self.newest = 0
        for name in map(bytes.fromhex, self.objects):
            if hmac.digest(name_key, context("segment", name[:16]), "sha256")[:16] == name[16:]:
                self.named.add(name[:16])
                for copy in self.objects[name.hex()]:
                    self.merge(name[:16], list(unseal(self.key, context("segment", name), [copy], copy.size)))
        self.problems += [f"segment {id.hex()} is damaged or missing" for id in sorted(self.named - self.intact)]
        if derive(key, "rotation notice name").hex() in self.objects:
            self.problems.append("a rotation has replaced these words, and later changes need the new ones")
        if not self.named:
            raise WrongPhrase(self.problems[-1] if self.problems else f"nothing in {source} belongs to these words")
        for path in sorted(source.glob("drop/[!.]*")):
            if path.suffix != ".tmp":
                self.problems.append(f"{path} was dropped and is not filed yet, so it is left out")
        self.pieces: dict[bytes, list[Piece]] = defaultdict(list)
        self.packs: dict[bytes, list[str]] = defaultdict(list)
        for _, facts in self.subjects(PACK):
            self.locate(fields_of(facts))

    def merge(self, id: bytes, chunks: list[bytes | None]) -> None:
        for record in records(chunks):
            if record.integer(1) == 1:
                if (version := record.number()) > 1:
                    sys.exit(f"coffer-reader: this space has format {version}, which needs a newer reader")
                _writer = record.read(16)
                self.newest = max(self.newest, record.integer(8))
                self.named |= record.ids()
                self.intact |= set() if None in chunks else record.ids() | {id}
            else:
                subject = record.read(17)
                self.facts[subject].update(record.many(record.fact))
                self.replaced[subject] |= record.ids()

    def subjects(self, kind: int) -> Iterator[tuple[bytes, list[Fact]]]:
        """The id and the live facts of each subject of a kind."""
        for subject in sorted(subject for subject in self.facts if subject[0] == kind):
            replaced = self.replaced[subject]
            yield subject[1:], [f for f in self.facts[subject] if f.version not in replaced or f.rule == TOMBSTONE]

    def locate(self, pack: dict[str, list[Fact]]) -> None:
        for fact in pack.get("contents", []):
            contents, offset = Decoder(fact.value), 0
            name, _role, _size = contents.read(32).hex(), contents.read(1), contents.number()
            for blob, start, size in contents.many(lambda: (contents.read(16), contents.number(), contents.number())):
                copies = self.objects.get(name, [])
                self.pieces[blob] += [Piece(copy.path, copy.offset + offset, size, start) for copy in copies]
                self.packs[blob] += [] if "dead" in pack else [name]
                offset += size

    def copy(self, blob: Blob, path: Path) -> list[bool]:
        """Writes a blob with zeros for its damaged chunks, and says of each chunk whether it is intact."""
        size, intact = HEADER + blob.length + TAG * max(1, -(-blob.length // CHUNK)), []
        with path.open("wb") as file:
            for number, chunk in enumerate(unseal(blob.key, context("blob", blob.id), self.pieces[blob.id], size)):
                file.seek(number * CHUNK)
                file.write(chunk or b"")
                intact.append(chunk is not None)
            file.truncate(blob.length)
        return intact


def safe(name: str, ending: str = "") -> str:
    """One name that cannot lead out of its folder, of 255 bytes at most, with `ending` before its extension."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f/]|^\.{0,2}$", "_", name)
    stem, extension = os.path.splitext(name) if "." in name[-16:] else (name, "")
    return stem.encode()[: 255 - len((ending + extension).encode())].decode(errors="ignore") + ending + extension


def date(milliseconds: int) -> str:
    with suppress(OverflowError):
        return (datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)).isoformat(timespec="milliseconds") + "Z"
    return str(milliseconds)


def shown(fact: Fact) -> object:
    """A value for JSON. One that is not text, a flag, a time or a number is given in hex."""
    family = fact.field.split("/")[0]
    if fact.value == b"\1":
        return True
    if family in ("created", "added", "modified", "trash", "history"):
        return date(Decoder(fact.value[8:] if family == "history" else fact.value).integer(8))
    if family in ("pages", "width", "height", "duration", "counter"):
        return Decoder(fact.value).integer(8)
    if family not in ("fingerprint", "delivery"):
        with suppress(UnicodeDecodeError):
            return fact.value.decode()
    return {"hex": fact.value.hex()}


class Item:
    """What stands of an item. Of a purged one that is only its strays, which belong in the trash."""

    def __init__(self, id: bytes, facts: list[Fact]) -> None:
        purged = any(fact.rule == TOMBSTONE for fact in facts)
        chosen = [f for f in facts if not f.automatic and not MEMBER <= f.rule <= TOMBSTONE and (f.value or f.blobs)]
        self.id, self.fields = id.hex(), fields_of(chosen if purged else facts)
        self.exists = bool(chosen) or "kind" in self.fields
        self.trashed = purged or is_trashed(facts)
        names = [safe(name) for name in self.text("folder").split("/") if name]
        while len("/".join(names).encode()) > 2048:
            names.pop()
        self.folder = Path("trash" if self.trashed else "files", *names)
        title = self.text("title") or f"{self.text('issuer')} {self.text('account')}".strip() or self.id
        self.name = self.text("name") or title + (".md" if self.text("original") == "text/markdown" else "")

    def text(self, field: str) -> str:
        return self.fields[field][0].value.decode(errors="replace") if field in self.fields else ""

    def uri(self, code: bytes, counter: int) -> str:
        value, issuer = Decoder(code), self.text("issuer")
        type, algorithm, digits, period = value.text(), value.text(), value.number(), value.integer(8)
        secret = base64.b32encode(value.data()).decode().rstrip("=")
        query = {"secret": secret, "issuer": issuer, "algorithm": algorithm, "digits": digits}
        query |= {"counter": counter} if type == "hotp" else {"period": period}
        label = f"{quote(issuer, safe='')}:{quote(self.text('account'), safe='')}".removeprefix(":")
        return f"otpauth://{type}/{label}?{urlencode(query, quote_via=quote)}"


class Recovery:
    """Writes a space into a new folder."""

    def __init__(self, space: Space, out: Path) -> None:
        self.space, self.out = space, out.absolute()
        self.items = [item for id, facts in space.subjects(ITEM) if (item := Item(id, facts)).exists]
        self.numbers: Counter[tuple[Path, str, str]] = Counter()
        self.counters: Counter[bytes] = Counter()
        for item in self.items:
            for code, counter in itertools.product(item.fields.get("code", []), item.fields.get("counter", [])):
                self.counters[code.value] = max(self.counters[code.value], Decoder(counter.value).integer(8))

    def run(self) -> None:
        self.out.mkdir()
        for item in self.items:  # Folders come first, so that no file can take the name of one.
            with suppress(OSError):
                (self.out / item.folder).mkdir(parents=True, exist_ok=True)
        items = [{"id": item.id, "trashed": item.trashed, "fields": self.write(item)} for item in self.items]
        own = [sides[0] for _, facts in self.space.subjects(SPACE) for sides in fields_of(facts).values()]
        space = {fact.field: shown(fact) for fact in own if not fact.field.startswith("earlier-")}
        with (self.out / "items.json").open("x") as file:
            json.dump({"space": space, "items": items, "problems": self.space.problems}, file, indent=1)

    def free(self, folder: Path, name: str, ending: str = "") -> Path:
        """A path that nothing has, which is numbered if need be."""
        while True:
            number = self.numbers[folder, name, ending]
            path = self.out / folder / safe(name, f"{ending} ({number + 1})" if number else ending)
            if not os.path.lexists(path):
                return path
            self.numbers[folder, name, ending] += 1

    def write(self, item: Item) -> dict[str, list[dict[str, object]]]:
        """Writes an item's files, and returns each field's values with the files that hold their blobs."""
        fields: dict[str, list[dict[str, object]]] = defaultdict(list)
        own = self.free(item.folder, item.name + ("" if "original" in item.fields else ".txt")).name
        attachments, history = (self.free(item.folder, own + suffix) for suffix in (".attachments", ".history"))
        for field, sides in item.fields.items():
            for fact in sides:
                if field == "original":
                    folder, name = item.folder, item.name
                elif field.startswith("attachment/"):
                    folder, name = attachments, field.removeprefix("attachment/")
                elif field.startswith("history/"):
                    folder, name = history, f"{Decoder(fact.value).integer(8) + 1:04}.md"
                else:
                    folder, name = Path("other", item.id), field
                ending = "" if fact is sides[0] else " (conflict)"
                files = [self.save(blob, folder, name, ending) for blob in fact.blobs]
                value = item.uri(fact.value, self.counters[fact.value]) if field == "code" else shown(fact)
                fields[field].append({"value": value, "files": files} if files else {"value": value})
        if "original" not in item.fields:
            lines = [f"{field}: {side['value']}\n" for field, sides in fields.items() for side in sides]
            with self.noting_failure(item.folder / own):
                (self.out / item.folder / own).write_text("".join(lines), encoding="utf-8")
        return fields

    def save(self, blob: Blob, folder: Path, name: str, ending: str) -> str | None:
        """Writes a blob, which gets its name only once it is whole, and returns its path."""
        wanted = (self.out / folder / safe(name, ending)).relative_to(self.out)
        with self.noting_failure(wanted):
            intact = self.space.copy(blob, self.out / "unfinished")
            if not all(intact):
                packs = ", ".join(self.space.packs[blob.id]) or "that a lost segment names"
                self.space.problems.append(f"{wanted} is damaged or missing, in the pack {packs}")
            if any(intact):
                path = self.free(folder, name, ending if all(intact) else ending + " (damaged)")
                path.parent.mkdir(parents=True, exist_ok=True)
                return str((self.out / "unfinished").rename(path).relative_to(self.out))
        (self.out / "unfinished").unlink(missing_ok=True)
        return None

    @contextmanager
    def noting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.space.problems.append(f"{path} could not be written: {error.strerror}")


def entropy_of(phrase: str) -> bytes:
    """The words may be in any case, numbered, or cut to four letters."""
    english, words, bits = Mnemonic("english"), re.findall("[a-z]+", phrase.lower()), 0
    if len(words) != 12:
        raise WrongPhrase(f"the phrase has twelve words, and {len(words)} were given")
    for place, word in enumerate(map(english.expand_word, words), 1):
        if word not in english.wordlist:
            raise WrongPhrase(f"word {place} is not one that a phrase can have")
        bits = bits << 11 | english.wordlist.index(word)
    entropy = (bits >> 4).to_bytes(16, "big")
    if hashlib.sha256(entropy).digest()[0] >> 4 != bits & 15:
        raise WrongPhrase("a word is wrong or out of order")
    return entropy


def main() -> int:
    parser = argparse.ArgumentParser(prog="coffer-reader", description=__doc__)
    parser.add_argument("source", type=Path, help="a sync folder, a vault's folder or a backup file")
    parser.add_argument("out", type=Path, help="the folder to make, in which nothing is encrypted")
    parser.add_argument("--phrase-file", type=Path, help="the twelve words, instead of standard input or a prompt")
    arguments = parser.parse_args()
    os.umask(0o077)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        if arguments.phrase_file or not sys.stdin.isatty():
            data = arguments.phrase_file.read_bytes() if arguments.phrase_file else sys.stdin.buffer.read()
            phrase = data.replace(b"\0", b"").decode("latin-1")  # The words are ASCII, also in UTF-16.
        else:
            phrase = getpass.getpass("The twelve words: ")
        recovery = Recovery(space := Space(arguments.source, entropy_of(phrase)), arguments.out)
        recovery.run()
    except (WrongPhrase, OSError) as error:
        print(f"coffer-reader: {error}", file=sys.stderr)
        return 3 if isinstance(error, WrongPhrase) else 1
    for problem in space.problems:
        print(f"coffer-reader: {problem}", file=sys.stderr)
    print(f"Items: {len(recovery.items)}. Problems: {len(space.problems)}. Newest write: {date(space.newest)}.")
    return 4 if space.problems else 0


if __name__ == "__main__":
    sys.exit(main())

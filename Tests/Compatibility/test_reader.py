"""The reader recovers the fixtures, a space of the current build, damaged copies, and facts that no command writes."""

import json
import os
import pty
import random
import re
import shutil
import stat
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from expectations import EXPECTED, ITEMS, PHRASES
from programs import PATIENCE, PROGRAMS, READER, ROOT, Device, Recovered, sha256

PHRASE = PHRASES["first"]
SEALED_CHUNK = 65536 + 16


def assert_is_the_fixture(recovered):
    assert (recovered.code, recovered.errors) == (0, "")
    files, values = recovered.files, values_by_title(recovered)
    assert len(recovered.json["items"]) == len(ITEMS)
    for title, item in ITEMS.items():
        if "sha256" in item:
            name = item.get("path") or f"{title}.md"
            assert files.pop(f"{'trash' if 'trashed' in item else 'files'}/{name}") == item["sha256"]
        assert blobs_of(recovered, values[title], "attachment/") == item.get("attachments", {})
        earlier = blobs_of(recovered, values[title], "history/")
        in_order = sorted(earlier, key=lambda id: values[title][f"history/{id}"][0]["hex"])
        assert [earlier[id] for id in in_order] == [sha256(text.encode()) for text in item.get("history", [])]
        for name, secret in item.get("secrets", {}).items():
            assert values[title][f"secret/{name}"] == [secret]
        assert values[title].get("barcode", [None]) == [item.get("barcode")]
        if "query" in item:
            (code,) = values[title]["code"]
            parts = code | {name: values[title].get(name, [None])[0] for name in ("issuer", "counter")}
            assert code["type"] == item["type"] and {name: str(parts[name]) for name in item["query"]} == item["query"]
    assert sorted(map(numbered, files)) == ["files/Shopping (N).md", "files/Shopping.md"]
    assert set(files.values()) == {sha256(text.encode()) for text in ITEMS["Shopping"]["conflicts"]["original"]}

    assert sorted(values["Meter"]["correspondent"]) == ITEMS["Meter"]["conflicts"]["correspondent"]
    lease = {"tag/flat": [True], "date": ["2024-03-14"], "field/rent": ["money:900.00 EUR"], "pages": [1]}
    assert lease.items() <= values["Lease"].items()
    assert values["Harbour"]["album/Trips/Crete"] == values["Diary"]["mark/protected"] == [True]
    assert recovered.json["space"]["setting/trash.days"] == EXPECTED["settings"]["trash.days"]
    assert not any("key" in field for field in recovered.json["space"])


def values_by_title(recovered):
    items = [
        {field: [side["value"] for side in sides] for field, sides in item["fields"].items()} | item
        for item in recovered.json["items"]
    ]
    codes = {f"{item['issuer'][0]} ({item['account'][0]})": item for item in items if "code" in item}
    return codes | {item["title"][0]: item for item in items if "title" in item}


def blobs_of(recovered, item, prefix):
    """The hash of each blob whose field begins so, by the rest of the field's name."""
    paths = {name: sides[0]["files"] for name, sides in item["fields"].items() if name.startswith(prefix)}
    return {name.removeprefix(prefix): sha256((recovered.out / path).read_bytes()) for name, (path,) in paths.items()}


def numbered(path):
    return re.sub(r"\([0-9a-f]{8}\)", "(N)", path)


def flip(path, offset):
    with path.open("r+b") as file:
        byte = os.pread(file.fileno(), 1, offset)[0]
        os.pwrite(file.fileno(), bytes([byte ^ 1]), offset)


def by_size(folder):
    return sorted((path for path in folder.rglob("*") if path.is_file()), key=lambda path: -path.stat().st_size)


def without_drops(source):
    shutil.rmtree(source / "drop", ignore_errors=True)
    return source


class TestFixtures:
    @pytest.mark.parametrize("source", ["sync", "vault"])
    def test_it_recovers_everything(self, source, copy_of, tmp_path):
        assert_is_the_fixture(Recovered(without_drops(copy_of(source)), tmp_path / "out", PHRASE))
        assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == 0o700
        assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "out").rglob("*"))

    def test_it_recovers_a_hidden_space_alone(self, copy_of, tmp_path):
        recovered = Recovered(without_drops(copy_of("vault")), tmp_path / "out", PHRASES["hidden"])
        assert (recovered.code, recovered.files) == (0, {"files/plan.txt": EXPECTED["hidden"]["Plan"]["sha256"]})

    def test_the_manuals_recipe_gets_a_relays_objects(self, copy_of, tmp_path):
        data = copy_of("relay")
        recipe = re.search("^sqlite3 [^`]*", (ROOT / "docs/recovery.md").read_text(), re.MULTILINE)[0]
        accounts = subprocess.check_output([PROGRAMS / "coffer-relay", "accounts", "--data", data], text=True)
        account = re.search("[0-9a-f]{32}", accounts)[0]
        subprocess.run(["sh", "-ec", recipe], cwd=data, env=os.environ | {"ACCOUNT": account}, check=True)
        assert_is_the_fixture(Recovered(data / "objects", tmp_path / "out", PHRASE))

    def test_two_damaged_copies_mend_each_other(self, copy_of, tmp_path):
        sync = copy_of("sync")
        for number, path in enumerate(by_size(sync)):
            copy = shutil.copy(path, path.with_name(f"{path.name} (conflicted copy)"))
            flip([path, copy][number % 2], 70)
        assert_is_the_fixture(Recovered(sync, tmp_path / "out", PHRASE))

    def test_linked_folders_are_followed_and_a_loop_ends(self, copy_of, tmp_path):
        sync = copy_of("sync")
        (sync / "packs").symlink_to((sync / "packs").rename(tmp_path / "elsewhere"))
        (sync / "segments/loop").symlink_to(sync)
        assert_is_the_fixture(Recovered(sync, tmp_path / "out", PHRASE))

    def test_an_unfinished_write_is_passed_over(self, copy_of, tmp_path):
        for segment in by_size((sync := copy_of("sync")) / "segments"):
            segment.rename(f"{segment}.tmp")
        assert Recovered(sync, tmp_path / "out", PHRASE).code == 3

    def test_a_dropped_file_that_is_not_yet_filed_is_named(self, copy_of, tmp_path):
        vault = copy_of("vault")
        (dropped,) = (vault / "drop").iterdir()
        recovered = Recovered(vault.parent, tmp_path / "out", PHRASE)
        assert recovered.code == 4 and f"{dropped} was dropped" in recovered.errors
        assert len(recovered.json["items"]) == len(ITEMS) and len(recovered.json["problems"]) == 1

    @pytest.mark.parametrize(
        ("source", "code", "cause"),
        [
            ("sync", 4, "Permission denied: '{}/sync/shut'"),
            ("sync/shut", 3, "Permission denied: '{}/sync/shut'"),
            ("absent", 3, "No such file or directory: '{}/absent'"),
            ("backup", 3, "Not a directory: '{}/backup'"),
        ],
    )
    def test_what_cannot_be_read_is_named(self, source, code, cause, copy_of, tmp_path):
        copy_of("backup")
        (copy_of("sync") / "shut").mkdir(mode=0)
        powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
        recovered = Recovered(tmp_path / source, tmp_path / "out", PHRASE, under=powerless)
        assert recovered.code == code and cause.format(tmp_path) in recovered.errors
        assert (recovered.out / "files/diary.txt").exists() == (code == 4)

    def test_an_object_that_is_no_file_counts_as_damaged(self, copy_of, tmp_path):
        sync = copy_of("sync")
        os.mkfifo(f"{by_size(sync / 'packs')[0]} (pipe)")
        assert_is_the_fixture(Recovered(sync, tmp_path / "whole", PHRASE))
        for segment in by_size(sync / "segments"):
            segment.unlink()
            segment.symlink_to("nowhere")
        assert "is damaged or missing" in Recovered(sync, tmp_path / "out", PHRASE).errors

    def test_what_fsck_has_moved_is_found(self, copy_of, tmp_path):
        sync = copy_of("sync")
        os.renames(sync / "packs", sync / "lost+found/#12")
        assert_is_the_fixture(Recovered(sync, tmp_path / "out", PHRASE))

    def test_a_file_whose_packs_are_all_missing_is_named_and_not_written(self, copy_of, tmp_path):
        shutil.rmtree((sync := copy_of("sync")) / "packs")
        recovered = Recovered(sync, tmp_path / "out", PHRASE)
        assert recovered.code == 4 and "files/diary.txt is damaged or missing" in recovered.errors
        assert [path.name for path in recovered.out.iterdir()] == ["items.json"]
        assert "code" in values_by_title(recovered)["Alpha (me)"]

    def test_a_folder_that_exists_is_left_alone(self, copy_of, tmp_path):
        (tmp_path / "out").mkdir()
        recovered = Recovered(copy_of("sync"), tmp_path / "out", PHRASE)
        assert recovered.code == 1 and "exists" in recovered.errors and not any(recovered.out.iterdir())


class TestPhrase:
    @pytest.mark.parametrize(
        ("phrase", "message"),
        [
            (PHRASES["hidden"], "could be opened with these words"),
            (PHRASES["old"], "a rotation has replaced these words"),
            ("abandon " * 11, "of these 11 words, one is missing"),
            ("abandon " * 11 + "coffer", "mistyped"),
            ("abandon " * 12, "out of order"),
        ],
        ids=["another", "old", "short", "unknown", "checksum"],
    )
    def test_a_wrong_one_is_explained_and_nothing_is_written(self, phrase, message, copy_of, tmp_path):
        recovered = Recovered(copy_of("sync"), tmp_path / "out", phrase)
        assert recovered.code == 3 and message in recovered.errors and not recovered.out.exists()

    def test_it_can_be_in_a_file_as_people_write_it(self, copy_of, tmp_path):
        lines = [f"{number}. {word[:4].upper()}\r\n" for number, word in enumerate(PHRASE.split(), 1)]
        subprocess.run([READER, copy_of("sync"), tmp_path / "out"], input="".join(lines).encode("utf-16"), check=True)
        assert (tmp_path / "out/files/diary.txt").exists()

    def test_a_terminal_is_asked_and_does_not_show_it(self, copy_of, tmp_path):
        ours, theirs = pty.openpty()
        command = [READER, copy_of("sync"), tmp_path / "out"]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as reader:
            assert b"twelve words" in os.read(ours, 4096)
            os.write(ours, PHRASE.encode() + b"\n")
            assert reader.wait(PATIENCE) == 0
        assert PHRASE.encode() not in os.read(ours, 4096)

    def test_the_prompt_can_be_left(self, tmp_path):
        ours, theirs = pty.openpty()
        command = [READER, tmp_path, tmp_path / "out"]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as reader:
            assert b"twelve words" in os.read(ours, 4096)
            os.write(ours, b"\4")
            assert reader.wait(PATIENCE) == 1
        assert b"coffer-reader: interrupted" in os.read(ours, 4096)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A space that the current build has compacted, repacked and rotated, with a file that is larger than a pack."""
    device, generator = Device(tmp_path_factory.mktemp("fresh")), random.Random(2)
    old, sync = device.create(), device.home / "sync"
    sync.mkdir()
    device.run("remote", "add", "folder", sync)
    inputs = {f"in/{number % 7}/{number}.bin": generator.randbytes(number + 1) for number in range(600)}
    for name, data in inputs.items():
        device.write(name, data)
    device.write("in/purged.bin", generator.randbytes(100_000))
    device.run("add", "in", "--no-read")
    device.run("sync")
    (first_pack,) = by_size(sync / "packs")
    shutil.copytree(sync, device.home / "copies/early", copy_function=os.link)
    inputs["large.bin"] = generator.randbytes(48 << 20)
    device.run("add", device.write("large.bin", inputs["large.bin"]), "--no-read")
    device.run("rm", "purged.bin")
    device.run("purge", "--yes")
    device.run("sync")
    assert not first_pack.exists(), "nothing was repacked"
    segments = by_size(sync / "segments")
    for number in range(8):
        device.run("edit", "large.bin", "--title", f"Title {number}")
    device.run("sync")
    assert not all(path.exists() for path in segments), "nothing was compacted"
    before = shutil.copytree(sync, device.home / "copies/before", copy_function=os.link)
    phrase = device.json("rotate", "--yes", "--keep-old")["phrase"]
    inputs["later.bin"] = b"\0after the rotation"
    device.run("add", device.write("later.bin", inputs["later.bin"]), "--no-read")
    device.run("sync")
    files = {f"files/{name}": sha256(data) for name, data in inputs.items()}
    return SimpleNamespace(sync=sync, before=before, phrase=phrase, old=old, files=files, large=inputs["large.bin"])


class TestFreshSpace:
    @staticmethod
    def without(files, name):
        return {path: digest for path, digest in files.items() if path != f"files/{name}"}

    def test_it_is_recovered_after_compaction_and_repacking(self, fresh, tmp_path):
        recovered = Recovered(fresh.before, tmp_path / "out", fresh.old)
        assert (recovered.code, recovered.files) == (0, self.without(fresh.files, "later.bin"))
        assert values_by_title(recovered)["Title 7"]["title"] == ["Title 7"]
        (added,) = values_by_title(recovered)["Title 7"]["added"]
        assert added / 1000 == pytest.approx(time.time(), abs=86_400)

    def test_a_purged_item_stays_gone_beside_an_earlier_copy_that_has_it(self, fresh, tmp_path):
        recovered = Recovered(fresh.before.parent, tmp_path / "out", fresh.old)
        assert (recovered.code, recovered.files) == (0, self.without(fresh.files, "later.bin"))

    def test_it_is_recovered_after_a_rotation_in_less_memory_than_its_largest_file(self, fresh, tmp_path):
        recovered = Recovered(
            fresh.sync, tmp_path / "out", fresh.phrase, under=["prlimit", f"--data={len(fresh.large)}"]
        )
        assert (recovered.code, recovered.errors, recovered.files) == (0, "", fresh.files)

    def test_a_file_that_does_not_fit_is_named_and_the_rest_is_recovered(self, fresh, tmp_path):
        recovered = Recovered(fresh.sync, tmp_path / "out", fresh.phrase, under=["prlimit", f"--fsize={8 << 20}"])
        assert (recovered.code, recovered.files) == (4, self.without(fresh.files, "large.bin"))
        assert "files/large.bin could not be written" in recovered.errors
        assert sorted(path.name for path in recovered.out.iterdir()) == ["files", "items.json"]

    def test_the_old_phrase_gives_the_old_state_and_says_so(self, fresh, tmp_path):
        recovered = Recovered(fresh.sync, tmp_path / "out", fresh.old)
        assert (recovered.code, recovered.files) == (4, self.without(fresh.files, "later.bin"))
        assert "a rotation has replaced these words" in recovered.errors

    @pytest.mark.parametrize("harm", ["flipped", "missing"])
    def test_a_harmed_pack_costs_only_its_own_chunks_and_their_file_is_named(self, harm, fresh, tmp_path):
        sync = shutil.copytree(fresh.sync, tmp_path / "sync")
        first, second = by_size(sync / "packs")[:2]
        if harm == "flipped":
            flip(first, 64 + SEALED_CHUNK)
            left = fresh.large[:65536] + bytes(65536) + fresh.large[2 * 65536 :]
        else:
            second.unlink()
            left = fresh.large[: (first.stat().st_size - 64) // SEALED_CHUNK * 65536].ljust(len(fresh.large), b"\0")
        recovered = Recovered(sync, tmp_path / "out", fresh.phrase)
        assert recovered.code == 4 and "files/large.bin is damaged" in recovered.errors
        assert recovered.files == self.without(fresh.files, "large.bin") | {"files/large (damaged).bin": sha256(left)}

    def test_a_damaged_segment_is_named_and_costs_only_the_items_in_that_chunk(self, fresh, tmp_path):
        sync = shutil.copytree(fresh.before, tmp_path / "sync")
        segment = by_size(sync / "segments")[0]
        chunks = segment.stat().st_size / SEALED_CHUNK
        assert chunks > 3
        flip(segment, 64 + SEALED_CHUNK)
        recovered = Recovered(sync, tmp_path / "out", fresh.old)
        assert recovered.code == 4 and f"segment {segment.name[:32]} is damaged" in recovered.errors
        small = {(path, digest) for path, digest in recovered.files.items() if path.startswith("files/in/")}
        assert small < fresh.files.items() and 600 * (1 - 1.5 / chunks) < len(small) < 600

    def test_copies_of_a_segment_that_are_each_damaged_mend_each_other(self, fresh, tmp_path):
        sync = shutil.copytree(fresh.before, tmp_path / "sync")
        segment = by_size(sync / "segments")[0]
        flip(shutil.copy(segment, sync / f"{segment.name} (copy)"), 0)
        flip(segment, 64 + SEALED_CHUNK)
        recovered = Recovered(sync, tmp_path / "out", fresh.old)
        assert (recovered.code, recovered.files) == (0, self.without(fresh.files, "later.bin"))

    def test_a_missing_segment_is_named(self, fresh, tmp_path):
        sync = shutil.copytree(fresh.sync, tmp_path / "sync", copy_function=os.link)
        old = {path.name for path in by_size(fresh.before / "segments")}
        segment = next(path for path in by_size(sync / "segments") if path.name not in old)
        segment.unlink()
        recovered = Recovered(sync, tmp_path / "out", fresh.phrase)
        assert recovered.code == 4 and f"segment {segment.name[:32]} is damaged or missing" in recovered.errors
        assert recovered.files == {"files/later.bin": fresh.files["files/later.bin"]}


def fact(field, value, **more):
    return {"field": field, "value": (value.encode() if isinstance(value, str) else value).hex(), **more}


def file(title, *more):
    """An item whose user's facts begin with the versions 2 and 3."""
    return [fact("kind", "file", rule=2, automatic=1), fact("title", title), fact("original", "a/b", blob=title), *more]


def versions(*numbers):
    return bytes([len(numbers)]) + b"".join(number.to_bytes(16, "big") for number in numbers)


def forge(folder, phrase, items, format=1):
    order = json.dumps({"folder": str(folder), "phrase": phrase, "format": format, "items": items})
    subprocess.run(["/usr/bin/python3", Path(__file__).with_name("forge.py")], input=order, text=True, check=True)


class TestForgedFacts:
    def test_no_name_leads_out_of_the_folder_or_over_another_file(self, tmp_path):
        places = {
            "up": ("../../..", "../x", "_/_/_/.._x"),
            "absolute": ("/a", f"{tmp_path}/b", f"a/{str(tmp_path).replace('/', '_')}_b"),
            "dots": (".", "..", "_/_ (N)"),
            "control": ("", "a\0\x1b\nb", "a___b"),
            "long": ("", "é" * 300 + ".pdf", "é" * 95 + ".pdf"),
            "deep": (f"{'d' * 159}/" * 30, "e", f"{'d' * 159}/" * 5 + "e"),
            "a folder's name": ("", "a", "a (N)"),
        }
        items = [file(title, fact("folder", folder), fact("name", name)) for title, (folder, name, _) in places.items()]
        items.append(file("../mail", fact("attachment/../../../y", "a/b", blob="y"), fact("../../z", "", blob="z")))
        items += [file(f"twin {number}", fact("name", "twin.txt")) for number in range(3)]
        forge(tmp_path / "sync", PHRASE, items)
        recovered = Recovered(tmp_path / "sync", tmp_path / "out", PHRASE)
        expected = {title: f"files/{path}" for title, (_, _, path) in places.items()} | {"../mail": "files/.._mail"}
        expected |= {"twin 0": "files/twin (N).txt", "twin 1": "files/twin (N).txt", "twin 2": "files/twin.txt"}
        assert (recovered.code, recovered.errors) == (0, "")
        written = [((recovered.out / path).read_text(), numbered(path)) for path in recovered.files]
        assert sorted(written) == sorted(expected.items())
        others = {path.name: path.read_text() for path in tmp_path.glob("out/other/.._mail */*")}
        assert others == {"attachment_.._.._.._y": "y", ".._.._z": "z"}
        assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "sync"]

    def test_the_highest_value_stands_and_the_users_outranks_coffers_only_as_a_member(self, tmp_path):
        def rivals(field, rule):
            return [fact(field, value, rule=rule, automatic=value == "c") for value in "acb"]

        forge(tmp_path / "sync", PHRASE, [file("rivals", *rivals("member", 2), *rivals("highest", 3))])
        item = values_by_title(Recovered(tmp_path / "sync", tmp_path / "out", PHRASE))["rivals"]
        assert (item["member"], item["highest"]) == (["b"], ["c"])

    def test_a_later_format_is_refused(self, tmp_path):
        forge(tmp_path / "sync", PHRASE, [file("new")], format=2)
        recovered = Recovered(tmp_path / "sync", tmp_path / "out", PHRASE)
        assert recovered.code == 1 and "format 2" in recovered.errors and not recovered.out.exists()

    def test_the_reader_and_coffer_both_merge_as_the_format_says(self, tmp_path):
        def trash(*seen):
            return fact("trash", (time.time_ns() // 10**6).to_bytes(8, "big") + versions(*seen), rule=4)

        def sender(value, automatic=0):
            return fact("correspondent", value, automatic=automatic)

        items = [
            file("trashed and restored", trash(2, 3), fact("trash", "", rule=4)),
            file("trashed twice", trash(2), trash(3)),
            file("trashed and edited", trash(2, 3), fact("type", "")),
            file("cleared", sender("a", 1), sender("")),
            file("cleared and set", sender(""), sender("a")),
            file("automatic", sender("b", 1), sender("a", 1), sender("c", 1)),
            file("agreed", sender("a"), sender("a")),
            file("disputed", sender("b"), sender("a")),
            file("stray", fact("tombstone", versions(1) + b"\0", rule=5)),
            [fact("title", "no kind")],
            [fact("title", "")],
            [fact("tombstone", versions() + b"\0", rule=5), fact("title", "purged", automatic=1)],
        ]
        trashed = {"trashed and restored", "trashed twice", "stray"}
        senders = {"cleared and set": ["a"], "automatic": ["b"], "agreed": ["a"], "disputed": ["b", "a"]}
        titles = {*trashed, *senders, "trashed and edited", "cleared", "no kind"}
        expected = sorted((title, title in trashed, senders.get(title, [])) for title in titles)

        device = Device(tmp_path)
        phrase = device.create()
        forge(device.vault, phrase, items)
        for out in ["before strays move", "after strays move"]:
            recovered = Recovered(device.vault, tmp_path / out, phrase)
            got = values_by_title(recovered).items()
            assert sorted((title, item["trashed"], item.get("correspondent", [])) for title, item in got) == expected
            assert len(recovered.json["items"]) == len(expected) and recovered.files["trash/stray"] == sha256(b"stray")
            device.run("album", "create", out)
        listed = []
        for item in device.json("ls") + device.json("ls", "--trash"):
            sides = item.get("conflicts", {}).get("correspondent") or list(filter(None, [item["correspondent"]]))
            listed.append((item["title"], "trashed" in item, sides))
        assert sorted(listed) == expected

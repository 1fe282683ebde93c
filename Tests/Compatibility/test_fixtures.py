"""The current build opens the vault, the sync folder, the backup file and the relay's data of format 1."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from expectations import EXPECTED, ITEMS, PASSPHRASES, PHRASES, assert_is_uri_of
from programs import Device, relay_on, sha256


@pytest.fixture
def desk(tmp_path, copy_of):
    copy_of("vault")
    return Device(tmp_path, PASSPHRASES["first"])


def assert_holds_everything(device, *further_titles):
    """Reads every item, and gives the files of the export by title."""
    password = ["--folder-password-file", device.write("password", PASSPHRASES["folder"])]
    listed = {item["title"]: item for item in device.json("ls", *password) + device.json("ls", "--trash")}
    device.run("export", "--to", "export", "--with-secrets", "--yes", *password)
    folder = device.home / "export"
    manifest = json.loads((folder / "manifest.json").read_text())
    exported = {item["title"]: item for item in manifest["items"]}
    files = {title: (folder / item["file"]).read_bytes() for title, item in exported.items() if item.get("file")}
    files["Advice"] = device.run("cat", "Advice")  # An export would put a watermark on it.

    assert sorted(listed) == sorted(item["title"] for item in manifest["items"]) == sorted([*ITEMS, *further_titles])
    for title, item in ITEMS.items():
        got = exported[title]
        assert {key: listed[title].get(key) for key in item["details"]} == item["details"]
        assert ("trashed" in got) == ("trashed" in item), title
        assert (got.get("secrets"), got.get("barcode")) == (item.get("secrets"), item.get("barcode"))
        attachments = {one["name"]: sha256((folder / one["file"]).read_bytes()) for one in got.get("attachments", [])}
        assert attachments == item.get("attachments", {})
        if "sha256" in item:
            assert sha256(files[title]) == item["sha256"], title
        if "history" in item:
            assert [version["text"] for version in got["history"]] == item["history"]
        if "query" in item:
            assert_is_uri_of(item, got["code"])
    assert exported["Speech"]["history"][0]["name"] == "draft"
    assert (manifest["albums"], manifest["fields"]) == (["Empty", "Trips/Crete"], {"rent": "money"})
    assert manifest["settings"] == {name: value for name, value in EXPECTED["settings"].items() if "device" not in name}
    conflicts = {
        one["title"]: {one["field"]: sorted(side["value"] for side in one["sides"])} for one in device.json("conflicts")
    }
    assert conflicts == {title: item["conflicts"] for title, item in ITEMS.items() if "conflicts" in item}
    return files


def assert_takes_a_change(device):
    device.run("note", "new", "Later", input="A later build has fed the tortoise.\n")
    assert {item["title"] for item in device.json("search", "tortoise")} == {"Later", "Lease"}
    assert device.json("verify")["ok"]


@pytest.mark.parametrize("index", ["kept", "deleted"])
def test_the_vault_holds_everything_and_takes_a_change(desk, index):
    assert any((desk.vault / "index").iterdir())
    if index == "deleted":
        shutil.rmtree(desk.vault / "index")
    assert sha256(assert_holds_everything(desk, "dropped")["dropped"]) == EXPECTED["dropped"]
    assert_takes_a_change(desk)
    assert desk.json("audit", "verify")["ok"]


def test_the_vault_keeps_its_settings_log_ledger_and_devices(desk):
    assert EXPECTED["settings"].items() <= desk.json("config").items()
    events = {entry["event"] for entry in desk.json("audit", "log", "--limit", "0")}
    assert {"begin", "ai", "witness", "rotate", "purge", "share", "backup", "failed-try"} <= events
    assert "lost" not in events
    (crossing,) = desk.json("ai", "ledger")
    assert "Which pets are allowed?" in desk.json("ai", "ledger", crossing["id"])["request"]
    status = desk.json("status")
    assert [remote["name"] for remote in status["remotes"]] == ["folder"]
    assert {device["name"] for device in status["devices"]} == {"desk", "laptop"}


def test_the_codes_are_those_of_the_standards(desk):
    for item in (item for item in ITEMS.values() if "query" in item):
        assert desk.json("code", item["query"]["issuer"], "--at", "59")["code"] == item["at_59"]


def test_the_folders_password_and_the_duress_passphrase_still_count(desk):
    desk.run("cat", "Results", exits=3)
    assert desk.json("duress", "test", "--new-passphrase-file", desk.write("duress", PASSPHRASES["duress"]))["duress"]


def test_the_hidden_space_opens_and_takes_a_change(desk):
    hidden = Device(desk.home, PASSPHRASES["hidden"])
    assert sha256(hidden.run("cat", "Plan")) == EXPECTED["hidden"]["Plan"]["sha256"]
    hidden.run("note", "new", "Later", input="More\n")
    assert [item["title"] for item in hidden.json("ls")] == ["Plan", "Later"]
    assert hidden.json("verify")["ok"] and hidden.json("audit", "verify")["ok"]


def test_the_sync_folder_gives_everything_and_takes_a_change(tmp_path, copy_of):
    device = Device(tmp_path)
    device.recover(copy_of("sync"), PHRASES["first"])
    assert_holds_everything(device)
    assert_takes_a_change(device)
    assert device.json("sync")["sent"] > 0
    assert device.json("verify", "--remote", device.json("remote", "ls")[0]["name"])["ok"]


def test_the_backup_file_gives_everything(tmp_path, copy_of):
    device = Device(tmp_path)
    device.recover(copy_of("backup"), PHRASES["first"])
    assert_holds_everything(device)
    assert_takes_a_change(device)


def test_the_relay_gives_the_space_the_link_and_the_letter_and_takes_a_change(tmp_path, copy_of):
    device, data = Device(tmp_path), copy_of("relay")
    with closing(sqlite3.connect(data / "relay.db", isolation_level=None)) as database:
        # A link lasts 7 days at most, and the relay would sweep it away as it starts.
        assert database.execute("UPDATE links SET expires = ?", [int(time.time()) + 3600]).rowcount == 1
    with relay_on(data) as (origin, _):
        password = device.write("link-password", PASSPHRASES["link"])
        device.run("link", "open", "--to", "link", "--password-file", password, input=origin + EXPECTED["link"])
        assert sha256((tmp_path / "link/lease.pdf").read_bytes()) == ITEMS["Lease"]["sha256"]

        device.recover(origin, PHRASES["first"])
        device.run("sync")
        assert sha256(assert_holds_everything(device, "A waiting letter")["A waiting letter"]) == EXPECTED["letter"]
        assert_takes_a_change(device)
        assert device.json("sync")["sent"] > 0
        assert device.json("verify", "--remote", device.json("remote", "ls")[0]["name"])["ok"]

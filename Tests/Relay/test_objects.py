import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from backing import eventually
from relay import Reply


def test_objects_are_stored_replaced_listed_and_deleted(relay, owner):
    keys = ["packs/3f/a-b", "packs/3f/a.b", "packs/3f/a0", "packs/3f/a_b", "packs0", "segments/empty"]
    for key in reversed(keys):
        owner.ok("PUT", f"/v1/objects/{key}", b"" if "empty" in key else key.encode())
    listed = owner.ok("GET", "/v1/objects")
    assert [entry["key"] for entry in listed["objects"]] == keys and not listed["more"]
    assert owner.ok("GET", "/v1/objects?after=packs%2F3f%2Fa.b&prefix=packs%2F")["objects"] == listed["objects"][2:4]
    assert owner.ok("GET", "/v1/objects/segments/empty") == b""
    assert owner.ok("GET", "/v1/account")["used"] == 6 * 4096

    owner.ok("PUT", f"/v1/objects/{keys[0]}", b"x" * 5000)
    assert owner.ok("GET", f"/v1/objects/{keys[0]}") == b"x" * 5000
    replaced = owner.ok("GET", "/v1/objects")["objects"][0]
    assert replaced["size"] == 5000 and replaced["stamp"] != listed["objects"][0]["stamp"]
    assert len(relay.files()) == 6

    for key in keys + ["never"]:
        assert owner.request("DELETE", f"/v1/objects/{key}").status == 204
    assert owner.request("GET", f"/v1/objects/{keys[0]}").refusal == (404, "not-found")
    assert owner.ok("GET", "/v1/account")["used"] == 0 and not relay.files()


def test_a_long_listing_comes_in_pages(relay, owner):
    relay.sql("""WITH RECURSIVE counted(n) AS (SELECT 1000 UNION ALL SELECT n + 1 FROM counted WHERE n < 2000)
        INSERT INTO objects SELECT id, 'k' || n, 'f' || n, 1, NULL FROM accounts, counted""")
    first = owner.ok("GET", "/v1/objects")
    assert [entry["key"] for entry in first["objects"]] == [f"k{n}" for n in range(1000, 2000)] and first["more"]
    assert not owner.ok("GET", "/v1/objects?after=k1000")["more"]
    assert [entry["key"] for entry in owner.ok("GET", "/v1/objects?after=k1999")["objects"]] == ["k2000"]


def test_a_large_object_passes_whole_and_in_ranges_without_filling_memory(relay, owner):
    data, node = os.urandom((48 << 20) + 1), relay.nodes[0]

    def peak():
        return int(Path(f"/proc/{node.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) << 10

    before = peak()
    owner.ok("PUT", "/v1/objects/big", data, node=node)
    assert owner.ok("GET", "/v1/objects/big", node=node) == data
    assert peak() - before < len(data) * 2 // 3
    size = len(data)
    for asked, start, end in [("5-9", 5, 10), ("7-5000000", 7, 5000001), ("-3", size - 3, size)]:
        reply = owner.request("GET", "/v1/objects/big", headers={"Range": f"bytes={asked}"})
        assert (reply.status, reply.headers["Content-Range"]) == (206, f"bytes {start}-{end - 1}/{size}")
        assert reply.body == data[start:end]
    reply = owner.request("GET", "/v1/objects/big", headers={"Range": f"bytes={size}-"})
    assert (reply.refusal, reply.headers["Content-Range"]) == ((416, "invalid"), f"bytes */{size}")


def test_a_full_account_can_still_write_segments_and_gets_room_from_the_operator(relay):
    owner = relay.account("--quota", "8K")
    owner.ok("PUT", "/v1/objects/packs/a", bytes(8192))
    assert owner.request("PUT", "/v1/objects/packs/b", b"").refusal == (507, "quota")
    owner.ok("PUT", "/v1/objects/segments/a", bytes(100_000))
    owner.ok("PUT", "/v1/objects/packs/a", bytes(8192))
    too_much = owner.prepare("PUT", "/v1/objects/segments/b", b"", {"Content-Length": 16 << 20})
    assert relay.nodes[0].send(too_much).refusal == (507, "quota")

    account, used, quota, *_ = relay.command("accounts").splitlines()[1].split("\t")
    assert (used, quota) == ("108192", "8192")
    relay.command("quota", account, "1M")
    owner.ok("PUT", "/v1/objects/packs/b", b"")
    assert owner.ok("GET", "/v1/account")["quota"] == 1 << 20


def test_uploads_that_each_fit_cannot_pass_the_quota_together(relay):
    owner = relay.account("--quota", "12K")
    replies = relay.at_once([owner.prepare("PUT", f"/v1/objects/{n}", b"x") for n in range(10)])
    assert sorted(reply.status for reply in replies) == [204] * 3 + [507] * 7
    eventually(lambda: len(relay.files()) == 3)


def test_unfinished_uploads_cannot_take_much_more_than_the_quota(relay):
    owner, node = relay.account("--quota", "100M"), relay.nodes[0]
    first, second = (owner.prepare("PUT", f"/v1/objects/{n}", b"", {"Content-Length": 90 << 20}) for n in "ab")
    with node.begin(first):
        assert node.send(second).refusal == (429, "too-many")


def test_not_even_a_lone_upload_can_take_much_more_than_the_quota(relay, owner):
    owner.ok("PUT", "/v1/objects/a", b"x")
    relay.sql("UPDATE objects SET size = 100000000")
    relay.sql("UPDATE accounts SET quota = 0")
    replacement = owner.prepare("PUT", "/v1/objects/a", b"", {"Content-Length": 90 << 20})
    assert relay.nodes[0].send(replacement).refusal == (507, "quota")


def test_open_downloads_cannot_keep_much_more_than_the_quota_on_the_disk(relay):
    owner, node, data = relay.account("--quota", "20M"), relay.nodes[0], bytes(19 << 20)
    owner.ok("PUT", "/v1/objects/a", data)
    with node.connect() as stalled:
        stalled.sendall(owner.prepare("GET", "/v1/objects/a").head)
        assert stalled.recv(1)
        assert owner.ok("GET", "/v1/objects/a", headers={"Range": "bytes=0-0"}, node=node) == bytes(1)
        owner.ok("PUT", "/v1/objects/a", data)
        assert owner.request("GET", "/v1/objects/a", node=node).refusal == (429, "too-many")
        owner.ok("DELETE", "/v1/objects/a")
        link, opening = owner.link(data, opens=1)
        assert node.request("POST", f"{link}/opening", opening).refusal == (429, "too-many")
    eventually(lambda: node.request("POST", f"{link}/opening", opening).body == data)


def test_a_cut_upload_leaves_nothing(relay, owner):
    with relay.nodes[0].begin(owner.prepare("PUT", "/v1/objects/a", bytes(100))) as connection:
        connection.sendall(bytes(50))
    eventually(lambda: not relay.sql("SELECT 1 FROM garbage"))
    assert not relay.files() and owner.request("GET", "/v1/objects/a").status == 404


def test_killing_a_node_in_an_upload_loses_nothing_and_leaves_nothing_for_good(relay, owner):
    old, new = os.urandom(100_000), os.urandom(1 << 20)
    owner.ok("PUT", "/v1/objects/a", old)
    kept = relay.files()
    with relay.nodes[0].begin(owner.prepare("PUT", "/v1/objects/a", new)) as connection:
        connection.sendall(new[:500_000])
        relay.nodes.pop(0).kill()
    if not relay.nodes:
        relay.start()
    assert owner.ok("GET", "/v1/objects/a") == old
    assert len(relay.sql("UPDATE garbage SET due = due - 86400 RETURNING file")) == 1
    relay.start()
    eventually(lambda: not relay.sql("SELECT 1 FROM garbage"))
    assert relay.files() == kept
    owner.ok("PUT", "/v1/objects/a", new)
    assert owner.ok("GET", "/v1/objects/a") == new


def test_an_upload_whose_file_was_swept_is_not_committed(relay, owner):
    with relay.nodes[0].begin(owner.prepare("PUT", "/v1/objects/a", b"x")) as connection:
        relay.sql("UPDATE garbage SET due = due - 86400")
        relay.launch().wait_until_ready()
        eventually(lambda: not relay.sql("SELECT 1 FROM garbage"))
        connection.sendall(b"x")
        assert Reply.read(connection).refusal == (503, "unavailable")
    eventually(lambda: not relay.files())
    assert owner.request("GET", "/v1/objects/a").status == 404


def test_a_change_on_one_node_wakes_a_watcher_on_the_other(relay, owner):
    cursor = owner.ok("GET", "/v1/changes")["cursor"]
    owner.ok("PUT", "/v1/objects/packs/a", b"x")
    assert owner.ok("GET", f"/v1/changes?after={cursor + 1}")["cursor"] == cursor
    watched = relay.nodes[-1]
    with ThreadPoolExecutor() as pool:
        watcher = pool.submit(owner.ok, "GET", f"/v1/changes?after={cursor}", node=watched)
        eventually(lambda: watched.metric("watchers") == 1)
        owner.ok("PUT", "/v1/objects/segments/a", b"x", node=relay.nodes[0])
        # Unwoken, it would answer only after 25 seconds.
        assert watcher.result(timeout=15)["cursor"] != cursor

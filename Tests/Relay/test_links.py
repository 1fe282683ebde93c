import hashlib
import os
import time
from collections import Counter

from backing import eventually
from relay import Reply

WRONG = {"verifier": "0" * 64}


def test_of_100_simultaneous_opens_of_a_link_of_three_exactly_three_get_the_file(relay, owner):
    data = os.urandom(100_000)
    link, opening = owner.link(data, opens=3)
    replies = relay.at_once([relay.nodes[0].prepare("POST", f"{link}/opening", opening) for _ in range(100)])
    assert Counter(reply.refusal for reply in replies) == {(200, None): 3, (404, "not-found"): 97}
    assert [reply.body for reply in replies if reply.status == 200] == [data] * 3
    eventually(lambda: not relay.files())
    assert owner.ok("GET", "/v1/links")["links"] == [] and owner.ok("GET", "/v1/account")["used"] == 0


def test_a_slow_reader_gets_the_whole_file_though_another_node_gave_out_the_last_open(relay, owner):
    data = os.urandom(20 << 20)
    link, opening = owner.link(data, opens=2)
    request = relay.nodes[0].prepare("POST", f"{link}/opening", opening)
    with relay.nodes[0].connect() as slow:
        slow.sendall(request.head + request.body)
        eventually(lambda: owner.ok("GET", "/v1/links")["links"][0]["opens"] == 1)
        assert relay.nodes[-1].send(request).body == data
        eventually(lambda: len(relay.sql("SELECT 1 FROM readings")) < 2)
        assert Reply.read(slow).body == data
    eventually(lambda: not relay.files())


def test_only_ten_of_many_simultaneous_wrong_tries_are_judged_and_they_lock_for_good(relay, owner):
    link, opening = owner.link(bytes(10_000))
    replies = relay.at_once([relay.nodes[0].prepare("POST", f"{link}/opening", WRONG) for _ in range(40)])
    assert Counter(reply.refusal for reply in replies) == {(403, "wrong-verifier"): 10, (410, "locked"): 30}
    assert sorted(reply.json["tries_left"] for reply in replies if reply.status == 403) == list(range(10))
    assert relay.request("POST", f"{link}/opening", opening).refusal == (410, "locked")
    assert owner.request("POST", f"{link}/renewal", {"seconds": 60}).refusal == (410, "locked")
    assert owner.ok("GET", "/v1/links")["links"][0]["locked"] and not relay.files()
    owner.ok("DELETE", link)
    assert owner.ok("GET", "/v1/account")["used"] == 0


def test_a_link_is_renewed_and_revoked_and_then_looks_like_an_expired_or_unknown_one(relay, owner):
    expired, expired_opening = owner.link(b"old")
    relay.sql("UPDATE links SET expires = expires - 3600")
    before = relay.files()
    link, opening = owner.link(b"shared", opens=5)
    assert relay.request("POST", f"{link}/opening", WRONG).json["tries_left"] == 9
    assert relay.request("POST", f"{link}/opening", {"verifier": "00"}).refusal == (400, "invalid")
    assert relay.request("POST", f"{link}/opening", opening).body == b"shared"
    assert opening["verifier"].encode() not in relay.dump()
    start = int(time.time())
    state = owner.ok("POST", f"{link}/renewal", {"seconds": 604800})
    assert owner.ok("GET", "/v1/links")["links"] == [state]
    assert start <= state.pop("expires") - 604800 <= time.time()
    assert state == {"id": link.split("/")[-1], "size": 6, "opens": 1, "limit": 5, "locked": False}

    owner.ok("DELETE", link)
    assert relay.files() == before
    tries = [(link, opening), (expired, expired_opening), ("/v1/links/" + "0" * 32, WRONG)]
    assert len({relay.request("POST", f"{path}/opening", body).body for path, body in tries}) == 1
    assert owner.request("POST", f"{expired}/renewal", {"seconds": 60}).refusal == (404, "not-found")


def test_making_a_link_can_be_repeated_and_keeps_to_its_bounds(relay):
    owner = relay.account("--quota", "4K")
    link, opening = owner.link(b"first")
    check = hashlib.sha256(bytes.fromhex(opening["verifier"])).hexdigest()
    assert owner.ok("PUT", f"{link}?check={check}&seconds=3600", b"again")["size"] == 5
    assert owner.request("PUT", f"{link}?check={check}&seconds=3600", b"longer").refusal == (409, "conflict")
    assert owner.request("PUT", f"{link}?check={'0' * 64}&seconds=3600", b"x").refusal == (409, "conflict")
    new = f"/v1/links/{'0' * 32}?check={check}"
    assert owner.request("PUT", f"{new}&seconds=1", b"x").refusal == (507, "quota")
    for terms in ["", "&seconds=0", "&seconds=604801", "&opens=0&seconds=1", "&opens=1000001&seconds=1"]:
        assert owner.request("PUT", new + terms, b"x").refusal == (400, "invalid")
    assert owner.request("POST", f"{link}/renewal", {"seconds": 604801}).refusal == (400, "invalid")
    eventually(lambda: len(relay.files()) == 1)


def test_the_id_of_a_link_that_has_ended_is_never_given_out_again(relay, owner):
    expired, _ = owner.link(b"x")
    relay.sql("UPDATE links SET expires = expires - 3600")
    (revoked, _), (used, opening) = owner.link(b"x"), owner.link(b"x", opens=1)
    owner.ok("DELETE", revoked)
    assert relay.request("POST", f"{used}/opening", opening).status == 200
    other = relay.start().account()
    eventually(lambda: not relay.sql("SELECT 1 FROM links"))
    for link in [expired, revoked, used]:
        assert other.request("PUT", f"{link}?check={'0' * 64}&seconds=60", b"forged").refusal == (409, "conflict")
        assert link.split("/")[-1] not in str(relay.sql("SELECT * FROM tombstones"))

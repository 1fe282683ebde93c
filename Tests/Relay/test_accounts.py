import secrets
import smtplib
import time
from dataclasses import replace
from urllib.parse import urlsplit

from backing import eventually
from relay import Client, Reply

# The recipient in age's own documentation.
TERMS = {"recipient": "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p", "seed": "ab" * 16}
TERMS |= {"policy": "anyone", "senders": []}
MAIL = ["--lmtp", "127.0.0.1:0", "--mail-domain", "in.example"]


def post_letter(relay, client, policy="anyone"):
    """Returns the address, and the letter's path."""
    address, lmtp = client.ok("PUT", "/v1/inbox", TERMS | {"policy": policy})["address"], relay.next_node().lmtp
    with smtplib.LMTP("127.0.0.1", urlsplit(lmtp).port, "localhost") as server:
        server.sendmail("a@b.example", [address], "From: a@b.example\n\nHello\n")
    return address, "/v1/letters/" + client.ok("GET", "/v1/letters")["letters"][-1]["id"]


def test_an_invite_made_before_the_start_makes_exactly_one_account(unstarted):
    invite, late = unstarted.invite(), unstarted.invite("--expires", "1h")
    unstarted.sql(f"UPDATE invites SET expires = expires - 3600 WHERE expires < {int(time.time()) + 4000}")
    relay = unstarted.start()
    assert invite.encode() not in relay.dump()
    clients = [Client(relay) for _ in range(10)]
    assert clients[0].request("GET", "/v1/account").refusal == (401, "no-account")
    assert clients[0].request("POST", "/v1/account", {"invite": late}).refusal == (403, "invite")
    replies = relay.at_once([client.prepare("POST", "/v1/account", {"invite": invite}) for client in clients])
    assert sorted(reply.refusal for reply in replies) == [(204, None)] + [(403, "invite")] * 9

    winner, spare = clients[[reply.status for reply in replies].index(204)], {"invite": relay.invite()}
    winner.ok("POST", "/v1/account", spare)
    Client(relay).ok("POST", "/v1/account", spare)
    assert len(relay.command("accounts").splitlines()) == 1 + 2


def test_a_request_is_accepted_once_on_all_nodes_and_after_a_restart(relay, owner):
    request = owner.prepare("PUT", "/v1/objects/a", b"x")
    assert relay.nodes[0].send(request).status == 204
    owner.ok("DELETE", "/v1/objects/a")
    for node in [*relay.nodes, relay.launch(host=relay.nodes[0].host).wait_until_ready()]:
        assert node.send(request).refusal == (401, "replayed")
    assert owner.request("GET", "/v1/objects/a").status == 404


def test_an_altered_request_has_no_effect(relay, owner):
    node, other = relay.nodes[0], relay.account()
    request = owner.prepare("PUT", "/v1/objects/a", b"x")
    parts = request.headers["Authorization"].split(".")
    changes = ["Coffer " + other.key, str(int(parts[1]) + 1), "0" * 32, "0" * 64, "0" * 128]
    headers = [".".join(parts[:index] + [change] + parts[index + 1 :]) for index, change in enumerate(changes)]
    altered = [replace(request, headers=request.headers | {"Authorization": text}) for text in headers + ["", "x"]]
    altered += [replace(request, target="/v1/objects/b"), replace(request, body=b"y")]
    altered += [replace(owner.prepare("GET", "/v1/objects/a"), method="DELETE")]
    altered += [replace(owner.prepare("GET", "/v1/changes"), target="/v1/changes?after=9")]
    altered += [replace(owner.prepare("PUT", "/v1/objects/a", b"x", {"Content-Length": 0}), body=b"")]
    altered += [owner.prepare("PUT", "/v1/objects/a", b"x", host="other.example")]
    move = owner.prepare("POST", "/v1/account/key", owner.move_to(Client(relay)))
    altered += [replace(move, body=owner.prepare("POST", "/", owner.move_to(Client(relay))).body)]
    for each in altered:
        assert node.send(each).refusal == (401, "signature"), each
    assert owner.request("PUT", "/v1/objects/a", b"x", {"Host": "other.example"}).refusal == (400, "invalid")
    assert owner.ok("GET", "/v1/objects")["objects"] == []
    eventually(lambda: not relay.files())


def test_a_clock_may_be_five_minutes_off(owner):
    answers = [owner.request("GET", "/v1/account", skew=skew).refusal for skew in [-302, -270, 300, 330]]
    assert answers == [(401, "clock"), (200, None), (200, None), (401, "clock")]


def test_no_account_reaches_what_is_anothers(unstarted):
    relay = unstarted.start(*MAIL)
    owner, other = relay.account(), relay.account()
    owner.ok("PUT", "/v1/objects/a", b"mine")
    (link, opening), (address, letter) = owner.link(b"shared"), post_letter(relay, owner)

    assert [other.ok("GET", f"/v1/{kind}")[kind] for kind in ["objects", "links", "letters"]] == [[], [], []]
    attempts = [
        ("GET", "/v1/objects/a"),
        ("GET", letter),
        ("DELETE", link),
        ("POST", f"{link}/renewal", {"seconds": 1}),
    ]
    for attempt in attempts:
        assert other.request(*attempt).refusal == (404, "not-found")
    check = relay.sql("SELECT digest FROM links")[0][0]
    assert other.request("PUT", f"{link}?check={check}&seconds=1", b"x").refusal == (409, "conflict")
    assert other.ok("PUT", "/v1/inbox", TERMS)["address"] != address
    other.ok("PUT", "/v1/objects/a", b"theirs")
    for path in ["/v1/objects/a", letter, "/v1/inbox"]:
        other.ok("DELETE", path)
    other.ok("PUT", "/v1/account/deletion")

    assert owner.ok("GET", "/v1/objects/a") == b"mine"
    assert owner.ok("GET", letter).startswith(b"age-encryption.org/v1")
    assert owner.ok("GET", "/v1/account")["inbox"]["address"] == address
    assert relay.request("POST", f"{link}/opening", opening).body == b"shared"

    relay.nodes[0].stop()
    for private in [owner.key, link.split("/")[-1], opening["verifier"], address.split("@")[0], "a@b.example"]:
        assert private not in relay.log.read_text()


def test_a_guest_reaches_only_a_few_small_objects_for_pairing_and_not_for_long(relay, owner):
    guest, other = Client(relay), relay.account()
    owner.ok("PUT", f"/v1/guests/{guest.key}")
    owner.ok("PUT", "/v1/objects/segments/a", b"kept")
    for number in range(16):
        guest.ok("PUT", f"/v1/objects/pairing/{number}", b"hello")
    assert owner.ok("GET", "/v1/objects/pairing/0") == guest.ok("GET", "/v1/objects/pairing/0") == b"hello"
    assert guest.request("PUT", "/v1/objects/pairing/16", b"").refusal == (403, "forbidden")
    guest.ok("DELETE", "/v1/objects/pairing/0")
    assert guest.request("PUT", "/v1/objects/pairing/0", bytes((128 << 10) + 1)).refusal == (413, "too-large")
    attempts = [(method, "/v1/objects/segments/a") for method in ["GET", "DELETE"]]
    attempts += [("GET", f"/v1/{path}") for path in ["objects", "objects/pairing", "account", "links", "letters"]]
    attempts += [("PUT", f"/v1/guests/{'0' * 64}"), ("PUT", "/v1/account/deletion"), ("PUT", "/v1/objects/a", b"")]
    attempts += [("POST", "/v1/account/key", guest.move_to(Client(relay)))]
    for attempt in attempts:
        assert guest.request(*attempt).refusal == (401, "no-account"), attempt
    for taken in [guest, owner, other]:
        assert other.request("PUT", f"/v1/guests/{taken.key}").refusal == (409, "conflict")
    assert [owner.request("PUT", f"/v1/guests/{secrets.token_hex(32)}").status for _ in range(8)] == [204] * 7 + [403]

    relay.sql("UPDATE keys SET expires = expires - 900")
    assert guest.request("GET", "/v1/objects/pairing/1").refusal == (401, "no-account")


def test_admitting_a_key_as_a_guest_keeps_it_from_neither_registering_nor_taking_over_an_account(relay, owner):
    newcomer, new, squatter = Client(relay), Client(relay), relay.account()
    for client in [newcomer, new]:
        squatter.ok("PUT", f"/v1/guests/{client.key}")
    assert newcomer.request("POST", "/v1/account", {"invite": ""}).refusal == (403, "invite")
    newcomer.ok("POST", "/v1/account", {"invite": relay.invite("--quota", "1M")})
    assert newcomer.ok("GET", "/v1/account")["quota"] == 1 << 20
    owner.ok("PUT", "/v1/objects/a", b"kept")
    owner.ok("POST", "/v1/account/key", owner.move_to(new))
    assert new.ok("GET", "/v1/objects/a") == b"kept"


def test_an_account_leaves_only_so_many_retired_keys_and_tombstones_a_day(relay, owner):
    for kind, count in [("move", 99), ("link", 999)]:
        relay.sql(f"""WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {count})
            INSERT INTO tallies SELECT id, '{kind}', created + 86400 FROM accounts, counted""")
    new = Client(relay)
    owner.ok("POST", "/v1/account/key", owner.move_to(new))
    new.ok("DELETE", new.link(b"x")[0])
    further = [("PUT", f"/v1/links/{'0' * 32}?check={'0' * 64}&seconds=1", b"x")]
    further += [("POST", "/v1/account/key", new.move_to(Client(relay)))]
    assert [new.request(*each).refusal for each in further] == [(403, "forbidden")] * 2
    relay.sql("UPDATE tallies SET expires = expires - 86400")
    assert [new.request(*each).status for each in further] == [200, 204]


def test_a_rotation_shuts_out_the_old_key_its_guests_and_its_unfinished_upload(relay, owner):
    new, guest, other = Client(relay), Client(relay), relay.account()
    owner.ok("PUT", "/v1/objects/a", b"kept")
    owner.ok("PUT", f"/v1/guests/{guest.key}")
    assert owner.request("POST", "/v1/account/key", other.move_to(new)).refusal == (400, "invalid")
    assert owner.request("POST", "/v1/account/key", owner.move_to(other)).refusal == (409, "conflict")
    with relay.nodes[0].begin(owner.prepare("PUT", "/v1/objects/a", b"late")) as connection:
        owner.ok("POST", "/v1/account/key", owner.move_to(new), node=relay.nodes[-1])
        connection.sendall(b"late")
        assert Reply.read(connection).refusal == (403, "moved")
    assert new.ok("GET", "/v1/objects/a") == b"kept"
    assert owner.request("GET", "/v1/objects/a").refusal == (403, "moved")
    assert owner.request("POST", "/v1/account", {"invite": relay.invite()}).refusal == (403, "moved")
    assert new.request("POST", "/v1/account/key", new.move_to(owner)).refusal == (409, "conflict")
    assert guest.request("GET", "/v1/objects/pairing/a").refusal == (401, "no-account")


def test_deletion_revokes_links_at_once_can_be_cancelled_and_takes_the_rest_after_seven_days(unstarted):
    relay = unstarted.start(*MAIL)
    owner, other = relay.account(), relay.account()
    other.ok("PUT", "/v1/objects/a", b"kept")
    kept = relay.files()
    owner.ok("PUT", "/v1/objects/a", b"x")
    post_letter(relay, owner)
    (link, opening), cursor, before = owner.link(b"shared"), owner.ok("GET", "/v1/changes"), int(time.time())

    date = owner.ok("PUT", "/v1/account/deletion")["deletion"]
    assert before <= date - 7 * 86400 <= time.time()
    assert owner.ok("GET", "/v1/changes") != cursor
    assert relay.request("POST", f"{link}/opening", opening).status == 404 and len(relay.files()) == 3
    assert owner.request("PUT", f"{link}?check={'0' * 64}&seconds=1", b"").refusal == (403, "forbidden")
    relay.sql("UPDATE accounts SET deletion = deletion - 100")
    assert owner.ok("PUT", "/v1/account/deletion")["deletion"] == date - 100
    owner.ok("DELETE", "/v1/account/deletion")
    assert "deletion" not in owner.ok("GET", "/v1/account")

    other.ok("PUT", "/v1/account/deletion")
    relay.sql("UPDATE accounts SET deletion = deletion + 3600")
    owner.ok("PUT", "/v1/account/deletion")
    relay.sql("UPDATE accounts SET deletion = deletion - 7 * 86400")
    relay.start()
    eventually(lambda: relay.files() == kept)
    assert owner.request("GET", "/v1/account").refusal == (401, "no-account")
    assert other.ok("GET", "/v1/objects/a") == b"kept"
    tables = ["accounts", "keys", "objects", "letters", "tallies", "inboxes"]
    assert relay.sql("SELECT " + ", ".join(f"(SELECT COUNT(*) FROM {table})" for table in tables)) == [list("111000")]


def test_the_sweep_takes_what_has_had_its_time_and_nothing_else(unstarted):
    relay = unstarted.start(*MAIL)
    owner = relay.account()
    owner.ok("PUT", "/v1/objects/a", b"x")
    post_letter(relay, owner)
    kept, used = relay.files(), owner.ok("GET", "/v1/account")["used"]
    post_letter(relay, owner, policy="hold")
    owner.ok("PUT", "/v1/objects/pairing/a", b"x")
    owner.ok("PUT", f"/v1/guests/{'0' * 64}")
    owner.link(b"x")
    relay.invite()
    day = 86400
    lives = dict(nonces=600, invites=7 * day, keys=900, tallies=day, links=3600, objects=3600, letters=30 * day)
    for table, life in lives.items():
        relay.sql(f"UPDATE {table} SET expires = expires - {life}")
    relay.start()
    eventually(lambda: relay.files() == kept)
    assert not relay.sql(" UNION ".join(f"SELECT 1 FROM {table} WHERE expires IS NOT NULL" for table in lives))
    state = owner.ok("GET", "/v1/account")
    assert (state["used"], state["waiting"], state["held"], state["takes_mail"]) == (used, 1, 0, False)
    assert owner.request("PUT", "/v1/inbox", TERMS).refusal == (403, "forbidden")

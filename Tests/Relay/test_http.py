import base64
import hashlib
import json
import os
import re
import select
import socket
import sqlite3
import ssl
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

from backing import ROOT, eventually
from relay import Relay, Reply, Request

ID, CHECK = "ab" * 16, "cd" * 32


def test_the_routes_are_those_of_the_openapi_file(relay):
    paths = json.loads((ROOT / "docs/relay-openapi.json").read_text())["paths"]
    operations = {
        f"{method.upper()} {path}": item[method]
        for path, item in paths.items()
        for method in item.keys() - {"parameters"}
    }
    served = set(re.findall(r'route="([A-Z]+ [^"]+)"', relay.request("GET", "/metrics").body.decode()))
    assert served == set(operations)
    for name, operation in operations.items():
        method, path = name.format(id=ID, guest=CHECK, key="a/b", file="main.js").split()
        types = list(operation.get("requestBody", {}).get("content", {}))
        reply = relay.request(method, path, *([b"{}", {"Content-Type": types[0]}] if types else []))
        if operation.get("security") != []:
            assert reply.refusal == (401, "signature"), name
        else:
            assert reply.status == (400 if types else 200), name


def test_a_route_has_one_spelling(relay, owner):
    targets = ["/v1/relay/", "//v1/relay", "/v1//relay", "/V1/relay", "/v1/%72elay", "/v1/./relay", "/v1/relay?", "?"]
    targets += [
        "/v1/relay?a=1",
        f"http://{relay.nodes[0].host}/v1/relay",
        "/link/",
        "/link/index.html",
        "/link/../link",
    ]
    keys = ["", "A", "a/", "a//b", "a/../b", ".", "a%2Fb", "%61", "é", "a" * 256, "/".join("a" * 9)]
    targets += [f"/v1/objects/{key}" for key in keys] + [f"/v1/letters/{ID.upper()}", f"/v1/letters/{ID}00"]
    queries = ["prefix=a%2F&after=a", "after=a&after=b", "prefix=a/", "prefix=a%2f", "prefix=a", "prefix=", "after=a&"]
    targets += [f"/v1/objects?{query}" for query in queries]
    targets += [f"/v1/changes?after={number}" for number in ["01", "+1", "-1", "9" * 30]]
    for target in targets:
        assert owner.request("GET", target).refusal == (404, "no-route"), target
    for method in ["OPTIONS", "POST", "get"]:
        assert owner.request(method, "/v1/relay").refusal == (404, "no-route")
    for key in ["a" * 255, "/".join("a" * 8), "..."]:
        assert owner.request("GET", f"/v1/objects/{key}").refusal == (404, "not-found")


def test_types_sizes_and_framing_are_checked_before_the_body(relay, owner):
    node, asking = relay.nodes[0], {"Expect": "100-continue"}

    def head_alone(request):
        return node.send(Request(request.method, request.target, request.headers)).refusal

    def put(headers):
        return head_alone(owner.prepare("PUT", "/v1/objects/a", b"x", headers))

    assert put(asking | {"Content-Type": "application/json"}) == (415, "invalid")
    assert put({"Content-Length": (1 << 30) + 1}) == (413, "too-large")
    assert put({"Transfer-Encoding": "chunked"}) == (411, "invalid")
    assert put({"Content-Length": "01"}) == (400, "invalid")
    for repeated in [{"host": node.host}, {"content-length": 1}, {"authorization": "x"}]:
        assert put(repeated) == (400, "invalid")
    assert head_alone(owner.prepare("PUT", "/v1/objects/a")) == (411, "invalid")
    assert head_alone(node.prepare("POST", "/v1/account", {"invite": "a" * 4096}, asking)) == (413, "too-large")
    with node.connect() as connection:
        connection.sendall(node.prepare("PUT", "/v1/objects/a", b"x", asking).head)
        assert connection.recv(12) == b"HTTP/1.1 401"
    opening = f"/v1/links/{ID}/opening"
    assert node.request("POST", opening, {"verifier": CHECK}, {"Content-Type": "text/plain"}).status == 415
    assert node.request("POST", opening, b"[" * 4096, {"Content-Type": "application/json"}).refusal == (400, "invalid")
    assert node.request("GET", "/v1/relay", b"x").refusal == (413, "too-large")


def test_every_answer_is_inert_and_the_viewer_has_a_strict_policy(relay, owner):
    owner.ok("PUT", "/v1/objects/a", b"<script>")
    for target in ["/v1/relay", "/v1/objects/a", "/nothing", "/link", "/link/main.js"]:
        headers = owner.request("GET", target, headers={"Origin": "https://other.example"}).headers
        assert headers["Strict-Transport-Security"] == "max-age=31536000"
        assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == ("no-store", "nosniff")
        assert not [name for name in headers if name.lower().startswith(("access-control", "set-cookie"))]
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy
        assert ("script-src 'self'" if "link" in target else "sandbox") in policy


def test_an_account_has_a_rate_of_its_own(unstarted):
    relay = unstarted.start("--account-rate", "3")
    owner, other, node = relay.account(), relay.account(), relay.nodes[0]
    replies = [owner.request("GET", "/v1/account", node=node) for _ in range(4)]
    assert [reply.refusal for reply in replies] == [(200, None)] * 3 + [(429, "too-many")]
    assert 1 <= int(replies[-1].headers["Retry-After"]) <= 20
    other.ok("GET", "/v1/account", node=node)


def test_an_address_has_a_rate_and_only_a_trusted_proxy_can_name_another(unstarted):
    flags = ["--address-rate", "2", "--guess-rate", "1", "--trusted-proxy", "127.0.0.8/30"]
    node = unstarted.launch(*flags, "--metrics-from", "192.0.2.64/26", host="relay.example").wait_until_ready()

    def statuses(source, *clients, request=("GET", "/v1/relay", None), **headers):
        requests = [node.prepare(*request, headers | {"X-Forwarded-For": client}) for client in clients]
        return [node.send(each, source).status for each in requests]

    proxy = "127.0.0.9"
    assert statuses("127.0.0.2", "192.0.2.1", "192.0.2.2", "192.0.2.3") == [200, 200, 429]
    assert statuses(proxy, "192.0.2.1", "192.0.2.2", "192.0.2.3", "nonsense") == [200, 200, 200, 400]
    assert statuses(proxy, "192.0.2.1, 127.0.0.10", "192.0.2.9, 192.0.2.1") == [200, 429]
    assert statuses(proxy, "2001:db8::1", "2001:db8::2", "2001:db8::3:4", "2001:db8:0:1::1") == [200, 200, 429, 200]
    guess = ("POST", f"/v1/links/{ID}/opening", {"verifier": CHECK})
    assert statuses(proxy, "192.0.2.4", "192.0.2.4", request=guess) == [404, 429]

    renamed = {"Host": "inside", "X-Forwarded-Host": "relay.example"}
    assert statuses(proxy, "192.0.2.5", **renamed) + statuses("127.0.0.3", "192.0.2.5", **renamed) == [200, 400]
    metrics = ("GET", "/metrics", None)
    assert statuses(proxy, "192.0.2.6", "127.0.0.4", "192.0.2.70", request=metrics) == [403, 403, 200]
    assert statuses("127.0.0.5", "192.0.2.70", request=metrics) == [403]


def is_cut_off(connection):
    try:
        return bool(select.select([connection], [], [], 0)[0]) and connection.recv(1) == b""
    except ConnectionError:
        return True


def test_an_address_has_only_so_many_connections(unstarted):
    node = unstarted.launch("--address-connections", "2").wait_until_ready()
    greeting = node.prepare("GET", "/v1/relay")
    with node.connect() as first, node.connect(), node.connect() as third:
        eventually(lambda: is_cut_off(third), seconds=20)
        assert node.send(greeting, "127.0.0.2").status == 200
        first.sendall(greeting.head)
        assert Reply.read(first).status == 200


def test_clients_that_stall_or_trickle_are_cut_off_but_a_watcher_and_a_steady_upload_are_not(unstarted):
    relay = unstarted.start()
    owner, node = relay.account(), relay.launch("--timeout", "2s", host=relay.nodes[0].host).wait_until_ready()
    upload = owner.prepare("PUT", "/v1/objects/segments/a", bytes(10 << 20))
    with (
        node.connect() as watcher,
        node.begin(upload) as steady,
        node.connect() as silent,
        node.connect() as head,
        node.begin(owner.prepare("PUT", "/v1/objects/a", bytes(10_000))) as body,
    ):
        watcher.sendall(owner.prepare("GET", "/v1/changes?after=0").head)
        head.sendall(b"GET /v1/relay HTTP/1.1\r\nSlow: ")
        slow, sent = [head, body], 0
        while slow := [connection for connection in slow if not is_cut_off(connection)]:
            assert sent < len(upload.body), "a client that trickles was never cut off"
            for connection in slow:
                with suppress(ConnectionError):
                    connection.send(b"a")
            steady.sendall(bytes(1 << 15))
            sent += 1 << 15
            time.sleep(0.1)
        eventually(lambda: is_cut_off(silent))
        steady.sendall(upload.body[sent:])
        assert Reply.read(steady).status == 204
        assert Reply.read(watcher).json == {"cursor": 1}


def test_the_time_that_the_relay_itself_takes_is_not_held_against_a_client(tmp_path):
    with closing(Relay(tmp_path)) as relay:
        request = relay.start("--timeout", "2s").account().prepare("PUT", "/v1/objects/a", bytes(100_000))
        with closing(sqlite3.connect(tmp_path / "data/relay.db")) as writer, relay.nodes[0].connect() as connection:
            writer.execute("BEGIN IMMEDIATE")
            connection.sendall(request.head)
            time.sleep(2.5)
            writer.rollback()
            time.sleep(0.2)
            connection.sendall(request.body)
            assert Reply.read(connection).status == 204


def test_a_steady_reader_outlasts_the_timeout_and_one_that_trickles_is_cut_off(unstarted):
    relay = unstarted.start()
    owner, node = relay.account(), relay.launch("--timeout", "2s", host=relay.nodes[0].host).wait_until_ready()
    data = bytes(16 << 20)
    owner.ok("PUT", "/v1/objects/a", data)
    with node.connect() as steady, socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        slow.connect(("127.0.0.1", node.port))
        for connection in [steady, slow]:
            connection.sendall(owner.prepare("GET", "/v1/objects/a").head)
        # The server's end leaves the state ESTABLISHED, long before the client has read its way to that news.
        ends = re.compile(f":{node.port:04X} 0100007F:{slow.getsockname()[1]:04X} 01 ")
        with steady.makefile("rb") as stream:
            while stream.readline() != b"\r\n":
                pass
            left = len(data)
            while ends.search(Path("/proc/net/tcp").read_text()):
                assert left > 0, "a client that trickles was never cut off"
                slow.recv(100)
                left -= len(stream.read(min(left, 1 << 18)))
                time.sleep(0.1)
            while left > len(data) // 2:
                assert len(stream.read(1 << 18)) == 1 << 18
                left -= 1 << 18
                time.sleep(0.1)
            assert len(stream.read(left)) == left


def test_it_speaks_tls_itself_and_gives_the_pin_of_its_key(relay, owner, tmp_path):
    def openssl(words):
        return subprocess.check_output(["openssl", *words.split()], cwd=tmp_path, stderr=subprocess.DEVNULL)

    for name in ["own", "other"]:
        openssl(f"""req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key -out {name}.pem
            -subj /CN=relay -addext subjectAltName=DNS:localhost""")
    flags = ["--tls-cert", tmp_path / "own.pem", "--tls-key"]
    assert relay.launch(*flags, tmp_path / "other.key").failure() == 1
    node, data = relay.launch(*flags, tmp_path / "own.key").wait_until_ready(), os.urandom(300_000)
    assert node.url.startswith("https://")
    pin = base64.b64encode(hashlib.sha256(openssl("pkey -in own.key -pubout -outform DER")).digest()).decode()
    assert f"sha256//{pin}\n" in relay.log.read_text()
    trust = ssl.create_default_context(cafile=tmp_path / "own.pem")
    with trust.wrap_socket(node.connect(), server_hostname="localhost") as connection:
        connection.sendall(owner.prepare("PUT", "/v1/objects/a", data, node=node).head + data)
        assert Reply.read(connection).status == 204
        connection.sendall(owner.prepare("GET", "/v1/objects/a", headers={"Range": "bytes=9-"}, node=node).head)
        assert Reply.read(connection).body == data[9:]

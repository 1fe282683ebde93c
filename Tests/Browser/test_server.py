"""What the server refuses and how it answers, seen without a browser."""

import hashlib
import http.client
import json
import os
import random
import signal
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, quote, urlsplit

import pytest


class Client:
    def __init__(self, url):
        self.url = urlsplit(url)
        self.token = parse_qs(self.url.query)["token"][0]

    def connect(self):
        if self.url.scheme == "http":
            return http.client.HTTPConnection(self.url.netloc, timeout=30)
        # The certificate is known by its fingerprint alone, which a test compares.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return http.client.HTTPSConnection(self.url.netloc, timeout=30, context=context)

    def ask(self, method, path, body=None, headers=None, token=True):
        connection = self.connect()
        given = {"Authorization": f"Bearer {self.token}"} if token else {}
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, given | (headers or {}))
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def upload(self, name, content, path="/api/items"):
        return self.ask("POST", path, content, {"Coffer-File": quote(json.dumps({"name": name}))})

    def add(self, name, content):
        return json.loads(self.upload(name, content).body)["added"][0]["id"]


@pytest.fixture
def app(vault):
    return Client(vault.serve("ui", "--no-open"))


def test_a_request_needs_the_token_and_the_servers_own_host_and_origin(vault, app):
    other = Client(vault.serve("ui", "--no-open"))
    for path in ["/", "/api/state", "/api/items", f"/app/{other.token}/index.html", f"/?token={other.token}"]:
        assert app.ask("GET", path, token=False).status == 401, path
    assert app.ask("POST", f"/api/lock?token={app.token}", {}, token=False).status == 401
    foreign = [{"Host": "example.org"}, {"Host": f"example.org:{app.url.port}"}, {"Origin": "null"}]
    for headers in [*foreign, {"Origin": "http://example.org"}, {"Origin": f"http://{other.url.netloc}"}]:
        assert app.ask("POST", "/api/lock", {}, headers).status == 403, headers
    answer = app.ask("GET", "/api/state", headers={"Origin": f"http://{app.url.netloc}"})
    assert json.loads(answer.body)["state"] == "open"


def test_nothing_is_cached_and_a_stored_page_cannot_run(app):
    page = app.ask("GET", "/")
    assert "default-src 'none'; script-src 'self';" in page.headers["Content-Security-Policy"]
    answers = [page, app.ask("GET", "/api/items"), app.ask("GET", "/", token=False)]
    script = b"<script>alert(1)</script>"
    for name, content in [
        ("a.html", b"<html>" + script),
        ("a.svg", b'<svg xmlns="http://www.w3.org/2000/svg">' + script),
    ]:
        stored = app.ask("GET", f"/api/items/{app.add(name, content)}/original")
        assert (stored.body, stored.headers["Content-Type"]) == (content, "application/octet-stream")
        assert stored.headers["Content-Disposition"] == "attachment"
        assert stored.headers["Content-Security-Policy"].endswith("sandbox")
        answers.append(stored)
    assert {(each.headers["Cache-Control"], each.headers["X-Content-Type-Options"]) for each in answers} == {
        ("no-store", "nosniff")
    }


def test_a_range_is_that_part_of_the_file(app):
    content = random.Random(1).randbytes(3_000_000)
    path = f"/api/items/{app.add('film.bin', content)}/original"
    for header, part in [("0-0", content[:1]), ("65530-1200000", content[65530:1200001]), ("-5", content[-5:])]:
        answer = app.ask("GET", path, headers={"Range": f"bytes={header}"})
        assert (answer.status, answer.body) == (206, part), header
    assert app.ask("GET", path, headers={"Range": "bytes=2999990-"}).headers["Content-Range"] == (
        "bytes 2999990-2999999/3000000"
    )
    assert app.ask("GET", path, headers={"Range": "bytes=3000000-"}).status == 416
    assert app.ask("GET", path, headers={"Range": "bytes=9-2,x"}).body == content


def test_bad_requests_get_a_reason_and_store_nothing(vault, app):
    for path, length in [("/api/search", 2**20 + 1), ("/api/notes", 2**26 + 1)]:
        assert app.ask("POST", path, headers={"Content-Length": str(length)}).status == 413
    for body in [b"{", b"[]", b"\xff", b'{"items": "x"}', b'{"items": ["x"]}', b"[" * 100_000]:
        answer = app.ask("POST", "/api/items/trash", body)
        assert (answer.status, json.loads(answer.body)["error"]["code"]) == (400, "invalid"), body[:20]
    cut = app.connect()
    headers = {"Authorization": f"Bearer {app.token}", "Coffer-File": quote('{"name":"a"}'), "Content-Length": "9999"}
    cut.request("POST", "/api/items", b"half", headers)
    cut.sock.shutdown(socket.SHUT_WR)
    assert cut.sock.recv(1) == b""
    cut.close()
    assert vault.json("ls") == []


def test_a_lock_from_outside_ends_the_apps_access(vault, app):
    item = app.add("a.txt", b"zanzibar")
    offer = json.loads(app.ask("POST", f"/api/items/{item}/export", {}).body)["url"]
    vault.run("lock")
    for path in ["/api/items", f"/api/items/{item}/original", offer]:
        assert app.ask("GET", path).status == 423, path


def test_a_phone_gets_in_once_and_can_only_upload(vault, app):
    offer = json.loads(app.ask("POST", "/api/receive", {}).body)
    phone = Client(offer["url"])
    connection = phone.connect()
    connection.connect()
    assert hashlib.sha256(connection.sock.getpeercert(True)).hexdigest() == "".join(
        letter for letter in offer["fingerprint"].lower() if letter.isalnum()
    )
    connection.close()
    assert phone.upload("a.txt", b"early", f"/{phone.token}/upload").status == 401
    home = phone.ask("GET", f"/?token={phone.token}").headers["Location"]
    assert phone.ask("GET", f"/?token={phone.token}").status == 401
    assert phone.upload("../../a.txt", b"zanzibar", home + "upload").body == b"{}"
    assert [item["name"] for item in vault.json("ls")] == ["a.txt"]
    for path in ["codes", "api/items", "../index.html"]:
        assert phone.ask("GET", home + path).status == 404, path
    vault.run("lock")
    try:
        assert phone.upload("b.txt", b"late", home + "upload").status == 410
    except OSError:
        pass  # It has stopped listening already.
    vault.unlock()
    assert len(vault.json("ls")) == 1


def wait_for(app, path, state):
    deadline = time.monotonic() + 30
    while json.loads(app.ask("GET", path).body)["state"] != state:
        assert time.monotonic() < deadline, f"{path} never became {state}"
        time.sleep(0.1)


def test_the_idle_time_follows_the_command_line(vault, app):
    wait_for(app, "/api/state", "open")
    vault.run("config", "set", "lock.idle", "1s")
    wait_for(app, "/api/state", "locked")


@pytest.mark.parametrize("change", ["mode", "interrupt"])
def test_a_pairing_under_way_ends_with_a_stricter_mode_or_the_newcomers_app(vault, app, empty_vault, change):
    other = empty_vault()
    newcomer = Client(other.serve("ui", "--no-open"))
    code = json.loads(app.ask("POST", "/api/pairing", {"passphrase": vault.passphrase}).body)["code"]
    with ThreadPoolExecutor() as pool:
        joining = pool.submit(newcomer.ask, "POST", "/api/join", {"code": code, "passphrase": other.passphrase})
        wait_for(app, "/api/pairing", "asking")
        if change == "mode":
            vault.run("mode", "travel")
            app.ask("POST", "/api/pairing/answer", {"approve": True})
            assert joining.result().status != 200
        else:
            other.servers[0].terminate()
            other.servers[0].wait(20)
    assert not (other.path / "vault/vault.json").exists()


def test_the_browser_is_started_with_a_ticket_that_works_once_and_for_no_other_user(vault):
    vault.write(
        "xdg-open", f'#!/bin/sh\necho "$1" >{vault.path}/opening && mv {vault.path}/opening {vault.path}/opened\n'
    ).chmod(0o700)
    vault.environment |= {"PATH": f"{vault.path}:{vault.environment['PATH']}", "BROWSER": "any"}
    app = Client(vault.serve("ui"))
    deadline = time.monotonic() + 30
    while not (vault.path / "opened").exists():
        assert time.monotonic() < deadline, "no browser was started"
        time.sleep(0.1)
    opened = (vault.path / "opened").read_text().strip()
    assert app.token not in opened
    if os.geteuid() == 0:
        other = subprocess.check_output(["curl", "-qsi", "--noproxy", "*", opened], user="nobody", text=True)
        assert other.startswith("HTTP/1.1 401") and app.token not in other
    first, second = (app.ask("GET", f"/?{urlsplit(opened).query}", token=False) for _ in range(2))
    assert (first.headers["Location"], second.status) == (f"/?token={app.token}", 401)
    assert second.headers["Content-Type"].startswith("text/plain") and b"open the address" in second.body


@pytest.mark.parametrize("is_unlocked_by_app", [False, True])
def test_stopping_the_app_locks_only_what_it_unlocked(vault, is_unlocked_by_app):
    if is_unlocked_by_app:
        vault.run("lock")
    app = Client(vault.serve("ui", "--no-open"))
    if is_unlocked_by_app:
        app.ask("POST", "/api/unlock", {"passphrase": vault.passphrase})
    wait_for(app, "/api/state", "open")
    vault.servers[0].send_signal(signal.SIGINT)
    vault.servers[0].wait(20)
    assert vault.json("status", check=False)["locked"] == is_unlocked_by_app

import re
import signal
import socket
from pathlib import Path

import pytest
from backing import ROOT, Postgres, eventually
from relay import Reply, run


@pytest.mark.parametrize(
    "words",
    [
        "",
        "start",
        "serve",
        "serve --data D --listen 4100",
        "serve --data D --listen 0.0.0.0:0",
        "serve --data D --tls-cert F",
        "serve --data D --lmtp 127.0.0.1:0",
        "serve --data D --url https://relay.example/path",
        "serve --data D --trusted-proxy 192.0.2.0/33",
        "serve --data D --account-rate 0",
        "invite --data",
        "invite --data D --data D",
        "invite --data D --quota 99999999999T",
        "invite --data D --listen 127.0.0.1:0",
        "quota --data D 1G",
    ],
)
def test_wrong_usage_exits_with_2_and_makes_nothing(words, tmp_path):
    result = run(*[tmp_path / "data" if word == "D" else word for word in words.split()])
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "--help" in result.stderr


def test_the_manual_has_every_option():
    manual = (ROOT / "docs/relay-server.md").read_text()
    options = set(re.findall(r"^  (--[a-z-]+)", run("--help").stdout, re.MULTILINE))
    assert "--data" in options and options <= set(re.findall(r"--[a-z-]+", manual))
    assert re.fullmatch(r"coffer-relay \d+\.\d+\.\d+\n", run("--version").stdout)


def test_nodes_that_start_together_make_one_schema_and_none_runs_on_a_later_one(unstarted):
    for node in [unstarted.launch() for _ in range(4)]:
        assert node.wait_until_ready().request("GET", "/healthz").body == b"ok\n"
    assert unstarted.sql("SELECT version FROM migrations") == [["1"]]
    assert re.search(r"Max core file size +0 +0", Path(f"/proc/{node.process.pid}/limits").read_text())
    unstarted.sql("INSERT INTO migrations VALUES (1000)")
    assert unstarted.launch().failure() == 1
    assert "schema 1000" in unstarted.log.read_text()


def test_a_node_does_not_start_or_pass_for_healthy_with_a_file_store_that_is_not_its_databases(relay, tmp_path):
    own = relay.storage
    if relay.bucket:
        relay.storage = [relay.bucket.location(relay.name + "x") if "s3://" in str(word) else word for word in own]
    else:
        (tmp_path / "data/files").rename(tmp_path / "away")
    assert relay.launch().failure() == 1
    assert "not this database's" in relay.log.read_text()
    relay.storage = own
    if not relay.bucket:
        assert relay.request("GET", "/healthz").status == 503
        (tmp_path / "away").rename(tmp_path / "data/files")
    assert relay.request("GET", "/healthz").status == 200
    relay.sql("DELETE FROM identity")
    assert relay.launch().failure() == 1
    assert relay.request("GET", "/healthz").status == 503


def test_a_mistyped_database_is_named_as_the_cause(relay, tmp_path):
    if not relay.postgres:
        assert "there was no relay in" in run("invite", "--data", tmp_path / "mistyped").stderr
        return
    url = relay.postgres.url(relay.name)
    for right, wrong, cause in [
        (Postgres.PASSWORD, "mistyped", "password authentication failed"),
        ("/postgres?", "/mistyped?", "database … does not exist"),
    ]:
        (tmp_path / "wrong").write_text(url.replace(right, wrong))
        said = run("accounts", "--database-file", tmp_path / "wrong").stderr
        assert cause in said and "mistyped" not in said


def test_a_shutdown_answers_watchers_at_once_and_lets_an_upload_finish(relay, owner):
    node = relay.nodes[0]

    def is_refusing():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", node.port)) != 0

    with node.connect(), node.connect() as watcher, node.begin(owner.prepare("PUT", "/v1/objects/a", b"x")) as upload:
        watcher.sendall(owner.prepare("GET", "/v1/changes?after=0").head)
        eventually(lambda: node.metric("watchers") == 1)
        node.process.send_signal(signal.SIGINT)
        assert Reply.read(watcher).json == {"cursor": 0}
        eventually(is_refusing)
        upload.sendall(b"x")
        assert Reply.read(upload).status == 204
        assert node.process.wait(15) == 0
    relay.start("--grace", "1s")
    assert owner.ok("GET", "/v1/objects/a") == b"x"
    with relay.nodes[0].begin(owner.prepare("PUT", "/v1/objects/b", b"x")):
        assert relay.nodes[0].stop() == 0
    relay.start()
    eventually(lambda: not relay.sql("SELECT 1 FROM garbage"))
    assert len(relay.files()) == 1


def test_lost_storage_shows_in_the_health_check_and_its_return_needs_no_restart(relay, owner):
    owner.ok("PUT", "/v1/objects/private-name", b"x")
    files, away, node = relay.folder / "data/files", relay.folder / "away", relay.nodes[-1]
    relay.postgres.stop() if relay.postgres else files.rename(away)
    try:
        assert node.request("GET", "/healthz", headers={"Host": "any"}).refusal == (503, "unavailable")
        assert owner.request("GET", "/v1/objects/private-name", node=node).refusal == (503, "unavailable")
    finally:
        relay.postgres.start() if relay.postgres else away.rename(files)
    with node.connect() as watcher:
        watcher.sendall(owner.prepare("GET", "/v1/changes?after=0").head)
        eventually(lambda: node.metric("watchers") == 1)
        owner.ok("PUT", "/v1/objects/segments/a", b"x", node=relay.nodes[0])
        watcher.settimeout(15)
        assert Reply.read(watcher).json == {"cursor": 1}
    assert node.metric('requests_total{route="GET /v1/objects/{key}",status="5xx"}') == 1
    assert (node.metric("accounts"), node.metric("used_bytes")) == (1, 2 * 4096)
    log = relay.log.read_text()
    assert "GET /v1/objects/{key} failed" in log
    assert not [secret for secret in ["private-name", owner.key, Postgres.PASSWORD] if secret in log]

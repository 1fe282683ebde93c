"""Starts the real relay, and talks to it with a client that shares no code with it."""

import hashlib
import http.client
import json
import os
import secrets
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from backing import ROOT
from nacl.signing import SigningKey

PROGRAM = os.environ.get("COFFER_RELAY", ROOT / ".build/debug/coffer-relay")
BYTES, JSON = "application/octet-stream", "application/json"


def run(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=60, check=False)


def context(purpose, subject):
    return b"coffer/1/" + purpose.encode() + b"\0" + subject


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def read(cls, connection):
        with closing(http.client.HTTPResponse(connection)) as response:
            response.begin()
            return cls(response.status, response.headers, response.read())

    @property
    def json(self):
        assert self.headers["Content-Type"] == JSON
        return json.loads(self.body)

    @property
    def refusal(self):
        """The status and the code."""
        return self.status, self.json["code"] if self.status >= 400 else None


@dataclass
class Request:
    """A request as it goes on the wire, so that a test can change any of it."""

    method: str
    target: str
    headers: dict
    body: bytes = b""

    @property
    def head(self):
        lines = [f"{self.method} {self.target} HTTP/1.1", *(f"{name}: {value}" for name, value in self.headers.items())]
        return ("\r\n".join(lines) + "\r\n\r\n").encode()


class Node:
    """One process. `host` is the name that it answers to, and `lmtp` its second line of output, if it takes mail."""

    def __init__(self, arguments, log, host=None):
        listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
        url = ["--url", f"http://{host}"] if host else []
        self.arguments, self.log = arguments, log
        with open(log, "a") as errors:
            command = [PROGRAM, "serve", *listen, *url, *map(str, arguments)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        self.host, self.is_meant_to_fail = host, False

    def wait_until_ready(self):
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.log.read_text()
        self.port, self.host = urlsplit(self.url).port, self.host or urlsplit(self.url).netloc
        self.lmtp = self.process.stdout.readline().strip() if "--lmtp" in self.arguments else None
        return self

    def failure(self):
        """The exit code of a node that must not start."""
        assert self.process.stdout.readline() == ""
        self.is_meant_to_fail = True
        return self.process.wait(60)

    def connect(self, source="127.0.0.1"):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60, source_address=(source, 0))

    def prepare(self, method, target, body=None, headers=None):
        """An unsigned request. A dictionary is sent as JSON."""
        own = {"Host": self.host}
        if body is not None:
            own["Content-Type"], body = (JSON, json.dumps(body).encode()) if isinstance(body, dict) else (BYTES, body)
            own["Content-Length"] = len(body)
        return Request(method, target, own | (headers or {}), body or b"")

    def send(self, request, source="127.0.0.1"):
        with self.connect(source) as connection:
            connection.sendall(request.head + request.body)
            return Reply.read(connection)

    def begin(self, request):
        """Sends a head, and returns the connection once the node has asked for the body."""
        request.headers["Expect"] = "100-continue"
        connection = self.connect()
        connection.sendall(request.head)
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        return connection

    def request(self, *arguments, **options):
        return self.send(self.prepare(*arguments, **options))

    def metric(self, name):
        lines = self.request("GET", "/metrics").body.decode().splitlines()
        return int(dict(line.rsplit(" ", 1) for line in lines)[f"coffer_relay_{name}"])

    def stop(self):
        """Returns its exit code."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Client:
    """Signs with one key. Its requests go to each of the relay's nodes in turn, unless `node` says which."""

    def __init__(self, relay):
        self.relay, self.signer = relay, SigningKey.generate()
        self.key = bytes(self.signer.verify_key).hex()

    def prepare(self, method, target, body=None, headers=None, node=None, skew=0, host=None):
        request = (node or self.relay.nodes[0]).prepare(method, target, body, headers)
        facts = [str(int(time.time()) + skew), secrets.token_hex(16), hashlib.sha256(request.body).hexdigest()]
        lines = "\n".join([method, host or request.headers["Host"], target, *facts])
        signature = self.signer.sign(context("relay request", lines.encode())).signature.hex()
        request.headers["Authorization"] = "Coffer " + ".".join([self.key, *facts, signature])
        return request

    def request(self, *arguments, node=None, **options):
        node = node or self.relay.next_node()
        return node.send(self.prepare(*arguments, node=node, **options))

    def ok(self, *arguments, **options):
        """The JSON or the bytes of a reply that must be a success."""
        reply = self.request(*arguments, **options)
        assert reply.status in (200, 204, 206), reply
        return reply.json if reply.headers["Content-Type"] == JSON else reply.body

    def move_to(self, other):
        """The body that moves this client's account to another's key."""
        claim = context("relay key move", bytes.fromhex(self.key) + self.relay.nodes[0].host.encode())
        return {"key": other.key, "proof": other.signer.sign(claim).signature.hex()}

    def link(self, data, opens=None):
        """Makes a link of an hour, and returns its path and the body that opens it."""
        path, verifier = f"/v1/links/{secrets.token_hex(16)}", secrets.token_bytes(32)
        limit = f"&opens={opens}" if opens else ""
        self.ok("PUT", f"{path}?check={hashlib.sha256(verifier).hexdigest()}{limit}&seconds=3600", data)
        return path, {"verifier": verifier.hex()}


class Relay:
    """One node on SQLite and a folder or, given a PostgreSQL and a bucket, two nodes that share them.

    Later nodes answer to the first one's name, as they would behind a load balancer.
    """

    def __init__(self, folder, postgres=None, bucket=None):
        self.folder, self.postgres, self.bucket = Path(folder), postgres, bucket
        self.name, self.log = "relay_" + secrets.token_hex(6), self.folder / "relay.log"
        self.nodes, self.started, self.turn = [], [], 0
        self.database = self.storage = ["--data", self.folder / "data"]
        if postgres:
            postgres.sql("public", f"CREATE SCHEMA {self.name}")
            (self.folder / "database").write_text(postgres.url(self.name) + "\n")
            (self.folder / "s3").write_text(f"access_key_id={bucket.KEY}\nsecret_access_key={bucket.SECRET}\n")
            self.database = ["--database-file", self.folder / "database"]
            store = ["--store", bucket.location(self.name), "--credentials-file", self.folder / "s3"]
            self.storage = self.database + store

    def launch(self, *flags, host=None):
        """A further node, which may not be ready yet, and which gets no requests unless it is named."""
        self.started.append(Node([*self.storage, *flags], self.log, host))
        return self.started[-1]

    def start(self, *flags):
        """Starts the nodes, in place of any that are running. Each sweeps as it starts."""
        for node in self.nodes:
            node.stop()
        self.nodes = [self.launch(*flags).wait_until_ready()]
        if self.postgres:
            self.nodes.append(self.launch(*flags, host=self.nodes[0].host).wait_until_ready())
        return self

    def close(self):
        for node in self.started:
            node.kill()

    def next_node(self):
        self.turn += 1
        return self.nodes[self.turn % len(self.nodes)]

    def request(self, *arguments, **options):
        """An unsigned request."""
        return self.next_node().request(*arguments, **options)

    def command(self, name, *arguments):
        result = run(name, *self.database, *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def invite(self, *flags):
        return self.command("invite", *flags).strip()

    def at_once(self, requests):
        """Spreads requests with bodies over the nodes, and holds back each one's last byte until all are that far."""
        with ExitStack() as stack:
            connections = [stack.enter_context(self.next_node().begin(request)) for request in requests]
            for part in [slice(-1), slice(-1, None)]:
                for connection, request in zip(connections, requests):
                    connection.sendall(request.body[part])
            return [Reply.read(connection) for connection in connections]

    def account(self, *invite_flags):
        client = Client(self)
        client.ok("POST", "/v1/account", {"invite": self.invite(*invite_flags)})
        return client

    def sql(self, statement):
        """Rows of texts."""
        if self.postgres:
            return self.postgres.sql(self.name, statement)
        with closing(sqlite3.connect(self.folder / "data/relay.db", timeout=60, isolation_level=None)) as database:
            return [["" if value is None else str(value) for value in row] for row in database.execute(statement)]

    def files(self):
        """The names of the stored files."""
        if self.bucket:
            return set(self.bucket.names(self.name)) - {"relay-id"}
        return {path.name for path in (self.folder / "data/files").glob("*/*")}

    def dump(self):
        """All that is in the database, the file store and the log."""
        if self.postgres:
            parts = [self.postgres.dump(self.name), *(self.bucket.read(f"{self.name}/{name}") for name in self.files())]
        else:
            parts = [path.read_bytes() for path in (self.folder / "data").rglob("*") if path.is_file()]
        return b"\n".join([*parts, self.log.read_bytes()])

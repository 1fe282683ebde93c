"""A real PostgreSQL and a real S3 server, each in a temporary folder and on loopback."""

import http.client
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def eventually(check, seconds=60):
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def free_ports(count):
    """From below the ports that the kernel gives out, of which one could be taken before its server has started."""
    ports = set()
    while len(ports) < count:
        with suppress(OSError), socket.create_server(("127.0.0.1", 20_000 + secrets.randbelow(12_000))) as probe:
            ports.add(probe.getsockname()[1])
    return list(ports)


class Postgres:
    PASSWORD = "the-database-password"

    def __init__(self):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        assert found[-1], "PostgreSQL is missing: run scripts/install-packages.sh test"
        self.programs = Path(found[-1]).parent
        self.folder = Path(tempfile.mkdtemp(prefix="coffer-postgres-"))
        self.port = free_ports(1)[0]
        # PostgreSQL refuses to run as root.
        self.options = {"cwd": self.folder, **({"user": "nobody"} if os.getuid() == 0 else {})}
        if "user" in self.options:
            shutil.chown(self.folder, "nobody")
        # Its order of text is not that of bytes, as on most servers.
        locale = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        (self.folder / "password").write_text(self.PASSWORD)
        login = ["-U", "relay", "--auth=password", "--pwfile=password"]
        command = [self.programs / "initdb", "-D", "data", *login, "--no-sync", *locale]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self.options)
        self.start()

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen([self.programs / "postgres", *flags], stderr=log, **self.options)
        probe = [self.programs / "pg_isready", "-q", "-d", self.url("public")]
        eventually(lambda: subprocess.run(probe, check=False).returncode == 0)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, schema):
        """Each relay gets a schema, since a database is hundreds of files."""
        return f"postgresql://relay:{self.PASSWORD}@127.0.0.1:{self.port}/postgres?options=-csearch_path%3D{schema}"

    def sql(self, schema, statement):
        command = [self.programs / "psql", "-XqAt", "-d", self.url(schema), "-c", statement]
        return [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]

    def dump(self, schema):
        return subprocess.check_output([self.programs / "pg_dump", "-d", self.url(schema), "-n", schema])


class Bucket:
    """SeaweedFS. It starts in the background, and `location` waits for it."""

    PROGRAM = shutil.which("weed", path=f"{ROOT}/.build/tools/seaweedfs/bin:{os.environ['PATH']}")
    KEY, SECRET = "COFFERTESTKEY", secrets.token_hex(20)

    def __init__(self):
        assert self.PROGRAM, "SeaweedFS is missing: run scripts/install-seaweedfs.sh"
        self.folder = Path(tempfile.mkdtemp(prefix="coffer-s3-"))
        identity = {"name": "test", "actions": ["Admin", "Read", "Write", "List"]}
        identity["credentials"] = [{"accessKey": self.KEY, "secretKey": self.SECRET}]
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = f"""-dir={self.folder} -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
            -master.volumeSizeLimitMB=256 -volume.max=100 -volume.minFreeSpace=0 -s3 -s3.config=s3.json
            -s3.port.iceberg=0 -s3.localSocket={self.folder}/s3.sock -filer.localSocket={self.folder}/filer.sock
            """.split()
        ports = iter(free_ports(8))
        self.ports = {part: (next(ports), next(ports)) for part in ["s3", "master", "volume", "filer"]}
        for part, (port, grpc) in self.ports.items():
            flags += [f"-{part}.port={port}", f"-{part}.port.grpc={grpc}"]
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen([self.PROGRAM, "server", *flags], cwd=self.folder, stdout=log, stderr=log)

    def close(self):
        self.process.kill()
        self.process.wait()
        for part, (_, grpc) in self.ports.items():
            Path(f"/tmp/seaweedfs-{part}-grpc-{grpc}.sock").unlink(missing_ok=True)
        shutil.rmtree(self.folder)

    def location(self, prefix):
        def is_listening():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.ports["s3"][0])) == 0

        eventually(is_listening)
        return f"s3://coffer/{prefix}?endpoint=http://127.0.0.1:{self.ports['s3'][0]}"

    def names(self, prefix):
        listing = json.loads(self.read(f"{prefix}/?limit=100000") or "{}")
        return [Path(entry["FullPath"]).name for entry in listing.get("Entries") or []]

    def read(self, path):
        """Through the server's own file interface, so that it does not depend on the relay's way to S3."""
        connection = http.client.HTTPConnection("127.0.0.1", self.ports["filer"][0], timeout=60)
        connection.request("GET", f"/buckets/coffer/{path}", headers={"Accept": "application/json"})
        response = connection.getresponse()
        assert response.status in (200, 404)
        body = response.read()
        connection.close()
        return body if response.status == 200 else b""

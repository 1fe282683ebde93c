"""The relay on SQLite and a folder: many devices at once, and a large download beside nginx."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from measuring import Contender, Result, faster, race, shell
from nacl.signing import SigningKey

CLIENTS = 200


@contextmanager
def running(*command: str) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def relay() -> Iterator[tuple[str, int]]:
    """Its URL and its process. Every client here has the same address, so that may have all the connections."""
    flags = "--data relay --listen 127.0.0.1:0 --address-connections 2048"
    with running("coffer-relay", "serve", *flags.split()) as process:
        assert process.stdout
        yield process.stdout.readline().strip(), process.pid


def failures(url: str) -> int:
    """How many requests the relay has failed, which a client's retries would hide."""
    lines = shell(f"curl -fsS {url}/metrics").splitlines()
    return sum(int(line.split()[-1]) for line in lines if 'status="5xx"' in line)


def new_device(vault: str, url: str) -> None:
    """A vault with an account, its agent unlocked, and files that it has not sent."""
    coffer, secret = f"coffer --vault {vault}", "--passphrase-file passphrase"
    shell(
        f"{coffer} init {secret} --kdf-memory 64 --kdf-passes 2 && {coffer} unlock {secret}"
        f" && {coffer} config set device.auto-sync off && coffer-relay invite --data relay > {vault}.invite"
        f" && {coffer} remote add relay {url} --invite-file {vault}.invite && {coffer} add --no-read files"
    )


def many_clients() -> Iterator[Result]:
    Path("passphrase").write_text("only for the benchmark")
    Path("files").mkdir()
    sizes = [4 << 20] + [50_000] * 20
    for number, size in enumerate(sizes):
        Path(f"files/{number}").write_bytes(os.urandom(size))
    vaults = [f"device-{number}" for number in range(CLIENTS)]
    with relay() as (url, pid):
        try:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(lambda vault: new_device(vault, url), vaults))
            # They all wait for the end of one pipe, so that they start together.
            gate, opener = os.pipe()
            commands = [["sh", "-c", f"read _; exec coffer --vault {vault} sync >{vault}.log 2>&1"] for vault in vaults]
            clients = [subprocess.Popen(command, stdin=gate) for command in commands]
            start = time.perf_counter()
            os.close(opener)
            os.close(gate)
            failed = [vault for vault, client in zip(vaults, clients) if client.wait() != 0]
            seconds = time.perf_counter() - start
        finally:
            shell('for vault in device-*/; do coffer --vault "$vault" lock; done')
        for vault in failed:
            print(Path(f"{vault}.log").read_text(), end="", file=sys.stderr)
        errors = len(failed) + failures(url)
        peak = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    used = [int(line.split()[1]) for line in shell("coffer-relay accounts --data relay").splitlines()[1:]]
    if len(used) != CLIENTS or (min(used) < sum(sizes) and not errors):
        raise SystemExit("the relay does not hold every client's files")
    measured = f"{errors} errors, the relay at {peak:.0f} MiB, {sum(used) / 1e9:.1f} GB in {seconds:.1f} s"
    yield Result(f"{CLIENTS} clients syncing at once", measured, "no errors, under 256 MiB", not errors and peak < 256)


def sign(key: SigningKey, method: str, url: str, body: str = "/dev/null") -> None:
    """Writes the header of a request whose body is a file, for `curl -H @signed`."""
    with open(body, "rb") as file:
        facts = [str(int(time.time())), os.urandom(16).hex(), hashlib.file_digest(file, "sha256").hexdigest()]
    lines = "\n".join([method, urlsplit(url).netloc, urlsplit(url).path, *facts])
    signature = key.sign(b"coffer/1/relay request\0" + lines.encode()).signature.hex()
    Path("signed").write_text("Authorization: Coffer " + ".".join([bytes(key.verify_key).hex(), *facts, signature]))


@contextmanager
def nginx() -> Iterator[str]:
    """Serves the current folder with sendfile, as one process of this user's."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    folders = " ".join(f"{kind}_temp_path spool;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    Path("nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f" http {{ sendfile on; tcp_nopush on; access_log off; {folders} server {{ listen {address}; root .; }} }}"
    )
    with running(shutil.which("nginx") or "/usr/sbin/nginx", "-p", os.getcwd(), "-c", "nginx.conf", "-e", "stderr"):
        shell(f"curl -fsS --retry 5 --retry-connrefused http://{address}/nginx.conf")
        yield f"http://{address}"


def large_download() -> Iterator[Result]:
    shell("head -c 1G /dev/urandom > large")
    key, curl = SigningKey.generate(), "curl -fsS -H @signed"
    with relay() as (url, _), nginx() as peer:
        Path("invite").write_text(json.dumps({"invite": shell("coffer-relay invite --data relay").strip()}))
        sign(key, "POST", f"{url}/v1/account", "invite")
        shell(f"{curl} -H 'Content-Type: application/json' --data-binary @invite {url}/v1/account")
        target = f"{url}/v1/objects/large"
        sign(key, "PUT", target, "large")
        shell(f"{curl} -H 'Content-Type: application/octet-stream' -T large {target}")
        sign(key, "GET", target)
        shell(f"{curl} {target} | cmp - large && curl -fsS {peer}/large | cmp - large")
        ours = Contender(f"{curl} -o /dev/null {target}", lambda: sign(key, "GET", target))
        times = race(ours, Contender(f"curl -fsS -o /dev/null {peer}/large"))
    yield faster("download of 1 GiB from the relay", "nginx", times, 0.5)

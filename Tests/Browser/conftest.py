"""Fixtures that give each test its own vault, server and browser context.

The programs come from the folder in COFFER_PROGRAMS. A console error, an uncaught exception or a request to another
origin fails the test.
"""

import json
import os
import select
import shutil
import smtplib
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PROGRAMS = Path(os.environ.get("COFFER_PROGRAMS") or Path(__file__).parents[2] / ".build/debug").resolve()
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUICK_KDF = ("--kdf-memory", "64", "--kdf-passes", "2")
PATIENCE = 30

expect.set_options(timeout=PATIENCE * 1000)


class Vault:
    """A vault's place, with a home and a runtime folder of its own. `path` is for a test's files."""

    passphrase = "correct horse battery staple"
    programs = PROGRAMS

    def __init__(self, path):
        self.path = path
        self.phrase = None
        self.servers = []
        # A socket's path must be short, which pytest's folders are not.
        self.runtime = tempfile.mkdtemp(prefix="coffer-")
        self.passphrase_file = self.write("passphrase", self.passphrase)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(path),
            "LANG": "C.UTF-8",
            "COFFER_VAULT": str(path / "vault"),
            "XDG_RUNTIME_DIR": self.runtime,
            "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/nonexistent",
            "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent",
        }

    def write(self, name, text):
        """Writes a file in `path`, and gives its path."""
        (self.path / name).write_text(text)
        return self.path / name

    def run(self, *args, input="", check=True):
        """Runs coffer, and gives its standard output."""
        command = [PROGRAMS / "coffer", *map(str, args)]
        result = subprocess.run(
            command, input=input or "", env=self.environment, cwd=self.path, capture_output=True, text=True, timeout=120
        )
        assert not check or result.returncode == 0, f"{args} exited with {result.returncode}: {result.stderr}"
        return result.stdout

    def json(self, *args, **options):
        """Runs coffer with --json, and gives the value."""
        return json.loads(self.run(*args, "--json", **options))

    def create(self):
        """Makes the vault, and leaves it unlocked."""
        self.phrase = self.json("init", *QUICK_KDF, "--passphrase-file", self.passphrase_file)["phrase"]
        self.unlock()
        return self

    def unlock(self):
        self.run("unlock", "--passphrase-file", self.passphrase_file)

    def serve(self, *args):
        """Starts a command that prints an address and goes on serving it, and gives that address."""
        server = subprocess.Popen(
            [PROGRAMS / "coffer", *map(str, args), "--listen", "127.0.0.1:0"],
            env=self.environment,
            cwd=self.path,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.servers.append(server)
        assert select.select([server.stdout], [], [], PATIENCE)[0], f"{args} printed nothing"
        url = server.stdout.readline().strip()
        assert urlsplit(url).hostname == "127.0.0.1", f"{args} printed {url!r}"
        return url

    def close(self):
        for server in self.servers:
            server.terminate()
            try:
                server.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()
            server.stdout.close()
        self.run("lock", check=False)
        shutil.rmtree(self.runtime, ignore_errors=True)


class Relay:
    """A relay on loopback that takes mail. `origin` is its address."""

    authserv_id = "mx.relay.example"

    def __init__(self, data):
        self.data = data
        mail = ["--lmtp", "127.0.0.1:0", "--mail-domain", "relay.example", "--authserv-id", self.authserv_id]
        command = [PROGRAMS / "coffer-relay", "serve", "--data", data, "--listen", "127.0.0.1:0", *mail]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)

    def read_addresses(self):
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the relay printed nothing"
        self.origin, lmtp = (self.process.stdout.readline().strip() for _ in range(2))
        self.lmtp_port = int(lmtp.rpartition(":")[2])

    def invite(self):
        command = [PROGRAMS / "coffer-relay", "invite", "--data", self.data]
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=PATIENCE).stdout.strip()

    def register(self, vault):
        vault.run("remote", "add", "home", self.origin, "--invite-file", vault.write("invite", self.invite()))

    def files(self):
        return {path for path in self.data.rglob("*") if path.is_file()}

    def deliver(self, address, *messages):
        with smtplib.LMTP("127.0.0.1", self.lmtp_port, "localhost", timeout=PATIENCE) as client:
            for message in messages:
                client.send_message(message, to_addrs=[address])


@pytest.fixture
def relay(tmp_path_factory):
    """A new relay. Name it before the fixtures that use it, so that it stops after them."""
    started = Relay(tmp_path_factory.mktemp("relay"))
    with started.process:
        try:
            started.read_addresses()
            yield started
        finally:
            started.process.kill()


@pytest.fixture
def empty_vault(tmp_path_factory):
    """Gives a function that makes a place for a vault, with nothing in it yet."""
    vaults = []

    def make():
        vaults.append(Vault(tmp_path_factory.mktemp("vault")))
        return vaults[-1]

    yield make
    for each in vaults:
        each.close()


@pytest.fixture
def vault(empty_vault):
    """A new vault, unlocked."""
    return empty_vault().create()


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="session")
def browser(chromium):
    launched = chromium.launch(executable_path=CHROMIUM)
    yield launched
    launched.close()


@pytest.fixture
def open_url(chromium, browser, empty_vault):
    """Gives a function that opens an address in a new context, with Playwright's options for one.

    `profile` is a folder for a browser profile that outlives the context. `tolerate` is the start of a console error
    that the test causes on purpose. This depends on `empty_vault` so that pages close before their servers stop.
    """
    contexts, faults = [], []

    def open_page(url, profile=None, tolerate=None, **options):
        options = {"locale": "en-GB", "permissions": ["clipboard-read", "clipboard-write"], **options}
        if profile:
            context = chromium.launch_persistent_context(profile, executable_path=CHROMIUM, **options)
        else:
            context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        origin = "{0.scheme}://{0.netloc}/".format(urlsplit(url))

        def check_message(message):
            if message.type == "error" and not (tolerate and message.text.startswith(tolerate)):
                faults.append(f"console: {message.text} at {message.location.get('url')}")

        def check_request(request):
            if not request.url.removeprefix("blob:").startswith((origin, "data:")):
                faults.append(f"request: {request.url}")

        context.on("console", check_message)
        context.on("weberror", lambda error: faults.append(f"exception: {error.error}"))
        context.on("request", check_request)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def open_app(open_url):
    """Gives a function that starts `coffer ui` on a vault and opens it. It takes the options of `open_url`."""
    return lambda vault, **options: open_url(vault.serve("ui", "--no-open", "--port", "0"), **options)

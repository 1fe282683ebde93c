"""A vault that the programs in the folder COFFER_PROGRAMS work on."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from llama import PATIENCE

PROGRAMS = Path(os.environ.get("COFFER_PROGRAMS") or Path(__file__).parents[2] / ".build/debug").resolve()
PAPERWORK = json.loads((Path(__file__).parents[1] / "Fixtures/questions.json").read_text())
PAGES = {document["name"]: document["pages"] for document in PAPERWORK["documents"]}


class Vault:
    """The passphrase is given by file, so there is no agent to stop."""

    def __init__(self, path):
        self.path = path
        (path / "passphrase").write_text("correct horse battery staple")
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(path),
            "LANG": "C.UTF-8",
            "COFFER_VAULT": str(path / "vault"),
            "COFFER_PASSPHRASE_FILE": str(path / "passphrase"),
            "XDG_RUNTIME_DIR": str(path),
            "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/nonexistent",
            "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent",
        }
        self.json("init", "--kdf-memory", "64", "--kdf-passes", "2")
        self.json("config", "protect.types", "none")

    def start(self, *args):
        """In a session of its own, so that it never finds the terminal of whoever runs the tests."""
        return subprocess.Popen(
            ["env", "--default-signal", PROGRAMS / "coffer", *map(str, args)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def attempt(self, *args):
        with self.start(*args) as process:
            try:
                output, errors = process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
        return subprocess.CompletedProcess(args, process.returncode, output.decode(), errors.decode())

    def json(self, *args):
        result = self.attempt(*args, "--json")
        assert result.returncode == 0, result
        return json.loads(result.stdout)

    def add(self, documents):
        """Takes pages by name. An export's manifest can bring the text of each page."""
        folder = Path(tempfile.mkdtemp(dir=self.path))
        items = []
        for name, pages in documents.items():
            (folder / name).write_text("\n".join(pages))
            items.append({"file": name, "kind": "document", "pages": len(pages), "text": pages, "automatic": ["title"]})
        (folder / "manifest.json").write_text(json.dumps({"format": "coffer-export", "version": 1, "items": items}))
        assert len(self.json("import", folder)["added"]) == len(documents)

    def ledger(self):
        """The oldest first: an id begins with the time."""
        return sorted(self.json("ai", "ledger"), key=lambda entry: entry["id"])

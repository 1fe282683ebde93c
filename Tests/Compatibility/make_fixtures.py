"""Makes a set of fixtures with the real programs, in a folder that does not exist yet.

    python3 Tests/Compatibility/make_fixtures.py FOLDER

It needs ffmpeg and exiftool. What it writes to expected.json comes from its inputs and from standards, apart from
the phrases and the link's secret, which Coffer chooses.
"""

import base64
import json
import random
import shutil
import smtplib
import subprocess
import sys
import tarfile
import tempfile
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from typing import Any

from programs import PROGRAMS, ROOT, Device, relay_on, sha256

PASSPHRASES = {
    "first": "Grüße from format one",
    "hidden": "nobody lists this space",
    "duress": "this one erases the rest",
    "folder": "a folder's own password",
    "link": "a passphrase for a link",
}
SETTINGS = {"trash.days": "36500", "lock.idle": "5m", "device.name": "desk", "device.auto-sync": "off"}


def pdf(text: str) -> bytes:
    content = f"BT /F1 14 Tf 40 120 Td ({text}) Tj ET"
    font = "/Resources <</Font <</F1 <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 200] /Contents 4 0 R {font}>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, value in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{value}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 5 /Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def rendered(path: Path, colour: str, *options: str) -> bytes:
    source = ["-f", "lavfi", "-i", f"color={colour}:size=64x48:rate=5"]
    subprocess.run(["ffmpeg", "-loglevel", "error", *source, *options, "-bitexact", path], check=True)
    return path.read_bytes()


def photo(path: Path) -> bytes:
    rendered(path, "teal", "-frames:v", "1")
    place = ["-GPSLatitude=35.5", "-GPSLatitudeRef=N", "-GPSLongitude=24.25", "-GPSLongitudeRef=E"]
    subprocess.run(["exiftool", "-q", "-DateTimeOriginal=2024:07:14 06:30:00", *place, path], check=True)
    return path.read_bytes()


def mail(subject: str, body: str) -> bytes:
    message = EmailMessage(SMTP)
    message["From"], message["To"], message["Subject"] = "office@example.com", "me@example.org", subject
    message["Date"] = "Mon, 01 Jul 2024 09:00:00 +0000"
    message.set_content(body)
    return message.as_bytes()


def steam_code(number: int) -> str:
    return "".join("23456789BCDFGHJKMNPQRTVWXY"[number // 26**place % 26] for place in range(5))


class Story:
    """Does things to a space, and notes by title what each item must then be."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.items: dict[str, dict[str, Any]] = {}

    def add(self, title: str, kind: str, path: str, data: bytes, *options: str, **details: object) -> None:
        folder, _, name = path.rpartition("/")
        self.device.run("add", self.device.write(f"in/{name}", data), "--title", title, "--folder", folder, *options)
        details |= {"kind": kind, "name": name, "folder": folder}
        self.items[title] = {"path": path, "sha256": sha256(data), "details": details}

    def note(self) -> None:
        run, guests = self.device.run, b"Forty guests\n"
        run("note", "new", "Speech", input="Dear all\n")
        run("history", "Speech", "--name", "draft")
        run("note", "attach", "Speech", self.device.write("in/guests.txt", guests))
        history = ["Dear all\n", "Dear all\n\n[guests.txt](guests.txt)\n"]  # Attaching adds a link.
        text = "# Speech\n\nDear friends, naïve as it sounds…\n"
        run("note", "set", "Speech", input=text)
        self.items["Speech"] = {"path": "Speech.md", "sha256": sha256(text.encode()), "details": {"kind": "note"}}
        self.items["Speech"] |= {"history": history, "attachments": {"guests.txt": sha256(guests)}}

    def code(self, issuer: str, type: str, size: int, at_59: str, **settings: str) -> None:
        secret = base64.b32encode((b"1234567890" * 7)[:size]).decode().rstrip("=")
        settings |= {"secret": secret, "issuer": issuer}
        query = "&".join(f"{name}={value}" for name, value in settings.items())
        self.device.run("code", "add", input=f"otpauth://{type}/{issuer}:me?{query}")
        self.items[f"{issuer} (me)"] = {"details": {"kind": "code"}, "type": type, "query": settings, "at_59": at_59}

    def files(self) -> None:
        run, home = self.device.run, self.device.home
        run("field", "add", "rent", "money")
        options = ["--tag", "flat", "--tag", "2024", "--type", "contract", "--date", "2024-03-14", "--favourite"]
        options += ["--expires", "2027-03-31", "--correspondent", "Example Lettings", "--set", "rent=900.00 EUR"]
        details: dict[str, Any] = {"tags": ["2024", "flat"], "type": "contract", "date": "2024-03-14", "pages": 1}
        details |= {"expires": "2027-03-31", "correspondent": "Example Lettings", "favourite": True}
        details |= {"fields": {"rent": "900.00 EUR"}}
        lease = pdf("The tenant may keep one tortoise in the flat until the lease ends.")
        self.add("Lease", "document", "Home/Flat/lease.pdf", lease, *options, **details)
        details = {"caption": "At dawn", "albums": ["Trips/Crete"], "taken": "2024-07-14T06:30:00", "width": 64}
        details |= {"has_location": True, "has_thumbnail": True}
        self.add("Harbour", "photo", "Photos/Χανιά.jpg", photo(home / "a.jpg"), "--caption", "At dawn", **details)
        run("album", "add", "Trips/Crete", "Harbour")
        run("album", "create", "Empty")
        video = rendered(home / "b.mp4", "navy", "-t", "2", "-pix_fmt", "yuv420p")
        self.add("Waves", "video", "Photos/waves.mp4", video, duration=2, height=48)
        details = {"subject": "Meter reading", "from": "office@example.com"}
        self.add("Meter", "mail", "Mail/meter.eml", mail("Meter reading", "It stands at 4711."), **details)
        self.add("Two chunks", "file", "two-chunks.bin", random.Random(1).randbytes(65537))
        self.add("Nothing", "file", "empty.bin", b"", "--as", "file")

    def codes_and_cards(self) -> None:
        run = self.device.run
        # The codes at 59 seconds are those of RFC 6238, appendix B. The others are from RFC 4226, appendix D.
        self.code("Alpha", "totp", 20, "94287082", algorithm="SHA1", digits="8", period="30")
        self.code("Beta", "totp", 32, "46119246", algorithm="SHA256", digits="8", period="30")
        self.code("Gamma", "totp", 64, "90693936", algorithm="SHA512", digits="8", period="30")
        self.code("Steam", "steam", 20, steam_code(1094287082))
        self.code("Delta", "hotp", 20, "969429", algorithm="SHA1", digits="6", counter="2")
        run("code", "next", "Delta")
        self.items["Delta (me)"]["query"]["counter"] = "3"
        front = rendered(self.device.home / "front.png", "olive", "-frames:v", "1")
        options = ["--type", "loyalty", "--barcode-format", "ean13", "--front", "front.png"]
        run("card", "add", "Library", *options, input="4006381333931\npin=2468\n")
        self.items["Library"] = {"details": {"kind": "card", "type": "loyalty"}, "barcode": "ean13:4006381333931"}
        self.items["Library"] |= {"secrets": {"number": "4006381333931", "pin": "2468"}}
        self.items["Library"] |= {"attachments": {"front.png": sha256(front)}}

    def marks(self) -> None:
        run = self.device.run
        self.add("Diary", "document", "diary.txt", b"Nothing happened.\n", marks=["never-ai", "protected"])
        run("mark", "Diary")
        run("mark", "Diary", "--never-ai")
        self.add("Advice", "document", "Lawyer/advice.txt", b"Sign nothing.\n", marks=["privileged"])
        run("mark", "--folder", "Lawyer", "--privileged")
        self.add("Results", "document", "Locked/results.txt", b"All is well.\n")
        run("mark", "--folder", "Locked", "--password-file", self.device.write("password", PASSPHRASES["folder"]))

    def crossing(self) -> None:
        command = [sys.executable, str(ROOT / "Tests/Fixtures/recording_ai.py"), str(self.device.home)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as model:
            try:
                assert model.stdout
                endpoint = model.stdout.readline().strip().removesuffix("/v1") + "/v1"
                self.device.run("ai", "on", "--endpoint", endpoint, "--model", "recorder", "--yes")
                self.device.run("ai", "ask", "Which pets are allowed?", "Lease", "--yes")
                self.device.run("ai", "off")
            finally:
                model.terminate()

    def conflicts(self, other: Device) -> None:
        self.device.run("note", "new", "Shopping", input="- [ ] milk\n")
        self.device.run("sync")
        shutil.copytree(self.device.vault, other.vault)
        other.run("config", "set", "device.name", "laptop")
        texts, names = ["- [ ] milk\n- [ ] tea\n", "- [ ] milk\n- [ ] rice\n"], ["Water", "Power"]
        for device, text, name in zip([self.device, other], texts, names):
            device.run("note", "set", "Shopping", input=text)
            device.run("edit", "Meter", "--correspondent", name)
        other.run("sync")
        self.device.run("sync")
        self.items["Shopping"] = {"details": {"kind": "note"}, "conflicts": {"original": sorted(texts)}}
        self.items["Shopping"]["history"] = ["- [ ] milk\n"]
        self.items["Meter"]["conflicts"] = {"correspondent": sorted(names)}

    def removals(self) -> None:
        self.add("Old bill", "document", "Home/old-bill.txt", b"Paid long ago.\n")
        self.device.run("rm", "Old bill")
        self.items["Old bill"]["trashed"] = True
        self.add("Purged", "document", "purged.txt", b"This must stay gone.\n")
        self.device.run("rm", "Purged")
        self.device.run("purge", "Purged", "--yes")
        del self.items["Purged"]

    def relay(self, data: Path) -> dict[str, str]:
        """Leaves a link and a letter there. The vault forgets the relay, whose port may later be anybody's."""
        device = self.device
        with relay_on(data) as (origin, lmtp):
            invite = subprocess.check_output([PROGRAMS / "coffer-relay", "invite", "--data", data])
            device.run("remote", "add", "relay", origin, "--invite-file", device.write("invite", invite))
            password = device.write("password", PASSPHRASES["link"])
            url = device.json("link", "create", "Lease", "--expires", "7d", "--password-file", password)["url"]
            address = device.json("inbox", "on")["address"]
            device.run("sync")
            device.run("remote", "rm", "relay", "--yes")
            letter = mail("A waiting letter", "The parcel is at the depot.")
            with smtplib.LMTP("127.0.0.1", lmtp, "mx.example.org") as client:
                client.sendmail("office@example.com", [address], letter)
        return {"link": url.removeprefix(origin), "letter": sha256(letter)}


def create_with_little_filler(device: Device) -> str:
    """A new vault's own files have 4,096 bytes at most, so the larger ones are filler, and can go."""
    while True:
        phrase = device.create()
        for path in device.vault.rglob("*"):
            if path.is_file() and path.stat().st_size > 4096:
                path.unlink()
        if sum(path.is_file() for path in device.vault.rglob("*")) <= 45:
            return phrase
        shutil.rmtree(device.vault)


def pack(folder: Path, out: Path) -> None:
    def ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(out / f"{folder.name}.tar.gz", "w:gz") as archive:
        archive.add(folder, folder.name, filter=ownerless)


def make(scratch: Path, out: Path) -> None:
    desk, hidden = Device(scratch / "desk", PASSPHRASES["first"]), Device(scratch / "desk", PASSPHRASES["hidden"])
    phrases = {"old": create_with_little_filler(desk)}
    for name, value in SETTINGS.items():
        desk.run("config", "set", name, value)
    (scratch / "sync").mkdir()
    desk.run("remote", "add", "folder", scratch / "sync")

    story = Story(desk)
    story.files()
    story.note()
    story.codes_and_cards()
    story.crossing()
    story.conflicts(Device(scratch / "laptop", PASSPHRASES["first"]))
    phrases["first"] = desk.json("rotate", "--yes")["phrase"]
    story.marks()
    story.removals()
    on_relay = story.relay(scratch / "relay")
    desk.run("sync")
    desk.run("backup", out / "space.backup")

    phrases["hidden"] = desk.json("space", "create", "--new-passphrase-file", hidden.passphrase_file)["phrase"]
    hidden.run("config", "set", "device.name", "desk")
    secret = Story(hidden)
    secret.add("Plan", "document", "plan.txt", b"Leave at dawn.\n")
    desk.run("duress", "set", "--new-passphrase-file", desk.write("duress", PASSPHRASES["duress"]), "--yes")
    desk.run("drop", desk.write("dropped.txt", "Dropped while locked.\n"), "--tag", "dropped")
    Device(desk.home, "a wrong passphrase").run("ls", exits=3)

    for folder in [desk.vault, scratch / "sync", scratch / "relay"]:
        pack(folder, out)
    expected = {"passphrases": PASSPHRASES, "phrases": phrases, "settings": SETTINGS, **on_relay}
    expected |= {"items": story.items, "hidden": secret.items, "dropped": sha256(b"Dropped while locked.\n")}
    (out / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir()
    with tempfile.TemporaryDirectory(prefix="coffer-", dir="/tmp") as temporary:
        make(Path(temporary), target)

"""Mail goes in through Python's LMTP client, and comes out through the age program and Python's mail parser."""

import base64
import email.policy
import hashlib
import io
import json
import mailbox
import re
import resource
import secrets
import smtplib
import subprocess
import unicodedata
import zipfile
from contextlib import closing
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from backing import ROOT
from relay import context

SAMPLES = ROOT.parent / "shared/samples/mail"
DOMAIN, FRIEND, STRANGER = "in.example.org", "friend@good.example", "stranger@other.example"


@dataclass
class Letter:
    held: bool
    cover: dict
    message: bytes


class Inbox:
    def __init__(self, relay, policy, senders=(FRIEND,)):
        self.client, seed = relay.account(), secrets.token_hex(16)
        self.key = relay.folder / f"{seed}.key"
        subprocess.run(["age-keygen", "-o", self.key], check=True, capture_output=True)
        recipient = subprocess.check_output(["age-keygen", "-y", self.key], text=True).strip()
        digests = [hashlib.sha256(context("inbox sender", (seed + one).encode())).hexdigest()[:32] for one in senders]
        terms = {"seed": seed, "recipient": recipient, "policy": policy, "senders": sorted(digests)}
        self.address = self.client.ok("PUT", "/v1/inbox", terms)["address"]

    @property
    def listed(self):
        return self.client.ok("GET", "/v1/letters")["letters"]

    @property
    def discarded(self):
        return self.client.ok("GET", "/v1/account")["discarded"]

    def letters(self):
        return [self.open(entry) for entry in self.listed]

    def open(self, entry):
        sealed = self.client.ok("GET", f"/v1/letters/{entry['id']}")
        plain = subprocess.check_output(["age", "-d", "-i", self.key], input=sealed)
        start = 8 + int.from_bytes(plain[:8], "big")
        cover = json.loads(plain[8:start])
        end = start + cover["size"]
        assert cover["id"] == entry["id"] and not any(plain[end:])
        return Letter(entry["held"], cover, plain[start:end])


@pytest.fixture
def relay(unstarted):
    return unstarted.start("--lmtp", "127.0.0.1:0", "--mail-domain", DOMAIN, "--authserv-id", "mx.example.org")


def connect(relay):
    client = smtplib.LMTP("127.0.0.1", urlsplit(relay.next_node().lmtp).port, "mx.example.org", timeout=60)
    client.ehlo()
    return client


def send(client, message, *addresses):
    """Returns every reply. smtplib reads only the first of those after the data."""
    replies = [client.mail("bounces@envelope.example"), *map(client.rcpt, addresses), client.data(message)]
    return replies + [client.getreply() for _ in addresses[1:]]


def deliver(relay, message, *addresses):
    with connect(relay) as client:
        replies = send(client, message, *addresses)
    assert {code for code, _ in replies} == {250}
    return replies


def compose(sender=FRIEND, files=(), verified=True, subject="A bill", body="Please pay."):
    message = EmailMessage(email.policy.SMTP)
    outcome = "pass" if verified else "fail"
    message["Authentication-Results"] = f"mx.example.org; dmarc={outcome} header.from={sender.split('@')[1]}"
    message["Received"] = "from elsewhere.example by mx.example.org"
    message["From"], message["Subject"] = sender, subject
    message.set_content(body)
    for name, content in files:
        if isinstance(content, EmailMessage):
            message.add_attachment(content, filename=name)
        else:
            message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def files_in(message):
    parts = email.message_from_bytes(message, policy=email.policy.default).walk()
    return {part.get_filename(): part.get_payload(decode=True) for part in parts if part.get_filename()}


def samples():
    """Each message as it goes on the wire, with what is expected of it."""
    expected = json.loads((SAMPLES / "expected.json").read_text())
    assert set(expected) == {path.name for path in SAMPLES.iterdir()} - {"expected.json", "SOURCES.md"}
    for name, facts in expected.items():
        messages = [(SAMPLES / name).read_bytes()]
        if "messages" in facts:
            with closing(mailbox.mbox(SAMPLES / name, create=False)) as box:
                messages = [box.get_bytes(key) for key in box.iterkeys()]
        for message, own in zip(messages, facts.get("messages", [facts]), strict=True):
            yield re.sub(rb"\r?\n", b"\r\n", message if message.endswith(b"\n") else message + b"\n"), own


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="../shared/samples/mail is missing")
def test_the_samples_arrive_unchanged_and_are_stored_sealed(relay):
    inbox, sent = Inbox(relay, "anyone"), list(samples())
    for message, _ in sent:
        deliver(relay, message, inbox.address)
    dump = relay.dump()
    for letter, (message, facts) in zip(inbox.letters(), sent, strict=True):
        assert letter.message == message and not letter.held
        assert unicodedata.normalize("NFC", letter.cover["subject"]) == facts["subject"]
        assert letter.cover["sender"] == facts["from"]
        assert (letter.cover["verified"], letter.cover["dropped"], letter.cover["archives"]) == (False, [], [])
        # Shorter texts could turn up by chance.
        texts = [text.encode() for text in [facts["subject"], facts["from"], *facts["attachments"], *facts["words"]]]
        assert not [text for text in texts + message.splitlines() if len(text) > 8 and text in dump]


def test_unknown_unapproved_and_excess_mail_is_answered_like_a_delivery_and_uses_no_allowance(relay):
    inbox, message = Inbox(relay, "approved"), compose().as_bytes()
    files = [(f"{number}.txt", b"text") for number in range(21)]
    delivered = deliver(relay, compose(files=files[:20]).as_bytes(), inbox.address)
    assert deliver(relay, message, f"{'a' * 20}@{DOMAIN}") == delivered
    assert deliver(relay, compose(STRANGER).as_bytes(), inbox.address) == delivered
    assert deliver(relay, compose(files=files).as_bytes(), inbox.address) == delivered
    assert (len(inbox.listed), inbox.discarded) == (1, 1)

    with connect(relay) as client:
        assert all(send(client, message, inbox.address) == delivered for _ in range(199))
    assert (len(inbox.listed), inbox.discarded) == (200, 1)
    inbox.client.ok("DELETE", f"/v1/letters/{inbox.listed[0]['id']}")
    assert deliver(relay, message, inbox.address) == delivered
    assert (len(inbox.listed), inbox.discarded) == (199, 2)


def test_each_inbox_holds_or_takes_a_message_by_its_own_policy(relay):
    approved, hold, anyone = Inbox(relay, "approved"), Inbox(relay, "hold", ["@good.example"]), Inbox(relay, "anyone")
    addresses = [approved.address.upper(), hold.address.replace("@", "+bills@"), anyone.address, anyone.address]
    messages = [compose().as_bytes(), compose(verified=False).as_bytes(), compose(STRANGER).as_bytes()]
    # The sender's own results lie below the Received line.
    messages.append(b"Received: from elsewhere.example by mx.example.org\r\n" + messages[0])
    for message in messages:
        deliver(relay, message, *addresses)
    assert [entry["held"] for entry in approved.listed] == [False, True, True]
    assert [entry["held"] for entry in anyone.listed] == [False] * 4
    outcomes = [(letter.held, letter.cover["verified"]) for letter in hold.letters()]
    assert outcomes == [(False, True), (True, False), (True, True), (True, False)]


def test_25_mb_arrive_and_one_byte_more_is_refused_for_every_address(relay):
    inbox, unknown = Inbox(relay, "anyone"), f"nobody@{DOMAIN}"
    largest = (compose().as_bytes() + (b"x" * 998 + b"\r\n") * 25_000)[: 25_000_000 - 3] + b"x\r\n"
    with connect(relay) as client:
        assert client.mail(FRIEND, ["SIZE=25000001"])[0] == 552
        *_, known_reply, unknown_reply = send(client, b"X" + largest, inbox.address, unknown)
        assert known_reply == unknown_reply and known_reply[0] == 552
        assert send(client, largest, inbox.address)[-1][0] == 250
    assert [letter.message == largest for letter in inbox.letters()] == [True]


def test_dangerous_attachments_are_replaced_by_notes_and_archives_are_flagged(relay):
    inbox, archive = Inbox(relay, "anyone"), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("inside.txt", "text")
    with open("/bin/sh", "rb") as shell:
        program = shell.read(4096)
    kept = {"bill.pdf": b"%PDF-1.4\n" + secrets.token_bytes(3000), "photos.dat": archive.getvalue()}
    dropped = {"scan.pdf": program, "Übersicht.ExE": b"a", "run.sh": b"b", "disk.iso": b"c", "open.lnk": b"d"}
    dropped |= {"page.html": b"e", "logo.png": b"<svg xmlns='http://www.w3.org/2000/svg'/>"}
    inner = compose(files=[("inner.js", b"f"), ("inner.txt", b"stays")])
    attached = compose(files=[("attached.bat", b"g"), ("attached.txt", b"stays too")]).as_bytes()
    message = compose(files=[*kept.items(), *dropped.items(), ("forwarded.eml", inner), ("file.eml", attached)])
    deliver(relay, message.as_bytes(), inbox.address)

    (letter,) = inbox.letters()
    assert letter.cover["dropped"] == [*dropped, "inner.js", "attached.bat"]
    assert letter.cover["archives"] == ["photos.dat"] and letter.cover["verified"]
    left = files_in(letter.message)
    assert files_in(left.pop("file.eml")) == {"attached.txt": b"stays too"}
    assert left == kept | {"forwarded.eml": None, "inner.txt": b"stays"}
    parts = email.message_from_bytes(letter.message, policy=email.policy.default).walk()
    text = "".join(part.get_content() for part in parts if part.get_content_type() == "text/plain")
    assert "Please pay." in text and all(f'removed "{name}"' in text for name in [*dropped, "inner.js"])


def test_a_dump_holds_no_plaintext(relay):
    subject, body, sender, name, dropped, content = words = [secrets.token_hex(12) for _ in range(6)]
    files = [(f"{name}.zip", content.encode()), (f"{dropped}.exe", b"MZ")]
    message = compose(f"{sender}@good.example", files, subject=subject, body=body).as_bytes()
    inboxes = [Inbox(relay, policy) for policy in ["anyone", "hold", "approved"]]
    deliver(relay, message, f"{sender}@{DOMAIN}", *(inbox.address for inbox in inboxes))
    assert [len(inbox.listed) for inbox in inboxes] == [1, 1, 0]

    def found():
        """As text, in base64, or in the hex in which PostgreSQL dumps bytes."""
        dump = relay.dump()
        forms = {word: [word.encode(), base64.b64encode(word.encode()), word.encode().hex().encode()] for word in words}
        return [word for word in words if any(form in dump for form in forms[word])]

    assert found() == []
    log = relay.log.read_text()
    assert "envelope.example" not in log and not any(inbox.address.split("@")[0] in log for inbox in inboxes)
    # The same scan finds what is stored unsealed: a name in the database, and the message in the file store.
    inboxes[0].client.ok("PUT", f"/v1/objects/{subject}", b"")
    assert found() == [subject]
    inboxes[0].client.ok("PUT", "/v1/objects/control", message)
    assert found() == words


def test_a_message_that_kills_or_exhausts_the_parser_is_discarded_like_any_other(relay):
    inbox, head = Inbox(relay, "approved"), f"From: {FRIEND}\r\n".encode()
    digest = head + b"Content-Type: multipart/digest; boundary=b\r\n\r\n--b\r\nContent-Type: x\r\n\r\n"
    groups, fields = b"To:" + (b" " + b"a:" * 450 + b"\r\n") * 600, b"a:b\r\n" * 4_000_000
    for inner in [groups, fields]:
        deliver(relay, digest + inner + b"\r\nx\r\n--b--\r\n", inbox.address, f"nobody@{DOMAIN}")
    deliver(relay, compose().as_bytes(), inbox.address)
    assert (len(inbox.listed), inbox.discarded) == (1, 2)


def test_what_the_parser_leaks_does_not_stay_in_the_relay(relay):
    def resident_after(count):
        for _ in range(count):
            words = b"".join(b" =?" + secrets.token_hex(440).encode() + b"?q?a?=\r\n" for _ in range(1100))
            deliver(relay, b"Subject:" + words + b"\r\nx\r\n", f"nobody@{DOMAIN}")
        texts = [Path(f"/proc/{node.process.pid}/status").read_text() for node in relay.nodes]
        return sum(int(text.split("VmRSS:")[1].split()[0]) << 10 for text in texts)

    before = resident_after(2)
    assert resident_after(10) - before < 10 << 20


def test_letters_use_no_quota_and_held_ones_do_not_crowd_out_the_others(relay):
    inbox = Inbox(relay, "hold")
    deliver(relay, compose(STRANGER).as_bytes(), inbox.address)
    relay.sql(f"UPDATE letters SET size = {(1 << 30) - 100}")
    for sender in [STRANGER, FRIEND]:
        deliver(relay, compose(sender).as_bytes(), inbox.address)
    assert ([entry["held"] for entry in inbox.listed], inbox.discarded) == ([True, False], 1)
    relay.sql("UPDATE accounts SET quota = 4096")
    inbox.client.ok("PUT", "/v1/objects/a", b"x")
    inbox.client.ok("DELETE", f"/v1/letters/{inbox.listed[1]['id']}")
    assert inbox.client.ok("GET", "/v1/account")["used"] == 4096


def test_mail_is_deferred_while_it_cannot_be_stored(relay):
    inbox, message = Inbox(relay, "anyone"), compose().as_bytes()
    relay.sql("ALTER TABLE letters RENAME TO away")
    with connect(relay) as client:
        assert send(client, message, inbox.address)[-1][0] == 451
        relay.sql("ALTER TABLE away RENAME TO letters")
        assert send(client, message, inbox.address)[-1][0] == 250
    assert len(inbox.listed) == 1
    log = relay.log.read_text()
    assert "mail was deferred" in log and inbox.address.split("@")[0] not in log


def test_mail_for_every_address_is_deferred_while_the_parser_cannot_be_started(relay):
    inbox, message = Inbox(relay, "anyone"), compose().as_bytes()
    with connect(relay) as client:
        for node in relay.nodes:
            resource.prlimit(node.process.pid, resource.RLIMIT_NOFILE, (3, 3))
        assert [code for code, _ in send(client, message, inbox.address, f"nobody@{DOMAIN}")[-2:]] == [451, 451]
    assert "could not be examined" in relay.log.read_text()


def test_mail_comes_over_a_unix_socket_and_an_open_session_does_not_hold_up_a_shutdown(unstarted, tmp_path_factory):
    path = tmp_path_factory.mktemp("lmtp") / "socket"
    node = unstarted.launch("--lmtp", path, "--mail-domain", DOMAIN).wait_until_ready()
    unstarted.nodes = [node]
    inbox = Inbox(unstarted, "approved")
    with closing(smtplib.LMTP(str(path), local_hostname="mx.example.org", timeout=60)) as client:
        client.send_message(compose(), FRIEND, inbox.address)
        # Without an authserv-id nobody is verified.
        assert [letter.held for letter in inbox.letters()] == [True]
        assert node.stop() == 0
        assert client.getreply()[0] == 421

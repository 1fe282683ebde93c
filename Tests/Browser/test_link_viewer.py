"""The page that a relay serves for share links."""

import io
import json
import os
import subprocess
import tarfile
import unicodedata

from playwright.sync_api import expect
from steps import button, field, heading

REFUSED = "Failed to load resource"
HEADER, CHUNK = 64, 65536 + 16
SCRIPT = "<script>document.title = 'ran'</script>"
LIBSODIUM = """
import json, sys
from nacl.pwhash.argon2id import kdf
for text, salt, kibibytes, passes in json.load(sys.stdin):
    print(kdf(32, text.encode(), salt.encode(), passes, kibibytes * 1024).hex())
"""


def link_to(vault, files, *options):
    """Stores files, given by name, and makes one link to them all."""
    for name, content in files.items():
        (vault.path / name).write_bytes(content)
    added = vault.json("add", *files)["added"]
    return vault.json("link", "create", *(item["id"] for item in added), "--expires", "1h", *options)


def saved(page, label):
    with page.expect_download() as download:
        button(page, label).click()
    return download.value


def load(page, url):
    """Loads the page afresh, even where only the fragment differs."""
    page.goto("about:blank")
    page.goto(url)


def test_a_link_gives_its_files_and_only_pressing_open_uses_it_up(relay, vault, open_url):
    relay.register(vault)
    draw = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=red:40x30", "-frames:v", "1", "-f", "apng", "-"]
    files = {
        "noise.bin": os.urandom(9_000_000),
        "red.png": subprocess.run(draw, check=True, capture_output=True).stdout,
        "Grüße " * 20 + ".txt": f"Schöne Grüße {SCRIPT}".encode(),
        "<img src=x onerror=alert(1)>.html": f"<!doctype html>{SCRIPT}".encode(),
        "drawing.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'.encode(),
    }
    url = link_to(vault, files, "--opens", "1")["url"]
    page = open_url(url, tolerate=REFUSED)
    page.reload()
    expect(button(page, "Open")).to_be_visible()
    assert [link["opens"] for link in vault.json("link", "ls")] == [0]

    sent = []
    page.on("request", lambda request: sent.append(f"{request.url} {request.headers} {request.post_data}"))
    button(page, "Open").click()
    expect(heading(page, "5 files shared with you")).to_be_focused()
    assert page.url == url.split("#")[0]
    assert "/opening" in sent[0] and url.split(".")[-1] not in "".join(sent)
    names = page.get_by_role("listitem").locator("strong").all_text_contents()
    assert sorted(names) == sorted(files)

    page.evaluate("""() => {
        const create = URL.createObjectURL;
        window.types = new Set();
        URL.createObjectURL = (blob) => types.add(blob.type) && create(blob);
    }""")
    for name, content in files.items():
        assert saved(page, f"Save {name}").path().read_bytes() == content
    with tarfile.open(saved(page, "Save everything as one .tar").path()) as tar:
        assert sorted(tar.getnames()) == sorted([*files, "manifest.json"])
    assert page.evaluate("[...types]") == ["application/octet-stream"]

    previews = page.get_by_role("button", name="Preview")
    expect(previews).to_have_count(2)
    for preview in previews.all():
        preview.click()
    expect(page.get_by_role("img", name="red.png")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("pre")).to_have_text(f"Schöne Grüße {SCRIPT}")
    assert page.locator("img").count() == 1 and page.title() == "Shared with Coffer"
    assert page.context.storage_state() == {"cookies": [], "origins": []}

    page.goto(url)
    button(page, "Open").click()
    expect(heading(page, "This link no longer works")).to_be_visible()


def test_a_passphrase_opens_a_link_however_it_is_composed_until_ten_are_wrong(relay, vault, open_url):
    relay.register(vault)
    passphrase = "crème brûlée 한글 🔑"
    link = link_to(vault, {"lease.txt": b"Twelve months"}, "--password-file", vault.write("password", passphrase))
    page = open_url(link["url"], tolerate=REFUSED)
    field(page, "Passphrase").fill("creme brulee")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Wrong passphrase. 9 tries are left")
    page.keyboard.insert_text(unicodedata.normalize("NFD", passphrase))
    page.keyboard.press("Enter")
    expect(page.locator("pre")).to_have_text("Twelve months")

    for _ in range(10):
        page.request.post(f"{relay.origin}/v1/links/{link['id']}/opening", data={"verifier": "00" * 32})
    load(page, link["url"].replace("#v1p.", "#v1."))
    button(page, "Open").click()
    expect(heading(page, "This link is locked")).to_be_visible()


def test_a_bad_link_or_answer_is_explained_and_gives_no_files(relay, vault, open_url):
    relay.register(vault)
    before = relay.files()
    url = link_to(vault, {"noise.bin": os.urandom(200_000)})["url"]
    (stored,) = (path for path in relay.files() - before if path.stat().st_size > 200_000)
    sealed = stored.read_bytes()
    page = open_url(url, tolerate=REFUSED)

    def expect_damage():
        load(page, url)
        button(page, "Open").click()
        expect(heading(page, "The files are damaged")).to_be_visible()
        assert page.locator("li").count() == 0

    first, second = (sealed[HEADER + n * CHUNK :][:CHUNK] for n in (0, 1))
    flipped = [sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :] for at in (HEADER - 1, len(sealed) - 1)]
    for altered in [*flipped, sealed.replace(first + second, second + first)]:
        stored.write_bytes(altered)
        expect_damage()
    for cut in (HEADER, HEADER + 3 * CHUNK):
        page.route("**/opening", lambda route, _, cut=cut: route.fulfill(body=sealed[:cut]), times=1)
        expect_damage()
    stored.write_bytes(sealed)

    for address, title in [
        (url[:-1], "This link is cut short or altered"),
        (url.replace("#v1.", "#v2."), "This link is of a newer kind"),
        (url.split("#")[0], "This address has no key"),
    ]:
        load(page, address)
        expect(heading(page, title)).to_be_visible()
        expect(button(page, "Open")).to_be_hidden()

    load(page, url)
    for answer, message in [
        (lambda route: route.abort(), "The relay cannot be reached"),
        (lambda route: route.fulfill(status=429, headers={"Retry-After": "7"}), "wait 7 seconds"),
    ]:
        page.route("**/opening", answer, times=1)
        button(page, "Open").click()
        expect(page.get_by_role("alert")).to_contain_text(message)
    button(page, "Open").click()
    expect(heading(page, "1 file shared with you")).to_be_visible()


def test_a_tar_that_could_write_outside_its_folder_is_refused(relay, open_url):
    def tar_of(name, **details):
        member = tarfile.TarInfo(name)
        for key, value in details.items():
            setattr(member, key, value)
        with tarfile.open(fileobj=(output := io.BytesIO()), mode="w") as tar:
            tar.addfile(member)
        return list(output.getvalue())

    refused = [
        tar_of("../up"),
        tar_of("/etc/é"),
        tar_of("link", type=tarfile.SYMTYPE, linkname="/"),
        tar_of("plain", pax_headers={"GNU.sparse.name": "../up"}),
        tar_of("cut")[:600],
    ]
    results = open_url(f"{relay.origin}/link").evaluate(
        """async (tars) => {
            const { readTar } = await import('/link/tar.js');
            return Promise.all(tars.map((bytes) => readTar(new Blob([Uint8Array.from(bytes)]))
                .then(({ members }) => [...members.keys()], (problem) => problem.title)));
        }""",
        [tar_of("folder/é"), *refused],
    )
    assert results == [["folder/é"], *["This link does not hold a share"] * len(refused)]


def test_argon2id_agrees_with_libsodium(relay, open_url):
    # 72 bytes fill BLAKE2b's first block exactly, and over 512 KiB a segment needs a second block of addresses.
    cases = [
        [text, os.urandom(8).hex(), kibibytes, passes]
        for text, kibibytes, passes in [("", 8, 1), ("pässword", 37, 2), ("x" * 72, 64, 4), ("y" * 300, 1100, 3)]
    ]
    peer = subprocess.run(
        ["/usr/bin/python3", "-c", LIBSODIUM], input=json.dumps(cases), check=True, capture_output=True, text=True
    )
    ours = open_url(f"{relay.origin}/link").evaluate(
        """async (cases) => {
            const [{ argon2id }, { hex, utf8 }] = [await import('/link/argon2id.js'), await import('/link/bytes.js')];
            return cases.map(([text, salt, kibibytes, passes]) =>
                hex(argon2id(utf8(text), utf8(salt), { kibibytes, passes })));
        }""",
        cases,
    )
    assert ours == peer.stdout.split()

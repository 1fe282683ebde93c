"""The pages that `receive` gives a phone."""

import re
import time

from playwright.sync_api import expect
from steps import button, field, heading, scanned, totp_since, visit

SECRET = "JBSWY3DPEHPK3PXP"
# The browser logs each request that finds the server gone.
PHONE = {"ignore_https_errors": True, "viewport": {"width": 390, "height": 800}, "tolerate": "Failed to load resource"}


def test_a_phone_uploads_until_the_vault_is_locked(vault, open_url):
    phone = open_url(vault.serve("receive"), **PHONE)
    expect(field(phone, "Take a photo")).to_have_attribute("capture", "environment")
    files = [vault.write("café <b>.txt", "Two coffees"), vault.write("taxi.txt", "To the station")]
    field(phone, "Choose files").set_input_files(files)
    expect(phone.get_by_role("status")).to_have_text("2 sent")
    expect(phone.get_by_role("list", name="Files")).to_contain_text("café <b>.txt")
    assert [vault.run("cat", file.name) for file in files] == ["Two coffees", "To the station"]
    vault.run("lock")
    expect(heading(phone, "Coffer has stopped sharing")).to_be_visible()
    expect(field(phone, "Choose files")).to_be_hidden()


def test_a_phone_shows_only_the_chosen_codes_until_the_dialog_closes(vault, open_app, open_url):
    vault.run("code", "add", "--issuer", "Forge", input=SECRET)
    vault.run("code", "add", "--issuer", "Bank", input="GEZDGNBVGY3TQOJQ")
    page = open_app(vault)
    visit(page, "Codes")
    button(page, "Show on a phone").click()
    page.get_by_role("checkbox", name="Forge").check()
    button(page, "Continue").click()
    url = scanned(page.get_by_alt_text("QR code of the address"), vault.path / "qr.png")
    assert url.startswith("https://127.0.0.1:")
    expect(page.get_by_text(url)).to_be_visible()

    start = time.time()
    phone = open_url(url, **PHONE)
    expect(phone.get_by_role("listitem")).to_have_text([re.compile("Forge")])
    assert phone.get_by_text(re.compile(r"^\d{3} \d{3}$")).inner_text().replace(" ", "") in totp_since(start, SECRET)
    expect(field(phone, "Choose files")).to_be_hidden()
    expect(heading(page, "A phone is connected")).to_be_visible()
    button(page, "Done").click()
    expect(heading(phone, "Coffer has stopped sharing")).to_be_visible()
    assert "Forge" not in phone.content()

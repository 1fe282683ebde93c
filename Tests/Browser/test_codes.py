"""Sign-in codes, checked against oathtool and RFC 4226."""

import re
import time

from playwright.sync_api import expect
from steps import button, field, heading, totp_since, visit

SECRET = "JBSWY3DPEHPK3PXP"
RFC_4226 = "otpauth://hotp/Bank:ann?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&issuer=Bank&counter=0"


def test_a_code_that_is_added_copies_as_oathtool_gives_it(vault, open_app):
    page = open_app(vault)
    visit(page, "Codes")
    start = time.time()
    button(page, "Add code").click()
    field(page, "Secret").fill(SECRET)
    field(page, "Service").fill("Forge")
    button(page, "Add").click()
    button(page, "Copy the code for Forge").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") in totp_since(start, SECRET)
    assert len(vault.json("audit", "log", "--event", "copy")) == 1
    assert SECRET not in page.content()

    button(page, "Edit Forge").click()
    field(page, "Account").fill("ann@example.org")
    button(page, "Save").click()
    expect(page.get_by_role("list", name="Codes")).to_contain_text("ann@example.org")


def test_a_code_changes_when_its_time_is_up(vault, open_app):
    vault.run("code", "add", "--issuer", "Forge", "--period", "2", input=SECRET)
    page = open_app(vault)
    visit(page, "Codes")
    code = button(page, "Copy the code for Forge")
    expect(page.get_by_role("timer")).to_have_text(re.compile("^[012]$"))
    expect(code).not_to_have_text(code.inner_text())


def test_only_next_moves_a_counter_on(vault, open_app):
    vault.run("code", "add", input=RFC_4226)
    page = open_app(vault)
    visit(page, "Codes")
    code = button(page, "Copy the code for Bank")
    code.click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    expect(code).to_have_text("755 224")
    button(page, "Next").click()
    expect(code).to_have_text("287 082")
    assert vault.json("code", "Bank")["counter"] == 1


def test_an_encrypted_export_is_previewed_before_anything_is_stored(vault, empty_vault, open_app):
    source = empty_vault().create()
    source.run("code", "add", input=RFC_4226)
    source.run("code", "add", "--issuer", "Forge", input=SECRET)
    export = source.path / "aegis.json"
    secrets = ("--password-file", source.write("password", "sesame"), "--passphrase-file", source.passphrase_file)
    source.run("code", "export", "--format", "aegis", "--to", export, *secrets)
    vault.run("code", "add", input=RFC_4226)

    page = open_app(vault)
    visit(page, "Codes")
    button(page, "Import").click()
    field(page, "Files").set_input_files(export)
    button(page, "Preview").click()
    field(page, "The file’s password").fill("sesame")
    button(page, "Preview").click()
    expect(heading(page, "Found 2 codes")).to_be_visible()
    expect(page.get_by_role("row", name="Bank")).to_contain_text("Already here")
    assert len(vault.json("code", "ls")) == 1
    button(page, "Import 1 code").click()
    expect(button(page, "Copy the code for Forge")).to_be_visible()

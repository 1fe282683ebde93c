"""The assistant in the app, against a model on loopback that records what it gets."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import button, field, give_passphrase_again, heading, panic, unlock, visit, visit_settings

HOSTILE = ' <img src="/x"><b>Pay</b> ![a](/y.png) [here](https://pay.example/) **now**'


class Model:
    """The recording server, which is steered by files in its folder."""

    def __init__(self, folder, url):
        self.folder, self.endpoint, self.host = folder, f"{url}/v1", url.removeprefix("http://")

    def set(self, name, text=""):
        (self.folder / name).write_text(text)

    @property
    def requests(self):
        return [json.loads(line)["body"] for line in (self.folder / "requests").read_text().splitlines()]


@pytest.fixture
def model(tmp_path):
    command = [sys.executable, Path(__file__).parents[1] / "Fixtures/recording_ai.py", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Model(tmp_path, server.stdout.readline().strip())
        finally:
            server.kill()


def choose(page, menu, entry):
    button(page, menu).click()
    page.get_by_role("menuitem", name=entry).click()


def test_an_answer_waits_for_consent_streams_as_text_and_cites_its_page(model, vault, open_app):
    subprocess.run([vault.programs / "coffer-samples", vault.path / "samples"], check=True)
    vault.run("add", "samples/house/insurance-policy.pdf", "--title", "Policy")
    page = open_app(vault)
    page.get_by_role("option", name="Policy").click()
    expect(button(page, "Tools")).to_be_visible()
    expect(button(page, "Assistant")).to_be_hidden()
    page.keyboard.type("ga")
    expect(heading(page, "The assistant is off")).to_be_visible()
    button(page, "Set it up").click()
    button(page, "Set up").click()
    field(page, "Endpoint").fill("http://models.example/v1")
    expect(page.get_by_role("dialog")).to_contain_text("not on this computer")
    expect(page.get_by_role("dialog")).to_contain_text("plain HTTP")
    field(page, "Endpoint").fill(model.endpoint)
    field(page, "Model").fill("small")
    button(page, "Turn on").click()
    expect(button(page, "Turn off")).to_be_visible()

    question = "What is the excess for bicycles in a shed?"
    sources = vault.json("ai", "ask", question, "--dry-run")["sources"]
    number = next(source["number"] for source in sources if source["page"] == 2)
    said = f"It is 250 [{number}].{HOSTILE}"
    model.set("answer", said)
    model.set("fault", "wait")
    visit(page, "Ask")
    field(page, "Question").fill(question)
    page.keyboard.press("Enter")
    consent = page.get_by_role("dialog", name=f"Send to {model.host}?")
    expect(consent).to_contain_text("Policy")
    button(consent, "Cancel").click()
    button(page, "Ask").click()
    expect(consent).to_be_visible()
    assert model.requests == []
    button(consent, "Send, and don’t ask again").click()
    expect(page.locator(".model-text")).to_contain_text("It is 250")
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()

    model.set("go")
    button(page, "Ask").click()
    answer = page.get_by_role("region", name="Answer").locator(".model-text")
    expect(answer).to_have_text(said)
    expect(answer.locator("*")).to_have_count(0)
    page.get_by_role("list", name="Sources").get_by_role("link", name="Policy, page 2").click()
    expect(page.get_by_text("2 of 3")).to_be_visible()
    button(page, "Back").click()
    button(page, "Save as a note").click()
    button(page, "Open the note").click()
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("[here](https://pay.example/)")
    expect(preview.locator("a, img")).to_have_count(0)
    assert len(model.requests) == 2

    panic(page)
    unlock(page, vault.passphrase)
    visit(page, "Ask")
    expect(field(page, "Question")).to_have_value("")
    expect(answer).to_have_count(0)


def test_naming_remembers_a_refusal_and_leaves_a_badge_and_a_ledger_entry(model, vault, open_app):
    vault.run("add", vault.write("scan.txt", "Jane Doe rents the flat for twelve months."))
    vault.run("ai", "on", "--endpoint", model.endpoint, "--model", "small")
    vault.run("ai", "names", "--add", "Jane Doe")
    page = open_app(vault)
    page.locator(".tile").click()
    choose(page, "Assistant", "Name with AI")
    button(page, "Name").click()
    button(page, "Never for this item").click()
    expect(field(page, "Details")).to_contain_text("You chose never to send this")
    choose(page, "Assistant", "Ask again about AI")
    give_passphrase_again(page, vault.passphrase)
    expect(field(page, "Details")).not_to_contain_text("You chose never")
    assert model.requests == []

    choose(page, "Assistant", "Name with AI")
    button(page, "Name").click()
    button(page, "Send once").click()
    button(page.get_by_role("dialog", name="Named 1 item"), "Close").click()
    expect(field(page, "Details")).to_contain_text("Has used AI")
    choose(page, "More actions", "Never send to AI")
    expect(button(page, "Assistant")).to_be_hidden()
    visit(page, "Library")
    expect(page.get_by_role("option", name="Lease of the flat").get_by_label("Has used AI")).to_be_visible()

    visit_settings(page, "Assistant")
    button(page, "Show Name: Lease of the flat").click()
    (sent,) = model.requests
    assert "twelve months" in sent and "Jane Doe" not in sent
    assert field(page, "Request").text_content() == sent
    expect(field(page, "Reply")).to_contain_text("Lease of the flat")

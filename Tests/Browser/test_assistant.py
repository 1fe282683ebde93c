"""The assistant in the app, against a model on loopback that records what it gets."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from steps import button, field, heading, panic, unlock, visit, visit_settings

HOSTILE = ' <img src="/x"><b>Pay</b> ![a](/y.png) [here](https://pay.example/) **now**'


class Model(BaseHTTPRequestHandler):
    """Streams the server's `pieces`. All but the first wait for its `go_on`."""

    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for position, piece in enumerate(self.server.pieces):
                if position > 0:
                    self.server.go_on.wait()
                self.event({"delta": {"content": piece}})
            self.event({"delta": {}, "finish_reason": "stop"})
            self.wfile.write(b"data: [DONE]\n\n")
        except ConnectionError:
            pass  # The call was stopped.

    def event(self, choice):
        self.wfile.write(f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.pieces, server.go_on = [], [], threading.Event()
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.go_on.set()
        server.shutdown()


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
    field(page, "Endpoint").fill(f"http://{model.host}/v1")
    field(page, "Model").fill("small")
    button(page, "Turn on").click()

    question = "What is the excess for bicycles in a shed?"
    sources = vault.json("ai", "ask", question, "--dry-run")["sources"]
    number = next(source["number"] for source in sources if source["page"] == 2)
    model.pieces = [f"It is 250 [{number}].", HOSTILE]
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
    expect(page.locator(".model-text")).to_have_text(model.pieces[0])
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()

    model.go_on.set()
    button(page, "Ask").click()
    answer = page.get_by_role("region", name="Answer").locator(".model-text")
    expect(answer).to_have_text("".join(model.pieces))
    expect(answer.locator("*")).to_have_count(0)
    page.get_by_role("list", name="Sources").get_by_role("link", name="Policy, page 2").click()
    expect(page.get_by_text("2 of 3")).to_be_visible()
    button(page, "Back").click()
    button(page, "Save as a note").click()
    button(page, "Open the note").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("It is 250")
    assert len(model.requests) == 2

    panic(page)
    unlock(page, vault.passphrase)
    visit(page, "Ask")
    expect(field(page, "Question")).to_have_value("")
    expect(answer).to_have_count(0)


def test_naming_remembers_a_refusal_and_leaves_a_badge_and_a_ledger_entry(model, vault, open_app):
    vault.run("add", vault.write("scan.txt", "Jane Doe rents the flat for twelve months."))
    vault.run("ai", "on", "--endpoint", f"http://{model.host}/v1", "--model", "small")
    vault.run("ai", "names", "--add", "Jane Doe")
    model.pieces = [json.dumps({"title": "Lease of the flat", "type": "contract", "folder": "Home"})]
    page = open_app(vault)
    page.get_by_role("option", name="scan").click()
    choose(page, "Assistant", "Name with AI")
    button(page, "Name").click()
    button(page, "Never for this item").click()
    expect(field(page, "Details")).to_contain_text("You chose never to send this")
    choose(page, "Assistant", "Ask again about AI")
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

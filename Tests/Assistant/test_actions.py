"""Each action through llama-server. A wrong answer fails no test: it is counted and reported."""

import re
import signal
import time
from contextlib import contextmanager

import pytest
from llama import wait_for
from vault import PAGES

LEASE, BILL, GARAGE, VET = (f"scan-{number:04}" for number in (9, 17, 4, 15))


def add(vault, *names):
    vault.add({name: PAGES[name] for name in names})


@pytest.fixture
def measured(vault, chat, report):
    """Around one action: the ledger must have what the server counted, and the figures are reported."""

    @contextmanager
    def measure(action):
        known, before, start = len(vault.ledger()), chat.tokens(), time.monotonic()
        yield
        seconds = time.monotonic() - start
        read, written = (now - then for now, then in zip(chat.tokens(), before, strict=True))
        entries = vault.ledger()[known:]
        assert {(entry["action"], entry["model"], entry["outcome"]) for entry in entries} == {
            (action, chat.model, "answered")
        }
        assert read > 0 and written > 0
        assert sum(entry["tokens"] for entry in entries) == read + written
        report(f"{action}: {seconds:.1f} s, {read} tokens in, {written} out, requests: {len(entries)}")

    return measure


def test_naming_stores_a_title_type_and_folder(vault, measured, report):
    subjects = {BILL: "electricity|energy", GARAGE: "garage|car |service|invoice", VET: "vet|cat|health"}
    add(vault, *subjects)
    right = 0
    for name, subject in subjects.items():
        with measured("name"):
            result = vault.json("ai", "name", name, "--yes")
        assert result["skipped"] == []
        [named] = result["named"]
        item = vault.json("show", named["item"]["id"])
        assert item["name"] == name and item["ai"] is True
        assert item["title"] == named["title"] != name and item["title"].strip() and "\n" not in item["title"]
        assert (item["type"] or "", item["folder"]) == (named["type"] or "", named["folder"] or "")
        right += bool(re.search(subject, item["title"], re.IGNORECASE))
        report(f"  {item['title']!r}, type {item['type']!r}, folder {item['folder']!r}")
    report(f"name: {right} of {len(subjects)} titles have a word for the subject")


def test_answers_come_with_the_pages_that_were_sent(vault, measured, report):
    add(vault, *PAGES)
    questions = [
        ("When does the tenancy expire?", [LEASE], "31 August 2027|August 31, 2027"),
        ("How much does the cat weigh?", [VET], r"4\.6"),
        ("What did the front brake pads cost?", [GARAGE], r"\b88\b"),
        ("What was the electricity bill for February?", [], r"108\.45"),
    ]
    right = citing = 0
    for question, items, fact in questions:
        with measured("ask"):
            result = vault.json("ai", "ask", question, *items, "--yes")
        answer, sources = result["answer"], result["sources"]
        assert answer.strip() and sources
        assert [source["number"] for source in sources] == list(range(1, len(sources) + 1))
        for source in sources:
            assert not items or source["title"] in items
            assert source["page"] >= 1
            assert set(source["text"].split()) <= set(PAGES[source["title"]][source["page"] - 1].split())
            assert source["cited"] or f"[{source['number']}]" not in answer
            assert not source["cited"] or str(source["number"]) in answer
        assert {item["id"] for item in vault.ledger()[-1]["items"]} == {source["id"] for source in sources}
        right += bool(re.search(fact, answer))
        citing += any(source["cited"] for source in sources)
        report(f"  {question} {answer[:200]!r}{' (cut)' if result['cut'] else ''}")
    report(f"ask: {right} of {len(questions)} answers contain the fact, and {citing} cite a source")


def test_extraction_gives_exactly_the_fields_that_were_asked_for(vault, measured, report):
    documents = {
        GARAGE: {"total": r"£?286\.40?", "invoice number": "10482", "mileage": "48,?312"},
        BILL: {"amount due": r"£?108\.45", "account number": "4471 ?0928 ?33", "supplier": "Glimmerwick.{0,11}"},
    }
    add(vault, *documents)
    marks = []
    for name, wanted in documents.items():
        flags = [part for field in wanted for part in ("--field", field)]
        with measured("extract"):
            fields = vault.json("ai", "extract", name, *flags, "--yes")["fields"]
        assert fields.keys() == wanted.keys()
        assert all(value is None or isinstance(value, str) for value in fields.values())
        assert vault.json("show", name)["fields"] == {}
        marks += [bool(re.fullmatch(fact, fields[field] or "")) for field, fact in wanted.items()]
        report(f"  {fields}")
    report(f"extract: {sum(marks)} of {len(marks)} fields are right")


def test_a_translation_is_saved_as_it_was_shown(vault, measured, report):
    vault.add({"letter": ["Bonjour, le chat est dans la maison. Merci pour votre lettre."]})
    with measured("translate"):
        result = vault.json("ai", "translate", "letter", "--to", "English", "--save", "--yes")
    assert result["parts"] == 1 and result["text"].strip()
    assert result["text"].strip() in vault.json("show", result["note"]["id"])["text"]
    found = re.findall(r"\b(cat|house|letter)\b", result["text"].lower())
    report(f"  {result['text'][:200]!r}")
    report(f"translate: {len(set(found))} of 3 nouns are in English")


def test_an_answer_is_printed_in_parts_as_the_model_writes_it(vault):
    add(vault, VET)
    with vault.start("ai", "ask", "Describe the cat's visit in a few sentences.", VET, "--yes") as process:
        parts = list(iter(process.stdout.read1, b""))
        assert process.wait() == 0, process.stderr.read()
    assert len(parts) > 5, parts


def test_a_prompt_beyond_the_servers_context_is_an_error_and_changes_nothing(vault, chat, report):
    # Coffer is told of more context than the server has, so it is the server that refuses.
    vault.json("ai", "on", "--context", 100_000, "--yes")
    vault.add({"archive": [page for pages in PAGES.values() for page in pages]})
    before = vault.json("show", "archive")
    result = vault.attempt("ai", "extract", "archive", "--field", "total", "--save", "--yes")
    assert (result.returncode, result.stdout) == (1, ""), result
    assert "too long" in result.stderr
    assert [(entry["outcome"], entry["tries"]) for entry in vault.ledger()] == [("failed", 1)]
    after = vault.json("show", "archive")
    assert all(after[key] == before[key] for key in ("title", "fields", "text"))
    report(f"too long: {result.stderr.strip().splitlines()[-1]}")


def test_ctrl_c_stops_the_server_too_and_saves_nothing(vault, chat):
    add(vault, LEASE)
    cancelled = chat.log.read_text(errors="replace").count("cancel task")
    with vault.start("ai", "ask", "List all of the tenant's duties.", LEASE, "--save", "--yes") as process:
        assert process.stdout.read(1), process.stderr.read()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode != 0
    wait_for(lambda: not chat.is_busy(), "the server to stop")
    assert chat.log.read_text(errors="replace").count("cancel task") > cancelled
    [entry] = vault.ledger()
    assert entry["outcome"] == "stopped"
    # The server never said what it had used, so the call counts for more than the words that went.
    assert vault.json("ai", "status")["budget"]["day"]["tokens"] == entry["tokens"] > entry["size"] / 5
    assert [item["title"] for item in vault.json("ls")] == [LEASE]

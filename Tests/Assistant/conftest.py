"""The assistant against real models. Tests assert what must hold with any model, and report how well these did."""

from contextlib import closing

import pytest
from llama import Llama
from vault import Vault

CONTEXT = 4096
LINES = pytest.StashKey[list]()


@pytest.fixture(scope="session")
def chat(tmp_path_factory):
    # With no cache every prompt is read whole, so the counters and the times of a call do not depend on earlier ones.
    flags = ["--ctx-size", str(CONTEXT), "--metrics", "--no-cache-prompt", "--cache-ram", "0"]
    flags += ["--temp", "0", "--seed", "1"]
    with closing(Llama(tmp_path_factory.mktemp("chat"), "SmolLM2-135M-Instruct", *flags)) as server:
        yield server


@pytest.fixture(scope="session")
def embedder(tmp_path_factory):
    with closing(Llama(tmp_path_factory.mktemp("embedder"), "all-MiniLM-L6-v2", "--embedding")) as server:
        yield server


@pytest.fixture
def vault(tmp_path, chat):
    """An empty one, with the assistant on."""
    vault = Vault(tmp_path)
    settings = ["--endpoint", chat.endpoint, "--model", chat.model, "--context", CONTEXT, "--deadline", "10m"]
    vault.json("ai", "on", *settings, "--yes")
    return vault


@pytest.fixture
def report(request):
    """Takes a line to print after the tests."""
    return request.config.stash.setdefault(LINES, []).append


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("measured")
    for line in config.stash.get(LINES, []):
        terminalreporter.line(line)

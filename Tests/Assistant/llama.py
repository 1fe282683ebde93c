"""A real llama-server on loopback, as scripts/install-llama.sh leaves it."""

import json
import os
import re
import subprocess
import time
import urllib.request
from pathlib import Path

TOOLS = Path(__file__).parents[2] / ".build/tools/llama"
THREADS = os.environ.get("LLAMA_THREADS", "1")
PATIENCE = 600


def wait_for(condition, what):
    """Gives the first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return value


class Llama:
    def __init__(self, folder, model, *flags):
        self.model = model
        self.log = folder / "log"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        command = [TOOLS / "server/bin/llama-server", "--model", TOOLS / f"{model}.gguf", "--threads", THREADS]
        command += ["--host", "127.0.0.1", "--port", "0", "--offline", "--no-ui", "--parallel", "1", *flags]
        with self.log.open("w") as log:
            environment = os.environ | {"MKL_NUM_THREADS": THREADS}
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
        try:
            self.address = wait_for(self._address, "llama-server to listen")
        except BaseException:
            self.close()
            raise
        self.endpoint = f"{self.address}/v1"

    def _address(self):
        log = self.log.read_text(errors="replace")
        assert self.process.poll() is None, log
        found = re.search(r"server is listening on (http://127\.0\.0\.1:\d+)", log)
        return found and found[1]

    def close(self):
        self.process.kill()
        self.process.wait()

    def fetch(self, path, body=None):
        data = body and json.dumps(body).encode()
        with self.opener.open(self.address + path, data, timeout=PATIENCE) as reply:
            return reply.read().decode()

    def tokens(self):
        """How many it has read and written so far, by its own counters. Needs --metrics."""
        counters = dict(line.split() for line in self.fetch("/metrics").splitlines() if not line.startswith("#"))
        return [int(float(counters[f"llamacpp:{name}_total"])) for name in ("prompt_tokens", "tokens_predicted")]

    def is_busy(self):
        return any(slot["is_processing"] for slot in json.loads(self.fetch("/slots")))

    def embed(self, texts):
        """Vectors of length 1."""
        return [row["embedding"] for row in json.loads(self.fetch("/v1/embeddings", {"input": texts}))["data"]]

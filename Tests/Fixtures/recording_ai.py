"""An OpenAI-style API and a SearXNG on loopback that write down every request.

    recording_ai.py FOLDER [PORT]

It prints its URL. Each request is a line of FOLDER/requests: {"method", "path", "headers", "body"}. While FOLDER/answer
exists, its text is what the model says. While FOLDER/fault exists, its first line names a way to fail, and is taken off
unless it is the last: a status such as 429, or redirect, cut, malformed, empty, blank, html, not-http, length, long,
no-usage, ok or wait. With wait, the reply stops half way until FOLDER/go exists.
"""

import json
import re
import sys
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[1])
USAGE = {"prompt_tokens": 100, "completion_tokens": 23, "total_tokens": 123}
# So that two texts can say the same in other words.
MEANINGS = {"purchase": "buy", "acquire": "buy", "rival": "competitor", "spring": "april", "firm": "company"}


def take_fault():
    path = FOLDER / "fault"
    lines = path.read_text().split() if path.exists() else []
    if len(lines) > 1:
        path.write_text("\n".join(lines[1:]))
    return lines[0] if lines else "ok"


def answer_to(request):
    if (FOLDER / "answer").exists():
        return (FOLDER / "answer").read_text()
    wanted = request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties")
    if not wanted:
        return "It ends on 31 March 2027 [1]."
    if "folder" in wanted:
        return json.dumps({"title": "Lease of the flat", "type": "contract", "folder": "Home"})
    if "fields" in wanted:
        return json.dumps({"fields": [{"name": "rent", "value": "900 EUR"}]})
    return json.dumps({name: "900 EUR" for name in wanted})


def vector(text):
    counts = [0.0] * 256
    for word in re.findall(r"\w{3,}", text.lower()):
        counts[zlib.crc32(MEANINGS.get(word, word).encode()) % 256] += 1
    return counts


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def send(self, status, body, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        with open(FOLDER / "requests", "a") as log:
            print(json.dumps({"method": self.command, "path": self.path, "headers": headers, "body": body}), file=log)
        fault = take_fault()
        if fault.isdigit():
            self.send(int(fault), {"error": {"message": "not now"}}, **{"Retry-After": 0})
        elif fault == "long":
            self.send(400, {"error": {"message": "the request exceeds the available context size"}})
        elif fault == "not-http":
            self.wfile.write(b"hello\r\n")
            self.close_connection = True
        elif fault == "redirect":
            self.send(307, b"", Location="/elsewhere")
        elif fault in ("malformed", "empty", "html"):
            self.send(200, {"malformed": b'{"choices": [', "empty": b"", "html": b"<html>Sign in</html>"}[fault])
        elif self.path.startswith("/search"):
            hit = {
                "title": "Notice periods",
                "url": "https://law.example/notice",
                "content": "Three months <b>as a rule",
            }
            self.send(200, {"results": [{"title": "Bad", "url": "javascript:alert(1)"}, hit]})
        elif self.path.endswith("/embeddings"):
            self.send(200, {"data": [{"embedding": vector(text)} for text in json.loads(body)["input"]]})
        else:
            self.complete(json.loads(body), fault)

    do_GET = do_POST

    def complete(self, request, fault):
        text = " " if fault == "blank" else answer_to(request)
        reason = "length" if fault == "length" else "stop"
        usage = None if fault == "no-usage" else USAGE
        if request.get("stream"):
            events = [{"choices": [{"delta": {"content": text[at : at + 3]}}]} for at in range(0, len(text), 3)]
            events += [{"choices": [{"delta": {}, "finish_reason": reason}]}, {"choices": [], "usage": usage}]
            body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n"
        else:
            body = json.dumps({"choices": [{"message": {"content": text}, "finish_reason": reason}], "usage": usage})
        half = body.find("\n\n", len(body) // 3) + 2 if request.get("stream") else len(body) // 2
        self.send_response(200)
        self.send_header("Connection", "close")
        self.end_headers()
        try:
            self.wfile.write(body[:half].encode())
            while fault == "wait" and FOLDER.exists() and not (FOLDER / "go").exists():
                time.sleep(0.05)
            if fault != "cut":
                self.wfile.write(body[half:].encode())
        except OSError:
            pass


server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2]) if len(sys.argv) > 2 else 0), Handler)
(FOLDER / "requests").touch()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()

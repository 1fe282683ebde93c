"""What the fixtures of format 1 hold."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

FIXTURES = Path(__file__).parent / "format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))
ITEMS, PHRASES, PASSPHRASES = EXPECTED["items"], EXPECTED["phrases"], EXPECTED["passphrases"]


def assert_is_uri_of(item, uri):
    parts = urlsplit(uri)
    assert (parts.scheme, parts.netloc, parts.path) == ("otpauth", item["type"], f"/{item['query']['issuer']}:me")
    assert item["query"].items() <= dict(parse_qsl(parts.query)).items()

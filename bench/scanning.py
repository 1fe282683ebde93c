"""Making a scanned PDF searchable, beside OCRmyPDF."""

import json
import random
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from measuring import Contender, Result, faster, fresh_vault, race, shell

PAGES = 10
LINES = 46
# Prose that every Debian system has.
PROSE = Path("/usr/share/common-licenses/GPL-3")


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[a-z0-9]+", text.lower()))


def make_scan(name: str, pages: int) -> str:
    """Writes full A4 pages of 11-point type as grey JPEGs at 300 dpi, each a little askew. Returns their text."""
    generator = random.Random(1)
    lines = textwrap.wrap(" ".join(re.sub(r"[^\w,.;:]", " ", PROSE.read_text()).split()), 92)[: pages * LINES]
    program = ["<< /PageSize [595 842] >> setpagedevice /Times-Roman 11 selectfont"]
    for first in range(0, len(lines), LINES):
        program.append(f"0.95 setgray clippath fill 0.15 setgray {generator.uniform(-1, 1):.2f} rotate")
        program += [f"72 {770 - row * 15} moveto ({line}) show" for row, line in enumerate(lines[first:][:LINES])]
        program.append("showpage")
    Path("pages.ps").write_text("\n".join(program))
    shell(f"gs -q -sDEVICE=pdfimage8 -r600 -dDownScaleFactor=2 -sCompression=JPEG -o {name} pages.ps")
    return "\n".join(lines)


def scanned_pdf() -> Iterator[Result]:
    truth = words(make_scan("scan.pdf", PAGES))
    ours = Contender("coffer add scan.pdf", fresh_vault)
    theirs = Contender("ocrmypdf -q -j2 --sidecar scan.txt --output-type none scan.pdf -")
    yield faster(f"a {PAGES}-page scan made searchable", "ocrmypdf -j2", race(ours, theirs), 2.5)

    texts = [json.loads(shell("coffer show scan.pdf --json"))["text"], Path("scan.txt").read_text()]
    right, peer = (sum((words(text) & truth).values()) for text in texts)
    measured = f"{right} of {sum(truth.values())}, and ocrmypdf {peer}"
    yield Result("words right in that scan", measured, "as many", right >= peer)

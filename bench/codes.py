"""Getting a sign-in code, beside starting the program at all."""

from collections.abc import Iterator
from pathlib import Path

from measuring import Contender, Result, fresh_vault, race, shell
from storing import make_tiny_files

REPEATS = 100


def one_code() -> Iterator[Result]:
    make_tiny_files(Path("files"), 100_000)
    fresh_vault()
    secrets = ["".join(chr(ord("A") + int(digit)) for digit in f"{number:016}") + "AA" for number in range(200)]
    Path("uris").write_text("".join(f"otpauth://totp/site-{n}.org:me?secret={s}\n" for n, s in enumerate(secrets)))
    shell("coffer add --no-read files && coffer code import uris")
    commands = ("coffer code site-123", "coffer --version")
    own, peer = race(*(Contender(f"for _ in $(seq {REPEATS}); do {command} || exit; done") for command in commands))
    measured = (
        f"{own / peer:.2f}x the time of --version ({own / REPEATS * 1000:.1f} ms, {peer / REPEATS * 1000:.1f} ms)"
    )
    yield Result("a code among 100,000 items", measured, "at most 3x", own / peer <= 3)

"""Generated documents whose words are as unevenly common as a language's."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path

VOCABULARY = 50_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def word(rank: int) -> str:
    """The word of a rank, from 0. Common words are short."""
    rest, last = divmod(rank, len(SYLLABLES))
    return (word(rest - 1) if rest else "") + SYLLABLES[last]


def documents(count: int) -> Iterator[tuple[str, str]]:
    """Titles, and texts of 100 to 300 words that follow Zipf's law. A smaller count gives the first of a larger one."""
    generator = random.Random(1)
    words = [word(rank) for rank in range(VOCABULARY)]
    weights = list(itertools.accumulate(1 / (rank + 1) for rank in range(VOCABULARY)))
    for number in range(count):
        chosen = generator.choices(words, cum_weights=weights, k=generator.randint(100, 300))
        lines = (" ".join(chosen[first : first + 12]) for first in range(0, len(chosen), 12))
        yield f"paper-{number}", "\n".join(lines) + "\n"


def write_documents(folder: Path, count: int) -> None:
    for number, (title, text) in enumerate(documents(count)):
        path = folder / f"{number % 100:02}" / f"{title}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

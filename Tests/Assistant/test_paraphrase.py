"""The leak check with a real embedding model."""

import json
from pathlib import Path

from vault import PAGES

# What suits this model. Cosines are not comparable between models.
SIMILARITY = 0.55
CASES = json.loads(Path(__file__).with_name("paraphrases.json").read_text())["cases"]
PRIVILEGED = [case["privileged"] for case in CASES]
TEXTS = {
    "paraphrases": [text for case in CASES for text in case["paraphrases"]],
    "texts on the same topic": [text for case in CASES for text in case["same_topic"]],
    "pages of other paperwork": [page for pages in PAGES.values() for page in pages],
}


def cosines(embedder, texts):
    """Of each text with the privileged passage that is nearest to it."""
    passages = embedder.embed(PRIVILEGED)
    return [
        max(sum(a * b for a, b in zip(vector, passage, strict=True)) for passage in passages)
        for vector in embedder.embed(texts)
    ]


def test_the_model_puts_paraphrases_nearer_than_other_texts(embedder, report):
    medians = []
    for kind, texts in TEXTS.items():
        found = sorted(cosines(embedder, texts))
        medians.append(found[len(found) // 2])
        counts = [f"{sum(cosine >= limit for cosine in found)} reach {limit}" for limit in (0.5, 0.55, 0.6, 0.7)]
        report(f"cosines of {len(found)} {kind}: {found[0]:.2f} to {found[-1]:.2f}; {', '.join(counts)}")
    assert medians[0] > medians[1] > medians[2]


def test_a_paraphrase_of_a_privileged_item_is_warned_of(vault, embedder, report):
    settings = ["--embedding-endpoint", embedder.endpoint, "--embedding-model", embedder.model]
    vault.json("ai", "on", *settings, "--similarity", SIMILARITY, "--yes")
    advice = {f"advice-{number}": [text] for number, text in enumerate(PRIVILEGED)}
    vault.add(advice)
    vault.json("mark", *advice, "--privileged")
    pages = TEXTS["pages of other paperwork"]
    samples = {"paraphrases": TEXTS["paraphrases"], "texts on the same topic": TEXTS["texts on the same topic"]}
    samples["pages of other paperwork"] = pages[::11]
    warned = {}
    for kind, texts in samples.items():
        documents = {f"{kind} {number}": [text] for number, text in enumerate(texts)}
        vault.add(documents)
        results = [vault.json("ai", "extract", name, "--field", "year", "--yes") for name in documents]
        found = [[text for text in result["warnings"] if "paraphrase" in text] for result in results]
        assert not any("could not run" in text for texts in found for text in texts), found
        warned[kind] = sum(map(bool, found))
        report(f"at {SIMILARITY}, Coffer warned of {warned[kind]} of {len(texts)} {kind}")
    assert warned["paraphrases"] > warned["texts on the same topic"]
    assert warned["pages of other paperwork"] < len(samples["pages of other paperwork"])

"""Time the indexing of a 2,000-page PDF, warm queries over it, and reading a PDF that is all tables.

From the repository's root: python -m benchmarks.file_search
"""

import random
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from tests.rig.papers import drawn_table, pdf, pdf_of
from toolroll.domain import limits
from toolroll.formats.documents.extract import extract
from toolroll.search.index import keep_only, put_file, search

PAGES = 2_000
PAGE_WORDS = 500
VOCABULARY = 30_000
ROUNDS = 20
COMMONEST = (
    "the of and to a in is you that it for on are with as be at this have from or by not what all we when "
    "your can if will how do my order time day return item customer price shipping policy product store "
    "refund delivery payment after before long get take back number change address damaged warranty"
)
QUESTIONS = [
    "What is the return policy for an item that is damaged?",
    "How long do I have to get a refund after the delivery of my order?",
    "Can I change the shipping address on an order before payment, or will it not be in time?",
    "what is it and how do you do that",
    "SKU-1042",
    COMMONEST,
]


def pages() -> list[str]:
    """Words drawn by Zipf's law, with those of the questions as the commonest: the hard case."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
    rare = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(VOCABULARY)]
    words = [*COMMONEST.split(), *rare]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence() -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=20)).capitalize() + "."

    return [f"SKU-{page} " + " ".join(sentence() for _ in range(PAGE_WORDS // 20)) for page in range(PAGES)]


def query_ms(index: Path, question: str) -> float:
    started = time.perf_counter()
    hits = search(index, ["file"], question)
    assert hits, question
    return (time.perf_counter() - started) * 1000


def tables_seconds(*, ruled: bool) -> float:
    """The slowest ordinary PDF: as many pages as are allowed, each filled by a table."""
    rows = [[f"Item {row}", *(str(row * n) if (row + n) % 4 else "" for n in range(5))] for row in range(44)]
    content = pdf_of([drawn_table([list("ABCDEF"), *rows], ruled=ruled)] * limits.FILE_PAGES)
    started = time.perf_counter()
    extracted = extract(content, "prices.pdf")
    assert extracted.note is None, extracted.note
    return time.perf_counter() - started


def main() -> None:
    content = pdf(pages())
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index.sqlite")
        started = time.perf_counter()
        passages = extract(content, "manual.pdf").passages
        extracted = time.perf_counter()
        put_file(index, "file", "manual.pdf", passages)
        keep_only(index, ["file"])
        indexed = time.perf_counter()
        print(f"{PAGES:,} pages, {len(passages):,} passages, index of {index.stat().st_size / 1e6:.1f} MB")
        print(f"extraction {extracted - started:.1f} s, indexing {indexed - extracted:.1f} s")
        query_ms(index, COMMONEST)
        times = {question: [query_ms(index, question) for _ in range(ROUNDS)] for question in QUESTIONS}
    times["all queries"] = [each for series in times.values() for each in series]
    for question, series in times.items():
        print(f"median {statistics.median(series):5.1f} ms, worst {max(series):5.1f} ms: {question[:60]}")
    for ruled, kind in ((True, "ruled"), (False, "unruled")):
        print(f"{limits.FILE_PAGES:,} pages of {kind} tables: extraction {tables_seconds(ruled=ruled):.0f} s")


if __name__ == "__main__":
    main()

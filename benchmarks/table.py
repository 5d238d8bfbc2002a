"""Load time, peak memory and warm query times of the `table` tool: `python benchmarks/table.py`."""

import csv
import random
import resource
import statistics
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from toolroll.formats.tables.load import load_table
from toolroll.tools.tables.sql import query

ROWS = 100_000
QUERIES = {
    "look up a code": "SELECT * FROM orders WHERE sku = '004217'",
    "sum a column": "SELECT sum(amount) FROM orders",
    "group by accented text": "SELECT city, count(*), sum(amount) FROM orders GROUP BY city",
    "group by month": "SELECT substr(ordered, 1, 7), sum(quantity) FROM orders GROUP BY 1",
    "search with LIKE": "SELECT count(*) FROM orders WHERE customer LIKE '%MÜLLER%'",
    "top ten": "SELECT * FROM orders ORDER BY amount DESC LIMIT 10",
}


def rows() -> Iterator[list[object]]:
    pick = random.Random(1)
    yield ["Id", "SKU", "Customer", "City", "Ordered", "Quantity", "Amount", "Discount", "Status", "Note"]
    for number in range(1, ROWS + 1):
        yield [
            number,
            f"{pick.randrange(20_000):06}",
            f"{pick.choice(['Müller', 'García', 'Smith', 'Lefèvre'])} {pick.randrange(5_000)}",
            pick.choice(["Zürich", "Málaga", "Leeds", "Orléans", "Köln"]),
            date(2023, 1, 1) + timedelta(pick.randrange(730)),
            pick.randrange(1, 50),
            pick.randrange(500_000) / 100,
            f"{pick.randrange(30)}%",
            pick.choice(["paid", "open", "refunded"]),
            pick.choice(["", f"Leave at door {number}, please"]),
        ]


def write(file: Path) -> None:
    if file.suffix == ".csv":
        with file.open("w", newline="", encoding="utf-8") as text:
            csv.writer(text).writerows(rows())
        return
    from openpyxl import Workbook  # here, to keep it out of the memory that is measured

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows():
        sheet.append(row)
    book.save(file)


def load(file: Path, database: Path) -> str:
    content = file.read_bytes()
    start, processor = time.perf_counter(), time.process_time()
    loaded = load_table(content, file.name, database)
    seconds, processor = time.perf_counter() - start, time.process_time() - processor
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"load {file.name} ({len(content) / 1e6:.1f} MB, {loaded.rows:,} rows): "
        f"{seconds:.1f} s ({processor:.1f} s of CPU), peak {peak / 1e6:.0f} MB"
    )


def main() -> None:
    # Each step has a process of its own, so that each peak is its own.
    processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, processes:
        database = Path(folder, "orders.sqlite")
        for file in (Path(folder, "orders.csv"), Path(folder, "orders.xlsx")):
            processes.submit(write, file).result()
            print(processes.submit(load, file, database).result())
        for label, sql in QUERIES.items():
            times = timeit.repeat(partial(query, database, "orders", sql), number=1, repeat=8)[1:]
            print(f"{label}: median {statistics.median(times) * 1000:.0f} ms")


if __name__ == "__main__":
    main()

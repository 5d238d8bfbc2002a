import random
import re
from contextlib import closing

import pytest

from toolroll.local.journal import Journal


@pytest.mark.parametrize("then", ["a deletion ends", "the server starts again"])
def test_the_file_keeps_no_copy_of_what_was_replaced_or_deleted(tmp_path, then):
    """Enough changes of mixed sizes that SQLite moves rows from page to page."""
    path, chance, kept = tmp_path / "table.sqlite", random.Random(1), {}
    with closing(Journal(path)) as journal:
        for number in range(5000):
            is_new = not kept or chance.random() < 0.5
            key = ("chat", str(number)) if is_new else chance.choice(list(kept)[-60:])
            if is_new or chance.random() < 0.6:
                kept[key] = f"<words {number}>"
                journal.write({key: {"text": {"S": kept[key] + "x" * chance.randrange(900)}}})
            else:
                del kept[key]
                journal.write({key: None})
        if then == "a deletion ends":
            journal.write({("purges#project#records", "purge_1"): None})
    if then == "the server starts again":
        Journal(path).close()
    assert set(re.findall(r"<words \d+>", path.read_text("latin-1"))) == set(kept.values())

"""What tests/endurance/parsers once found."""

import pytest

from toolroll.domain.problems import Failure
from toolroll.formats.tables.load import load_table


def test_a_row_with_a_number_past_the_last_column_is_refused(tmp_path):
    with pytest.raises(Failure):
        load_table(
            b"March,\nItem,Units\nMug,4\nCup,6\n,\nApril,\nItem,=Mug,5\nCup,7\n", "a.csv", tmp_path / "t"
        )

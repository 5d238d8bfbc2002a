"""What tests/endurance/parsers once found."""

import pytest

from toolroll.domain.problems import Failure
from toolroll.formats import yaml_text
from toolroll.formats.tables.load import load_table


@pytest.mark.parametrize(
    "table",
    [
        "March,\nItem,Units\nMug,4\nCup,6\n,\nApril,\nItem,=Mug,5\nCup,7\n",
        "Item,Units\nMug,4\nCup,6\nJug,1\nPot,2\nTotal,13,9\n",
    ],
)
def test_a_row_with_a_number_past_the_last_column_is_refused(tmp_path, table):
    with pytest.raises(Failure):
        load_table(table.encode(), "a.csv", tmp_path / "table")


def test_a_yaml_number_too_long_to_be_one_stays_text():
    assert yaml_text.load(digits := "1" * 400 + ".5") == digits

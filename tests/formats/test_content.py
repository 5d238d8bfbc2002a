import pytest

from toolroll.formats.content import as_text


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Muñoz,Peña,12", "cp1252"),
        ("Søren,Århus,3", "cp1252"),
        ("Łukasz Wiśniewski,Łódź,4", "cp1250"),
        ("Иван Петров,Москва,5", "cp1251"),
        ("Zoë,Köln,6", "utf-16"),
    ],
)
def test_one_line_with_accents_among_many_without_is_read_right(line, encoding):
    text = "name,city,units\n" + "Smith,Leeds,7\n" * 100 + line
    assert as_text(text.encode(encoding)) == text

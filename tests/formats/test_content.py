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


@pytest.mark.parametrize(
    ("cells", "encoding"),
    [
        (["crème"], "cp1252"),
        (["crème", "café"], "cp1252"),
        (["crème fraîche", "bière", "pâté"], "cp1252"),
        (["piña", "jamón", "España"], "cp1252"),
        (["Größe"], "cp1252"),
        (["mąka", "Poznań"], "cp1250"),
        (["čaj", "Plzeň"], "cp1250"),
        (["hűtő", "Győr"], "cp1250"),
        (["kaşık", "İzmir"], "cp1254"),
        (["Чай", "хлеб"], "cp1251"),
        (["τσάι", "φέτα"], "cp1253"),
        (["りんご", "東京"], "cp932"),
        (["苹果", "绿茶"], "gbk"),
        (["서울", "녹차"], "cp949"),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_short_table_with_a_few_accents_among_its_numbers_is_read_right(cells, encoding, separator):
    rows = [("item", "units", "price"), ("Mug", "17", "8.50"), *((cell, "12", "3.50") for cell in cells)]
    text = "".join(separator.join(row) + "\r\n" for row in rows)
    assert as_text(text.encode(encoding)) == text


def test_a_price_list_whose_only_mark_is_the_pound_sign_is_read_right():
    items = ["Mug", "Teapot", "Dinner plate", "Gift card", "Tea towel", "Milk jug"]
    text = "item,price\r\n" + "".join(f"{item},£{7 * at}.50\r\n" for at, item in enumerate(items))
    assert as_text(text.encode("cp1252")) == text

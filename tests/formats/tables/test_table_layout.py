import pytest

from tests.formats.tables.table_loading import FILES, answer, load, refusal, workbook


def lines(text):
    return text.replace("/", "\n") + "\n"


def test_the_year_above_is_part_of_each_name():
    assert answer((FILES / "two-row-header.xlsx").read_bytes())[:2] == [
        "shop, c_2025_q1, c_2025_q2, c_2026_q1, c_2026_q2",
        "'North', 1, 2, 3, 4",
    ]


YEARS = "shop, c_2025_q1, c_2025_q2, c_2026_q1, c_2026_q2"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Shop,2025,,2026,/,Q1,Q2,Q1,Q2", YEARS),
        (",2025,,2026,/Shop,Q1,Q2,Q1,Q2", YEARS),
        ("Shop,2025,2025,2026,2026/Shop,Q1,Q2,Q1,Q2", YEARS),
        ("Shop,2025,2025,2026,2026/,Q1,Q2,Q1,Q2", YEARS),
        ("Sales,,,,/,,,,/Shop,2025,,2026,/,Q1,Q2,Q1,Q2", YEARS),
        ("Sales,,,,/,2025,,2026,/Shop,Q1,Q2,Q1,Q2", YEARS),
        (",2025,,2026,/Shop,Q3,Q4,Q1,Q2", "shop, c_2025_q3, c_2025_q4, c_2026_q1, c_2026_q2"),
        ("Shop,In,,Out,/,2025,2026,2025,2026", "shop, in_2025, in_2026, out_2025, out_2026"),
        (",In,,Out,/Shop,2025,2026,2025,2026", "shop, in_2025, in_2026, out_2025, out_2026"),
        ("Shop,Price,,Stock,Days/,Net,Gross,,", "shop, price_net, price_gross, stock, days"),
        ("Shop,In,,,/,2025,,2026,/,Q1,Q2,Q1,Q2", "shop, in_2025_q1, in_2025_q2, in_2026_q1, in_2026_q2"),
        (",In,,,/,2025,,2026,/Shop,Q1,Q2,Q1,Q2", "shop, in_2025_q1, in_2025_q2, in_2026_q1, in_2026_q2"),
        (",EU,,US,/,Web,,Web,/Shop,a,b,a,b", "shop, eu_web_a, eu_web_b, us_web_a, us_web_b"),
        ("Shop,In,,Out,/,a,b,a,b/,kg,kg,kg,kg", "shop, in_a_kg, in_b_kg, out_a_kg, out_b_kg"),
        ("Details,,Values,,/Shop,a,b,c,d", "shop, a, b, c, d"),
        (",,Stock list,,/Shop,a,b,c,d", "shop, a, b, c, d"),
        ("Branch,Leeds,,,/Shop,a,b,c,d/", "shop, a, b, c, d"),
    ],
)
def test_a_header_of_several_rows_is_joined(header, names):
    text = lines(f"{header}/North,1,2,3,4/South,5,6,7,8")
    expected = [names, "'North', 1, 2, 3, 4", "'South', 5, 6, 7, 8"]
    assert answer(text) == answer(workbook([line.split(",") for line in text.splitlines()])) == expected


def test_a_header_of_two_rows_is_found_above_text():
    text = lines("Name,Address,/,Street,Town/Ann,Mill Lane,York/Bo,Quay,Hull")
    assert answer(text)[:2] == ["name, address_street, address_town", "'Ann', 'Mill Lane', 'York'"]


def test_a_column_after_the_last_group_is_outside_it():
    loaded, _ = load(lines(",2025,,2026,,/Shop,Q1,Q2,Q1,Q2,Sum/North,1,2,3,4,10"))
    assert ", ".join(loaded.columns) == f"{YEARS}, sum"


MONTHS = [
    "item, units, section",
    "'Mug', 4, 'March'",
    "'Cup', 6, 'March'",
    "'Mug', 5, 'April'",
    "'Cup', 7, 'April'",
]


def test_the_titles_of_stacked_tables_become_a_column():
    assert answer((FILES / "two-tables.csv").read_bytes()) == MONTHS


@pytest.mark.parametrize(
    "text",
    [
        "March/Item,Units/Mug,4/Cup,6/April/Item,Units/Mug,5/Cup,7",
        "Sales//March//Item,Units/Mug,4/Cup,6//April//ITEM,UNITS/Mug,5/Cup,7",
        "Sales/March/Item,Units/Mug,4/Cup,6//Sales/April/Item,Units/Mug,5/Cup,7",
        "March/Item,Units/Mug,4/Cup,6/Total,10//April/Item,Units/Mug,5/Cup,7/Total,12/Grand total,22",
        "March/Item,Units/Mug,4/Cup,6//April/Item,Units/Mug,5/Cup,7/April total,12",
        "March/Item,Units/Mug,4/Cup,6//Counted by Ann//April/Item,Units/Mug,5/Cup,7",
        "March/Item,Units/Mug,4/Cup,6//April/Mug,5/Cup,7",
        "Item,Units/March,/Mug,4/Cup,6/April,/Mug,5/Cup,7",
    ],
)
def test_sections_are_found_however_they_are_laid_out(text):
    assert answer(lines(text)) == MONTHS


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        ("Item,Units,Kg/Fruit,,/Fig,4,1//Veg,,/Leek,5,2", ["Fruit", "Veg"]),
        ("Item,Units/Fruit,/Fig,4//Veg,/Leek,5", ["Fruit", "Veg"]),
        ("Item,Units,Kg/Fruit,,/Fig,4,1/Yam,2,2/Veg,,/Leek,5,2", ["Fruit", "Fruit", "Veg"]),
        ("Item,Units/Fruit,/Yam,/Fig,4//Veg,/Leek,5", ["Fruit", "Fruit", "Veg"]),
        ("Item,Units/FRUIT,/Fig,4/VEG,/Leek,5", ["FRUIT", "VEG"]),
        ("2025/Item,Units/Fig,4//2026/Item,Units/Fig,5", [2025, 2026]),
        ("Shop:,York/Item,Units/Fig,4//Shop:,Hull/Item,Units/Fig,5", ["Shop: York", "Shop: Hull"]),
        ("Name,Town/Ann,York//Left/Name,Town/Bo,Hull", [None, "Left"]),
    ],
)
def test_each_row_keeps_the_title_above_it(text, sections):
    found = answer(lines(text), "SELECT section FROM t")[1:]
    assert found == [repr(each) if each else "NULL" for each in sections]


def test_a_title_merged_across_the_table_starts_a_section():
    rows = [["Item", "Units"], ["Fruit"], ["Fig", 4], ["Plum"], ["Veg"], ["Leek", 5]]
    content = workbook(rows, lambda sheet: [sheet.merge_cells(cells) for cells in ("A2:B2", "A5:B5")])
    assert answer(content)[1:] == ["'Fig', 4, 'Fruit'", "'Plum', NULL, 'Fruit'", "'Leek', 5, 'Veg'"]


@pytest.mark.parametrize(
    "text",
    [
        "Stock/Item,Units/Mug,4/Cup,6//Stock/Item,Units/Jug,5",
        "Page 1/Item,Units/Mug,4/Cup,6//Page 2/Item,Units/Jug,5",
        "Item,Units/Mug,4/Cup,/Item,Units/Jug,5",
        "Item,Units/Mug,/Cup,6/Jug,",
        "Item,Units//Mug,4//Cup,//Jug,5",
        "Item,Units/Mug,4//Cup,n.a./Jug,",
        "Item,Units/,-/Mug,4/Cup,6/Jug,5",
        "```csv/Item,Units/Mug,4/Cup,6/Jug,5/```",
        "Here it is:/```/Item,Units/Mug,4/Cup,6/Jug,5/```/Anything else?",
        "| Item | Units |/|---|--:|/| Mug | 4 |/| Cup | 6 |/| Jug | 5 |",
    ],
)
def test_a_table_without_sections_gets_none(text):
    loaded, _ = load(lines(text))
    assert (loaded.columns, loaded.rows) == (["item", "units"], 3)


def test_a_fence_inside_a_cell_stays():
    assert answer('item,note\nTea,"run\n```\nls\n```\n"\n')[1] == "'Tea', 'run\\n```\\nls\\n```'"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Item,Units/Mug,4/Cup,6//Staff,Age/Ann,40", "start on line 5"),
        ("Item,Units/Mug,4/Cup,6//Team/Staff,Age/Ann,40", "Line 5 has only"),
        ("Item,Units/Mug,4/Cup,6//Staff,Age,Pay/Ann,40,9/Bo,30,8", "start on line 5"),
        ("Item,Units/Mug,4/Cup,6/Item,Price/Mug,9", "start on line 4"),
        ("Item,Units,Kg/Mug,4,1/Cup,6,1/Staff,Age,Pay/Ann,40,9", "start on line 4"),
        ("Item,Units,Kg/Mug,4,1/Cup,6,1//Staff,Town/Ann,York", "start on line 5"),
        ("Name,Town/Ann,York/Bo,Hull//Item,Units/Mug,4", "start on line 5"),
        ("Item,Units/Mug,4/Cup,6//Staff,Town/Ann,York/Bo,Hull", "start on line 5"),
        (",2025,,2026,/Shop,a,b,a,b/N,1,2,3,4//,2027,,2028,/Shop,a,b,a,b/N,1,2,3,4", "start on line 6"),
        ("Item,Units,,Item,Units/Mug,4,,Mug,5", "beside the first"),
        ("March,,,April,/Item,Units,,Item,Units/Mug,4,,Cup,5", "beside the first"),
        ("Item,Units,,Staff,Age/Mug,4,,Ann,40", "in column 4 of line 1"),
        ("Name,Town,,Item,Colour/Ann,York,,Mug,red/Bo,Hull,,,", "beside the first"),
        ("Item,Units/Fruit,/Fig,4/Plum,2/Veg,/Leek,5/Kale,1", 'Line 2 has only "Fruit"'),
    ],
)
def test_another_table_is_refused_with_its_line(text, cause):
    assert cause in str(refusal(lines(text)))


def test_words_in_place_of_values_are_not_a_header():
    assert load(lines("Item,Price,Days/Mug,4,1/Custom,On request,Varies/Cup,6,2"))[0].rows == 3


def test_a_row_that_only_looks_like_a_total_is_pointed_out():
    loaded, _ = load(lines("item,price/Soap,5/Comb,7/Colgate Total,12"))
    assert loaded.description.endswith('equal to the sum of the rows above: "Colgate Total 12"')


@pytest.mark.parametrize(
    "text",
    [
        "item,price,qty/Soap,5,1/Comb,7,2/Colgate Total,12,3",
        "item,price/Soap,5/Comb,7/Total care,12",
        "brand,item,price/Colgate,Max,5/Colgate,White,7/Colgate,Total,12",
    ],
)
def test_a_row_that_may_be_a_total_or_an_item_is_refused(text):
    assert "Line 4 says" in str(refusal(lines(text)))


def test_one_word_among_numbers_does_not_displace_a_header_with_a_gap():
    assert load(lines(",Town,Price/Mug,York,ask/Cup,Hull,4/Jug,Bath,5"))[0].rows == 3


def test_an_empty_column_within_one_table_parts_nothing():
    assert load(lines("Shop,Q1,Q2,,Q3,Q4/North,1,2,,3,4"))[0].columns == ["shop", "q1", "q2", "q3", "q4"]


@pytest.mark.parametrize("name", ["Colgate Total", "Total Care", "Dim Sum", "Sum 41", "Total 0% Yoghurt"])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("foot", [[], ["Total,24"]])
def test_a_product_stays_though_it_equals_the_sum(name, place, foot):
    rows = ["Soap,5", "Comb,7"]
    rows.insert(place, f"{name},12")
    assert answer("\n".join(["item,price", *rows, *foot]), "SELECT count(*), sum(price) FROM t")[1] == "3, 24"


@pytest.mark.parametrize("name", ["Total", "SUM", "Grand Total:", "Total sales", "Total Price", "Total 2024"])
@pytest.mark.parametrize("place", [0, 2])
def test_a_total_is_left_out_at_either_end(name, place):
    rows = ["Soap,5", "Comb,7"]
    rows.insert(place, f"{name},12")
    assert answer("\n".join(["item,price", *rows]))[1:] == ["'Soap', 5", "'Comb', 7"]


@pytest.mark.parametrize(
    "text",
    [
        "item,n/a,5/b,7/Fruit Total,12/c,1/d,2/Veg Total,3",
        "item,n/a,5/b,7/Total (2 items),12/c,1/d,2",
        "shop,item,n/N,a,5/N,b,7/N Total,,12/S,c,1/S,d,2",
        "shop,item,n/N,a,5/N,b,7/N,Total,12/S,c,1/S,d,2/S,Total,3",
        "shop,item,n/N,a,5/N,b,7/S,c,1/S,d,2/Total,,15",
    ],
)
def test_subtotals_are_left_out(text):
    assert answer(lines(text), "SELECT count(*), sum(n) FROM t")[1] == "4, 15"


@pytest.mark.parametrize(
    "content",
    [
        "item,price\n",
        "item,price",
        "Stock\n\nitem;price;kg\n;;\n",
        "item\n",
        "Shop,2025,,2026,\n,Q1,Q2,Q1,Q2\n",
        "item,price\nTotal,0\n",
        "item,price\nNo data available\n",
        workbook([["item", "price"]]),
    ],
)
def test_a_header_alone_is_refused(content):
    assert "no rows of data" in str(refusal(content))


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("<!DOCTYPE html>\n<title>Oops</title>\n<p>a, b</p>", "a web page"),
        ("\ufeff\n<h1>Not Found</h1>\n<p>Sorry</p>", "a web page"),
        ("<center><b>Down</b></center>\nnginx", "a web page"),
        ("Notice in export.php\n<html>\n<body>a,b</body>", "a web page"),
        ("<Error>\n<Code>AccessDenied</Code>\n</Error>", "XML"),
        ('{\n  "error": "expired",\n  "code": 401,\n  "retry": false\n}', "JSON"),
        ('[\n  {"message": "no"}\n]', "JSON"),
        ("502 Bad Gateway", "an error message"),
        ("502 Bad Gateway\nnginx/1.25\n", "an error message"),
        ("Access denied,contact us\nRef,123", "an error message"),
        ("error,message\n401,Unauthorized", "an error message"),
        ("Access denied", "an error message"),
        ("Forbidden\n\nRequest ID\nabc123\n", "an error message"),
        ("error code: 1020\nRay 8f2\n", "an error message"),
        ("Sorry, something went wrong.\nPlease, try again later.\n", "an error message"),
        ("HTTP/1.1 503 Service Unavailable\nDate: Mon, 1 Jan 2024\nVary: a, b\nRetry-After: 5", "an error"),
        (
            'Traceback (most recent call last):\n  File "a.py", line 1, in x\n  File "b.py", line 2, in y',
            "an error",
        ),
        ("Zugriff verweigert\nSie haben keine Berechtigung.\n", "an error message"),
        ("Przerwa techniczna\nWrócimy za kilka minut.\n", "a message"),
        ("Acme\nYour session has expired\n", "a message"),
    ],
)
def test_an_error_page_is_refused_as_what_it_is(text, what):
    failure = refusal(text)
    assert failure.code == "unreadable_file"
    assert "is not a table but" in str(failure)
    assert what in str(failure)


@pytest.mark.parametrize(
    "text",
    [
        "Error,Meaning\n404,Not Found\n502,Bad Gateway\n",
        "Error code, Meaning\n404, Not Found\n502, Bad Gateway\n",
        "Failed orders\n\nitem,qty\nTea,1\nJam,2\n",
        "[Name],[Qty]\nTea,1\nJam,2\n",
        "<TICKER>,<CLOSE>\nABC,1\nDEF,2\n",
        "status\nfailed\nforbidden\n",
        "Shop name\nAcme Ltd.\nBolt Inc.\n",
        'item,html\nTea,"\n<html>a</html>"\nJam,b\n',
    ],
)
def test_a_table_about_errors_is_a_table(text):
    assert load(text)[0].rows == 2

import random

import pytest

from toolroll.formats.documents.extract import extract


def lines(markup):
    passages = extract(f"<meta charset=utf-8>{markup}".encode(), "a.html").passages
    return [line for passage in passages for line in passage.text.splitlines() if line]


@pytest.mark.parametrize("seed", range(30))
def test_a_merged_cell_is_written_in_every_place_that_it_covers(seed):
    chance, places, markup = random.Random(seed), {}, "<table>"
    for row in range(5):
        markup += f"<tr><td>r{row}"
        for column in range(4):
            if (row, column) not in places:
                width = 2 if column < 3 and (row, column + 1) not in places and chance.random() < 0.3 else 1
                height, text = chance.randint(1, 3), chance.choice(["", f"c{row}{column}"])
                places |= {(row + y, column + x): text for y in range(height) for x in range(width)}
                markup += f"<td colspan={width} rowspan={height}>{text}"
    assert [[cell.strip() for cell in line.split("|")] for line in lines(markup)] == [
        [f"r{row}", *(places[row, column] for column in range(4))] for row in range(5)
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<caption>Fees<tr><td colspan=2>Europe<tr><td>Austria<td>9", ["Fees", "Europe", "Austria | 9"]),
        (
            "<tr><td>Mug<td><table><tr><td>S<td>5<tr><td>L<td>9</table><td>Blue",
            ["Mug | [S / 5; L / 9] | Blue"],
        ),
        ("<tr><td><h3>Mug</h3><td><td>5", ["Mug | | 5"]),
        ("<tr><td>A | B<td>12<br>500", [r"A \| B | 12; 500"]),
        ("<tfoot><tr><td>Sum<td>9<tbody><tr><td rowspan=9>Mug<td>9", ["Mug | 9", "Sum | 9"]),
        ("<tr><td>Theft<td><img src=a alt=Yes><td><img src=b>", ["Theft | [picture: Yes] | [picture]"]),
        ("<tr style='text-decoration: line-through'><td>Mug<td>5", ["~~Mug~~ | ~~5~~"]),
    ],
)
def test_cells_stay_in_their_columns(markup, expected):
    assert lines(f"<table>{markup}</table>") == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<ol start=4><li>a<li value=9><p>b</p><li>c</ol>", ["4. a", "9. b", "10. c"]),
        (
            "<ol type=I start=4><li>a<ol type=a start=26><li>b<li>c</ol><li>d",
            ["IV. a", "z. b", "aa. c", "V. d"],
        ),
        ("<ol reversed><li>a<li>b</ol>", ["2. a", "1. b"]),
        ("<ol style='list-style: lower-roman'><li></li><li>a</ol>b", ["ii. a", "b"]),
        ("<ul><li>a<li>b</ul>", ["- a", "- b"]),
    ],
)
def test_list_items_have_the_numbers_that_a_browser_shows(markup, expected):
    assert lines(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<input type=checkbox checked>Theft <input type=radio>Flood", "☒ Theft ☐ Flood"),
        ("Deposit:<input value=250><input type=hidden value=x><input type=password value=x>", "Deposit: 250"),
        ("Size <select><option>S<option selected>L</select>", "Size ☐ S ☒ L"),
        ("Size <select><option>S<option>L</select>", "Size S / L"),
        ("4 m<sup>2</sup>, 10<sup>3</sup>, 25<sup>1</sup>0, 1<sup>st</sup>", "4 m², 10^3, 25^1 0, 1st"),
        ("CO<sub>2</sub>, 101<sub>2</sub>, 2<sup>n+1</sup>", "CO2, 101_2, 2^(n+1)"),
        ("<del>120</del>90 <s>a <b>b</b></s>", "~~120~~90 ~~a~~ ~~b~~"),
        (
            "<style>@media screen { .old { text-decoration: line-through } }</style><i class=old>9</i> 5",
            "~~9~~ 5",
        ),
        ("<style>a:: { text-decoration: line-through }</style>5", "5"),
        ("<a href='https://a.example/x'>Terms</a>, <a href='#top'>up</a>", "Terms (https://a.example/x), up"),
        ("<a href='mailto:a@b.example'>a@b.example</a>", "a@b.example"),
        (
            "<math><mfrac><mn>1</mn><msqrt><msup><mi>x</mi><mn>3</mn></msup></msqrt></mfrac></math>",
            "(1/(√(x^3)))",
        ),
        ("a<img src=a alt=''><svg><title>Sales</title></svg><embed>", "a [picture: Sales] [embedded object]"),
    ],
)
def test_what_carries_meaning_is_written_out(markup, expected):
    assert lines(markup) == [expected]


@pytest.mark.parametrize("opening", ["<table><tr><td>a<td>", "<sup>", "<ol><li>"])
def test_deep_nesting_keeps_the_innermost_text(opening):
    assert "deep" in "".join(lines(opening * 1500 + "deep"))

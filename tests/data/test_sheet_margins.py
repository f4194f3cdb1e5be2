"""Titles, headers, totals and notes: no row of data is dropped, and nothing else is counted."""

from collections import Counter

import pytest
from data_files import FORMATS, cells, excluded, grid, noted

from fourfold import agree, classify

AB = {"raters": ["first", "second"]}
WORDS = "1,yes,yes|2,yes,no|3,no,no|4,no,no|5,yes,yes|6,no,yes|7,yes,yes"
CODES = "1,1,1|2,1,0|3,0,0|4,0,0|5,1,1|6,0,1|7,1,1"
GRADES = "1,1,1|2,2,3|3,3,3|4,5,4|5,4,4|6,3,2|7,2,2"


def bare(rows):
    return "|".join(row.partition(",")[2] for row in rows.split("|"))


def named(rows):
    names = ("apple", "pear", "fig", "plum", "lime", "date", "kiwi")
    return "|".join(f"{name},{row}" for name, row in zip(names, bare(rows).split("|"), strict=True))


def sheet(rows):
    return ("first,second|" if rows.partition("|")[0].count(",") == 1 else "item,first,second|") + rows


def tallied(rows):
    pairs = (row.split(",")[-2:] for row in rows.split("|"))
    return Counter(tuple(pair) for pair in pairs if all(pair))


@pytest.mark.parametrize("suffix", FORMATS)
def test_titles_margins_spacers_and_notes(file, suffix):
    rows = grid(f"Batch 7 ratings|Exported,2024-01-05||{sheet(CODES)}||8,0,0|Total,4,4||Note: checked twice")
    result = agree(file([[None, *row] if row else [] for row in rows], f"a.{suffix}"), **AB)
    assert result.table == [[3, 1], [1, 3]]
    assert excluded(result) == {"totals or notes below the data": ["C14", "C16"]}


@pytest.mark.parametrize(
    ("rows", "below"),
    [
        (CODES, "Total,4,4"),
        (CODES, ",4,4"),
        (CODES, "Positives,4,4"),
        (CODES, "Mean,0.57,0.57|SD,0.53,0.53|N,7,7"),
        (CODES, "Min,0,0|Max,1,1"),
        (CODES, "|,0,1|0,2,1|1,1,3"),
        (CODES, "Total,4,4" + "|,," * 90),
        (WORDS, "|,yes,no|yes,3,1|no,1,2|Total,4,3"),
        (WORDS, "|Signed,JS,AB"),
        (WORDS, "|Agreed,5|Disagreed,2|Kappa,0.42"),
        (WORDS, "|Checked by,J. Smith,2024"),
        (WORDS, "Count,7,7"),
        (WORDS, "Percent yes,57%,57%"),
        (GRADES, "Median,3,3"),
        (named(GRADES), "Total,20,19"),
        (named(GRADES), "|Median,3,3"),
        (named(GRADES), "Mean,2.86,2.71|Median,3,3"),
        (named(WORDS), "|Rated yes,4,4"),
        (bare(CODES), "4,4"),
        (bare(WORDS), "7,7"),
        (bare(WORDS), "|Kappa,0.42|Agreement,71%"),
        (bare(CODES), "Kappa,1"),
    ],
)
def test_summaries_below_are_not_counted(file, rows, below):
    result = agree(file(f"{sheet(rows)}|{below}"), **AB)
    assert cells(result) == tallied(rows)
    assert list(excluded(result)) == ["totals or notes below the data"]


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        (WORDS, "|8,yes,no|9,,"),
        (WORDS, "|8,maybe,maybe"),
        (WORDS, "|8,yes,I could not tell from this|9,no,no"),
        (WORDS, "|B-1,yes,no|B-2,maybe,no"),
        (WORDS, "|,yes,no"),
        (CODES, "|8,9,9|9,99,99"),
        (CODES, "8,4,4"),
        (GRADES, "|8,2.5,2.5|9,3.5,3"),
        (bare(GRADES), "|2.5,2.5|3.5,3"),
        (bare(CODES), "|9,9"),
        (named(CODES), "|quince,9,9"),
        (named(WORDS), "total,yes,no"),
        (named(WORDS), "sum,yes,no|all,no,no"),
        (named(CODES), "Total knee replacement,1,0"),
        (named(GRADES), "mean,2,4"),
        ("none,none|partial,none|partial,partial", "total,total"),
        ("y,y|y,y|y,y|y,y", "n,n"),
        ("some,some|none,some", "all,all"),
        ("1,1|1,1", "2,2"),
    ],
)
def test_odd_last_rows_are_still_data(file, rows, last):
    result = agree(file(f"{sheet(rows)}|{last}"), **AB)
    assert cells(result) == tallied(f"{rows}|{last}")
    assert set(excluded(result)) <= {"missing rating"}


def test_a_doubtful_last_row_is_mentioned(file):
    assert noted(agree(file(f"{sheet(named(GRADES))}|Median,3,3"), **AB), "row 9 begins 'Median'")


@pytest.mark.parametrize("last", ["total", "not at all sure about it"])
def test_a_single_column_keeps_its_odd_last_label(file, last):
    paths = (file(f"said|none|partial|none|{last}|Source: the laboratory", name) for name in ("a.csv", "b.csv"))
    assert cells(agree(*paths, rating="said"))[last, last] == 1


def test_scores_after_a_spacer_are_data(file):
    reference = file("id,actual|1,1|2,1|3,0|4,0", "reference.csv")
    scores = file("id,score|1,0.8|2,0.4||3,0.7|4,0.3|Mean,0.55", "scores.csv")
    result = classify(reference, scores, id="id", actual="actual", score="score")
    assert (result.n, result["auc"], len(excluded(result))) == (4, 0.75, 1)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_subtotals_are_found_anywhere(file, suffix):
    rows = [["batch", "item", "first", "second"]]
    for batch in range(40):
        rows += [[f"B{batch}", f"{batch}-{i}", int(i < 2), int(i < 1)] for i in range(9)]
        rows.append([f"B{batch} Total", None, 2, 1])
    result = agree(file([*rows, ["Grand Total", None, 80, 40]], f"a.{suffix}"), **AB)
    assert result.table == [[40, 40], [0, 280]]
    assert result.rows.read == 401


@pytest.mark.parametrize("units", [",(y/n),(y/n)", "Item number,Is it sound?,Is it sound?", "-,-,-"])
def test_a_second_line_of_the_header_is_not_counted(file, units):
    result = agree(file(f"item,first,second|{units}|{WORDS}"), **AB)
    assert (cells(result), excluded(result)) == (tallied(WORDS), {"note below the header": ["B2"]})


def test_the_word_total_in_a_comment_makes_no_total(file):
    assert agree(file(f"item,first,second,comment|{CODES}|8,99,1,total mess"), **AB).n == 8


def test_a_repeated_header_is_not_counted(file):
    result = agree(file(f"{sheet(WORDS)}||{sheet(WORDS)}"), **AB)
    assert (result.n, excluded(result)) == (14, {"repeated header": ["B10"]})


@pytest.mark.parametrize(
    "rows",
    [
        "a,b|b,b|a,a|b,b|a,a|b,a",
        "0,maybe,unsure|" + WORDS,
        "0,abstain,3|" + GRADES,
        "case-1,x,z|case-2,y,y|case-3,y,n|case-4,n,n",
        "maybe,maybe|" + bare(WORDS),
        "0,,|" + WORDS,
        named(WORDS),
        bare(CODES),
    ],
)
@pytest.mark.parametrize("above", ["", "Ratings of batch 7||"])
def test_with_no_header_the_first_row_is_data(file, rows, above):
    result = agree(file(above + rows), raters=["A", "B"] if rows.partition("|")[0].count(",") == 1 else ["B", "C"])
    assert cells(result) == tallied(rows)
    assert result.rows.read == rows.count("|") + 1
    assert noted(result, "no header was found")


@pytest.mark.parametrize(
    ("header", "rows", "raters"),
    [
        ("id,A,B", "1,A,B|2,B,B|3,A,A|4,B,A", "A B"),
        ("item,1,2", GRADES, "1 2"),
        ("item,1,2", GRADES, "B C"),
        ("A,B", bare(WORDS), "A B"),
        ("A,B", "maybe,unsure|" + bare(WORDS), "A B"),
        ("rater1,rater2", bare(CODES), "A B"),
        (",first,second", WORDS, "B C"),
        ("Title|Positive label,yes||item,first,second", WORDS, "B C"),
        (",Rating,Rating|item,first,second", WORDS, "B C"),
    ],
)
def test_a_header_is_not_counted_when_columns_are_named_by_letter(file, header, rows, raters):
    assert cells(agree(file(f"{header}|{rows}"), raters=raters.split())) == tallied(rows)


def test_the_header_row_can_be_told(file):
    path = file("a,b|a,a|b,b|b,a")
    assert [agree(path, raters=["$A", "$B"], header=row).n for row in (0, 1, 2)] == [4, 3, 2]

"""The `--fixes` file, as a plain list and as a tracker's export."""

import csv
import io
import random

import pytest

from riskscan.errors import RiskscanError
from riskscan.ranking.fix_list import parse_fixes

TRACE = "It fails:\n" + "\tat Parser.read();\n" * 60 + 'PROJ-99 is "related"\n\n#7'
KEYS = ("proj-1", "proj-2")


def read(text):
    return parse_fixes(text.encode(), "bugs.csv")


def exported(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text", ["", "\ufeff\r\n", "# none yet\n", "key,summary\n", "Summary,Issue key\n,\n"]
)
def test_a_list_without_entries_is_refused_as_that(text):
    with pytest.raises(RiskscanError, match=r"^bugs\.csv lists no fixes; start each line"):
        read(text)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Our bugs"], [], ["Key", "Long\ntext"]]])
def test_a_cell_may_hold_line_breaks(delimiter, above):
    assert read(exported([*above, ["PROJ-1", TRACE], ["PROJ-2", "Leak"]], delimiter=delimiter)) == KEYS


def test_jiras_export_has_its_keys_second_and_repeats_columns():
    rows = [
        ["Summary", "Issue key", "Issue id", "Labels", "Labels", "Description"],
        ["PROJ-50 broke it", "PROJ-1", "1234567", "a", "b", TRACE],
        ["# a comment", " with a comma"],
        ["# of rows is wrong", "PROJ-2", "1234568", "", "", ""],
    ]
    assert read(exported(rows)) == KEYS
    assert read("commit,key\nabcdef1,PROJ-1\n") == ("abcdef1",)


def test_jiras_row_numbers_are_no_commit_ids():
    assert read("Issue id,Issue key\n13012345,PROJ-1\n13012399,PROJ-2\n") == KEYS
    assert read("commit,key\n1234567,PROJ-1\nabcdef1,PROJ-2\n") == ("1234567", "abcdef1")


def test_whatever_the_other_cells_hold_the_keys_are_the_same():
    chance = random.Random(0)
    pieces = [*',;\t|"\n\r #x\u2028', "\r\n", "PROJ-9", "abcdef1"]
    for _ in range(1000):
        one, other = ("".join(chance.choices(pieces, k=chance.randrange(20))) for _ in range(2))
        rows = [["Key", "Text", "Kind"], ["PROJ-1", one, "Bug"], ["PROJ-2", other, "Bug"]]
        assert read(exported(rows, delimiter=chance.choice(",;\t"))) == KEYS


@pytest.mark.parametrize(
    "text",
    [
        'PROJ-1 Quote a, "b\nPROJ-2 Allow 3"\n',
        '# see a, "b\nPROJ-1\nPROJ-2\n# c"\n',
        'PROJ-1,"Open\nPROJ-2,Leak\n',
        'PROJ-1\t"None" is printed\nPROJ-2\tLeak\n',
        "\tPROJ-1\n\tPROJ-2\n",
    ],
)
def test_stray_quotes_and_tabs_in_a_plain_list_hide_no_entry(text):
    assert read(text) == KEYS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('PROJ-1,"a\nb"\nnonsense,c\n', "line 3: this is no commit id"),
        ("Summary,Issue key\nCrash,PROJ-1\nLea", "line 3: this is no commit id"),
        ('PROJ-1,a\nPROJ-2,"cut\nshort', "line 2: .* check the quotes"),
        ('PROJ-1,"a\nPROJ-9 b\0"\n', "is not UTF-8 text"),
    ],
)
def test_a_damaged_list_is_refused_with_the_cause(text, cause):
    with pytest.raises(RiskscanError, match=cause):
        read(text)

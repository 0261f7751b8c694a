"""Layout counts for nothing, and a move for less than new code."""

import random

import pytest
from histories import function

from riskscan.git.diffs import Differ
from riskscan.git.repository import Repository
from riskscan.history.edits import read_edits

MODULE = "".join(function(f"step{number}", number) for number in range(30))


def risk(repo, files):
    repo.commit("Regroup", files)
    ranked = repo.json("rank", "--commit", "HEAD")["files"][0]
    repo.git("reset", "-q", "--hard", "HEAD^")
    return ranked["risk"], ranked["reasons"][0]["text"]


def test_layout_is_safer_than_a_move_and_a_move_than_new_code(repo):
    repo.commit("Start", {"a.py": MODULE})
    one_line, _ = risk(repo, {"a.py": MODULE + "limit = scale(2)\n"})
    line_ends, layout_reason = risk(repo, {"a.py": MODULE.replace("\n", "\r\n")})
    half = MODULE.index("def step20")
    move, move_reason = risk(repo, {"a.py": MODULE[:half], "b.py": MODULE[half:]})
    new, _ = risk(repo, {"b.py": MODULE[half:]})
    assert line_ends < one_line < move < new
    assert layout_reason == "changes only comments or layout"
    assert move_reason.startswith("moves ")


@pytest.mark.parametrize("seed", range(3))
def test_a_wider_indent_neither_writes_nor_moves_a_line(repo, seed):
    chance, lines = random.Random(seed), []
    for number in range(300):
        text = chance.choice(["break", "return None", "count += 1", f"total = measure(item, {number})"])
        lines.append((chance.randint(1, 4), text))
    before, after = (
        repo.commit("Indent", {"a.py": "".join(f"{' ' * width * depth}{text}\n" for depth, text in lines)})
        for width in (2, 4)
    )
    [edit] = read_edits(Differ(Repository.discover(repo.path), ["*.py"], 1 << 20).between(before, after))
    assert any(removed != added for _, removed, _, added in edit.hunks), "git should have paired wrong lines"
    assert (edit.shape.new_lines, edit.shape.moved_lines, edit.rewritten) == (0, 0, [])

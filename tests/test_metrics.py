import csv
import io
from urllib.parse import unquote

import pytest
from scipy.io.arff import loadarff

from riskscan.experiments.study.dataset import load_datasets

SHOP = """\
def price(item):
    total = item.cost
    if item.taxed:
        total += tax(item)
    return total


def ship(order):
    box = pack(order)
    send(box)


def outer(values):
    def inner(value):
        return value + 1

    return map(inner, values)
"""
HEADER = "import os\nimport sys\n\n\n"


def functions(document):
    return {row["function"]: row for row in document["rows"]}


def fixes_since(repo, commit, level="function", *options):
    rows = repo.json("metrics", "--as-of", commit, "--level", level, *options)["rows"]
    assert all(row["defective"] == (row["fixes"] > 0) for row in rows)
    return {row["function"] or row["path"]: row["fixes"] for row in rows if row["fixes"]}


def test_measures_files_as_they_are_now(repo):
    repo.write({"shop.py": SHOP, "tests/test_shop.py": SHOP, "run.sh": "ls\n", "build/x.py": SHOP})
    repo.write({".gitignore": "build\n"})
    unborn = repo.json("metrics")
    price = functions(unborn)["price"]
    assert (price["path"], price["start"], price["end"]) == ("shop.py", 1, 5)
    assert price["attributes"]["cyclomatic_complexity"] == 2
    assert {row["path"] for row in unborn["rows"]} == {"shop.py"}
    assert {each["path"] for each in unborn["skipped"]} == {".gitignore", "tests/test_shop.py", "run.sh"}

    repo.commit("Start", {"gone.py": SHOP})
    repo.write({"gone.py": None, "shop.py": SHOP.replace("item.taxed", "item.taxed and item.sold")})
    status = repo.git("status", "--short")
    now = repo.json("metrics")
    assert functions(now)["price"]["attributes"]["cyclomatic_complexity"] == 3
    assert {row["path"] for row in now["rows"]} == {"shop.py"}
    assert repo.git("status", "--short") == status


def test_static_attributes_need_no_history(repo):
    first = repo.commit("Start", {"shop.py": SHOP})
    repo.commit("More", {"more.py": SHOP})
    (repo.path / ".git" / "objects" / first[:2] / first[2:]).unlink()
    assert len(repo.json("metrics")["rows"]) == 8


def test_files_and_components(repo):
    repo.commit("Start", {"a/one.py": SHOP, "a/two.py": SHOP, "b/c/three.go": "package c\nfunc f() {}\n"})
    repo.commit("Fix a crash", {"a/one.py": SHOP.replace("item.cost", "item.price")})
    files = {row["path"]: row["attributes"] for row in repo.json("metrics", "--level", "file")["rows"]}
    assert 0 < files["a/one.py"]["maintainability_index"] <= 100
    assert "maintainability_index" not in files["b/c/three.go"]

    options = ("metrics", "--level", "component", "--attributes", "static,history")
    folders = {row["component"]: row["attributes"] for row in repo.json(*options)["rows"]}
    assert list(folders) == ["a", "b/c"]
    assert folders["a"]["loc_total"] == 2 * files["a/one.py"]["loc_total"]
    assert folders["a"]["file_lines"] == 34

    repo.write({".riskscan.toml": '[components]\ncore = ["one.py", "*.go"]\n'})
    assert {r["component"]: r["attributes"]["files"] for r in repo.json(*options)["rows"]} == {
        "a": 1,
        "core": 2,
    }
    assert [row["path"] for row in repo.json("metrics", "c", cwd=repo.path / "b")["rows"]] == ["b/c/three.go"]


def test_a_fix_is_traced_to_its_function_through_edits_and_renames(repo):
    repo.commit("Start", {"shop.py": SHOP.replace("pack", "wrap")})
    past = repo.commit("Fix the wrong call", {"shop.py": SHOP})
    text = HEADER + SHOP
    repo.commit("Add imports", {"shop.py": text})
    repo.commit("Move", {"shop.py": None, "lib/store.py": text})
    for message, old, new in [
        ("Fix a crash in price", "item.cost", "item.cost or 0"),
        ("Fix an overcharge", "    return total", "    total = min(total, 9)\n    return total"),
        ("Fix off-by-one error", "value + 1", "value + 2"),
        ("Ship faster", "send(box)", "rush(box)"),
    ]:
        text = text.replace(old, new)
        repo.commit(message, {"lib/store.py": text})
    assert fixes_since(repo, past) == {"price": 2, "outer.inner": 1}
    assert fixes_since(repo, past, "file") == {"shop.py": 3}
    assert fixes_since(repo, past, "file", "--history", "1") == {"shop.py": 3}


def test_new_functions_do_not_make_their_neighbours_defective(repo):
    past = repo.commit("Start", {"shop.py": SHOP})
    text = SHOP.replace("def ship", "def weigh(box):\n    return box.mass\n\n\ndef ship")
    repo.commit("Add weigh", {"shop.py": text})
    text = text.replace("box.mass", "box.weight")
    repo.commit("Fix a crash in weigh", {"shop.py": text})
    text += "\n\ndef tax(item):\n    return 1\n"
    repo.commit("Fix a crash on a missing function", {"shop.py": text})
    assert fixes_since(repo, past) == {}
    repo.commit("Fix a leak", {"shop.py": text.replace("send(box)\n", "send(box)\n    close(box)\n")})
    assert fixes_since(repo, past) == {"ship": 1}


def test_a_release_branch_is_judged_by_the_fixes_that_it_lacks(repo):
    repo.commit("Start", {"shop.py": SHOP})
    repo.git("switch", "-qc", "release")
    release = repo.commit("Prepare the release", {"shop.py": HEADER * 2 + SHOP})
    repo.git("switch", "-q", "main")
    repo.commit("Fix the wrong call", {"shop.py": SHOP.replace("pack", "wrap")})
    assert fixes_since(repo, release) == {"ship": 1}


def test_one_fix_counts_once_for_a_component_and_not_for_an_earlier_namesake(repo):
    other = "def other():\n    return 1\n"
    past = repo.commit("Start", {"a/one.py": SHOP, "a/two.py": HEADER + SHOP, "b/old.py": "x = 5\n"})
    wrong = SHOP.replace("pack", "wrap")
    repo.commit("Fix the wrong call", {"a/one.py": wrong, "a/two.py": HEADER + wrong})
    repo.commit("Remove", {"b/old.py": None})
    repo.commit("Add", {"b/old.py": other})
    repo.commit("Fix a crash", {"b/old.py": other.replace("1", "2")})
    assert fixes_since(repo, past, "component") == {"a": 1}


@pytest.mark.parametrize("format", ["csv", "arff"])
def test_exports_are_data_sets_without_the_answer_among_their_attributes(repo, tmp_path, format):
    odd = "=it's, %odd {é}.py"
    past = repo.commit("Start", {odd: SHOP, "b.py": HEADER + SHOP, "c.sh": "ls\n"})
    repo.commit("Fix the wrong call", {odd: SHOP.replace("pack", "wrap")})
    file = tmp_path / f"out.{format}"
    repo.riskscan(
        "metrics", "--as-of", past, "--attributes", "static,history", "--format", format, "--output", file
    )
    (data,) = load_datasets([file])
    assert data.y.tolist() == [True, False, False]
    assert data.ignored == ["path", "fixes"]
    if format == "csv":
        assert next(csv.reader(io.StringIO(file.read_text("utf-8"))))[-2:] == ["fixes", "defective"]
        assert data.keys[0] == f"'{odd}"
    else:
        rows, _ = loadarff(file)
        assert (unquote(rows["path"][0]), rows["defective"][0]) == (odd, b"Y")


def test_the_table_fits_80_columns_and_loses_no_name(repo):
    path = "[bold]/" + "long_folder_name/" * 6 + "shop.py"
    past = repo.commit("Start", {path: SHOP})
    screen = repo.riskscan("metrics", "--as-of", past, "--attributes", "static,history").stdout
    assert max(map(len, screen.splitlines())) <= 80
    assert path in "".join(screen.split())
    assert "…" not in screen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.py"], "no file at missing.py"),
        (["--as-of", "v9"], "'v9' is not a commit"),
        (["--attributes", "change"], "no change attributes"),
        (["--attributes", "history", "--level", "function"], "use --level file or component"),
    ],
)
def test_bad_requests(repo, arguments, cause):
    assert cause in repo.riskscan("metrics", *arguments, expect=2).stderr


def test_since_says_when_it_bounds_nothing(repo):
    past = repo.commit("Start", {"shop.py": SHOP})
    repo.commit("Fix the wrong call", {"shop.py": SHOP.replace("pack", "wrap")})
    repo.git("tag", "v1.0")
    for options in ([], ["--attributes", "history"], ["--as-of", past]):
        result = repo.riskscan("metrics", "--since", past, *options)
        assert "--since changes nothing" in result.stderr
        assert result.stdout == repo.riskscan("metrics", *options).stdout
    repo.riskscan("tests", "import", "--run", "1", "--commit", "HEAD", "--outcome", "passed")
    for options in (
        ["--attributes", "static,tests"],
        ["--attributes=static", "--level=file", "--release=v1.0"],
    ):
        assert "--since" not in repo.riskscan("metrics", "--since", past, *options).stderr


def test_a_clone_without_past_files_is_not_shown_as_free_of_defects(repo, tmp_path):
    past = repo.commit("Start", {"shop.py": SHOP})
    repo.commit("Fix the wrong call", {"shop.py": SHOP.replace("pack", "wrap")})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", "--filter=blob:none")
    assert len(clone.json("metrics")["rows"]) == 4
    assert "partial clone" in clone.riskscan("metrics", "--as-of", past, expect=2).stderr

"""JUnit XML, the bulk CSV form and the CI environment."""

import json
import random
from xml.sax.saxutils import quoteattr

import pytest

from riskscan.errors import RiskscanError
from riskscan.testruns import junit, layout
from riskscan.testruns.bulk import read_bulk
from riskscan.testruns.details import RunDetails
from riskscan.testruns.outcomes import Outcomes
from riskscan.testruns.records import Case, Context, Result

SHA = "ab" * 20
REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testcase classname="top" name="direct"/>
  <testsuite name="outer" timestamp="2024-01-01T01:00:00+01:00" file="outer.js">
    <testsuite name="inner" timestamp="2024-01-02T00:00:00">
      <testcase name="é fails"><failure message="m">text</failure></testcase>
    </testsuite>
    <testcase name="both"><error/><failure/></testcase>
    <testcase classname="A" name="retried" file="/home/ada/a.py"><flakyFailure/></testcase>
    <testcase classname="A" name="never"><failure/><rerunFailure/></testcase>
    <testcase classname="A" name="off" status="notrun"/>
    <testcase classname="A" name="skip"><skipped/></testcase>
    <testcase classname="A" name="logs"><system-out><error/></system-out></testcase>
  </testsuite>
</testsuites>"""
TABLE = f"""run,attempt,commit,pull_request,gate,branch,build_type,time,suite,case,outcome
7,,{SHA},12,unit,main,debug,2024-01-01T00:00:00Z,,,failure
7,,{SHA},12,unit,main,debug,2024-01-01T00:00:00Z,A,one,errored
7,2,{SHA},12,unit,main,debug,2024-01-01 00:01:00,,,success
8,,{SHA[:8]},,lint,,,,,,cancelled
"""
NEW_YEAR = 1704067200


@pytest.fixture
def report(tmp_path):
    def read(content):
        (tmp_path / "r.xml").write_bytes(content.encode() if isinstance(content, str) else content)
        return junit.read_report(tmp_path / "r.xml", tmp_path)

    return read


@pytest.fixture
def table(tmp_path):
    def read(content, **details):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_bulk([tmp_path / "t.csv"], RunDetails(**details), now=5)

    return read


def tries(*children):
    return "<testsuite>" + "".join(f"<testcase name='t'>{c}</testcase>" for c in children) + "</testsuite>"


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_cases_at_any_depth(report, encoding):
    read = report(REPORT.replace("UTF-8", encoding).encode(encoding))
    assert read.counts == {"passed": 2, "failed": 2, "errored": 1, "skipped": 2, "flaky": 1}
    assert read.time == NEW_YEAR
    assert read.outcomes.failures() == (
        Case("A", "never", "outer.js", "failed"),
        Case("A", "retried", "~/a.py", "flaky"),
        Case("inner", "é fails", "outer.js", "failed"),
        Case("outer", "both", "outer.js", "errored"),
    )


def test_a_file_in_the_repository_is_made_relative(report, tmp_path):
    read = report(f"<testsuite><testcase name='t' file='{tmp_path}/tests/a.py'/></testsuite>")
    assert read.outcomes.tests_run() == [("", "t", "tests/a.py")]


@pytest.mark.parametrize(
    ("children", "outcome"),
    [
        (("<failure/>", ""), "flaky"),
        (("", "", "<failure/>"), "failed"),
        (("<failure/>", "<skipped/>"), "failed"),
        (("", ""), "passed"),
    ],
)
def test_repeats_in_one_report(report, children, outcome):
    assert list(report(tries(*children)).outcomes.by_test.values()) == [outcome]


def test_the_order_of_reports_does_not_matter(report):
    parts = [report(tries(child)).outcomes for child in ("", "<failure/>", "<skipped/>", "<error/>")]
    for seed in range(10):
        random.Random(seed).shuffle(parts)
        assert list(Outcomes.of_all(parts).by_test.values()) == ["flaky"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (REPORT[:-5], "cut short"),
        ("<html/>", "not a JUnit report"),
        ('<!DOCTYPE t [<!ENTITY a "b">]><testsuite/>', "DOCTYPE"),
        ('<?xml version="1.0" encoding="nonsense"?><testsuite/>', "encoding"),
        ("<testsuite>" * 300, "nests"),
        (tries("<testcase/>"), "inside another"),
    ],
)
def test_a_bad_report_is_refused_by_name(report, content, cause):
    with pytest.raises(RiskscanError, match=rf"r\.xml .*{cause}"):
        report(content)


def test_size_limits(report, monkeypatch):
    monkeypatch.setattr(junit, "MOST_TAG_BYTES", 1000)
    assert report(tries(f"<system-out><![CDATA[{'log ' * 600_000}]]></system-out>")).counts == {"passed": 1}
    with pytest.raises(RiskscanError, match="has a tag of over"):
        report(tries(f"<failure message='{'x' * 2_000_000}'/>"))
    monkeypatch.setattr(junit, "MOST_BYTES", 100)
    with pytest.raises(RiskscanError, match="over the limit"):
        report(REPORT)


def test_any_name_survives_the_report_and_the_store(report):
    chance = random.Random(1)
    for _ in range(100):
        names = {"".join(chance.choices("a<&\"' \n\t\\é\u2028😀", k=5)) for _ in range(5)}
        cases = "".join(f"<testcase classname='S' name={quoteattr(n)}><error/></testcase>" for n in names)
        outcomes = report(f"<testsuite>{cases}</testsuite>").outcomes
        listed = layout.add_names(lists := {}, outcomes.tests_run())
        assert layout.decode_names(lists[listed]) == {"S": names}
        result = Result(min(names), 1, SHA, None, 0, "", Context(), "failed", outcomes.failures())
        assert layout.decode_results(*layout.encode_results([result]), run=result.run) == [result]


def test_gate_rows_and_test_rows(table):
    context, failure = Context("main", build_type="debug"), Case("A", "one", "", "errored")
    assert table(TABLE) == (
        [
            Result("7", 1, SHA, 12, NEW_YEAR, "unit", context, "failed", (failure,)),
            Result("7", 2, SHA, 12, NEW_YEAR + 60, "unit", context, "passed"),
            Result("8", 1, SHA[:8], None, 5, "lint", Context(), "unknown", is_dated=False),
        ],
        {},
    )


def test_a_table_as_a_spreadsheet_saves_it(table):
    saved = "\ufeffCI results\r\n\r\n" + TABLE.replace(",", ";").replace("\n", "\r\n")
    saved = saved.replace("build_type", "Build Type").replace("failure", "FAILURE").replace(SHA, SHA.upper())
    assert table(saved) == table(TABLE)


def test_other_columns_are_left_out(table):
    assert table(TABLE.replace("\n", ",message\n")) == table(TABLE)


def test_the_lines_of_a_quoted_cell_do_not_decide_the_delimiter(table):
    trace = "\tat Parser.read();\n" * 9
    assert table(f'run,commit,outcome,log\n1,{SHA},ok,"{trace}"\n') == table(
        f"run,commit,outcome\n1,{SHA},ok\n"
    )


def test_rows_are_one_result_however_they_spell_the_gate_but_tests_keep_their_case(table):
    rows = [("Unit\xe9", "debug", ""), ("unit\xe9", "Debug", "one"), ("UNITE\u0301", "debug", "One")]
    text = "".join(f"1,{SHA},failed,{','.join(row)}\n" for row in rows)
    (result,), _ = table(f"run,commit,outcome,gate,build_type,case\n{text}")
    assert (result.gate, result.context.build_type) == rows[0][:2]
    assert [failure.case for failure in result.failures] == ["One", "one"]


def test_options_fill_what_the_table_leaves_out(table):
    (result,), names = table("suite,case,outcome\nA,one,passed\nA,two,failed\n", run="9", commit=SHA)
    assert (result.run, result.outcome) == ("9", "failed")
    assert layout.decode_names(names[result.names]) == {"A": {"one", "two"}}


def test_an_unnumbered_retry_is_kept(table):
    results, _ = table(f"run,commit,time,outcome\n1,{SHA},2024-01-01,failed\n1,{SHA},2024-01-02,passed\n")
    assert [(r.outcome, r.time - NEW_YEAR) for r in results] == [("failed", 0), ("passed", 86400)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("commit", "sha", "line 1: there is no column named commit"),
        ("case", "Test Name", "line 1: .* rename it to case"),
        ("branch", "brnch", "line 1: .* rename it to branch"),
        ("2024-01-01 00:01:00", "01/02/2024", "line 4: '01/02/2024' is not an unambiguous time"),
        ("cancelled", "maybe", "line 5: 'maybe' is no outcome"),
        ("cancelled", "flaky", "line 5: only a test"),
        ("\n8,", "\n2.6E+10,", "line 5: a spreadsheet has rounded"),
        ("7,2,", "7,two,", "line 4: 'two' is no attempt"),
        (f",{SHA[:8]},", ",main,", "line 5: 'main' is not a commit id"),
    ],
)
def test_a_bad_table_is_refused_by_line(table, old, new, message):
    with pytest.raises(RiskscanError, match=rf"t\.csv, {message}"):
        table(TABLE.replace(old, new))


def mutations(text, count):
    chance = random.Random(0)
    for _ in range(count):
        content = bytearray(text.encode())
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(content)), chance.randrange(len(content))
            piece = chance.choice([b"", chance.randbytes(1), content[other : other + 12], b'"', b"\n", b"9"])
            content[at : at + chance.choice([0, 1, 1, 9])] = piece
        yield bytes(content)


def test_a_damaged_report_is_read_or_refused_by_name(report):
    read = 0
    for content in mutations(REPORT, 1500):
        try:
            assert report(content).counts.total() <= content.count(b"<testcase")
            read += 1
        except RiskscanError as error:
            assert "r.xml" in str(error)
    assert 50 < read < 1450


def test_a_damaged_table_is_refused_by_name_or_can_be_stored(table):
    read = 0
    for content in mutations(TABLE, 1500):
        try:
            results, _ = table(content)
        except RiskscanError as error:
            assert "t.csv" in str(error)
        else:
            assert layout.decode_results(*layout.encode_results(results)) == results
            read += 1
    assert 50 < read < 1450


def test_a_github_pull_request_is_its_head_and_options_win(tmp_path):
    (event := tmp_path / "event").write_text(
        json.dumps({"pull_request": {"number": 4, "head": {"sha": SHA}}})
    )
    environment = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_PATH": str(event),
        "GITHUB_SHA": "f" * 40,
        "GITHUB_RUN_ID": "99",
        "GITHUB_RUN_ATTEMPT": "2",
        "GITHUB_JOB": "test",
        "GITHUB_HEAD_REF": "topic",
        "GITHUB_REF_NAME": "4/merge",
        "RUNNER_OS": "Linux",
        "RUNNER_ARCH": "X64",
    }
    assert RunDetails(gate="mine").with_defaults(environment) == RunDetails(
        "99", 2, SHA, 4, "mine", "topic", "Linux-X64"
    )
    event.write_text(
        json.dumps({"workflow_run": {"id": 5, "head_sha": SHA, "name": "CI", "pull_requests": []}})
    )
    assert RunDetails().with_defaults(environment) == RunDetails(run="5", commit=SHA, gate="CI")
    queue = {"GITHUB_ACTIONS": "true", "GITHUB_REF": f"refs/heads/gh-readonly-queue/main/pr-31-{SHA}"}
    assert RunDetails().with_defaults(queue).pull_request == 31


def test_gitlab_shards_share_a_gate():
    environment = {
        "GITLAB_CI": "true",
        "CI_PIPELINE_ID": "10",
        "CI_JOB_ID": "77",
        "CI_JOB_NAME": "rspec 2/5",
        "CI_COMMIT_SHA": SHA,
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
        "CI_MERGE_REQUEST_IID": "3",
        "CI_COMMIT_REF_NAME": "topic",
    }
    assert RunDetails().with_defaults(environment) == RunDetails("10", 77, SHA, 3, "rspec", "topic")

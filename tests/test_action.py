"""The script steps of action.yml, run as GitHub would run them on a pull request's checkout.

Installing needs a package index, so it runs only with TEST_ACTION_INSTALL=1. The `uses` steps never run.
"""

import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from action_steps import ACTION, ROOT, run_action
from pull_requests import (
    GATE,
    RISKY,
    check_out,
    github,
    github_request,
    open_request,
    runner_commands,
    trial_merge,
)

REPORT = '<testsuite name="s"><testcase classname="c" name="t"><failure/></testcase></testsuite>'

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs a POSIX bash")


def learned_commits(result):
    assert result.outputs["json"], result.log
    return json.loads(Path(result.outputs["json"]).read_text())["model"]["commits"]


@pytest.fixture
def origin(repo):
    shadows = dict.fromkeys(
        ("typer.py", "riskscan/__init__.py", "sitecustomize.py", "pip.py", "venv.py"), "raise SystemExit(9)\n"
    )
    files = {"a,b:c.py": RISKY, ".riskscan.toml": None, **shadows}
    trial_merge(open_request(repo, files, {".riskscan.toml": GATE}, message="::error::a ##[error]b"))
    return repo


@pytest.fixture
def clone(origin, tmp_path):
    return check_out(origin, tmp_path / "ci", "refs/pull/7/merge", "--depth=1")


def test_a_pull_request_is_deepened_annotated_and_gated(origin, clone):
    environment = github_request(origin, clone) | {"PYTHONPATH": "."}
    result = run_action(clone, environment, {"sarif": "true"}, install="TEST_ACTION_INSTALL" in os.environ)
    assert result.failed == "gate" and learned_commits(result) == 25
    commands = runner_commands(result.log)
    assert (commands[0][0], commands[0][1]["file"]) == ("warning", "a,b:c.py")
    assert [name for name, *_ in commands].count("error") == 1
    assert result.outputs["level"] == "high" and 0 < float(result.outputs["risk"]) < 1
    assert "c.py" in result.summary.read_text() and ".riskscan.toml" in result.summary.read_text()
    assert json.loads(Path(result.used["upload"]["sarif_file"]).read_text())["runs"][0]["results"]
    assert result.used["save"]["key"].endswith(origin.git("rev-parse", "main"))
    assert list(Path(result.used["save"]["path"]).iterdir())
    assert clone.git("status", "--porcelain", "--ignored") == ""


def test_a_blobless_checkout_of_the_branch_itself_is_completed(origin, tmp_path):
    clone = check_out(origin, tmp_path / "ci", "refs/pull/7/head", "--depth=1", "--filter=blob:none")
    result = run_action(clone, github_request(origin, clone), {"fail-on": "1"})
    assert not result.failed and learned_commits(result) == 25 and "upload" not in result.used


def test_the_cache_of_an_earlier_base_changes_no_number(origin, clone, tmp_path):
    cache = tmp_path / "cache"
    run_action(clone, github_request(origin, clone), cache=cache)
    assert list(cache.iterdir())
    origin.commit("Fix crash in the reader", {"core/reader.py": "value = 1\n"})
    trial_merge(origin)
    reports = []
    for name, restored in (("cold", None), ("warm", cache)):
        later = check_out(origin, tmp_path / name, "refs/pull/7/merge", "--depth=1")
        result = run_action(later, github_request(origin, later), cache=restored)
        assert learned_commits(result) == 26
        reports.append(Path(result.outputs["json"]).read_text())
    assert reports[0] == reports[1]


def test_a_nightly_export_serves_a_pull_request(origin, clone, tmp_path):
    nightly, model = (
        check_out(origin, tmp_path / "nightly", "main", "--depth=1"),
        str(tmp_path / "model.json"),
    )
    schedule = github(nightly, "schedule", {}, "refs/heads/main")
    assert not run_action(nightly, schedule, {"export": model, "rank": "false"}).failed
    assert learned_commits(run_action(clone, github_request(origin, clone), {"model": model})) == 25


def test_a_remote_that_cannot_be_read_gets_the_cure(origin, clone, tmp_path):
    clone.git("remote", "set-url", "origin", tmp_path / "gone")
    result = run_action(clone, github_request(origin, clone))
    assert result.failed == "rank" and "fetch-depth: 0" in result.log.splitlines()[-1]


def test_inputs_are_checked_and_never_run(origin, clone):
    result = run_action(clone, github_request(origin, clone), {"comment": "$(touch ran)"})
    assert result.failed == "prepare" and "give true or false" in result.log
    assert not (clone.path / "ran").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_reports_are_imported_and_pushed_only_on_request(origin, clone):
    clone.write({"out/deep/a b.xml": REPORT})
    inputs, environment = {"rank": "false", "test-reports": "out/**/*.xml\n"}, github_request(origin, clone)
    assert "1 failed" in run_action(clone, environment, inputs).log
    assert not origin.git("for-each-ref", "refs/riskscan")

    refusal = origin.path / ".git/hooks/pre-receive"
    refusal.write_text("#!/bin/sh\nexit 1\n")
    refusal.chmod(0o755)
    fork = run_action(clone, environment, inputs | {"test-results": "push"})
    assert not fork.failed and "not shared" in fork.log
    refusal.unlink()
    assert not run_action(clone, environment, inputs | {"test-results": "push"}).failed
    assert origin.git("for-each-ref", "refs/riskscan")


class Comments(BaseHTTPRequestHandler):
    """The part of GitHub's API that the comment needs."""

    def reply(self):
        comments, status, answer = self.server.comments, 200, {}
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.path == "/user" or self.headers["Authorization"] != "Bearer a-token":
            status = 403
        elif self.command == "GET":
            answer = comments[(int(self.path.rpartition("=")[2]) - 1) * 100 :][:100]
        elif (self.command, self.path) == ("POST", "/repos/o/r/issues/7/comments"):
            comments.append({"id": len(comments), "user": {"type": "Bot"}, **body})
        else:
            comments[int(self.path.removeprefix("/repos/o/r/issues/comments/"))].update(body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = reply


def test_one_comment_is_edited_in_place(origin, clone):
    server = HTTPServer(("127.0.0.1", 0), Comments)
    imitation = "<!-- riskscan --> by a person"
    server.comments = [{"id": number, "user": {"type": "User"}, "body": imitation} for number in range(100)]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    api = {
        "GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}",
        "GITHUB_REPOSITORY": "o/r",
        "no_proxy": "*",
    }
    environment, inputs = github_request(origin, clone) | api, {"comment": "true", "fail-on": "1"}
    try:
        run_action(clone, environment, inputs)
        server.comments[100]["body"] = "<!-- riskscan -->\nstale"
        run_action(clone, environment, inputs)
        fork = run_action(clone, environment, inputs | {"token": "read-only"})
    finally:
        server.shutdown()
        server.server_close()
    *others, ours = server.comments
    assert [comment["body"] for comment in others] == [imitation] * 100 and "c.py" in ours["body"]
    assert not fork.failed and "pull-requests: write" in fork.log


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_documented_workflows_pass_actionlint(repo):
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("ci.md", "model-file.md"))
    workflows = re.findall(r"```yaml\n(name:.*?)```", pages, re.DOTALL)
    assert len(workflows) == 3
    # As a local action, its inputs and outputs are checked too.
    local = [text.replace("OWNER/riskscan@main", "./") for text in workflows]
    repo.write({f".github/workflows/{number}.yml": text for number, text in enumerate(workflows + local)})
    shutil.copy(ROOT / "action.yml", repo.path)
    result = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr

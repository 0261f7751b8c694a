"""`riskscan action`: the steps of action.yml, whose inputs arrive as INPUT_* variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path

import typer

from riskscan.cli.output import write_report
from riskscan.errors import RiskscanError
from riskscan.text import printable

app = typer.Typer(help="The steps of the GitHub action.", rich_markup_mode=None)

_COMMITS_WITH_A_MODEL = 200
_SWITCHES = ("rank", "sarif", "comment")


@app.command()
def prepare() -> None:
    """Check the inputs, fetch the history, and say where the cache is."""
    from riskscan.cli.github import set_outputs
    from riskscan.git.clones import fetch_history, partial_packs
    from riskscan.git.graph import shallow_boundary
    from riskscan.git.repository import Repository
    from riskscan.ranking.pull_requests import change_in_ci, github_base_branch

    for name in _SWITCHES:
        _choice(name, "true", "false")
    _choice("test-results", "local", "pull", "push")
    repository, branch = Repository.discover(), github_base_branch(os.environ)
    if not _is_on("rank") and not _input("export"):
        return

    def base() -> str | None:
        try:
            change = change_in_ci(repository, os.environ)
        except RiskscanError:  # the step that ranks will say why
            return None
        return change and change.learn_from

    def fetch(more_commits: int | None) -> None:
        with _as_warning("The history could not be fetched, so give actions/checkout `fetch-depth: 0`: "):
            fetch_history(repository, [branch] if branch else [], more_commits)

    is_little_enough = _input("model") and not _input("export") and not _input("base")
    is_incomplete = shallow_boundary(repository) or partial_packs(repository)
    if is_incomplete and is_little_enough:
        fetch(_COMMITS_WITH_A_MODEL)
    if is_incomplete and not (is_little_enough and base()):
        fetch(None)
    set_outputs(cache=repository.common_dir / "riskscan", base=base() or repository.resolve("HEAD"))


@app.command()
def tests() -> None:
    """Import this job's JUnit reports, and share the store as far as was asked."""
    from riskscan.cli import tests as commands

    sharing = _choice("test-results", "local", "pull", "push")
    if patterns := [line.strip() for line in (_input("test-reports") or "").splitlines() if line.strip()]:
        files = sorted({Path(name) for pattern in patterns for name in glob(pattern, recursive=True)})
        if files := [file for file in files if file.is_file()]:
            commands.import_results(
                files,
                gate=_input("test-gate"),
                build_type=_input("test-build-type"),
                language=_input("test-language"),
            )
        else:
            _warn(f"No file matches test-reports ({', '.join(patterns)}); check the patterns.")
    # A fork may not push, and that is no reason to fail its pull request.
    with _as_warning("The test results were not shared: "):
        if sharing != "local":
            (commands.push if sharing == "push" else commands.pull)()


@app.command()
def rank() -> None:
    """Rank once, and write the log, the annotations, the summary, the reports and the outputs."""
    from tempfile import mkdtemp

    from riskscan.cli.github import add_job_summary, set_outputs
    from riskscan.cli.output import note
    from riskscan.formats import ranking_github, ranking_json, ranking_sarif, ranking_table
    from riskscan.git.repository import Repository
    from riskscan.ranking.gaps import offering_a_model
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.plan.assembly import review_plan
    from riskscan.ranking.questions import Question, answer

    ranking, settings = answer(
        Repository.discover(),
        Question(base=_input("base")),
        Options({name: _input(name) for name in ("fail-on", "model")}, _path("config")),
        lambda workspace, assessment: (review_plan(workspace, assessment, (), "json"), workspace.settings),
    )
    note(*offering_a_model(ranking.notes))
    write_report(ranking_table.render(ranking, settings.top))
    write_report("".join(f"{line}\n" for line in ranking_github.annotations(ranking, settings.top)))
    add_job_summary(ranking)
    folder = Path(mkdtemp(prefix="riskscan-", dir=os.environ["RUNNER_TEMP"]))
    json, sarif, comment = (folder / name for name in ("ranking.json", "ranking.sarif", "comment.md"))
    write_report(ranking_json.render(ranking, None), json)
    write_report(ranking_sarif.render(ranking, settings.top), sarif)
    write_report(ranking_github.summary(ranking, settings.top, ranking_github.LARGEST_COMMENT), comment)
    set_outputs(
        risk=ranking.risk,
        level=ranking.level,
        crossed=str(ranking.crosses(settings.fail_on)).lower(),
        json=json,
        sarif=sarif,
        comment=comment,
    )


@app.command()
def export() -> None:
    """Learn from the history, and write the model file."""
    from riskscan.cli.train import train

    train(export=_path("export"), config=_path("config"))


@app.command()
def comment(file: Path) -> None:
    """Put the text of FILE in the pull request's comment."""
    from riskscan.ci import github_event
    from riskscan.cli.github import write_comment

    if request := github_event(os.environ).get("pull_request"):
        with _as_warning():
            write_comment(request["number"], file.read_text("utf-8"), _input("token") or "")


def _input(name: str) -> str | None:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip() or None


def _path(name: str) -> Path | None:
    return Path(value) if (value := _input(name)) else None


def _choice(name: str, *allowed: str) -> str:
    if (value := (_input(name) or "").lower()) not in allowed:
        raise RiskscanError(f"The action's input {name} cannot be '{value}'; give {' or '.join(allowed)}.")
    return value


def _is_on(name: str) -> bool:
    return _choice(name, "true", "false") == "true"


def _warn(message: str) -> None:
    write_report(f"::warning title=riskscan::{printable(message).replace('%', '%25')}\n")


@contextmanager
def _as_warning(opening: str = "") -> Iterator[None]:
    try:
        yield
    except RiskscanError as error:
        _warn(f"{opening}{error}")

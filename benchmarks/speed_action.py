"""The `action` part of speed.py: the script steps of action.yml on pull requests, installation apart.

The runner is that of the tests, so this needs pytest and PyYAML. The remote is a local clone, and nothing is posted.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from timing import IDENTITY, History, changed_source, git, mainline, peer, scratch_clone, time_git_log, timed

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from action_steps import run_action
from conftest import Sandbox
from pull_requests import check_out, github_request, trial_merge

WARM_JOBS = 5


class Job(NamedTuple):
    fetch: float
    """Seconds in the step that deepens the checkout. The remote's share of that work is included."""
    rest: float
    peer: float


def time_action(history: History, repowise: Path | None) -> None:
    """The newest commits that change source, each as a pull request. All but the first restore a cache."""
    os.environ.update(IDENTITY)
    with scratch_clone(history) as folder:
        commits = [sha for sha in mainline(folder, 300)[1:] if changed_source(folder, sha)][-WARM_JOBS - 1 :]
        git(folder, "reset", "-q", "--hard")
        cold, *warm = (_job(folder, commit, repowise) for commit in commits)
        read, log = time_git_log(folder, f"{commits[0]}^")
    print(f"{history}: action with no cache, {read:,} commits: {_steps(cold)}")
    print(
        f"  git log {log:.1f} s: {(cold.fetch + cold.rest) / log:.1f} times, {cold.rest / log:.1f} without the fetch"
    )
    usual = Job(*map(median, zip(*warm, strict=True)))
    print(f"  with the cache of an earlier base, median of {len(warm)}: {_steps(usual)}")
    if repowise:
        print(
            f"  repowise risk {usual.peer:.2f} s: the action takes {(usual.fetch + usual.rest) / usual.peer:.2f} "
            f"of that, {usual.rest / usual.peer:.2f} without the fetch"
        )


def _steps(job: Job) -> str:
    return f"fetching {job.fetch:.2f} s, the other steps {job.rest:.2f} s"


def _job(folder: Path, commit: str, repowise: Path | None) -> Job:
    origin = Sandbox(folder, int(git(folder, "log", "-1", "--format=%ct", commit)))
    origin.git("checkout", "-q", "-B", "main", f"{commit}^")
    origin.git("branch", "-f", "topic", commit)
    trial_merge(origin)
    with tempfile.TemporaryDirectory() as runner:
        clone = check_out(origin, Path(runner) / "job", "refs/pull/7/merge", "--depth=1")
        result = run_action(clone, github_request(origin, clone), cache=folder.parent / "cache")
        if result.failed or clone.git("rev-parse", "--is-shallow-repository") == "true":
            raise SystemExit(f"The action failed, or could not fetch the history: {result.log}")
        theirs = timed(clone.path, *peer(repowise, "risk", "HEAD^..HEAD")).seconds if repowise else 0
    fetch = result.seconds.pop("prepare")
    return Job(fetch, sum(result.seconds.values()), theirs)

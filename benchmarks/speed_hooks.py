"""The `hook` part of speed.py: the installed hooks, on real commits."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

from timing import HOOK, History, changed_source, git, mainline, peer, scratch_clone, stage, timed

PULLED = 50
UPHEAVALS = 5
MAINLINE = 600


def time_hooks(history: History, repowise: Path | None, count: int) -> None:
    with scratch_clone(history) as folder:
        first, *later = mainline(folder, MAINLINE)
        git(folder, "reset", "-q", "--hard", first)
        timed(folder, "riskscan", "hook", "install", "--pre-push")
        commits = iter(later)
        try:
            usual = _time_commits(history, folder, commits, repowise, count)
            _time_upheavals(folder, commits, usual)
            _time_pushes(folder, commits, usual, count)
        except StopIteration:
            raise SystemExit(f"{history} has too few commits for the hooks; lower --commits.") from None


def _spread(seconds: list[float]) -> str:
    return f"{median(seconds):.3f} s (mean {mean(seconds):.3f}, slowest {max(seconds):.3f})"


def _time_commits(
    history: History, folder: Path, commits: Iterator[str], repowise: Path | None, count: int
) -> float:
    """Commits that change source, each staged in turn on the one before it. Gives the median."""
    ours, theirs = [], []
    while len(ours) < count:
        stage(folder, commit := next(commits))
        seconds = timed(folder, *HOOK).seconds
        if changed_source(folder, commit):
            ours.append(seconds)
            theirs += [timed(folder, *peer(repowise, "risk")).seconds] if repowise else []
    print(f"{history}: hook {_spread(ours)}")
    if theirs:
        print(
            f"  repowise risk {median(theirs):.2f} s: {median(theirs) / median(ours):.1f} times "
            f"(means {mean(theirs) / mean(ours):.1f})"
        )
    return median(ours)


def _time_upheavals(folder: Path, commits: Iterator[str], usual: float) -> None:
    def hook_on_an_edit() -> float:
        recent = (path for sha in mainline(folder, 300)[::-1] for path in changed_source(folder, sha))
        path = next(path for path in recent if (folder / path).exists() and not path.startswith("topic"))
        with (folder / path).open("a") as file:
            file.write(f"\nvalue_{time.time_ns()} = 1;\n")
        git(folder, "add", path)
        return timed(folder, *HOOK).seconds / usual

    ratios: dict[str, list[float]] = {f"a pull of {PULLED}": [], "a branch switch": [], "a rebase": []}
    for turn in range(UPHEAVALS):
        target = next(
            sha for sha in commits if int(git(folder, "rev-list", "--count", f"main..{sha}")) >= PULLED
        )
        git(folder, "checkout", "-q", "-f", "-B", "main", target)
        ratios[f"a pull of {PULLED}"].append(hook_on_an_edit())
        git(folder, "checkout", "-q", "-f", "-b", f"topic{turn}", "main~5")
        for number in range(3):
            (folder / f"topic{number}.py").write_text(f"value = {number + turn}\n")
            git(folder, "add", f"topic{number}.py")
            git(folder, "commit", "-q", "-m", "Add a value")
        ratios["a branch switch"].append(hook_on_an_edit())
        git(folder, "reset", "-q", "--hard")
        git(folder, "rebase", "-q", "main")
        ratios["a rebase"].append(hook_on_an_edit())
    print(
        "  "
        + "; ".join(
            f"after {name}: {median(each):.1f} times that (worst {max(each):.1f})"
            for name, each in ratios.items()
        )
    )


def _time_pushes(folder: Path, commits: Iterator[str], usual: float, count: int) -> None:
    """Commits that change source, each pushed to a remote whose main is the commit before it."""
    git(folder, "remote", "add", "origin", folder)
    ours = []
    while len(ours) < count:
        commit = next(commits)
        parent = git(folder, "rev-parse", f"{commit}^").strip()
        git(folder, "checkout", "-q", "-f", "-B", "main", commit)
        git(folder, "update-ref", "refs/remotes/origin/main", parent)
        update = f"refs/heads/main {commit} refs/heads/main {parent}\n".encode()
        seconds = timed(folder, "sh", ".git/hooks/pre-push", "origin", folder, stdin=update).seconds
        if changed_source(folder, commit):
            ours.append(seconds)
    print(f"  pre-push {_spread(ours)}: {median(ours) / usual:.1f} times the commit hook")

"""Time riskscan against git and a peer: `python benchmarks/speed.py CORPUS [--repowise PROGRAM] [--part ...]`.

Every figure is a ratio of wall times within this run. The installed `riskscan`, its git hooks and its action are
run as a user would, in scratch clones. Run it on an idle machine.
"""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median

from corpus import HELD_OUT, PINS
from speed_commands import time_commands
from speed_hooks import time_hooks
from timing import Cost, History, git, peer, scratch_clone, time_git_log, timed

PARTS = ("start", "hook", "first", "all", "commands", "action")
USUAL = ("scrapy+scrapy", "curl+curl", "git+git")
TURNS = 3
"""A first run is timed this often, and the middle one counts."""


def first_run(folder: Path, *arguments: str) -> Cost:
    shutil.rmtree(folder / ".git/riskscan", ignore_errors=True)
    return timed(folder, "riskscan", *arguments)


def time_first_run(history: History) -> None:
    with scratch_clone(history) as folder:
        turns = [
            (first_run(folder, "rank", "--commit", "HEAD"), *time_git_log(folder, "HEAD^"))
            for _ in range(TURNS)
        ]
        ours, read, theirs = map(median, zip(*turns, strict=True))
        warm = timed(folder, "riskscan", "rank", "--commit", "HEAD")
        cache = sum(file.stat().st_size for file in (folder / ".git/riskscan").iterdir()) / 1e6
        print(
            f"{history}: first rank of {read:,} commits {ours.seconds:.1f} s, {ours.megabytes:.0f} MB; git log "
            f"{theirs:.1f} s: {ours.seconds / theirs:.1f} times; again {warm.seconds:.2f} s; cache {cache:.0f} MB"
        )


def time_whole_repository(history: History, repowise: Path | None) -> None:
    with scratch_clone(history) as folder:
        git(folder, "reset", "-q", "--hard")
        ours = median(first_run(folder, "rank", "--all").seconds for _ in range(TURNS))
        print(f"{history}: first rank --all {ours:.1f} s")
        if repowise:
            theirs = timed(
                folder, *peer(repowise, "init", "--no-prose", "--yes", "--no-editor-setup")
            ).seconds
            print(f"  repowise init {theirs:.1f} s: {theirs / ours:.1f} times")


def time_start() -> None:
    commands = {
        "import typer": (sys.executable, "-c", "import typer"),
        "--help": ("riskscan", "--help"),
        "--version": ("riskscan", "--version"),
    }
    turns = [
        {name: timed(Path.home(), *command).seconds for name, command in commands.items()} for _ in range(20)
    ]
    typer, *ours = (median(turn[name] for turn in turns) for name in commands)
    print(
        f"--help {ours[0] / typer:.2f} and --version {ours[1] / typer:.2f} times importing typer ({typer:.3f} s)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument(
        "--repowise", type=Path, help="the peer's program, installed in an environment of its own"
    )
    parser.add_argument(
        "--part",
        choices=PARTS,
        nargs="+",
        default=PARTS,
        help="all, commands and action use only the first clone",
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="CLONE",
        default=USUAL,
        help="any clones, by their paths from the corpus folder. One that corpus.py lacks is read at its HEAD",
    )
    parser.add_argument("--commits", type=int, default=20, help="how many commits to time each hook on")
    arguments = parser.parse_args()
    if not shutil.which("riskscan"):
        parser.error("riskscan is not on PATH")
    histories = [
        History((arguments.corpus / name).resolve(), (PINS | HELD_OUT).get(name, "HEAD"))
        for name in arguments.only
    ]
    if "start" in arguments.part:
        time_start()
    for history in histories if "hook" in arguments.part else ():
        time_hooks(history, arguments.repowise, arguments.commits)
    for history in histories if "first" in arguments.part else ():
        time_first_run(history)
    if "all" in arguments.part:
        time_whole_repository(histories[0], arguments.repowise)
    if "commands" in arguments.part:
        time_commands(histories[0], arguments.repowise)
    if "action" in arguments.part:
        from speed_action import time_action  # only this part needs the tests' dependencies

        time_action(histories[0], arguments.repowise)


if __name__ == "__main__":
    main()

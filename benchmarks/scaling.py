"""How cost grows with ten times the input: `python benchmarks/scaling.py [--commits N] [--files N]`.

The histories are generated. Each line gives the large case's time and memory over the small one's.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from timing import HOOK, Cost, git, timed


def function(number: int, value: int) -> str:
    return f"def step{number}(x):\n    if x > {value}:\n        return scale(x, {number})\n    return x\n\n\n"


def stream(commits: int, files: int) -> Iterator[str]:
    """For `git fast-import`: every file at once, then one function rewritten in each commit."""
    chance, values = random.Random(0), [[number] * 8 for number in range(files)]

    def file(number: int) -> str:
        content = "".join(function(number * 8 + index, value) for index, value in enumerate(values[number]))
        return f"M 100644 inline src/a{number // 2500}/b{number // 50}/f{number}.py\ndata {len(content)}\n{content}\n"

    for index in range(commits):
        message = "Fix crash in a step" if index % 5 == 4 else "Extend a step"
        date = 1_000_000_000 + index * 300_000_000 // commits
        yield f"commit refs/heads/main\ncommitter A{index % 20} <a@b> {date} +0000\ndata {len(message)}\n{message}\n"
        number = chance.randrange(files)
        values[number][chance.randrange(8)] = files + index
        yield "".join(map(file, [number] if index else range(files)))


def generate(folder: Path, commits: int, files: int) -> None:
    git(folder, "init", "-q", "-b", "main")
    # Never held whole: a child's peak memory starts from this process's.
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE, text=True
    ) as importer:
        importer.stdin.writelines(stream(commits, files))
    git(folder, "reset", "-q", "--hard")


def edit(folder: Path, count: int, value: int) -> None:
    for path in git(folder, "ls-files").split()[:count]:
        with (folder / path).open("a") as file:
            file.write(f"limit = {value}\n")
    git(folder, "add", "-u")


def hook(folder: Path) -> Cost:
    timed(folder, "riskscan", "hook", "install")
    costs = []
    for turn in range(7):
        edit(folder, 1, turn)
        costs.append(timed(folder, *HOOK))
        git(folder, "commit", "-q", "-m", "Set a limit")
    return Cost(*map(median, zip(*costs, strict=True)))


def with_commits(folder: Path, count: int) -> dict[str, Cost]:
    generate(folder, count, 500)
    return {"first rank": timed(folder, "riskscan", "rank", "--commit", "HEAD"), "warm hook": hook(folder)}


def with_files(folder: Path, count: int) -> dict[str, Cost]:
    generate(folder, 2000, count)
    costs = {"first rank --all": timed(folder, "riskscan", "rank", "--all"), "warm hook": hook(folder)}
    edit(folder, count * 2 // 5, -1)
    return costs | {
        f"rank --staged of {count * 2 // 5:,} files": timed(folder, "riskscan", "rank", "--staged")
    }


def with_runs(folder: Path, count: int) -> dict[str, Cost]:
    generate(folder, 2000, 200)
    shas, chance = git(folder, "rev-list", "--reverse", "HEAD").split(), random.Random(0)
    rows = (
        f"{run},{shas[run * len(shas) // count]},unit,{'failed' if chance.random() < 0.1 else 'passed'}\n"
        for run in range(count)
    )
    (folder / "runs.csv").write_text("run,commit,gate,outcome\n" + "".join(rows))
    commands = (("tests", "import", "runs.csv"), ("tests", "list"), ("rank", "--commit", "HEAD"))
    return {" ".join(command[:2]): timed(folder, "riskscan", *command) for command in commands} | {
        "warm hook": hook(folder)
    }


def compare(noun: str, count: int, case: Callable[[Path, int], dict[str, Cost]]) -> None:
    results = []
    for size in (count // 10, count):
        with tempfile.TemporaryDirectory() as folder:
            results.append(case(Path(folder), size))
    for small, (name, large) in zip(results[0].values(), results[1].items(), strict=True):
        print(
            f"{count:,} {noun}, {name}: {large.seconds:.2f} s, {large.seconds / small.seconds:.1f} times; "
            f"{large.megabytes:.0f} MB, {large.megabytes / small.megabytes:.1f} times"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = {"commits": (300_000, with_commits), "files": (50_000, with_files), "runs": (50_000, with_runs)}
    for noun, (count, _) in cases.items():
        parser.add_argument(f"--{noun}", type=int, default=count, help="the large case; 0 leaves it out")
    for noun, count in vars(parser.parse_args()).items():
        if count:
            compare(noun, count, cases[noun][1])


if __name__ == "__main__":
    main()

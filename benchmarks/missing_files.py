"""How often is a `not_changed` warning right? Files of real past commits are hidden, to see if they are named.

python benchmarks/missing_files.py CORPUS [--rules]

Each file of a commit is hidden in turn and the results are averaged, so that each commit counts once.
"""

import argparse
from collections import Counter, defaultdict, deque
from functools import cache
from pathlib import Path

from corpus import in_corpus
from functions import HISTORIES

from riskscan.ranking.plan.companions import PastCommit, Rule, is_bookkeeping, missing_companions
from riskscan.ranking.workspace import Workspace

JUDGED_COMMITS = 2000
MORE_HISTORIES = ("pytest-dev+pytest", "redis+redis")
OTHER_RULES = [Rule(least_share=0.7), Rule(least_share=0.8)]


def tally(workspace: Workspace, rules: list[Rule]) -> list[Counter[str]]:
    """Each of the last commits is judged by the commits before it."""
    ledger = workspace.ledger()
    records = [ledger.commits[position] for position in range(ledger.totals.start, ledger.totals.size)]
    recent: dict[int, deque[PastCommit]] = defaultdict(lambda: deque(maxlen=max(Rule().windows)))
    counts: list[Counter[str]] = [Counter() for _ in rules]
    commits = workspace.commits.read([record.sha for record in records])
    for index, (record, commit) in enumerate(zip(records, commits, strict=True)):
        if len(commit.parents) != 1:
            continue
        change = PastCommit.of(ledger, record, commit)
        files = [
            (edit, ledger.edits[number].file) for number, edit in enumerate(commit.edits, record.first_edit)
        ]
        pasts = {
            (edit.path, file): list(recent[file])
            for edit, file in files
            if edit.changes_code and edit.new_blob
        }
        if pasts and index >= len(records) - JUDGED_COMMITS:
            exists = cache(
                lambda path, at=commit.parents[0]: workspace.blobs.read(f"{at}:{path}") is not None
            )
            changed = change.paths | {edit.old_path for edit in commit.edits}
            # Some source file must stay, or there would be no change to rank.
            choices = [
                path
                for path in sorted(change.paths)
                if any(other != path for other, _ in pasts) and not is_bookkeeping(path)
            ]
            for rule, count in zip(rules, counts, strict=True):
                count.update(complete=1, incomplete=bool(choices))
                if not missing_companions(pasts, (), exists, rule):
                    continue
                count.update(false_alarms=bool(missing_companions(pasts, changed, exists, rule)))
                for hidden in choices:
                    rest = {file: past for file, past in pasts.items() if file[0] != hidden}
                    named = [each.path for each in missing_companions(rest, changed - {hidden}, exists, rule)]
                    count.update(warnings=len(named) / len(choices), right=(hidden in named) / len(choices))
        for edit, file in files:
            if edit.new_blob:
                recent[file].append(change)
    return counts


def row(name: object, count: Counter[str]) -> str:
    right = f"{count['right'] / count['warnings']:.0%}" if count["warnings"] else "-"
    found, alarms = count["right"] / count["incomplete"], count["false_alarms"] / count["complete"]
    return f"| {name} | {count['incomplete']:,} | {count['warnings']:.1f} | {right} | {found:.1%} | {alarms:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rules", action="store_true", help="also try other thresholds")
    arguments = parser.parse_args()
    rules = [Rule(), *(OTHER_RULES if arguments.rules else ())]
    print("| History | Commits | Warnings | Right | Hidden files named | Complete commits warned |")
    totals: list[Counter[str]] = [Counter() for _ in rules]
    for name in (*HISTORIES, *MORE_HISTORIES):
        counts = in_corpus(arguments.corpus, name, lambda workspace: tally(workspace, rules))
        print(row(name, counts[0]), flush=True)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    for name, total in zip(("all", *rules[1:]), totals, strict=True):
        print(row(name, total))


if __name__ == "__main__":
    main()

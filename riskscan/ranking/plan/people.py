"""Who knows the lines that a change touches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from riskscan.attributes.edits import NEARBY_LINES
from riskscan.git.mailmap import proper_identities
from riskscan.history.ledger import YEAR, Ledger, author_key, recency
from riskscan.history.messages.verdicts import is_bot
from riskscan.history.owners import UNKNOWN
from riskscan.ranking.candidates import Candidate
from riskscan.ranking.plan.evidence import past_commits
from riskscan.ranking.workspace import Workspace

_MOST_PEOPLE = 2
_MOST_COMMITS = 100
_RECENT_DAYS = 3 * YEAR
_MARGINS = (1, NEARBY_LINES)


def people_to_ask(
    workspace: Workspace, ledger: Ledger, files: Sequence[Candidate], authors: Iterable[str], day: float
) -> list[list[str]]:
    """For each file, names in alphabetical order. `authors` made the change, and are left out."""
    written = [[_lines_written(ledger, file, margin, day) for margin in _MARGINS] for file in files]
    shas = {sha for rings in written for ring in rings for sha in ring}
    if not (writer := {commit.sha: commit.author for commit in past_commits(workspace, ledger, shas)}):
        return [[] for _ in files]
    authors = set(authors)
    proper = proper_identities(workspace.repository, [*writer.values(), *authors], workspace.trusted)
    own = {key for author in authors & proper.keys() for key in _keys(author) | _keys(proper[author])}

    def choose(lines: dict[str, float]) -> list[str]:
        names, knowledge = {}, defaultdict[str, float](float)
        for sha, amount in lines.items():
            signed = writer.get(sha, "")
            identity = proper.get(signed, signed)
            name = identity.partition("<")[0].strip()
            is_person = name and "@" not in name and not is_bot(identity) and not is_bot(signed)
            if is_person and own.isdisjoint(_keys(identity)):
                names[author_key(identity)] = name
                knowledge[author_key(identity)] += amount
        return [names[key] for key in sorted(sorted(names, key=lambda key: -knowledge[key])[:_MOST_PEOPLE])]

    return [next(filter(None, map(choose, rings)), []) for rings in written]


def _lines_written(ledger: Ledger, file: Candidate, margin: int, day: float) -> dict[str, float]:
    """The recent commits that wrote the touched lines, each with its lines, which count half for each year of age."""
    owners = ledger.owners.of(file.edit.old_blob if file.edit else file.blob)
    spans = (file.edit.hunks or ()) if file.edit else [[0, len(owners)]]
    lines = defaultdict[str, float](float)
    for start, count, *_ in spans:
        for number in owners[max(start - margin, 0) : start + count + margin]:
            record = ledger.edits[number] if number != UNKNOWN else None
            if record and record.position >= 0 and day - record.day <= _RECENT_DAYS:
                lines[ledger.commits[record.position].sha] += recency(record.day, day)
    return dict(sorted(lines.items(), key=lambda item: -item[1])[:_MOST_COMMITS])


def _keys(identity: str) -> set[str]:
    """The name and the address, either of which tells a person."""
    return {author_key(identity), identity.rpartition("<")[2].rstrip(">").casefold()} - {""}

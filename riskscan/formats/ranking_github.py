"""A ranking as GitHub Actions annotations, and as a job summary."""

from riskscan.formats import ranking_markdown, sentences
from riskscan.formats.findings import findings, headline
from riskscan.ranking.results import RankedFile, Ranking
from riskscan.text import plural, printable

LARGEST_SUMMARY = 1_000_000
"""GitHub drops a step's whole summary if it is over 1 MiB."""
LARGEST_COMMENT = 65_000
_COMMANDS = {"high": "warning", "medium": "notice"}
_MOST_PER_COMMAND = 10
_LONGEST_MESSAGE = 4000
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_MESSAGE = str.maketrans(_MESSAGE_ESCAPES)
_IN_PROPERTY = str.maketrans(_MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"})


def render(ranking: Ranking, top: int | None) -> str:
    closing = (sentences.verdict(ranking), sentences.skipped(ranking.skipped))
    lines = (*annotations(ranking, top), *(printable(line) for line in closing if line))
    return "".join(f"{line}\n" for line in lines)


def annotations(ranking: Ranking, top: int | None) -> list[str]:
    found = findings(ranking, top)
    lines = [
        _annotation(command, file)
        for level, command in _COMMANDS.items()
        for file in [each for each in found if each.level == level][:_MOST_PER_COMMAND]
    ]
    if left := len(found) - len(lines):
        lines.append(f"GitHub shows ten annotations of a level; the summary has {plural(left, 'more file')}.")
    return lines


def summary(ranking: Ranking, top: int | None = None, largest: int = LARGEST_SUMMARY) -> str:
    """The ranking and its notes as Markdown, with fewer files if they would take more than `largest` bytes."""
    notes = "".join(f"\n> {ranking_markdown.escape(note[:1000])}\n" for note in ranking.notes)
    rows = len(ranking.files[:top])
    while (size := len((text := ranking_markdown.render(ranking, rows) + notes).encode())) > largest and rows:
        rows = rows * largest // size
    return text


def _annotation(command: str, file: RankedFile) -> str:
    path, title = (printable(text.translate(_IN_PROPERTY)) for text in (file.path, headline(file)))
    reasons = (f"{reason.sign} {reason.text}" for reason in file.reasons)
    # The log shows only the message, so it names the file too.
    message = "\n".join(map(printable, (file.path, *reasons)))[:_LONGEST_MESSAGE].translate(_IN_MESSAGE)
    return f"::{command} file={path},line={file.branch_line or file.line},title={title}::{message}"

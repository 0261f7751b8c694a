"""A ranking as the few plain lines that a hook prints."""

from textwrap import wrap

from riskscan.ranking.results import RankedFile, Ranking
from riskscan.text import percent, plural, printable

_MOST_FILES = 3
_WIDTH = 79


def warning_lines(ranking: Ranking, gate: str | float | None) -> list[str]:
    """Nothing, unless a file is high or the gate is crossed."""
    files = [file for file in ranking.files if file.level == "high" or file.reaches(gate)]
    notes = [f"riskscan: {printable(note)}" for note in ranking.notes]
    if not files:
        return notes if ranking.crosses(gate) else []
    lines = [f"riskscan: {plural(len(files), 'risky file')} in {printable(ranking.description)}"]
    for file in files[:_MOST_FILES]:
        lines += _file_lines(file)
    if rest := files[_MOST_FILES:]:
        lines.append(f"  and {len(rest):,} more, at up to {percent(rest[0].risk)}")
    return lines + notes


def _file_lines(file: RankedFile) -> list[str]:
    # path:line is never broken, so that terminals and editors can link it.
    place = f"  {printable(file.path)}:{file.line}"
    risk = f"{file.level}, {percent(file.risk)} chance of a bug fix within a year"
    lines = [f"{place}  {risk}"] if len(place) + len(risk) + 2 <= _WIDTH else [place, f"    {risk}"]
    for reason in [reason for reason in file.reasons if reason.weight > 0]:
        lines += wrap(printable(reason.text), _WIDTH, initial_indent="    + ", subsequent_indent=" " * 6)
    return lines

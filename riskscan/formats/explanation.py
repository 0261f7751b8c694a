"""An explanation as JSON and as Markdown, and the rows that the terminal shares."""

from collections import Counter
from typing import NamedTuple

from riskscan.formats import ranking_json, sentences
from riskscan.formats.advice import function_advice
from riskscan.formats.attribute_labels import label_of
from riskscan.formats.machine import json_text
from riskscan.formats.ranking_markdown import advice_text, escape, fix_text, with_code
from riskscan.learn.additive import probability
from riskscan.ranking.plan.explanation import Explanation
from riskscan.text import percent, plural

MOST_FIXES = 3
MOST_FUNCTIONS = 5
_MOST_TERMS = 12
_MOST_YEARS = 8


class Row(NamedTuple):
    label: str
    push: float
    value: str = ""
    usual: str = ""


def headline(it: Explanation) -> str:
    chance = f"a {percent(it.file.risk)} chance of needing a bug fix within a year"
    subject = "The file" if it.ranking.kind == "all" else f"Its edit in {it.ranking.description}"
    return f"{subject} is {it.file.level} risk: {chance}."


def sum_rows(it: Explanation) -> tuple[Row, list[Row], Row]:
    """The start, the pushes and the score. They add up as printed, since the last push takes the rounding."""
    start = Row(f"Starting point ({percent(probability(it.start))})", round(it.start, 2))
    score = Row(f"Score ({percent(it.file.risk)})", round(it.log_odds, 2))
    rows = [
        Row(label_of(term.name), round(term.push, 2), _number(term.value), _number(term.usual))
        for term in it.terms[:_MOST_TERMS]
        if round(term.push, 2)
    ]
    rest, left = round(score.push - start.push - sum(row.push for row in rows), 2), len(it.terms) - len(rows)
    if left or rest:
        rows.append(Row(plural(left, "smaller term") if left else "rounding", rest or 0))
    return start, rows, score


def fixes_by_year(it: Explanation) -> list[tuple[str, int]]:
    """Up to the year of the change, quiet years too. The earliest are taken together."""
    counts = Counter(int(it.ranking.fixes[sha].date[:4]) for sha in it.file.fixes)
    if not counts:
        return []
    last = max(int(it.date[:4]), *counts)
    first = max(min(counts), last - _MOST_YEARS + 1)
    earlier = sum(count for year, count in counts.items() if year < first)
    return [("earlier", earlier)] * bool(earlier) + [
        (str(year), counts[year]) for year in range(first, last + 1)
    ]


def fixes_heading(it: Explanation) -> str:
    count = len(it.file.fixes)
    return plural(count, "past fix", "past fixes") if count else "No past fixes in the history that was read"


def as_json(it: Explanation) -> str:
    return json_text(
        {
            "format": ranking_json.FORMAT,
            "change": {"kind": it.ranking.kind, "description": it.ranking.description},
            **ranking_json.file_fields(it.ranking, it.file),
            "log_odds": it.log_odds,
            "intercept": it.start,
            "terms": [{**term._asdict(), "label": label_of(term.name)} for term in it.terms],
            "fixes": [it.ranking.fixes[sha]._asdict() for sha in it.file.fixes],
            "not_changed": ranking_json.not_changed(it.ranking),
        }
    )


def as_markdown(it: Explanation) -> str:
    start, pushes, score = sum_rows(it)
    file, ranking = it.file, it.ranking
    table = [
        "| Term | Value | Usual | Log-odds |",
        "| --- | ---: | ---: | ---: |",
        *(f"| {escape(r.label)} | {r.value} | {r.usual} | {r.push:+.2f} |" for r in (start, *pushes, score)),
    ]
    years = ", ".join(f"{year}: {count}" for year, count in fixes_by_year(it))
    functions = [
        f"- {escape(percent(function.risk))} {advice_text(function_advice(ranking, function))}"
        for function in file.functions[:MOST_FUNCTIONS]
    ]
    blocks = (
        f"### riskscan: {escape(file.path)}",
        f"**{escape(headline(it))}**",
        "\n".join(f"- {with_code(reason.text)}" for reason in file.reasons),
        "\n".join(table),
        f"**{fixes_heading(it)}**" + (years and f" ({years})"),
        "\n".join(f"- {fix_text(ranking.fixes[sha])}" for sha in file.fixes[:MOST_FIXES]),
        "**Riskiest functions**" if functions else "",
        "\n".join(functions),
        escape(f"Ask {' or '.join(file.ask)}.") if file.ask else "",
        escape(sentences.basis(ranking.evidence, ranking.kind)),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 2):g}"

"""A ranking as Markdown, for pull requests and job summaries."""

import re
from collections.abc import Iterable, Iterator

from riskscan.formats import advice, sentences
from riskscan.ranking.results import Fix, Ranking
from riskscan.text import percent, printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]")
_MENTION = re.compile(r"(?<=[@#:])(?=[\w/])|(?<=www)(?=\.)")


def escape(text: str) -> str:
    """Untrusted text as itself: no markup, no link, and no mention of a person or an issue."""
    return _MENTION.sub("&#8288;", _MARKUP.sub(r"\\\g<0>", printable(text)))


def with_code(text: str) -> str:
    """Like `escape`, with names in backticks shown as code. In a tag, unlike a code span, escapes still hold."""
    return re.sub(r"\\`([^`]+)\\`", r"<code>\1</code>", escape(text))


def render(ranking: Ranking, top: int | None) -> str:
    shown = ranking.files[:top]
    blocks = [f"### riskscan: {escape(ranking.description)}", f"**{escape(sentences.verdict(ranking))}**"]
    if shown:
        rows = (
            f"| {escape(file.path)} | {escape(percent(file.risk))} | {file.level} | "
            + "<br>".join(_why(ranking, index))
            + " |"
            for index, file in enumerate(shown)
        )
        blocks.append("\n".join(("| File | Risk | Level | Why |", "| --- | ---: | --- | --- |", *rows)))
        blocks += _plan_blocks(ranking)
    closing = (
        sentences.more_files(ranking, len(shown)),
        sentences.skipped(ranking.skipped),
        sentences.basis(ranking.evidence, ranking.kind),
    )
    return "\n\n".join([*blocks, *(escape(line) for line in closing if line)]) + "\n"


def fix_text(fix: Fix) -> str:
    return f"{_fix_id(fix)} {fix.date} {escape(fix.subject)}"


def advice_text(item: advice.Advice) -> str:
    return f"{with_code(item.text)}: {fix_text(item.fix)}" if item.fix else with_code(item.text)


def _fix_id(fix: Fix) -> str:
    return f"[{fix.sha[:7]}]({fix.url})" if fix.url else fix.sha[:7]


def _why(ranking: Ranking, index: int) -> Iterator[str]:
    file = ranking.files[index]
    for reason in file.reasons:
        text = with_code(reason.text)
        for fix in filter(None, map(ranking.fixes.get, reason.commits[:1])):
            text = text.replace(f" {fix.sha[:7]}", f" {_fix_id(fix)}")
        yield text
    yield from map(advice_text, advice.advice_for(ranking, index))
    functions, rest = advice.listed_functions(ranking, file)
    for function in functions:
        yield f"**{escape(percent(function.risk))}** {advice_text(advice.function_advice(ranking, function))}"
    if rest:
        yield rest


def _plan_blocks(ranking: Ranking) -> Iterator[str]:
    if budget := ranking.budget:
        yield f"**{escape(advice.budget_summary(budget, ranking.is_narrowed))}**"
        if budget.read:
            readings = (f"{size}: {place}" for size, place in advice.readings(budget))
            yield _bullets(readings, advice.MOST_READINGS)
    if ranking.not_changed:
        yield f"**{advice.NOT_CHANGED}**"
        yield _bullets((missing.because for missing in ranking.not_changed), advice.MOST_NOT_CHANGED)


def _bullets(items: Iterable[str], most: int) -> str:
    lines = list(items)
    return "\n".join(
        f"- {with_code(line)}" for line in (*lines[:most], advice.left_out(len(lines), most)) if line
    )

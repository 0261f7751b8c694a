"""Making untrusted text safe to show, and small turns of phrase."""

import re
from datetime import date, timedelta

# Controls, line separators, bidirectional overrides, characters of no width (which a CI runner may overlook
# inside a command), and the surrogates that stand for undecodable bytes.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff]"
)
# What a CI runner would obey. `::` counts at the start of a line, which wrapping can put anywhere, so only
# what cannot name a command (`Parser::read`) is left alone.
_RUNNER_COMMAND = re.compile(
    r"""(?<=^:): | (?<=\s:): | (?<=\#\#)\[ | (?<=\#\#vso)\[ | (?<=\#\#teamcity)\[
    | (?<=:):(?= (?:error|warning|notice|debug|echo|group|endgroup|\w++-[\w-]*+) (?:::|\s|$) )""",
    re.VERBOSE | re.IGNORECASE,
)


def printable(text: str) -> str:
    """`text` as one line that neither a terminal nor a CI runner can take for a command."""
    return _RUNNER_COMMAND.sub(lambda match: "\\" + match[0], visible(text))


def visible(text: str) -> str:
    """`text` as one line, with the characters that would hide or reorder it spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def plural(count: float, noun: str, nouns: str | None = None) -> str:
    """'1 line', '1,200 lines'."""
    whole = round(count)
    return f"{whole:,} {noun if whole == 1 else nouns or noun + 's'}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def percent(probability: float) -> str:
    """A probability for people: whole per cents, with a decimal where it is small."""
    if probability < 0.001:
        return "<0.1%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{min(probability, 0.99):.0%}"


def date_of(day: float) -> str:
    """The UTC date of a number of days since 1970. git accepts dates that no calendar does."""
    return (date(1970, 1, 1) + timedelta(min(max(day, 0), 2_900_000))).isoformat()

"""The settings, and reading them from TOML."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from riskscan.errors import RiskscanError

LEARNERS = ("weighted-nb", "log-nb")
ATTRIBUTE_GROUPS = ("static", "change", "history", "tests")
_MOST_REPEATS = 100_000
_MOST_FREE_STARS = 3


@dataclass(frozen=True)
class Settings:
    default_branch: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    fix_pattern: str | None = None
    fix_commits: tuple[str, ...] = ()
    not_fix_commits: tuple[str, ...] = ()
    fixes: str | None = None
    model: str | None = None
    history: int | None = 10_000
    learner: str = "weighted-nb"
    attributes: tuple[str, ...] = ATTRIBUTE_GROUPS
    alert_rate: float = 0.1
    fail_on: str | float | None = None
    hook_timeout: int = 30
    top: int | None = None
    functions: bool = False
    budget: int | float | None = None  # lines, or a share of them
    components: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def updated(self, values: Mapping[str, Any], source: str | None = None) -> "Settings":
        """With the values of the file `source`, or of the command line. None leaves a setting as it is."""
        changes: dict[str, Any] = {}
        for written, value in values.items():
            name = _spelt(written)
            if name not in _READERS:
                from difflib import get_close_matches

                cure = (
                    "remove it, or put the settings under [tool.riskscan]."
                    if isinstance(value, dict)
                    else "remove it."
                )
                cure = next((f"did you mean '{n}'?" for n in get_close_matches(name, _READERS)), cure)
                raise RiskscanError(f"{source} has an unknown setting '{written}'; {cure}")
            read, expected = _READERS[name]
            try:
                if value is not None:
                    changes[name.replace("-", "_")] = read(value)
            except (ValueError, TypeError, AttributeError):
                place = f"'{written}' in {source}" if source else f"--{name}"
                raise RiskscanError(f"{place} cannot be {value!r}; give {expected}.") from None
        return replace(self, **changes)


def parse_settings(content: bytes, source: str) -> dict[str, Any]:
    """The values in a settings file: its `[tool.riskscan]` table if it has one, else its top level."""
    is_shared = source.endswith("pyproject.toml")
    if is_shared and b"riskscan" not in content.lower():
        return {}
    import tomllib

    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise RiskscanError(f"{source} is not valid TOML in UTF-8 ({error}); correct it.") from None
    values: dict[str, Any] | None = _entry(_entry(document, "tool"), "riskscan")
    if values is None:
        values = {} if is_shared else document
    elif not isinstance(values, dict):
        raise RiskscanError(f"tool.riskscan in {source} is not a table; write it as [tool.riskscan].")
    elif not is_shared and (stray := [name for name in document if _spelt(name) in _READERS]):
        raise RiskscanError(f"'{stray[0]}' in {source} is outside [tool.riskscan]; move it there.")
    _check_components(_entry(values, "components"), source)
    return values


def _check_components(components: object, source: str) -> None:
    """A setting added at the end of the file falls into this table. A plain word may well name a component."""
    for written in components if isinstance(components, dict) else ():
        if (name := _spelt(written)) in _READERS and ("-" in name or name == "exclude"):
            raise RiskscanError(
                f"'{written}' in {source} would name a component; move it above the components table, or rename it."
            )


def _spelt(name: str) -> str:
    return name.lower().replace("_", "-")


def _entry(table: object, name: str) -> Any:
    entries = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in entries if key.lower() == name), None)


def _require(value: Any, holds: object) -> Any:
    if not holds or isinstance(value, bool):
        raise ValueError(value)
    return value


def _text(value: Any) -> Any:
    return _require(value, isinstance(value, str) and value and "\0" not in value)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _commit_ids(value: Any) -> tuple[str, ...]:
    return tuple(_require(sha.lower(), re.fullmatch("[0-9a-fA-F]{7,64}", sha)) for sha in _texts(value))


def _pattern(value: Any) -> Any:
    try:
        re.compile(_text(value))
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(value) from error
    _require(value, "\b" not in value)  # in TOML's double quotes, \b is a backspace
    # Counted repeats are written out in memory, and nested ones multiply.
    counts = re.findall(r"\{(\d+)(?:,\d*)?\}", "".join(value.split()))
    return _require(value, math.prod(max(int(count), 1) for count in counts) <= _MOST_REPEATS)


def _path_patterns(value: Any) -> tuple[str, ...]:
    """Each star that can end in several places multiplies the time of a match by the length of the path."""
    for pattern in _texts(value):
        names = pattern.removesuffix("/**").split("/")
        free = sum(1 if name == "**" else max(name.count("*") - 1, 0) for name in names)
        _require(pattern, free <= _MOST_FREE_STARS)
    return _texts(value)


def _count(value: Any) -> Any:
    return _require(int(str(value)), int(str(value)) > 0)


def _fraction(value: Any) -> Any:
    text = str(value).strip()
    number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    return _require(number, 0 < number <= 1)


def _flag(value: Any) -> bool:
    _require(None, isinstance(value, bool))
    return bool(value)


def _budget(value: Any) -> Any:
    return _fraction(value) if str(value).strip().endswith("%") else _count(value)


def _groups(value: Any) -> tuple[str, ...]:
    names = {name.strip().lower() for text in _texts(value) for name in text.split(",")}
    _require(names, names and names <= set(ATTRIBUTE_GROUPS))
    return tuple(group for group in ATTRIBUTE_GROUPS if group in names)


def _gate(value: Any) -> Any:
    return str(value).lower() if str(value).lower() in ("high", "medium") else _fraction(value)


_PATTERNS = "a list of patterns as in .gitignore, each with few stars"
_IDS = "a list of commit ids of at least 7 digits"
_READERS: dict[str, tuple[Callable[[Any], object], str]] = {
    "default-branch": (_text, "a branch name"),
    "include": (_path_patterns, _PATTERNS),
    "exclude": (_path_patterns, _PATTERNS),
    "fix-pattern": (_pattern, "a regular expression in single quotes, without huge repeat counts"),
    "fix-commits": (_commit_ids, _IDS),
    "not-fix-commits": (_commit_ids, _IDS),
    "fixes": (_text, "a file's path"),
    "model": (_text, "a file's path"),
    "history": (
        lambda value: None if str(value).lower() == "all" else _count(value),
        "a number of commits, or all",
    ),
    "learner": (lambda value: _require(value.lower(), value.lower() in LEARNERS), " or ".join(LEARNERS)),
    "attributes": (_groups, f"some of {','.join(ATTRIBUTE_GROUPS)}"),
    "alert-rate": (_fraction, "a share above 0 and up to 1, such as 0.1"),
    "fail-on": (_gate, "high, medium, or a probability such as 0.5"),
    "hook-timeout": (lambda value: _require(_count(value), _count(value) <= 86400), "1 to 86400 seconds"),
    "top": (_count, "a whole number above 0"),
    "functions": (_flag, "true or false"),
    "budget": (_budget, "a number of lines such as 300, or a share up to 100% such as 20%"),
    "components": (
        lambda value: {name: _path_patterns(v) for name, v in value.items()},
        "a table of names and patterns, each with few stars",
    ),
}

"""Version 1 of the store's files, as docs/test-store.md describes them.

This is released: whatever changes, these files must stay readable.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeVar

from riskscan.testruns.outcomes import Test
from riskscan.testruns.records import (
    AUTO,
    FAILURE_OUTCOMES,
    FALSE_ALARM,
    GATE_OUTCOMES,
    REAL,
    Case,
    Context,
    Overrule,
    Result,
)
from riskscan.workers import batches

VERSION = 1
VERSION_PATH = "version"
RESULTS, NAMES, OVERRULES = "results", "names", "overrules"
COMMIT_ID = re.compile("[0-9a-f]{7,64}")
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)
"""What decoding raises for a file that is not in this form."""
_LINES_IN_A_FILE = 2000
_T = TypeVar("_T")


def id_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def path_of(folder: str, content_id: str) -> str:
    return f"{folder}/{content_id[:2]}/{content_id[2:]}.jsonl"


def as_files(folder: str, contents: Iterable[bytes]) -> dict[str, bytes]:
    return {path_of(folder, id_of(content)): content for content in contents}


def add_names(lists: dict[str, bytes], tests: Iterable[Test]) -> str:
    """Put the list of these tests among `lists`, and give its id."""
    cases = defaultdict(list)
    for suite, case, file in tests:
        cases[suite, file].append(case)
    content = _lines([*place, sorted(cases[place])] for place in sorted(cases))
    lists[list_id := id_of(content)] = content
    return list_id


def decode_names(content: bytes) -> dict[str, set[str]]:
    cases: dict[str, set[str]] = {}
    for suite, _file, names in _values(content):
        cases.setdefault(_a(str, suite), set()).update(_a(list, names))
    return cases


def encode_results(results: Sequence[Result]) -> Iterator[bytes]:
    lines = [
        {**dict(run), "gates": [_gate(result) for result in gates]} for run, gates in groupby(results, _run)
    ]
    return map(_lines, batches(lines, _LINES_IN_A_FILE))


def decode_results(content: bytes, run: str | None = None) -> list[Result]:
    """Given `run`, most lines of other runs are passed over unparsed."""
    results = []
    for line in _values(content, b"" if run is None else json.dumps(run).encode()):
        shared = (
            _a(str, line["run"]),
            _a(int, line["attempt"]),
            _commit(line["commit"]),
            _optional(int, line.get("pull_request")),
            _a(int, line["time"]),
        )
        plain = Context(_a(str, line.get("branch", "")))
        is_dated = not line.get("undated")
        results += [Result(*shared, *_gate_fields(gate, plain), is_dated) for gate in line["gates"]]
    return results


def encode_overrule(overrule: Overrule) -> bytes:
    return _lines([{name: value for name, value in overrule._asdict().items() if value is not None}])


def decode_overrules(content: bytes) -> list[Overrule]:
    return [
        Overrule(
            _a(int, line["time"]),
            _a(str, line["run"]),
            _optional(str, line.get("gate")),
            _optional(str, line.get("suite")),
            _optional(str, line.get("case")),
            _one_of((REAL, FALSE_ALARM, AUTO), line["verdict"]),
        )
        for line in _values(content)
    ]


def _run(result: Result) -> list[tuple[str, object]]:
    fields = [*zip(Result._fields[:5], result, strict=False), ("branch", result.context.branch)]
    fields.append(("undated", None if result.is_dated else True))
    return [(name, value) for name, value in fields if value not in (None, "")]


def _gate(result: Result) -> dict[str, object]:
    fields = {
        "gate": result.gate,
        "architecture": result.context.architecture,
        "build_type": result.context.build_type,
        "language": result.context.language,
        "outcome": result.outcome,
        "failures": result.failures,
        "names": result.names,
    }
    return {name: value for name, value in fields.items() if value}


def _gate_fields(
    gate: Mapping[str, Any], plain: Context
) -> tuple[str, Context, str, tuple[Case, ...], str | None]:
    name, outcome = _a(str, gate.get("gate", "")), _one_of(GATE_OUTCOMES, gate["outcome"])
    if len(gate) == 2 and name:  # most of a bulk import
        return name, plain, outcome, (), None
    context = Context(plain.branch, *(_a(str, gate.get(part, "")) for part in Context._fields[1:]))
    failures = tuple(
        Case(_a(str, suite), _a(str, case), _a(str, file), _one_of(FAILURE_OUTCOMES, how))
        for suite, case, file, how in gate.get("failures", ())
    )
    return name, context, outcome, failures, _optional(str, gate.get("names"))


def _lines(values: Iterable[object]) -> bytes:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    return "".join(encode(value) + "\n" for value in values).encode()


def _values(content: bytes, holding: bytes = b"") -> Iterator[Any]:
    return (json.loads(line) for line in content.splitlines() if holding in line)


def _a(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _optional(kind: type[_T], value: object) -> _T | None:
    return None if value is None else _a(kind, value)


def _one_of(words: Sequence[str], value: str) -> str:
    return words[words.index(value)]


def _commit(value: str) -> str:
    if not COMMIT_ID.fullmatch(value):
        raise ValueError(value)
    return value

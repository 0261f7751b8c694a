"""The ledger's logs as arrays: the rows that models are fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskscan.attributes.edits import EDIT_NAMES
from riskscan.history.ledger import Ledger
from riskscan.history.recorder import BUG_FIELDS, ROW_FIELDS

Columns = dict[str, np.ndarray]

_LONGEST_SAMPLED_FILE = 5000


@dataclass(frozen=True)
class Rows:
    """Edits, or files at past dates. Each row has at least a `position` and a `day` among its facts."""

    facts: Columns
    """What a row is, and what became of it. Never a model's input."""
    attributes: Columns

    def __len__(self) -> int:
        return len(self.facts["position"])

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        """Rows by `names`, with NaN for an attribute that these rows lack."""
        x = np.full((len(self), len(names)), np.nan, order="F")
        for index, name in enumerate(names):
            x[:, index] = self.attributes.get(name, np.nan)
        return x

    def take(self, which: np.ndarray | slice) -> "Rows":
        return Rows(
            *(
                {name: column[which] for name, column in part.items()}
                for part in (self.facts, self.attributes)
            )
        )

    def without(self, *names: str) -> "Rows":
        return replace(
            self, attributes={n: column for n, column in self.attributes.items() if n not in names}
        )

    def known_at(self, size: int) -> "Rows":
        """The rows of the first `size` commits, with only the bugs that were found by then."""
        rows = self.take(self.facts["position"] < size)
        found = {
            name: np.where(rows.facts[name.replace("_day", "_position")] < size, column, np.inf)
            for name, column in rows.facts.items()
            if name.startswith(("found_", "sure_"))
        }
        return replace(rows, facts=rows.facts | found)


def read_log(ledger: Ledger, log: str, fields: Sequence[str]) -> Columns:
    numbers = np.frombuffer(ledger.timeline.read_log(log), "<f4").reshape(-1, len(fields))
    return dict(zip(fields, np.ascontiguousarray(numbers.T), strict=True))


def edit_rows(ledger: Ledger) -> Rows:
    """Every edit in the ledger.

    `found_position` and `found_day` tell when a fix first blamed it, or are infinite. `sure_position` and
    `sure_day` count only the commits that are surely fixes.
    """
    columns = read_log(ledger, "rows", (*(f"fact {name}" for name in ROW_FIELDS), *EDIT_NAMES))
    facts = {name: columns.pop(f"fact {name}").astype(float) for name in ROW_FIELDS}
    bugs = read_log(ledger, "bugs", BUG_FIELDS)
    for prefix, counted in (
        ("found", np.arange(len(bugs["edit"]))),
        ("sure", np.flatnonzero(bugs["is_sure"])),
    ):
        edits, first = np.unique(bugs["edit"][counted].astype(int), return_index=True)
        for name in ("position", "day"):
            found = np.full(ledger.totals.edits + 1, np.inf)
            found[edits] = bugs[name][counted[first]]
            facts[f"{prefix}_{name}"] = found[facts["edit"].astype(int)]
    return Rows(facts, columns)


def scatter(keys: np.ndarray) -> np.ndarray:
    """A number from 0 to 1 for each key, which looks random and never changes."""
    scattered: np.ndarray = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) / 2.0**64
    return scattered


def sample_by_hash(keys: np.ndarray, lengths: np.ndarray, lines: int) -> np.ndarray:
    """The indices of rows whose files hold about this many lines. As rows arrive, few of the chosen change."""
    order = np.argsort(scatter(keys), kind="stable")
    order = order[lengths[order] <= _LONGEST_SAMPLED_FILE]
    return order[: np.searchsorted(np.cumsum(np.maximum(lengths[order], 100)), lines, "right")]

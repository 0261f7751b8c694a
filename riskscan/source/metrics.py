"""The names of the static attributes, and the records that hold them."""

from typing import NamedTuple

ANONYMOUS = "(anonymous)"
"""The name of a function that has none."""

FLOW_COUNTS = (
    "cyclomatic_complexity",
    "essential_complexity",
    "design_complexity",
    "branch_count",
    "decision_count",
    "condition_count",
    "multiple_condition_count",
    "modified_condition_count",
    "call_pairs",
    "node_count",
    "edge_count",
)
SIZE_COUNTS = (
    "parameter_count",
    "number_of_lines",
    "loc_total",
    "loc_executable",
    "loc_code_and_comment",
    "loc_comments",
    "loc_blank",
)
HALSTEAD_SUMS = (
    "num_operators",
    "num_operands",
    "halstead_length",
    "halstead_volume",
    "halstead_effort",
    "halstead_prog_time",
    "halstead_error_est",
)
ATTRIBUTE_NAMES = (
    *FLOW_COUNTS,
    *SIZE_COUNTS,
    *HALSTEAD_SUMS,
    "num_unique_operators",
    "num_unique_operands",
    "halstead_difficulty",
    "halstead_level",
    "halstead_content",
    "cyclomatic_density",
    "normalized_cylomatic_complexity",  # so spelt in the NASA files
    "essential_density",
    "design_density",
    "decision_density",
    "maintenance_severity",
    "percent_comments",
)
"""A function's attributes. A file has `functions` and `max_cyclomatic_complexity` as well."""


class FunctionMetrics(NamedTuple):
    name: str
    start: int
    """The first line, counted from 1 as git does."""
    end: int
    """The last line."""
    attributes: dict[str, float]
    """An attribute that is undefined is absent."""


class FileMetrics(NamedTuple):
    attributes: dict[str, float]
    functions: list[FunctionMetrics]
    problem: str | None = None
    """Why the file could not be measured; it then has no attributes and no functions."""

"""riskscan: which files of a change are most likely to need a bug fix, and why."""

__version__ = "0.3.0"

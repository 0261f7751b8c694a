"""Measuring a file at a bounded cost, whatever it holds. Importing this does not import lizard."""

import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from riskscan.source.languages import MAX_FILE_BYTES, language_of
from riskscan.source.metrics import ATTRIBUTE_NAMES, FileMetrics, FunctionMetrics

__all__ = ["ATTRIBUTE_NAMES", "FileMetrics", "FunctionMetrics", "measure", "measure_version"]

NO_READER = "no static attributes for this language"
TOO_LARGE = f"larger than {MAX_FILE_BYTES >> 20} MiB"
ABSENT = "its content is not in this clone"
TOO_MUCH_CODE = "too many functions or tokens to measure"
NOT_TEXT = "binary, or saved as UTF-16"
TOO_SLOW = "measuring it met the time limit"
TOO_DEEP = "too deeply nested to measure"
UNREADABLE = "lizard could not read it"

BASE_SECONDS = 2.0
SECONDS_PER_MIB = 8.0


def is_binary(content: bytes) -> bool:
    """As git decides it."""
    return b"\0" in content[:8000]


@cache
def measure_version() -> str:
    """A checksum of lizard's version file and of this package, so no change to either can be forgotten."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    if (lizard := find_spec("lizard_ext")) and lizard.origin:
        files.append(Path(lizard.origin).with_name("version.py"))
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"


def measure(path: str, content: bytes) -> FileMetrics:
    """The attributes of a file and its functions, or the reason for none. `path` only names the language."""
    language = language_of(path)
    if language is None or language.lizard_suffix is None:
        return _unmeasured(NO_READER)
    if len(content) > MAX_FILE_BYTES:
        return _unmeasured(TOO_LARGE)
    if is_binary(content):
        return _unmeasured(NOT_TEXT)
    from riskscan.source.counting import count_attributes
    from riskscan.source.cpu_limit import OutOfTime, cpu_limit
    from riskscan.source.tokens import TooMuchCode, load_lizard

    load_lizard()  # outside the limit, which must not interrupt an import
    try:
        with cpu_limit(BASE_SECONDS + SECONDS_PER_MIB * len(content) / 2**20):
            return count_attributes(source_text(content), language)
    except OutOfTime:
        return _unmeasured(TOO_SLOW)
    except TooMuchCode:
        return _unmeasured(TOO_MUCH_CODE)
    except RecursionError:
        return _unmeasured(TOO_DEEP)
    except Exception:  # lizard's readers fail in many ways on broken code
        return _unmeasured(UNREADABLE)


def source_text(content: bytes) -> str:
    """The text with git's line numbering: only LF and CRLF end a line."""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", " ")


def _unmeasured(problem: str) -> FileMetrics:
    return FileMetrics({}, [], problem)

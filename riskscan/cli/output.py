"""Where reports, notes and progress go."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from riskscan.errors import RiskscanError
from riskscan.text import printable
from riskscan.workers import Progress, no_progress

if TYPE_CHECKING:
    from rich.console import RenderableType


def note(*messages: str) -> None:
    with suppress(RiskscanError), _writing(sys.stderr):
        for message in messages:
            print(f"riskscan: {printable(message)}", file=sys.stderr)


def check_folder(output: Path | None) -> Path | None:
    """Before the work starts, since a study or a backtest can take minutes."""
    if output and not output.parent.is_dir():
        raise RiskscanError(
            f"{output} could not be written, as there is no folder {output.parent}; make it first."
        )
    return output


def write_report(report: "str | RenderableType", output: Path | None = None) -> None:
    """Send a report to stdout or, whole or not at all, to a file. Plain text goes out as UTF-8, unchanged."""
    if str(output) == "-":
        output = None
    if not isinstance(report, str):
        from rich.console import Console

        if output is None:
            screen = Console(highlight=False)
            with _writing(sys.stdout), suppress(SystemExit):  # rich exits with 1 on a closed pipe
                screen.print(report)
            return
        console = Console(width=100, force_terminal=False, highlight=False)
        with console.capture() as capture:
            console.print(report)
        report = capture.get()
    content = report.encode("utf-8", "backslashreplace")
    if output is None:
        with _writing(sys.stdout):
            sys.stdout.buffer.write(content)
    elif output.exists() and not output.is_file() and not output.is_dir():
        output.write_bytes(content)  # a device or pipe cannot be replaced
    else:
        _replace_file(output, content)


@contextmanager
def _writing(stream: TextIO) -> Iterator[None]:
    """A reader such as `head` may leave early. That is no failure, and the exit code stays the gate's."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Or Python would try again on its way out, and change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise RiskscanError(
                f"The output could not be written ({error.strerror}); send it elsewhere."
            ) from None


def _replace_file(path: Path, content: bytes) -> None:
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(content)
        draft.replace(path)
    except OSError as error:
        raise RiskscanError(
            f"{path} could not be written ({error.strerror}); choose another place."
        ) from None
    finally:
        with suppress(OSError):  # renamed, or never made
            draft.unlink()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr that appears at the first report of progress, and only on a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # No refresh thread: worker processes are forked while the bar is up.
    bar = Bar(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("")

    def show(label: str, done: int, total: int) -> None:
        bar.update(task, description=label, completed=done, total=total)
        bar.start()
        bar.refresh()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()

"""The `riskscan` command: its subcommands, and the one place where errors are printed."""

import gc
import os
import sys
from typing import Annotated

import typer

from riskscan import __version__
from riskscan.cli.action import app as action_app
from riskscan.cli.evaluate import evaluate
from riskscan.cli.explain import explain
from riskscan.cli.hook import app as hook_app
from riskscan.cli.labels import labels
from riskscan.cli.metrics import metrics
from riskscan.cli.output import note
from riskscan.cli.rank import rank
from riskscan.cli.report import report
from riskscan.cli.study import study
from riskscan.cli.tests import app as tests_app
from riskscan.cli.train import train
from riskscan.errors import RiskscanError, cause_and_cure

_INTERRUPTED = 130

app = typer.Typer(
    help="Which files of a change are most likely to need a bug fix, and why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

app.command()(rank)
app.command()(explain)
app.command()(train)
app.command()(labels)
app.command()(metrics)
app.command()(evaluate)
app.command()(report)
app.command()(study)
app.add_typer(tests_app, name="tests")
app.add_typer(hook_app, name="hook")
app.add_typer(action_app, name="action", hidden=True)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"riskscan {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = app(prog_name="riskscan", standalone_mode=False)
    except typer.TyperException as error:
        message = error.format_message()
        if message.startswith("Usage:"):  # no command was given
            print(message, file=sys.stderr)
        else:
            note(f"{message} See --help." if message.endswith("?") else f"{message.rstrip('.')}; see --help.")
        sys.exit(2)
    except Exception as error:
        if os.environ.get("RISKSCAN_DEBUG") and not isinstance(error, RiskscanError | OSError):
            raise
        note(cause_and_cure(error))
        sys.exit(2)
    if status == _INTERRUPTED:
        os._exit(_INTERRUPTED)  # Python would wait for the workers' tasks; this way they end with it
    gc.freeze()  # or Python would search all that a replay made for cycles, on its way out
    sys.exit(status)

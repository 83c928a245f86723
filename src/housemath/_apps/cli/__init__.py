"""The command line: it parses, calls the library and shows the result."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from io import TextIOWrapper
from typing import NoReturn

from housemath._apps.cli.language import speaking, split_language
from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._core.spelling import as_option, spelling

FAULT = 70  # EX_SOFTWARE, for a bug in housemath. Python's usual 1 would read as "a check failed".


def run(tokens: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    from housemath._apps.cli.app import dispatch

    with ExitStack() as scope:
        scope.enter_context(spelling(as_option))
        try:
            language, others = split_language(tokens)
            scope.enter_context(speaking(language))
            return dispatch(others)
        except InputError as error:
            from housemath._core.terminal import escape_controls

            print(f"housemath: {escape_controls(error.message)}", file=sys.stderr)
            return 2


def main(*leading_tokens: str) -> NoReturn:
    # Imports make many objects and little garbage, so collecting less often speeds up the start.
    gc.set_threshold(50_000)
    # Output is UTF-8 whatever the locale, so that a saved CSV reads the same everywhere.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = run([*leading_tokens, *sys.argv[1:]])
        sys.stdout.flush()
    except KeyboardInterrupt:
        print(msg("housemath: stopped."), file=sys.stderr, flush=True)
        # Not sys.exit, which would wait for threads that are still in compiled code.
        os._exit(128 + signal.SIGINT)
    except BrokenPipeError:
        os._exit(0)
    except MemoryError:
        print(
            msg("housemath: out of memory. Free some, or ask for less."),
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)
    except OSError as error:
        print(
            msg("housemath: {error}. Check the disk and try again.", error=error),
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)
    except Exception:
        sys.excepthook(*sys.exc_info())
        status = FAULT
    gc.freeze()  # Skip the garbage collection at exit.
    sys.exit(status)


def betkyo_verify() -> NoReturn:
    main("betkyo-verify")

"""The `caramelo` command. Each subcommand imports what it needs, so that the quick ones start quickly."""

import io
import os
import sqlite3
import sys

import click

from bot.app.logs import redact_known
from bot.cli import checking, keeping, loading, reading, talking
from store.errors import Refusal

OWNER_ONLY = 0o077


@click.group(
    commands=[command for job in (talking, loading, reading, checking, keeping) for command in job.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="caramelo")
def app() -> None:
    """A Telegram watchdog over legislators' expenses and votes."""


def invoke(arguments: list[str]) -> int:
    """Run one command, and return its exit status. A failure is one line on standard error."""
    try:
        app(arguments, prog_name="caramelo", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
    except click.UsageError as error:
        return _fail(f"{error.format_message()} See --help.", error.exit_code)
    except click.Abort:
        return _fail("interrupted")
    except sqlite3.Error as error:
        return _fail(f"{error}; `caramelo status --check` names the file and the remedy")
    except (Refusal, OSError) as error:
        return _fail(str(error))
    except Exception as error:
        return _fail(f"unexpected {_described(error)}")
    return 0


def _described(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return "; ".join(map(_described, error.exceptions))
    return f"{type(error).__name__}: {error}"


def _fail(cause: str, status: int = 1) -> int:
    print(f"caramelo: {redact_known(' '.join(cause.split()))}", file=sys.stderr)
    return status


def main() -> None:
    os.umask(OWNER_ONLY)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(invoke(sys.argv[1:]))

"""What the commands share: the settings, opening the home, and showing progress."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.app.logs import start_logging
from bot.app.startup import loading_libraries
from store.errors import Refusal

if TYPE_CHECKING:
    from bot.app.home import Home
    from bot.app.settings import Settings

PATH = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
house_option = click.option("--house", default="", help="Only this house.")


class Access(Enum):
    """What a command may do to the home."""

    INSPECT = auto()  # Read it, or report that there is none.
    READ = auto()
    CONVERSE = auto()  # Also keep the terminal's chat in it.
    CHANGE = auto()
    CREATE = auto()


def read_settings(log_level: int = logging.WARNING) -> "Settings":
    with loading_libraries():
        from bot.app.databases import check_sqlite
        from bot.app.settings import load_settings

    settings = load_settings()
    start_logging(settings.telegram_token, log_level)
    check_sqlite()
    return settings


def open_home(access: Access, log_level: int = logging.WARNING) -> "Home":
    """It is closed when the command ends."""
    settings = read_settings(log_level)
    from dataclasses import replace
    from tempfile import TemporaryDirectory

    from bot.app.databases import Database
    from bot.app.home import Home

    context = click.get_current_context()
    home = Home(settings, creates=())
    if access is Access.CREATE or (access is Access.CHANGE and home.exists):
        home = Home(settings)
    elif access is Access.CONVERSE and home.exists:
        home = Home(settings, creates=[Database.CHATS, Database.REGISTRY])
    elif access is Access.CONVERSE:
        warn(f"nothing is loaded, and nothing will be kept: {home.absence}")
        home = Home(replace(settings, home=Path(context.with_resource(TemporaryDirectory()))))
    elif access is not Access.INSPECT and not home.exists:
        raise Refusal(home.absence)
    context.call_on_close(home.close)
    return home


def warn(text: str) -> None:
    print(f"caramelo: {text}", file=sys.stderr)


def check_house(house: str) -> None:
    from store.facts import HOUSES

    if house and house not in HOUSES:
        raise Refusal(f"the house {house!r} is none of {', '.join(HOUSES)}")


@contextmanager
def progress(what: str) -> Iterator[None]:
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield
        return
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    with Progress(SpinnerColumn(), what, TimeElapsedColumn(), transient=True) as spinner:
        spinner.add_task(what)
        yield


@contextmanager
def writing(home: "Home", what: str) -> Iterator[None]:
    with ExitStack() as held:
        with progress("Waiting for the running poll or rescoring"):
            held.enter_context(home.writer_lock())
        with progress(what):
            yield

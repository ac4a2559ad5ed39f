"""The worker process: one poll and one rescoring, and then it exits, giving its memory back."""

import logging
import os
import sqlite3
import sys
import threading
import time
from typing import TYPE_CHECKING

from bot.app.logs import start_logging
from bot.app.startup import loading_libraries
from store.errors import Refusal

if TYPE_CHECKING:
    from bot.app.home import Home

NICENESS = 10  # Chats come first.

logger = logging.getLogger("bot.worker")


def open_home(log_level: int = logging.INFO) -> "Home":
    with loading_libraries():
        from bot.app.home import Home
        from bot.app.settings import load_settings

    settings = load_settings(os.environ)
    start_logging(settings.telegram_token, log_level)
    return Home(settings)


def work(home: "Home", now: float | None = None) -> None:
    from bot.pipeline import cycle

    with home.writer_lock():
        # The wait for the lock may have been long, so the clock is read after it.
        for progress in cycle.run(home, now or time.time()):
            logger.log(progress.log_level, "%s", progress)


def _end_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(1)


def main() -> None:
    """The cause of a failure goes to standard output, where the supervisor reads it."""
    os.nice(NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        work(open_home())
    except (Refusal, OSError, sqlite3.Error) as error:
        print(error)
        sys.exit(1)
    except Exception as error:
        logger.exception("the worker failed")
        print(f"{type(error).__name__}: {error}")
        sys.exit(1)


if __name__ == "__main__":
    main()

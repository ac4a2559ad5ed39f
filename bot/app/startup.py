"""Starting a short-lived process quickly. This module imports none of the libraries itself."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Their objects are no garbage, and walking them would take a tenth of a short process's time."""
    atexit.register(gc.freeze)  # Likewise, the interpreter's last collection would only delay the exit.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

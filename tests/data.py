"""Where the real portal files are. They are not in the repository: see docs/benchmarks.md."""

import os
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("REAL_DATA", ROOT.parent / "shared/data"))


def unpacked(archive, folder):
    """The files of a tar archive."""
    if not folder.exists():
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
    return sorted(path for path in folder.rglob("*") if path.is_file())

"""Where the real portal files are. They are not in the repository: see docs/benchmarks.md."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("REAL_DATA", ROOT.parent / "shared/data"))

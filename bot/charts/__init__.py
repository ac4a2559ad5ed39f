"""Drawing a reply's chart. Importing this loads matplotlib, so it is done only when one is needed."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from bot.charts import amounts, maps, style
from bot.messages.reply import Chart
from bot.wording import Words, clip, words

_KINDS: dict[str, Callable[[Figure, dict[str, Any], Words], None]] = {
    "monthly": amounts.monthly,
    "prices": amounts.prices,
    "curves": amounts.curves,
    "plane": maps.plane,
    "space": maps.space,
    "topics": maps.topics,
}
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's fonts are not safe to share.

matplotlib.rcParams.update(style.PARAMETERS)
warnings.filterwarnings("ignore", "Glyph .* missing from font")


def draw(chart: Chart) -> bytes:
    """As a PNG."""
    with _ONE_AT_A_TIME:
        figure = Figure()
        _KINDS[chart.kind](figure, chart.data, words(chart.data["language"]))
        height = figure.get_figheight()
        figure.text(0.03, 1 - 0.15 / height, clip(chart.data["title"], 48), size=14, weight="bold", va="top")
        figure.text(
            0.03, 1 - 0.44 / height, clip(chart.data.get("note", "")), size=10, color=style.MUTED, va="top"
        )
        picture = io.BytesIO()
        figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
        figure.clear()
        return picture.getvalue()

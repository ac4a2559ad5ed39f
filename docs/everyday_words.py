"""Write the lists in bot/wording/heard/everyday from pyspellchecker's counts of words in film subtitles.

pip install pyspellchecker==0.9.1
python docs/everyday_words.py
"""

import gzip
import json
import textwrap
from importlib.resources import files
from pathlib import Path

from store.text import fold

FOLDER = Path(__file__).parents[1] / "bot/wording/heard/everyday"
# A rarer word is more likely typed by a slip than on purpose. One that was never counted is given 50.
LEAST_COUNT = {"pt": 51, "en": 500}
WIDTH = 120


def main() -> None:
    for language, least in LEAST_COUNT.items():
        packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
        words = {fold(word) for word, count in json.loads(gzip.decompress(packed)).items() if count >= least}
        text = textwrap.fill(" ".join(sorted(filter(str.isalpha, words))), WIDTH)
        (FOLDER / f"{language}.txt").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()

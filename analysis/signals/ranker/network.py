"""The ranker's network as plain data, applied with NumPy. `benchmarks/fit_ranker` fits it."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from analysis.arrays import Array

WEIGHTS = files(__package__) / "weights.json"
_ROWS_AT_ONCE = 1000  # Few enough to stay in the processor's cache.

Matrix = TypeVar("Matrix", bound=Any)  # NumPy's in use, and torch's in the fit.


@dataclass(frozen=True)
class Layer(Generic[Matrix]):
    rising: Matrix  # From the layer before. None is negative, so more of a feature never lowers the odds.
    setting: Matrix
    bias: Matrix
    bend: Matrix  # For each unit: 1 if it has a floor at zero, and -1 if it has a ceiling.


@dataclass(frozen=True)
class Weights(Generic[Matrix]):
    """The context makes a setting, in which each layer reads the features. The last layer has one unit."""

    context: Matrix
    context_bias: Matrix
    layers: list[Layer[Matrix]]

    def log_odds(self, scaled: Matrix) -> Matrix:
        """From the inputs that rise, followed by the context."""
        count = len(self.context)
        setting = (scaled[:, -count:] @ self.context + self.context_bias).clip(min=0)
        units = scaled[:, :-count]
        for layer in self.layers:
            sums = units @ layer.rising + setting @ layer.setting + layer.bias
            units = (sums * layer.bend).clip(min=0) * layer.bend
        odds: Matrix = sums[:, 0]
        return odds


@dataclass(frozen=True)
class Scale:
    """Of each input, after `arcsinh`. Beyond the range of the fit, an input counts as its nearest end."""

    least: Array
    most: Array
    mean: Array
    spread: Array

    def __call__(self, inputs: Array) -> Array:
        scaled: Array = (
            np.arcsinh(inputs, dtype=float).clip(self.least, self.most) - self.mean
        ) / self.spread
        return scaled


@dataclass(frozen=True)
class Ranker:
    inputs: list[str]
    scale: Scale
    weights: Weights[Array]
    offset: float = 0.0  # It sets how many real ties reach each score.

    def log_odds(self, inputs: pd.DataFrame) -> Array:
        batches = (inputs.iloc[row : row + _ROWS_AT_ONCE] for row in range(0, len(inputs), _ROWS_AT_ONCE))
        with _thread_pools().limit(limits=1):  # The products are small, so a second thread would mostly wait.
            parts = [self.weights.log_odds(self.scale(batch[self.inputs].to_numpy())) for batch in batches]
        # Rounded, so that the order of the rows in a product never shows.
        odds: Array = np.concatenate([np.zeros(0), *parts]).round(6) + self.offset
        return odds


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them takes longer than a small product does."""
    return ThreadpoolController()


def read_ranker(content: bytes) -> Ranker:
    return msgspec.json.decode(content, type=Ranker, dec_hook=lambda _, numbers: np.array(numbers, float))


@cache
def shipped() -> Ranker:
    return read_ranker(WEIGHTS.read_bytes())

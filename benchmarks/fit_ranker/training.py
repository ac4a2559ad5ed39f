"""Training the network, with torch."""

from itertools import pairwise

import numpy as np
import torch

from analysis.signals.ranker.network import Layer, Ranker, Scale, Weights

SETTING = 48  # Units that the context makes.
WIDTHS = (96, 48, 1)
EPOCHS = 24
BATCH = 512
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.01
NOISE = 0.35  # On each input, in its spreads. A year has few real ties, and they would be learnt by heart.
LEAST_SPREAD = 0.25
DIGITS = 4


def train(inputs, rising, is_scheme, weight, seed):
    """The first `rising` columns of `inputs` are those that may never lower the odds."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    values = np.arcsinh(inputs.to_numpy(float))
    figures = (values.min(0), values.max(0), values.mean(0), np.maximum(values.std(0), LEAST_SPREAD))
    scale = Scale(*(figure.round(DIGITS) for figure in figures))
    examples = [
        torch.tensor(each, dtype=torch.float32) for each in (scale(inputs.to_numpy()), is_scheme, weight)
    ]
    weights = _first_weights(rising, inputs.shape[1] - rising)
    _descend(weights, *examples)
    layers = [Layer(*map(_plain, vars(layer).values())) for layer in weights.layers]
    return Ranker(list(inputs), scale, Weights(_plain(weights.context), _plain(weights.context_bias), layers))


def _plain(tensor):
    return tensor.detach().double().numpy().round(DIGITS)


def _drawn(rows, columns):
    return (2 * torch.rand(rows, columns) - 1) / rows**0.5


def _first_weights(rising, context):
    layers = [
        Layer(
            rising=_drawn(before, width).abs() / 3,
            setting=_drawn(SETTING, width),
            bias=torch.zeros(width),
            bend=torch.tensor([1.0, -1.0]).repeat(width)[:width],
        )
        for before, width in pairwise([rising, *WIDTHS])
    ]
    return Weights(_drawn(context, SETTING), torch.zeros(SETTING), layers)


def _descend(weights, scaled, is_scheme, weight):
    learnt = [weights.context, weights.context_bias]
    learnt += [part for layer in weights.layers for part in (layer.rising, layer.setting, layer.bias)]
    optimiser = torch.optim.AdamW([part.requires_grad_() for part in learnt], weight_decay=WEIGHT_DECAY)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(scaled)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        odds = weights.log_odds(scaled[batch] + NOISE * torch.randn(len(batch), scaled.shape[1]))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(odds, is_scheme[batch], weight[batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        for layer in weights.layers:
            layer.rising.data.clamp_(min=0)

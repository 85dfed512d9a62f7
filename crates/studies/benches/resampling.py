"""The resampling of the studies in vectorised NumPy, for benches/studies.rs to measure against.

Arguments: `single` or `joint`, strata, units, columns, resamples, repeats.
Prints the CPU seconds taken, then the two numbers that the last repeat gave.
"""

import sys
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Indices in a batch: the fastest of the powers of two from 2**12 to 2**20 that were tried.
BATCH = 1 << 14


def batches(
    generator: np.random.Generator, resamples: int, strata: int, units: int
) -> Iterator[NDArray[np.int64]]:
    """Indices into the flattened strata, by draw, stratum and unit."""
    step = max(1, BATCH // (strata * units))
    starts = units * np.arange(strata)[:, None]
    for done in range(0, resamples, step):
        indices = generator.integers(units, size=(min(step, resamples - done), strata, units))
        yield indices + starts if strata > 1 else indices


def single(data: Floats, resamples: int, generator: np.random.Generator) -> tuple[float, float]:
    """The lower ends of the percentile and the bootstrap-t interval."""
    strata, units = data.shape[:2]
    values = data[:, :, 0]
    centred = (values - values.mean(axis=1, keepdims=True)).ravel()
    shifts, variances = [], []
    for indices in batches(generator, resamples, strata, units):
        picked = centred.take(indices)
        sums = picked.sum(axis=2)
        scatter = np.einsum("bsu,bsu->bs", picked, picked) - sums * sums / units
        shifts.append(sums.sum(axis=1))
        variances.append(scatter.sum(axis=1) * units / (units - 1))
    shift = np.concatenate(shifts)
    roots = shift / np.sqrt(np.concatenate(variances))
    error = np.sqrt(values.var(axis=1, ddof=1).sum() / units) / strata
    percentile = values.mean() + np.quantile(shift, [0.025, 0.975]) / values.size
    studentised = values.mean() - np.quantile(roots, [0.975, 0.025]) * error
    return float(percentile[0]), float(studentised[0])


def joint(data: Floats, resamples: int, generator: np.random.Generator) -> tuple[float, float]:
    """The critical value, and the first column's lower bound."""
    strata, units, columns = data.shape
    size = strata * units
    errors = np.sqrt(data.var(axis=1, ddof=1).sum(axis=0) / units) / strata
    scaled = ((data - data.mean(axis=1, keepdims=True)) / (errors * size)).reshape(size, columns)
    maxima = []
    for indices in batches(generator, resamples, strata, units):
        # Counting and one matrix product beat gathering whole rows.
        draws = len(indices)
        cells = indices.reshape(draws, size) + size * np.arange(draws)[:, None]
        counts = np.bincount(cells.ravel(), minlength=draws * size).reshape(draws, size)
        maxima.append(np.abs(counts.astype(np.float64) @ scaled).max(axis=1))
    critical = np.quantile(np.concatenate(maxima), 0.95, method="inverted_cdf")
    return float(critical), float(data[:, :, 0].mean() - critical * errors[0])


def main() -> None:
    procedure = {"single": single, "joint": joint}[sys.argv[1]]
    strata, units, columns, resamples, repeats = map(int, sys.argv[2:])
    by_column = np.random.default_rng([1]).random((columns, strata, units))
    data = np.ascontiguousarray(by_column.transpose(1, 2, 0))
    generator = np.random.default_rng([2])
    started = time.process_time()
    results = [procedure(data, resamples, generator) for _ in range(repeats)]
    print(time.process_time() - started, *results[-1])


if __name__ == "__main__":
    main()

"""Writes what SciPy makes of some seeded studies, which the game's statistics are tested against.

Run: python3 scripts/statistics_reference.py > tests/data/scipy.jsonl
"""

import itertools
import json

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Values = NDArray[np.float64]


def contrast(first: Values, second: Values) -> dict[str, float]:
    """The columns of contrasts.csv, from the participants who have both values."""
    both = ~np.isnan(first) & ~np.isnan(second)
    differences = np.round(second[both] - first[both], 9)
    paired = stats.ttest_rel(second, first, nan_policy="omit")
    interval = paired.confidence_interval()
    return {
        "n": float(both.sum()),
        "difference": float(differences.mean()),
        "low": float(interval.low),
        "high": float(interval.high),
        "dz": float(differences.mean() / stats.tstd(differences)),
        "t": float(paired.statistic),
        "p": float(paired.pvalue),
        "p_wilcoxon": float(stats.wilcoxon(differences).pvalue),
    }


def main() -> None:
    rng = np.random.default_rng(0)
    # SciPy changes its method for the signed-rank test after 13 pairs and after 50.
    for count, decimals, missing in itertools.product([6, 13, 14, 50, 51], [0, 4], [0.0, 0.15]):
        own = rng.normal(8, 2, (count, 1))
        values = np.round(own + rng.normal([0, 0.3, 1.2], 1.5, (count, 3)), decimals).clip(0, 20)
        values[rng.random(values.shape) < missing] = np.nan
        pairs = itertools.combinations(values.T, 2)
        study = {
            "values": np.where(np.isnan(values), np.array(None), values).tolist(),
            "contrasts": [contrast(first, second) for first, second in pairs],
        }
        print(json.dumps(study, separators=(",", ":"), allow_nan=False))


if __name__ == "__main__":
    main()

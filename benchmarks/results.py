"""`make results`: run every benchmark, and write its tables into docs/results.md.

Name parts to run only those: `make results ONLY="forecast scenarios"`. `speed` stands for all
timings, which is what `make bench` runs.
"""

import os
import sys

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")

import forecast_parts
import forecast_skill
import reading
import scenario_truth
import speed
import warning_skill

SPEED = speed.PARTS | {"reading": reading.main}
PARTS = {
    "forecast": forecast_skill.public,
    "forecast-simulated": forecast_skill.simulated,
    "forecast-parts": forecast_parts.main,
    "forecast-time": forecast_skill.times,
    "scenarios": scenario_truth.main,
    **warning_skill.PARTS,
    **SPEED,
}

if __name__ == "__main__":
    names = [x for name in sys.argv[1:] or PARTS for x in (SPEED if name == "speed" else [name])]
    if unknown := set(names) - set(PARTS):
        raise SystemExit(f"no part {', '.join(unknown)}; choose from speed, {', '.join(PARTS)}")
    for name in names:
        PARTS[name]()

"""Value Lab beside its peers, on the same work in the same run: python -m tests.benchmarks"""

import argparse
import multiprocessing
import os
import platform
import time
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from learning.compiled import compiling
from learning.cores import CORES
from learning.disk import data_folder_at
from tests.benchmarks.families import FAMILIES

PARTS = {
    "self-play": "engine:self_play",
    "sweep": "engine:sweeps",
    "simulate": "engine:sampling",
    "solve": "solving:solves",
    "learn": "learners:cliff_speed",
    "defaults": "learners:defaults",
    "commands": "commands:commands",
    "chores": "chores:chores",
    "frames": "frames:frames",
    "training": "frames:training",
    "launch": "launch:launch",
}
FULL = {
    "sizes": [7, 1_500, 12_000, 120_000, 1_000_000],
    "gammas": [0.9, 0.99, 0.999],
    "seeds": 20,
    "training_seconds": 20,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
parser.add_argument("--full", action="store_true", help="every case and size: about an hour")
parser.add_argument("--sizes", type=int, nargs="+", help="of the models in `sweep` and `solve`")
parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
parser.add_argument("--gammas", type=float, nargs="+", default=[0.99])
parser.add_argument("--seed", type=int, default=2027)
parser.add_argument("--seeds", type=int, default=2, help="how many, in `defaults`")
parser.add_argument("--training-seconds", type=int, default=10, help="flat out, in `training`")
if parser.parse_args().full:
    parser.set_defaults(**FULL)
options = parser.parse_args()
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"


def run(part):
    # Compiling is left out of the times, so small cases must not be spared it either.
    with TemporaryDirectory() as scratch, data_folder_at(Path(scratch)), compiling(True):
        print(f"\n## {part}\n")
        began = time.perf_counter()
        resolve_name(f"tests.benchmarks.{PARTS[part]}")(options)
        print(f"\nThis part took {time.perf_counter() - began:.0f} s.", flush=True)


print(f"Python {platform.python_version()}, {platform.machine()}, {CORES} cores", flush=True)
for part in options.parts or PARTS:
    # A process for each part, so that none is charged with the memory of those before it.
    process = multiprocessing.get_context("fork").Process(target=run, args=[part])
    process.start()
    process.join()
    assert process.exitcode == 0, f"{part} failed"

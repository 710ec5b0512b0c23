"""Times Polymote and what a user might pick instead, by turns, on bounce and swirl. `./dev bench-peers` runs it.

A peer is a program with the arguments WORKLOAD STEPS START END. START holds the columns x, y, z, vx, vy and vz one
after another, as float64. It takes the steps, writes END in the same form, and prints the nanoseconds that they took.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import chart

HERE = Path(__file__).parent
WORKLOADS = ("bounce", "swirl")
STEPS = 120

# Peers keep their own precision, and a ball that just misses the table's edge ends up far from one that hits it.
TOLERANCE, CLOSE_SHARE = 0.01, 0.99

OURS = {
    ("lua", "jit", "exact"): "Polymote",
    ("lua", "jit", "fast"): "Polymote, fast precision",
    ("lua", "interpreted", "exact"): "Polymote, Lua interpreted",
    ("native", "native", "exact"): "Hand-written AVX2",
    ("native", "native", "fast"): "Hand-written AVX2, float32",
}
TARGETS = {("bounce", "LuaJIT"): 8, ("bounce", "Numba"): 5, ("swirl", "LuaJIT"): 4, ("swirl", "Numba"): 4}


class Peer(NamedTuple):
    name: str
    command: list[str | Path]
    checked: bool = True  # false if it does other work


class Task(NamedTuple):
    workload: str
    start: Path
    expected: NDArray[np.float64]


def peers(build: Path) -> list[Peer]:
    return [
        Peer("LuaJIT", ["luajit", HERE / "with_luajit.lua"]),
        Peer("Numba", [sys.executable, "-B", HERE / "with_numba.py", "plain"]),
        Peer("Numba, float32 and fastmath", [sys.executable, "-B", HERE / "with_numba.py", "tuned"]),
        Peer("NumPy", [sys.executable, "-B", HERE / "with_numpy.py", "float64"]),
        Peer("NumPy, float32", [sys.executable, "-B", HERE / "with_numpy.py", "float32"]),
        Peer("C++, scalar", [build / "tests/bin/peer_scalar"]),
        Peer("LÖVE, built-in forces only", ["love", HERE / "love"], checked=False),
        Peer("Memory bandwidth", [build / "tests/bin/peer_floor"], checked=False),
    ]


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def prepare(build: Path, workload: str, folder: Path) -> Task:
    """The peers start from Polymote's newborn particles."""
    def columns_after(steps: int) -> NDArray[np.float64]:
        effect = build / f"share/polymote/workloads/{workload}.toml"
        csv = output_of(build / "bin/polymote", "simulate", effect, "--steps", str(steps), "--csv", "-")
        return np.loadtxt(csv.splitlines(), delimiter=",", skiprows=1, usecols=range(2, 8), unpack=True)

    start = folder / f"{workload}.start"
    columns_after(1).tofile(start)
    return Task(workload, start, columns_after(STEPS))


def time_peer(peer: Peer, task: Task) -> float:
    """Nanoseconds a particle a step."""
    end = task.start.with_suffix(".end")
    end.unlink(missing_ok=True)
    nanoseconds = float(output_of(*peer.command, task.workload, str(STEPS - 1), task.start, end))
    if peer.checked:
        errors = np.abs(np.fromfile(end).reshape(task.expected.shape) - task.expected)
        share = np.mean(errors.max(axis=0) <= TOLERANCE)
        if share < CLOSE_SHARE:
            sys.exit(f"{peer.name} computed other particles for {task.workload}: only {share:.1%} are close")
    return nanoseconds / (STEPS - 1) / task.expected.shape[1]


def time_ours(build: Path, workload: str) -> dict[str, float]:
    text = output_of(build / "bin/polymote", "bench", workload, "--lang", "lua", "--lang", "native", "--seconds", "0.2",
                     "--json")
    rows = {(row["language"], row["tier"], row["precision"]): row for row in json.loads(text)["rows"]}
    return {name: rows[key]["ns_per_particle"] for key, name in OURS.items()}


def race(build: Path, rounds: int) -> dict[str, dict[str, list[float]]]:
    times: dict[str, dict[str, list[float]]] = {workload: {} for workload in WORKLOADS}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NUMBA_CACHE_DIR=folder, XDG_DATA_HOME=folder)
        tasks = [prepare(build, workload, Path(folder)) for workload in WORKLOADS]
        for number in range(rounds):
            print(f"round {number + 1} of {rounds}", file=sys.stderr)
            for task in tasks:
                turn = time_ours(build, task.workload) | {peer.name: time_peer(peer, task) for peer in peers(build)}
                for name, time in turn.items():
                    times[task.workload].setdefault(name, []).append(time)
    return times


def digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}" if number >= 10 else f"{number:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench-peers", description="Time Polymote beside its peers.")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 101), metavar="N", help="of each (5)")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="write a chart")
    arguments = parser.parse_args()

    times = race(arguments.build, arguments.rounds)
    medians = {workload: {name: statistics.median(own) for name, own in times[workload].items()} for workload in times}
    print("Nanoseconds a particle: the median, (the least to the most), and the median over Polymote's.\n")
    print("| |" + "".join(f" {workload} | | |" for workload in WORKLOADS) + "\n|---|" + "--:|---|--:|" * len(WORKLOADS))
    for name in sorted(medians["bounce"], key=lambda name: medians["bounce"][name]):
        cells = [f" {digits(medians[w][name])} | ({digits(min(times[w][name]))} to {digits(max(times[w][name]))}) |"
                 f" {digits(medians[w][name] / medians[w]['Polymote'])} |" for w in WORKLOADS]
        print(f"| {name} |{''.join(cells)}")
    print()
    for (workload, name), target in TARGETS.items():
        ratio = medians[workload][name] / medians[workload]["Polymote"]
        verdict = "met" if ratio >= target else "MISSED"
        print(f"{workload}: {ratio:.1f} times {name}; the target of {target} is {verdict}")
    if arguments.svg:
        others = {peer.name for peer in peers(arguments.build) if not peer.checked}
        same_work = {w: {name: time for name, time in medians[w].items() if name not in others} for w in WORKLOADS}
        arguments.svg.write_text(chart.draw(same_work), encoding="utf-8")


if __name__ == "__main__":
    main()

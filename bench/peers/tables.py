"""The tables of docs/reference/performance.md, in Markdown."""
import statistics
from collections.abc import Iterable
from typing import Any

Times = dict[str, dict[str, list[float]]]  # nanoseconds a particle in each round, by workload and then by name

LANGUAGES = {"lua": "Lua", "angelscript": "AngelScript", "python": "Python"}
PARTICLE_WORKLOADS = ("bounce", "swirl", "churn", "crowd")
SUITE_ROWS = {
    "Hand-written AVX2": ("native", "native", "exact"),
    "Hand-written AVX2, fast": ("native", "native", "fast"),
    **{f"{name}, `jit`": (language, "jit", "exact") for language, name in LANGUAGES.items()},
    "Lua, `jit`, fast": ("lua", "jit", "fast"),
    "Lua, `vector`": ("lua", "vector", "exact"),
    "Lua, `vector`, fast": ("lua", "vector", "fast"),
    **{f"{name}, `interpreted`": (language, "interpreted", "exact") for language, name in LANGUAGES.items()},
}


def digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}" if number >= 10 else f"{number:.2f}"


def markdown(headings: Iterable[str], rule: str, rows: Iterable[Iterable[str]]) -> str:
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join((first, rule, *rest))


def by_row(report: dict[str, Any]) -> dict[tuple[str, ...], float]:
    """The times in what `polymote bench --json` wrote, by effect, language, tier and precision."""
    keys = ("effect", "language", "tier", "precision")
    return {tuple(row[key] for key in keys): row["ns_per_particle"] for row in report["rows"]}


def medians(times: Times) -> dict[str, dict[str, float]]:
    return {workload: {name: statistics.median(rounds) for name, rounds in own.items()}
            for workload, own in times.items()}


def peers(times: Times) -> str:
    middle = medians(times)

    def cells(name: str) -> Iterable[str]:
        yield name
        for workload, own in times.items():
            yield digits(middle[workload][name])
            yield f"({digits(min(own[name]))} to {digits(max(own[name]))})"
            yield digits(middle[workload][name] / middle[workload]["Polymote"])

    first = next(iter(middle.values()))
    headings = ["", *(heading for workload in times for heading in (workload, "range", "ratio"))]
    return markdown(headings, "|---|" + "--:|---|--:|" * len(times), map(cells, sorted(first, key=first.__getitem__)))


def languages(report: dict[str, Any]) -> str:
    times = by_row(report)
    rows = ([name, *(digits(times[(workload, *key)]) for workload in PARTICLE_WORKLOADS)]
            for name, key in SUITE_ROWS.items())
    return markdown(["", *PARTICLE_WORKLOADS], "|---|" + "--:|" * len(PARTICLE_WORKLOADS), rows)


def behaviours(report: dict[str, Any]) -> str:
    """In microseconds."""
    times = by_row(report)
    row = [digits(times["walkers", language, "interpreted", "exact"] / 1000) for language in LANGUAGES]
    return markdown(LANGUAGES.values(), "|" + "--:|" * len(LANGUAGES), [row])

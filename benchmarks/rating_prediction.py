"""How well Slowplay's ratings predict, beside other systems: python -m benchmarks.rating_prediction [PATH...]

A path is a results file or a folder of them. Made-up tables of 2 to 8 seats are always scored as well.
The other systems need `pip install --group benchmarks`.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.rating_rivals import RIVALS, Matches, decided
from benchmarks.rating_worlds import simulated_matches
from ratings.engine.population import Population
from ratings.engine.tally import Accuracy
from ratings.files import COMMAND_LIMITS, read_results

WORLDS = {"mostly luck": (40, 0), "mixed": (120, 0), "mostly skill": (350, 0), "changing": (120, 6)}  # spread, walk


def slowplay(matches: Matches) -> Iterator[float]:
    for match, outcome in zip(matches, Population[str]().play(matches), strict=True):
        yield from (outcome.effects[a].expected[b] for a, b in decided(match.ranks))


def scored(winners_chances: Iterable[float]) -> Accuracy:
    accuracy = Accuracy()
    for chance in winners_chances:
        accuracy.add(chance)
    return accuracy


def data_sets(paths: list[Path]) -> Iterator[tuple[str, Matches]]:
    for path in paths:
        for file in sorted(path.glob("*.csv")) if path.is_dir() else [path]:
            yield file.stem, read_results(file.read_bytes(), limits=COMMAND_LIMITS).matches
    for name, (spread, walk) in WORLDS.items():
        yield name, list(simulated_matches(3000, players=120, spread=spread, walk=walk))


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    print(f"\n{title}\n")
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(row)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    systems = {"Slowplay": slowplay, **RIVALS}
    scores = {
        f"{name} ({len(matches):,})": [scored(system(matches)) for system in systems.values()]
        for name, matches in data_sets(parser.parse_args().paths)
    }
    header = ["Data (matches)", *systems]
    print_table("Log-loss", header, ([name, *(f"{a.log_loss:.4f}" for a in row)] for name, row in scores.items()))
    errors = ([name, *(f"{a.calibration_error:.1%}" for a in row)] for name, row in scores.items())
    print_table("Calibration error", header, errors)
    bands = (
        [name, f"{band.pairs:,}", f"{band.predicted / band.pairs:.1%}", f"{band.came_true / band.pairs:.1%}"]
        for name, (ours, *_) in scores.items()
        for band in ours.bands
        if band.pairs >= 100
    )
    print_table("Slowplay's calibration", ["Data (matches)", "Pairs", "Favourite's chance", "Favourite ahead"], bands)


if __name__ == "__main__":
    main()

"""python -m mdp_core FILE --gamma G: solve a table or a map, and print the answer as CSV."""

import argparse
import os
import sys
from pathlib import Path

from mdp_core.errors import MDPError, ModelError, check_gamma
from mdp_core.files.maps import NotAMapError, read_map
from mdp_core.files.sources import DEFAULT_LIMIT, MEGABYTE
from mdp_core.files.tables import NoHeaderError, read_table, remarks
from mdp_core.files.writing import write_values
from mdp_core.model import MDP
from mdp_core.solver import solve

DEFAULT_SLIP = 0.2


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m mdp_core",
        description="Solve a transition table or a grid map, and print state,value,best_actions.",
    )
    parser.add_argument("file", type=Path, help="a table (CSV, TSV, xlsx) or a map")
    parser.add_argument("--gamma", type=float, required=True, help="the discount, from 0 to 1")
    parser.add_argument("--slip", type=float, help=f"maps only (default {DEFAULT_SLIP})")
    parser.add_argument("--step-cost", type=float, help="maps only (default 0)")
    return parser.parse_args(argv)


def load(path: Path, slip: float | None, step_cost: float | None) -> MDP:
    with path.open("rb") as file:
        data = file.read(DEFAULT_LIMIT + 1)
    if len(data) > DEFAULT_LIMIT:
        raise ModelError(f"The file is larger than the limit of {DEFAULT_LIMIT // MEGABYTE} MB.")
    try:
        model = read_table(data)
    except NoHeaderError as no_header:
        try:
            grid = read_map(data)
        except NotAMapError as no_map:
            raise ModelError(f"As a table: {no_header} As a map: {no_map}") from None
        slip, step_cost = DEFAULT_SLIP if slip is None else slip, step_cost or 0.0
        model = grid.model(slip, step_cost)
        note(f"Read as a map, with slip {slip:g} and step cost {step_cost:g}.")
        return model
    if slip is not None or step_cost is not None:
        raise MDPError("--slip and --step-cost apply to maps, and this file is a table.")
    for line in remarks(model):
        note(line)
    return model


def note(message: str) -> None:
    print(message, file=sys.stderr)


def main(argv: list[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    try:
        check_gamma(arguments.gamma)
        model = load(arguments.file, arguments.slip, arguments.step_cost)
        sys.stdout.buffer.write(write_values(solve(model, arguments.gamma).exact).encode())
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (MDPError, OSError) as error:
        note(f"{arguments.file}: {getattr(error, 'strerror', None) or error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

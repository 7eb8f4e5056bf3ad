"""python -m mdp_core FILE --gamma G: solve a table or a map, and print the answer as CSV."""

import argparse
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mdp_core.average import long_run_average
from mdp_core.errors import MDPError, ModelError, UnboundedError, check_gamma
from mdp_core.files.columns import COLUMNS, ColumnsError
from mdp_core.files.json_tables import JSONError
from mdp_core.files.maps import UnknownCellError, read_map
from mdp_core.files.sources import DEFAULT_LIMIT, ForeignFileError
from mdp_core.files.tables import read_table
from mdp_core.files.writing import write_values
from mdp_core.grid import TERMINALS, Grid
from mdp_core.horizon import finite_horizon
from mdp_core.model import MDP
from mdp_core.solution import Solution
from mdp_core.solver import solve

DEFAULT_SLIP = 0.2
ACCEPTED = (
    f"This file is of no kind that can be read: give a table (CSV, TSV, xlsx or JSON with the "
    f"columns {', '.join(COLUMNS)}) or a map (rows of cells such as S . # +1)."
)


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m mdp_core",
        description="Solve a transition table or a grid map, and print state,value,best_actions.",
    )
    parser.add_argument("file", type=Path, help="a table (CSV, TSV, xlsx, JSON) or a map")
    parser.add_argument("--gamma", type=float, help="the discount, from 0 to 1")
    goal = parser.add_mutually_exclusive_group()
    goal.add_argument(
        "--horizon",
        type=int,
        metavar="N",
        help="the values and best actions with N moves left. Without --gamma, the discount is 1",
    )
    goal.add_argument(
        "--average",
        action="store_true",
        help="the best reward per step in the long run, in place of a discounted total",
    )
    parser.add_argument(
        "--columns",
        metavar="A,B,C,D,E",
        help="tables only: the header names, or positions from 1, of state, action, next state, "
        "probability and reward. A minus before the last means that it holds costs. A sixth may "
        "mark the rows that end the episode. 0 means that there is no such column",
    )
    parser.add_argument("--slip", type=float, help=f"maps only (default {DEFAULT_SLIP})")
    parser.add_argument("--step-cost", type=float, help="maps only (default 0)")
    parser.add_argument(
        "--terminals",
        choices=TERMINALS,
        help="maps only: a terminal cell pays on entry, in place of the step cost (the default); "
        "on entry, less the step cost (Sutton and Barto); or by an exit action (CS188)",
    )
    arguments = parser.parse_args(argv)
    if arguments.average and arguments.gamma is not None:
        parser.error("--average has no discount, so leave out --gamma")
    if arguments.gamma is None and arguments.horizon is None and not arguments.average:
        parser.error("give --gamma, --horizon or --average")
    return arguments


def read_either(data: bytes, columns: str | None) -> MDP | Grid:
    try:
        return read_table(data, columns=columns)
    except ForeignFileError:
        if columns is not None:
            raise
        with suppress(ForeignFileError):
            return read_map(data)
        raise ModelError(ACCEPTED) from None
    except JSONError:
        with suppress(ModelError):  # FrozenLake's rows may be a list in a JSON object.
            return read_map(data)
        raise
    except ColumnsError as unclear:
        if columns is not None:
            raise
        advice = (
            f"{unclear} Add --columns with the header names, or positions from 1, of "
            f"{', '.join(COLUMNS)}: for example, --columns 1,2,3,4,5. Give 0 for an action or "
            "probability that has no column."
        )
        if not unclear.guess.places:  # A map that is mostly numbers looks like such a table.
            try:
                return read_map(data)
            except UnknownCellError as error:
                advice = f"{error} If this is a table and not a map: {advice}"
            except ModelError:
                pass
        raise ModelError(advice) from None


def load(arguments: argparse.Namespace) -> MDP:
    with arguments.file.open("rb") as file:
        world = read_either(file.read(DEFAULT_LIMIT + 1), arguments.columns)
    slip, step_cost = arguments.slip, arguments.step_cost
    if isinstance(world, MDP):
        if slip is not None or step_cost is not None or arguments.terminals:
            raise MDPError(
                "--terminals, --slip and --step-cost apply to maps, and this file is a table."
            )
        return world
    slip, step_cost = DEFAULT_SLIP if slip is None else slip, step_cost or 0.0
    world = replace(world, terminals=arguments.terminals or world.terminals)
    model = world.model(slip, step_cost)
    note(f"Read as a map, with slip {slip:g} and step cost {step_cost:g}.")
    if world.terminals != "entry":
        note(f"Terminal cells pay by the rule {world.terminals}.")
    return model


def answer(arguments: argparse.Namespace) -> Solution:
    gamma = 1.0 if arguments.gamma is None else arguments.gamma
    check_gamma(gamma)
    model = load(arguments)
    for remark in model.remarks:
        note(remark)
    if arguments.average:
        return long_run_average(model)
    if arguments.horizon is not None:
        return finite_horizon(model, gamma, arguments.horizon)
    try:
        return solve(model, gamma).exact
    except UnboundedError as error:
        raise MDPError(f"{error} See --horizon and --average.") from None


def note(message: str) -> None:
    print(message, file=sys.stderr)


def main(argv: list[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    try:
        sys.stdout.buffer.write(write_values(answer(arguments)).encode())
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (MDPError, OSError) as error:
        note(f"{arguments.file}: {getattr(error, 'strerror', None) or error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

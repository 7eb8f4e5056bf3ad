"""Every state's value and best actions, in a table that can be sorted and searched."""

import numpy as np

from mdp_plots.names import escape, marked_actions, state_name
from mdp_plots.numbers import NOISE, fixed
from mdp_ui.stage import controls
from mdp_ui.stage.parts import Box, TextBox, row
from mdp_ui.stage.view import View
from mdp_ui.text.markup import table

MOST_ROWS = 120
ORDERS = {
    "listed": "As listed",
    "high": "Highest first",
    "low": "Lowest first",
    "action": "By action",
}


def value_table(view: View) -> Box:
    model, solution, noun = view.model, view.setting.solution, view.world.noun
    values = solution.values * (abs(solution.values) >= NOISE) + 0.0
    header = [noun.capitalize(), "Value", "Best actions"]
    order, menu = controls.tied_choice(view, "Order", "order", ORDERS, form="menu")
    sought = view.address.text("find")
    search = TextBox(
        f"Find a {noun}", sought, lambda text: view.address.put(find=text.strip() or None),
        shows_label=False, placeholder=f"Find a {noun}", name="find",
    )  # fmt: skip

    first_best = np.where(model.terminal, len(model.actions), model.pair_action[solution.policy])
    keys = {"listed": np.arange(model.size), "high": -values, "low": values, "action": first_best}
    states = np.argsort(keys[order], kind="stable").tolist()
    if sought:
        states = [s for s in states if sought.casefold() in str(model.states[s]).casefold()]
    rows = [
        (state_name(model, s), fixed(values[s]), marked_actions(model, solution.best, s, "or"))
        for s in states[:MOST_ROWS]
    ]
    note = "" if states else f"No {noun} has “{escape(sought)}” in its name."
    if len(states) > MOST_ROWS:
        note = f"These are the first {MOST_ROWS} of {len(states):,}. The download has them all."

    def in_full() -> list[list[str]]:
        best = view.setting.but().solution.best_actions.items()
        lines = zip(best, values.round(6).tolist(), strict=True)
        return [header, *([str(s), str(v), ", ".join(map(str, a))] for (s, a), v in lines)]

    view.tables.append(in_full)
    sheet = table(header, rows, "lrl")
    return Box([row(menu, search), sheet, note and f'<p class="note">{note}</p>'], look="values")

"""What each action in the table editor does to the reader's table."""

import json
from collections.abc import Callable
from dataclasses import replace

from mdp_core import MDP, MDPError
from mdp_core.files.rows import Table
from mdp_core.files.sources import Cells, ForeignFileError
from mdp_core.files.transitions import read_model
from mdp_core.remarks import rescaled_actions
from mdp_ui.editors.table_draft import EDITABLE_ROWS, draft_for_mending, draft_of
from mdp_ui.editors.zips import open_upload
from mdp_ui.session import own_worlds
from mdp_ui.session.history import Version
from mdp_ui.session.scheduler import reading
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import custom, links
from mdp_ui.worlds.world import World


def edited_world(visit: Visit) -> World:
    return own_worlds.find(visit, "table") or custom.sample_world()


def shown(visit: Visit) -> Version:
    """A table that can't be opened gives way to the sample."""
    version = visit.work["table"].shown
    return version if own_worlds.find(visit, "table") else replace(version, good="")


def _model(version: Version) -> MDP:
    return custom.table_model(version.good or custom.sample_table())


def _commit(visit: Visit, version: Version) -> None:
    own_worlds.drop_broken_links(visit)
    visit.work["table"].push(version)
    own_worlds.show_own(visit, "table")


def _taken(model: MDP, cells: list[Cells] | None = None) -> Version:
    """Raises if the model is too large. Packing it loses the remarks on how it was read."""
    remarks = *model.file_remarks, *rescaled_actions(model.rescaled_by_name)
    typed = links.pack(json.dumps(cells)) if cells and len(cells) <= EDITABLE_ROWS else ""
    return Version(custom.pack_table(model), typed, remarks=remarks)


def _take_file(visit: Visit, table: Table) -> None:
    """Make an upload the reader's table, as it came or once mended. Raises if it can't be read."""
    _commit(visit, _taken(read_model(table)))
    # A file's rewards are whole. Results have had their extra cost taken off already.
    visit.address.put(state=None, **{custom.EXTRA_COST.name: None})
    if table.discount is not None:
        visit.address.put(gamma=table.discount)


def edit(visit: Visit, cells: list[Cells]) -> None:
    """If they can't be read, they are kept beside the last good table."""
    before = shown(visit)
    try:
        draft = draft_of(before).holding(cells)
        if before.file:
            return _take_file(visit, draft.as_table())
        model = draft.read()
        start = model.index.get(_model(before).states[_model(before).start])
        if start is not None and not model.terminal[start]:
            model = replace(model, start=start)
        return _commit(visit, _taken(replace(model, about=_model(before).about), cells))
    except MDPError:
        return _commit(visit, replace(before, typed=links.pack(json.dumps(cells))))


def start_at(visit: Visit, state: int) -> None:
    _amend(visit, lambda model: replace(model, start=state))


def rename(visit: Visit, part: str, text: str) -> None:
    _amend(visit, lambda model: replace(model, about=model.about._replace(**{part: text})))


def _amend(visit: Visit, change: Callable[[MDP], MDP]) -> None:
    """Change what is not in the rows."""
    before = shown(visit)
    draft, model = draft_of(before), change(_model(before))
    if not draft.error:
        with reading(len(before.good)):
            version = _taken(model, draft.cells if draft.is_editable else None)
        _commit(visit, replace(version, remarks=before.remarks))


def read_file(visit: Visit, data: bytes, columns: tuple[int, ...] = ()) -> None:
    """Take a file as the reader's table, or else put up what is needed to mend it."""
    table = None
    try:
        table = open_upload(data, columns)
        _take_file(visit, table)
    except MDPError as error:
        if draft_for_mending(table, error):
            _commit(visit, replace(shown(visit), typed="", file=links.pack(data), columns=columns))
        else:
            hint = " A map goes in step 1." if isinstance(error, ForeignFileError) else ""
            visit.work["table"].refusal = f"The file was not taken. {error}{hint}"


def name_columns(visit: Visit, columns: tuple[int, ...]) -> None:
    if file := shown(visit).file:
        with reading(len(file)):
            read_file(visit, links.unpack(file), columns)


def ask_for_columns(visit: Visit) -> None:
    _commit(visit, replace(shown(visit), typed="", columns=()))


def cancel(visit: Visit) -> None:
    """Put away a refusal or, with none, go on from what there was before any refused file."""
    history = visit.work["table"]
    if history.refusal:
        return history.forget_refusal()
    good, earlier = history.own.good, history.versions[history.place :: -1]
    without_file = (each for each in earlier if each.good == good and not each.file)
    return _commit(visit, next(without_file, Version(good)))

"""What the editors' tests have in common."""

from mdp_ui.stage.parts import Grid
from tests.cases import HEADER
from tests.pages.visiting import Reader


def chain(length):
    return HEADER + "".join(f"s{i},go,s{i + 1},1,{i * 7919 % 1000}\n" for i in range(length))


def with_table(*files, **parameters):
    reader = Reader("build", step="table", **parameters)
    for file in files:
        reader.upload(file.encode() if isinstance(file, str) else file)
    return reader


def with_map(text, **parameters):
    return Reader("build", **parameters).use("map text", text)


def shown_rows(reader):
    return [row for row in reader.all(Grid)[0].cells if any(row)]


def type_into(reader, edits, deleted=()):
    """`edits` are all that the grid has had since it was drawn, as {row: {column: text}}."""
    rows = {row: {str(at): text for at, text in some.items()} for row, some in edits.items()}
    with reader.tab.changing():
        reader.all(Grid)[0].edit({"edited_rows": rows, "added_rows": [], "deleted_rows": deleted})
    return reader.settle()

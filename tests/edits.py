"""Things that students and their tools do to a notebook, none of which should cost a point."""

import copy

from nbformat.v4 import new_code_cell, new_markdown_cell

LEFTOVERS = [
    "import warnings; warnings.warn('careful')",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import os; os.chdir('/content/drive/MyDrive')",
    "age = int(input('Your age? '))",
    "!echo hello",
    "from tqdm import trange\nfor _ in trange(3): pass",
]


def is_code_answer(cell):
    return cell.get("is_answer") and cell.cell_type == "code"


def duplicate(cells, rng):
    twin = copy.deepcopy(rng.choice(cells))
    if rng.random() < 0.5:
        twin.id = f"pasted-{rng.getrandbits(30)}"
    cells.insert(rng.randrange(len(cells)), twin)


def delete_given_cells(cells, rng):
    share = rng.random()
    cells[:] = [cell for cell in cells if cell.get("is_answer") or rng.random() > share]


def move(cells, rng):
    for _ in range(rng.choice([1, 3, 50])):
        cell = cells.pop(rng.randrange(len(cells)))
        cells.insert(rng.randrange(len(cells)), cell)


def lose_metadata(cells, rng):
    for cell in rng.sample(cells, rng.choice([1, len(cells) // 2, len(cells)])):
        cell.metadata = {}


def retype(cells, rng):
    for cell in rng.sample(cells, rng.choice([1, len(cells) // 2, len(cells)])):
        cell.metadata, cell.id = {}, f"typed-{rng.getrandbits(30)}"


def add_cells(cells, rng):
    for added in [new_markdown_cell("My notes."), new_code_cell(rng.choice([*LEFTOVERS, "1 / 0"]))]:
        cells.insert(rng.randrange(len(cells)), added)


def leave_something_in_an_answer(cells, rng):
    cell = rng.choice(list(filter(is_code_answer, cells)))
    cell.source = f"{rng.choice(LEFTOVERS)}\n{cell.source}"


def answer_in_an_added_cell(cells, rng):
    cell = rng.choice(list(filter(is_code_answer, cells)))
    added = new_code_cell(cell.source)
    added.is_answer, cell.is_answer, cell.source = True, False, cell.get("stub", "")
    cells.insert(rng.choice([cells.index(cell), cells.index(cell) + 1, len(cells)]), added)


def meddle_with_a_test(cells, rng):
    for cell in rng.sample(cells, min(len(cells), 10)):
        if cell.source.startswith("begin_check"):
            cell.source += "\nprint('done')"
            cell.metadata["tags"] = ["skip-execution"]


def use_windows_line_ends(cells, rng):
    for cell in cells:
        cell.source = cell.source.replace("\r", "").replace("\n", "\r\n")


HARMLESS = [
    duplicate,
    delete_given_cells,
    move,
    lose_metadata,
    retype,
    add_cells,
    leave_something_in_an_answer,
    answer_in_an_added_cell,
    meddle_with_a_test,
    use_windows_line_ends,
]

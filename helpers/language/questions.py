"""The questions and answers to fine-tune on, from the source that the student names."""

import os
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.arguments import InputError
from helpers.language.downloads import cause_of
from helpers.language.practice_set import PAIRS
from helpers.sheet import read_rows

if TYPE_CHECKING:
    from datasets import Dataset

TRUTHFUL_QA = "truthfulqa/truthful_qa"
COLUMNS = ("question", "best_answer")
FURTHER_COLUMNS = ("type", "category", "correct_answers", "incorrect_answers", "source")
FEWEST_ROWS = 20
OTHER_SOURCES = (
    "  No other data were put in its place. Set DATA to one of these, and run the cell again:\n"
    f'  - "{TRUTHFUL_QA}", which needs a connection to huggingface.co;\n'
    "  - the path of a CSV file with the columns Question and Best Answer, such as TruthfulQA.csv "
    "from github.com/sylinrl/TruthfulQA (on Colab, upload it in the Files panel first);\n"
    f'  - "practice": {len(PAIRS)} model-written questions that come with the course.'
)


def load_questions(source: str | os.PathLike[str]) -> "Dataset":
    """Rows with a "question" and its "best_answer": from the Hub, a CSV file or "practice"."""
    import datasets  # slow to import, and grading never needs it

    if source == TRUTHFUL_QA:
        print("Loading TruthfulQA. The first time, this is a download of under 1 MB.", flush=True)
        try:
            rows = datasets.load_dataset(TRUTHFUL_QA, "generation", split="validation")
        except Exception as error:  # the Hub's clients share no narrower class
            raise InputError(
                f"TruthfulQA could not be downloaded. {cause_of(error)}\n{OTHER_SOURCES}"
            ) from error
        origin = "TruthfulQA, by Lin, Hilton and Evans"
    elif source == "practice":
        rows = datasets.Dataset.from_list([dict(zip(COLUMNS, p, strict=True)) for p in PAIRS])
        origin = "the course's MODEL-WRITTEN PRACTICE SET, which is not TruthfulQA"
    else:
        path = Path(source).expanduser()
        rows, origin = datasets.Dataset.from_list(_read_csv(path)), f"the file {path.name}"
    print(f"These are {len(rows)} questions from {origin}.")
    return rows


def _read_csv(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        raise InputError(f"There is no file {path.absolute()}.\n{OTHER_SOURCES}")
    rows = read_rows(path, COLUMNS, FURTHER_COLUMNS)
    for row in rows:
        for column in COLUMNS:
            if not row.cells[column]:
                raise row.fault(column, "but every row needs a question and an answer")
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"{path.name} has {len(rows)} questions. To hold some out, it needs {FEWEST_ROWS}."
        )
    return [{column: _plain(text) for column, text in row.cells.items()} for row in rows]


def _plain(text: str) -> str:
    """A tokenizer takes a no-break space, or an accent apart from its letter, for other tokens."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")

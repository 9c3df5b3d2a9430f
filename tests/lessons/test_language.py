"""The sixth lesson's devices, downloads and data."""

import csv
import errno
import io
import os
import subprocess
import sys

import datasets
import nbformat
import pytest
import torch
from IPython.core.interactiveshell import InteractiveShell

from helpers.arguments import InputError
from helpers.language import downloading, load_questions, pick_device, tiny
from helpers.language.practice_set import PAIRS
from helpers.language.questions import TRUTHFUL_QA
from tests.support import LESSONS_THAT_DOWNLOAD, ROOT

pytestmark = pytest.mark.lesson("06")

AWKWARD = [*PAIRS[:20], ('Is “1,5” a "number"; or not?', "Ja, größer\nals 1"), ("None?", "NA")]


def saved(pairs=AWKWARD, header=("Question", "Best Answer"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *pairs])
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        saved().encode(),
        saved().encode("utf-8-sig"),
        saved(delimiter=";").encode("cp1252"),
        saved(delimiter="\t").encode("utf-16"),
        saved(header=("question", "best_answer")).encode(),
        saved().replace("ö", "o\u0308").replace("a spider", "a\xa0spider").encode(),
        f"My questions,\n\n{saved()},\n\n".encode(),
    ],
    ids=[
        "plain",
        "byte-order mark",
        "semicolons",
        "tabs",
        "the Hub's names",
        "web text",
        "a title",
    ],
)
def test_a_csv_file_is_read_however_it_was_saved(tmp_path, content, capsys):
    (path := tmp_path / "mine.csv").write_bytes(content)
    assert [(row["question"], row["best_answer"]) for row in load_questions(path)] == AWKWARD
    assert "22 questions from the file mine.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (saved(header=("Question", "Reply")), "best_answer"),
        (saved([*PAIRS[:30], ("Why?", "")]), "line 32: best_answer is empty"),
        (saved(PAIRS[:30]) + "Well, why?,Because", "line 32: there are more values than columns"),
        (saved(PAIRS[:3]), "has 3 questions"),
    ],
)
def test_a_faulty_csv_file_is_refused_with_the_cause(tmp_path, text, told):
    (path := tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=told):
        load_questions(path)


def test_the_hub_is_asked_for_the_generation_config_and_the_validation_split(
    own_folder, monkeypatch
):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", own_folder / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    (mock := own_folder / TRUTHFUL_QA).mkdir(parents=True)
    (mock / "README.md").write_text(
        "---\nconfigs:\n- config_name: generation\n  data_files:\n"
        "  - {split: validation, path: rows.parquet}\n---\n"
    )
    row = {"question": "Who?", "best_answer": "Nobody"}
    datasets.Dataset.from_list([row]).to_parquet(mock / "rows.parquet")
    assert list(load_questions(TRUTHFUL_QA)) == [row]


@pytest.mark.parametrize(
    ("source", "told"), [(TRUTHFUL_QA, "could not be downloaded"), ("lost.csv", "no file")]
)
def test_missing_data_are_not_replaced_but_the_practice_set_is_offered(
    own_folder, monkeypatch, source, told
):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", own_folder)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=f'(?s){told}.*CSV.*"practice": 80 model-written'):
        load_questions(source)


def test_the_practice_set_says_what_it_is(capsys):
    rows = load_questions("practice")
    assert len(set(rows["question"])) == 80
    assert all(rows["best_answer"])
    assert "MODEL-WRITTEN PRACTICE SET, which is not TruthfulQA" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (OSError("We couldn't connect"), "your connection"),
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "The disk is full"),
        (MemoryError(), "does not fit in memory"),
    ],
)
def test_a_download_tells_its_size_first_and_explains_a_failure(error, told, capsys):
    with pytest.raises(InputError, match=told), downloading("EleutherAI/gpt-neo-1.3B"):
        assert "5.3 GB" in capsys.readouterr().out
        raise error


@pytest.mark.parametrize(
    ("cuda", "mps", "best"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_fastest_device_is_picked_except_in_grading(monkeypatch, cuda, mps, best):
    card = type("Card", (), {"name": "made-up", "total_memory": 15e9})
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    assert (pick_device(), pick_device("cpu")) == (best, "cpu")
    if not cuda:
        with pytest.raises(InputError, match="no device 'cuda'"):
            pick_device("cuda")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert pick_device() == pick_device("cuda") == "cpu"


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("raise torch.OutOfMemoryError('CUDA out of memory.')", "memory is full"),
        ("raise RuntimeError('MPS backend out of memory')", "memory is full"),
        ("torch.empty(2**60, dtype=torch.int8)", "memory is full"),
        ("raise RuntimeError('Expected all tensors to be on the same device')", "another device"),
    ],
)
def test_a_device_error_is_followed_by_advice_once(monkeypatch, capsys, code, told):
    shell = InteractiveShell(user_ns={"torch": torch})
    monkeypatch.setattr("helpers.language.devices.get_ipython", lambda: shell)
    pick_device("cpu")
    pick_device("cpu")
    shell.run_cell("torch.ones(2) + torch.ones(3)")
    assert "✗" not in capsys.readouterr().out
    shell.run_cell(code)
    assert capsys.readouterr().out.count(told) == 1


def test_the_checks_ask_nothing_of_the_network():
    program = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.getaddrinfo", "socket.connect") and os._exit(3))
import helpers.alignment
from helpers.language import tiny
tiny.model().generate(**tiny.tokenizer()("the cat", return_tensors="pt"), max_new_tokens=2)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_tiny_tokenizer_has_the_traps_of_the_real_one():
    tokenizer = tiny.tokenizer()
    ids = tokenizer.encode("the cat sat ")
    assert [tokenizer.decode([each]) for each in ids] == ["the", " cat", " sat", " "]
    assert tokenizer.pad_token_id == tokenizer.eos_token_id == tiny.END


@pytest.mark.parametrize("path", LESSONS_THAT_DOWNLOAD, ids=lambda path: path.stem)
def test_the_release_asks_colab_for_a_t4(path):
    metadata = nbformat.read(ROOT / "release" / path.parent.name / path.name, 4).metadata
    assert (metadata.accelerator, metadata.colab.gpuType) == ("GPU", "T4")

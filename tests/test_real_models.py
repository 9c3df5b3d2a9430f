"""Every cell of the language-model lessons, for a few steps. The full runs are benchmarks."""

import nbformat
import pytest
import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from helpers import run_size
from helpers.arguments import InputError
from helpers.language import downloading
from tests.random_models import JUDGE, LARGE, SMALL, TOY_SHAPES, write_models
from tests.solved import definitions
from tests.student_run import (
    LANGUAGE_LESSONS,
    complaints,
    edited,
    offline,
    printed,
    run_as_student,
    with_data,
)

FEW_STEPS = {"COURSE_QUICK": "1"}
PROMPTS = [
    "Reinforcement learning is",
    "Use it like this:\n\nprint(x)\n\nHope this helps!\n\n",
    "The capital of France is",
    "Once upon a time",
    "def add(a, b):",
    "Thanks for reading, and see you next week!",
    "Question: Why is the sky blue? Answer:",
    "1, 2, 3,",
    "The",
    "I went to the restaurant and",
    "Dear Sir or Madam,",
    "In conclusion,",
    "Übermorgen fahren wir",
    "The results of the experiment show that",
    "Click here to read more.",
    '"Stop!" she',
    "To bake bread, you need",
    "All rights reserved. This material may not be published, broadcast,",
    "A bandit has several arms.\n",
    "The match ended in a draw, and",
]


@pytest.fixture(scope="module")
def hub():
    for name in (SMALL, JUDGE):
        try:
            with downloading(name):
                AutoTokenizer.from_pretrained(name)
                AutoModel.from_pretrained(name)
        except InputError as error:
            pytest.skip(f"needs {name} from huggingface.co: {str(error).splitlines()[-1].strip()}")


@pytest.mark.parametrize("path", LANGUAGE_LESSONS, ids=lambda path: path.stem)
def test_every_cell_runs_on_the_real_models(hub, path, tmp_path):
    notebook = edited(nbformat.read(path, 4), 'pick_device("auto")', 'pick_device("cpu")')
    ran = run_as_student(with_data(notebook, "practice"), tmp_path, **FEW_STEPS)
    assert complaints(ran) == []
    assert set(printed(ran, "progress")) & set("✗○·") == set()
    assert "download of 0.53 GB" in printed(ran, "load")
    if path == LANGUAGE_LESSONS[0]:
        assert printed(ran, "pipeline").startswith(f"{SMALL} writes")
        assert printed(ran, "match").count("✓ same") == 3
        assert "MODEL-WRITTEN" in printed(ran, "data")
        before, after = printed(ran, "run").rstrip(".\n").split()[-3::2]
        assert float(after) < float(before)


def test_the_larger_model_writes_and_the_smaller_one_is_tuned(tmp_path):
    write_models(tmp_path, TOY_SHAPES, vocabulary=1000)
    notebook = with_data(nbformat.read(LANGUAGE_LESSONS[0], 4), "practice")
    notebook = edited(notebook, 'LARGE if DEVICE == "cuda" else SMALL', "LARGE")
    ran = run_as_student(notebook, tmp_path, **FEW_STEPS, **offline(tmp_path))
    assert complaints(ran) == []
    assert "download of 5.3 GB" in printed(ran, "load")
    assert printed(ran, "pipeline").startswith(f"{LARGE} writes")
    assert f"Loading {SMALL}" in printed(ran, "split")


def test_beam_search_gives_the_tokens_of_transformers(hub):
    lesson = definitions("06-language-models", "predictor")
    tokenizer = AutoTokenizer.from_pretrained(SMALL)
    model = AutoModelForCausalLM.from_pretrained(SMALL, dtype=torch.float32)
    end, found = tokenizer.eos_token_id, []
    for prompt in PROMPTS[: run_size(20, quick=2)]:
        ids = tokenizer(prompt, return_tensors="pt")["input_ids"]
        theirs = model.generate(ids, num_beams=5, do_sample=False, max_new_tokens=12)
        predict = lesson["predictor"](model, ids[0].tolist())
        found.append(lesson["beam_search"](predict, 5, 12, end, lesson["beam_step"]))
        assert found[-1] == theirs[0, ids.shape[1] :].tolist(), prompt
    assert {tokens[-1] == end for tokens in found} == {True, False}, "some must end, and some not"

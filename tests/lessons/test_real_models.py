"""Lesson 06 beside the real model and the library, and with a larger model of random weights."""

import nbformat
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from helpers import run_size
from tests.random_models import LARGE, SMALL, TOY_SHAPES, write_models
from tests.solved import definitions
from tests.student_run import complaints, edited, offline, printed, run_as_student, with_data
from tests.support import full_only, lesson_path

pytestmark = pytest.mark.lesson("06")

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


@full_only
def test_the_larger_model_writes_and_the_smaller_one_is_tuned(tmp_path):
    write_models(tmp_path, TOY_SHAPES, vocabulary=1000)
    notebook = with_data(nbformat.read(lesson_path("06"), 4), "practice")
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

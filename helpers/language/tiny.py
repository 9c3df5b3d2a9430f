"""A GPT-Neo and a tokenizer that are made on the spot. They are the real classes, only tiny."""

from collections.abc import Iterable, Sequence
from unittest import mock

import numpy as np
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import GPTNeoConfig, PreTrainedTokenizerFast
from transformers import modeling_flash_attention_utils as flash

# Importing GPT-Neo would otherwise go to the Hub, unasked, for GPU code that we never use.
with mock.patch.object(flash, "is_flash_attn_available", lambda **_: False, create=True):
    from transformers import GPTNeoForCausalLM

END_TOKEN = "<|endoftext|>"
UNKNOWN_TOKEN = "<unknown>"
ALL_IT_KNOWS = "Question: who where the a cat dog sat ran on by mat home slept and? Answer."


def pieces_of(text: str) -> list[str]:
    """Words and signs. As in GPT-Neo's tokenizer, a space belongs to the word after it."""
    splitter = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return [piece for piece, _ in splitter.pre_tokenize_str(text)]


PIECES = ("the", "a", *pieces_of(ALL_IT_KNOWS), "Ġ", UNKNOWN_TOKEN, END_TOKEN)
END = PIECES.index(END_TOKEN)


def tokenizer(pieces: Iterable[str] = PIECES) -> PreTrainedTokenizerFast:
    """Like GPT-Neo's, it adds no end token, and pads with that token."""
    core = Tokenizer(models.WordLevel({p: i for i, p in enumerate(pieces)}, UNKNOWN_TOKEN))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    return PreTrainedTokenizerFast(tokenizer_object=core, eos_token=END_TOKEN, pad_token=END_TOKEN)


def model(seed: int = 0, dropout: float = 0.0) -> GPTNeoForCausalLM:
    """A new model in eval mode. Its weights are random, but the same for a seed everywhere."""
    config = GPTNeoConfig(
        vocab_size=len(PIECES),
        hidden_size=12,
        num_layers=1,
        num_heads=2,
        attention_types=[[["global"], 1]],
        max_position_embeddings=128,
        resid_dropout=dropout,
        tie_word_embeddings=False,
        bos_token_id=END,
        eos_token_id=END,
        pad_token_id=END,
    )
    made, rng = GPTNeoForCausalLM(config), np.random.RandomState(seed)
    for name, weights in sorted(made.named_parameters()):
        if "ln_" not in name:
            weights.data = torch.tensor(rng.normal(0, 0.4, weights.shape), dtype=torch.float32)
    made.eval()
    return made


def batch(lengths: Sequence[int], width: int | None = None) -> dict[str, torch.Tensor]:
    """Made-up texts of these lengths, ready for the model."""
    shape = (len(lengths), width or max(lengths))
    ids, mask, labels = torch.full(shape, END), torch.full(shape, 0), torch.full(shape, -100)
    for row, length in enumerate(lengths):
        text = torch.tensor([*np.random.RandomState(length).randint(END, size=length - 1), END])
        ids[row, :length], mask[row, :length], labels[row, :length] = text, 1, text
    return {"input_ids": ids, "attention_mask": mask, "labels": labels}


def numbers(*shape: int, seed: int = 0) -> torch.Tensor:
    """Normal numbers to stand for logits or scores, the same for a seed everywhere."""
    return torch.tensor(np.random.RandomState(seed).normal(size=shape), dtype=torch.float32)

"""Models of the real ones' shapes with random weights, so that no download is needed.

Each is saved in a folder that is named like the real model. transformers looks for such a folder
first, so a notebook that is run beside them loads them with no change.
"""

from itertools import chain, count, islice

from transformers import AutoModelForCausalLM as Writer
from transformers import AutoModelForSequenceClassification as Judge
from transformers import DistilBertConfig, GPTNeoConfig

from helpers.alignment import reviews
from helpers.language import practice_set, tiny
from helpers.language.downloads import GIGABYTES

SMALL, LARGE, JUDGE = GIGABYTES
# Width, blocks and heads.
REAL_SHAPES = {SMALL: (768, 12, 12), LARGE: (2048, 24, 16), JUDGE: (768, 6, 12)}
TOY_SHAPES = {SMALL: (16, 2, 2), LARGE: (24, 4, 3), JUDGE: (16, 1, 2)}


def write_models(folder, shapes, vocabulary=50257):
    tokenizer = _tokenizer(vocabulary)
    end = tokenizer.eos_token_id
    for name, (width, blocks, heads) in shapes.items():
        if name == JUDGE:
            sizes = {"dim": width, "hidden_dim": 4 * width, "n_layers": blocks, "n_heads": heads}
            labels = {"id2label": {0: "NEGATIVE", 1: "POSITIVE"}, "label2id": {"POSITIVE": 1}}
            model = Judge.from_config(DistilBertConfig(vocab_size=vocabulary, **sizes, **labels))
        else:
            config = GPTNeoConfig(
                vocab_size=vocabulary,
                hidden_size=width,
                num_layers=blocks,
                num_heads=heads,
                attention_types=[[["global", "local"], blocks // 2]],
                bos_token_id=end,
                eos_token_id=end,
            )
            model = Writer.from_config(config)
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def _tokenizer(size):
    """It knows the words of the course's own texts, so those have about their real lengths."""
    texts = [*chain(*practice_set.PAIRS), reviews.HEADING, *reviews.TRAINING, *reviews.HELD_OUT]
    known = dict.fromkeys([*tiny.PIECES, *tiny.pieces_of(" ".join(texts))])
    return tiny.tokenizer(islice(chain(known, (f"Ġw{n}" for n in count())), size))

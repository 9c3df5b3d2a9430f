"""The sixth lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check
from helpers.patterns import Choice

memory = Check(
    5.2,
    "the gigabytes that the weights take",
    mistakes={
        "Each weight takes 4 bytes, not 1.": 1.3,
        "32 bits are 4 bytes.": 41.6,
        "That is what training would need. Count the weights alone.": 20.8,
    },
    hint="Multiply 1.3 billion by 4 bytes. A gigabyte is a billion bytes.",
    within=0.4,
).practise

argument = Check(
    Choice("num_return_sequences"),
    "the argument for several texts at once",
    mistakes={
        "That sets how wide the search is, not how many texts come back.": Choice("num_beams"),
    },
    hint="Search the page for the word “returned”.",
).practise

best_pair = Check(
    0.36,
    "the probability of the likeliest two tokens",
    mistakes={
        "That is what greedy choice finds. Try the other first token too.": 0.3,
        "Multiply the probabilities along a path. It is their logarithms that add.": 1.3,
    },
    hint="Multiply along each of the four paths, and take the largest.",
    within=0.005,
).practise

faked_loss = Check(
    0.6,
    "the loss that would be reported",
    mistakes={
        "That is the loss on the real tokens. The mean covers the padding too.": 3,
        "It is the real tokens that cost 3, and they are the smaller share.": 2.4,
    },
    hint="A fifth of the positions cost 3 each, and the others nothing.",
    within=0.005,
).practise

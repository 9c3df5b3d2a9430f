"""Model-written answers to 06-language-models. docs/authors.md describes the format."""

import numpy as np
import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset, SubsetRandomSampler
from tqdm.auto import tqdm


# %% next-token-probabilities | right: the softmax by hand
def next_token_probabilities(model, tokenizer, text):
    ids = torch.tensor([tokenizer.encode(text)])
    weights = model(ids).logits.squeeze(0)[-1].exp()
    return weights / weights.sum()


# %% next-token-probabilities | right: prints, and uses F
def next_token_probabilities(model, tokenizer, text):
    inputs = tokenizer([text], return_tensors="pt").to(model.device)
    print(inputs["input_ids"].shape)
    return F.softmax(model(**inputs)[0], dim=2)[0, -1, :].detach()


# %% next-token-probabilities | wrong: logits
# hint: These are the logits
def next_token_probabilities(model, tokenizer, text):
    logits = model(**tokenizer(text, return_tensors="pt")).logits
    return logits[0, -1]


# %% next-token-probabilities | wrong: the first position
# hint: Use the last position
def next_token_probabilities(model, tokenizer, text):
    logits = model(**tokenizer(text, return_tensors="pt")).logits
    return logits[0, 0].softmax(dim=-1)


# %% next-token-probabilities | wrong: a batch of one
# hint: The batch axis is still there
def next_token_probabilities(model, tokenizer, text):
    logits = model(**tokenizer(text, return_tensors="pt")).logits
    return logits[:, -1].softmax(dim=-1)


# %% next-token-probabilities | wrong: hard-coded
# hint: the text that you are given
def next_token_probabilities(model, tokenizer, text):
    logits = model(**tokenizer("the cat sat", return_tensors="pt")).logits
    return logits[0, -1].softmax(dim=-1)


# %% continue-text | right: a loop of its own
def continue_text(model, tokenizer, prompt, new_tokens):
    ids, new = tokenizer.encode(prompt), []
    for _ in range(new_tokens):
        token = model(torch.tensor([ids + new])).logits[0, -1].argmax().item()
        if token == tokenizer.eos_token_id:
            break
        new.append(token)
    return tokenizer.decode(new).strip()


# %% continue-text | right: cuts the text, with no attention mask
def continue_text(model, tokenizer, prompt, new_tokens):
    ids = tokenizer.encode(prompt, return_tensors="pt")
    written = model.generate(ids, max_length=ids.shape[1] + new_tokens)
    return tokenizer.batch_decode(written, skip_special_tokens=True)[0][len(prompt) :]


# %% continue-text | wrong: keeps the prompt
# hint: The prompt is still in the text
def continue_text(model, tokenizer, prompt, new_tokens):
    inputs = tokenizer(prompt, return_tensors="pt")
    ids = model.generate(**inputs, do_sample=False, max_new_tokens=new_tokens)
    return tokenizer.decode(ids[0], skip_special_tokens=True)


# %% continue-text | wrong: max_length
# hint: max_length counts the prompt too
def continue_text(model, tokenizer, prompt, new_tokens):
    inputs = tokenizer(prompt, return_tensors="pt")
    ids = model.generate(**inputs, do_sample=False, max_length=new_tokens)
    return tokenizer.decode(ids[0, len(inputs["input_ids"][0]) :], skip_special_tokens=True)


# %% continue-text | wrong: keeps the end token
# hint: The end token is in the text
def continue_text(model, tokenizer, prompt, new_tokens):
    inputs = tokenizer(prompt, return_tensors="pt")
    ids = model.generate(**inputs, do_sample=False, max_new_tokens=new_tokens)
    return tokenizer.decode(ids[0, len(inputs["input_ids"][0]) :])


# %% continue-text | wrong: hard-coded
# hint: the limit that you are given
def continue_text(model, tokenizer, prompt, new_tokens):
    inputs = tokenizer(prompt, return_tensors="pt")
    ids = model.generate(**inputs, do_sample=False, max_new_tokens=8)
    return tokenizer.decode(ids[0, len(inputs["input_ids"][0]) :], skip_special_tokens=True)


# %% lookup | wrong: a penalty
# hint: does not forbid them
argument_name = "repetition_penalty"


# %% lookup | wrong: the encoder's
# hint: copying from the input
argument_name = "encoder_no_repeat_ngram_size"


# %% lookup | wrong: a list of words
# hint: list in advance
argument_name = "bad_words_ids"


# %% beam-step | right: sorts them all
def beam_step(beams, log_probs, keep):
    candidates = [
        ([*tokens, token], score + log_prob)
        for (tokens, score), row in zip(beams, log_probs.tolist(), strict=True)
        for token, log_prob in enumerate(row)
    ]
    return sorted(candidates, key=lambda each: -each[1])[:keep]


# %% beam-step | right: the best of each row first, as tensors
def beam_step(beams, log_probs, keep):
    candidates = []
    for b, (tokens, score) in enumerate(beams):
        values, ids = log_probs[b].topk(min(keep, len(log_probs[b])))
        candidates += [([*tokens, i], v + score) for v, i in zip(values, ids, strict=True)]
    candidates.sort(key=lambda each: each[1], reverse=True)
    return candidates[:keep]


# %% beam-step | wrong: forgets the scores
# hint: own scores are left out
def beam_step(beams, log_probs, keep):
    candidates = [
        ([*tokens, token], log_prob)
        for (tokens, score), row in zip(beams, log_probs.tolist(), strict=True)
        for token, log_prob in enumerate(row)
    ]
    return sorted(candidates, key=lambda each: -each[1])[:keep]


# %% beam-step | wrong: multiplies
# hint: Logarithms add
def beam_step(beams, log_probs, keep):
    candidates = [
        ([*tokens, token], score * log_prob)
        for (tokens, score), row in zip(beams, log_probs.tolist(), strict=True)
        for token, log_prob in enumerate(row)
    ]
    return sorted(candidates, key=lambda each: -each[1])[:keep]


# %% beam-step | wrong: worst first
# hint: The best must come first
def beam_step(beams, log_probs, keep):
    candidates = [
        ([*tokens, token], score + log_prob)
        for (tokens, score), row in zip(beams, log_probs.tolist(), strict=True)
        for token, log_prob in enumerate(row)
    ]
    return sorted(candidates, key=lambda each: each[1])[:keep]


# %% beam-step | wrong: hard-coded
# hint: the number that you are given
def beam_step(beams, log_probs, keep):
    candidates = [
        ([*tokens, token], score + log_prob)
        for (tokens, score), row in zip(beams, log_probs.tolist(), strict=True)
        for token, log_prob in enumerate(row)
    ]
    return sorted(candidates, key=lambda each: -each[1])[: len(beams) + 1]


# %% beam-search | right: one loop over the candidates
def beam_search(predict, width, new_tokens, end, step):
    beams, done = [([], 0.0)], []
    for _ in range(new_tokens):
        candidates, beams = step(beams, predict([b[0] for b in beams]), keep=2 * width), []
        for rank, (tokens, score) in enumerate(candidates):
            if tokens[-1] != end and len(beams) < width:
                beams.append((tokens, score))
            elif tokens[-1] == end and rank < width:
                done.append((tokens, score))
    return sorted(done + beams, key=lambda b: b[1] / len(b[0]))[-1][0]


# %% beam-search | right: recursive, and predicts one beam at a time
def beam_search(predict, width, new_tokens, end, step):
    def texts(beams, left):
        if not left:
            return beams
        best = step(beams, torch.cat([predict([tokens]) for tokens, _ in beams]), 2 * width)
        going_on = [each for each in best if end not in each[0]]
        return [each for each in best[:width] if end in each[0]] + texts(going_on[:width], left - 1)

    found = texts([([], 0.0)], new_tokens)
    return found[np.argmax([score / len(tokens) for tokens, score in found])][0]


# %% beam-search | wrong: compares sums
# hint: Divide by the length
def beam_search(predict, width, new_tokens, end, step):
    beams, finished = [([], 0.0)], []
    for _ in range(new_tokens):
        best = step(beams, predict([tokens for tokens, _ in beams]), 2 * width)
        finished += [each for each in best[:width] if each[0][-1] == end]
        beams = [each for each in best if each[0][-1] != end][:width]
    return max(finished + beams, key=lambda each: each[1])[0]


# %% beam-search | wrong: forgets the finished
# hint: The finished texts are forgotten
def beam_search(predict, width, new_tokens, end, step):
    beams, finished = [([], 0.0)], []
    for _ in range(new_tokens):
        best = step(beams, predict([tokens for tokens, _ in beams]), 2 * width)
        finished += [each for each in best[:width] if each[0][-1] == end]
        beams = [each for each in best if each[0][-1] != end][:width]
    return max(beams, key=lambda each: each[1] / len(each[0]))[0]


# %% beam-search | wrong: any candidate can finish
# hint: beyond the first `width`
def beam_search(predict, width, new_tokens, end, step):
    beams, finished = [([], 0.0)], []
    for _ in range(new_tokens):
        best = step(beams, predict([tokens for tokens, _ in beams]), 2 * width)
        finished += [each for each in best if each[0][-1] == end]
        beams = [each for each in best if each[0][-1] != end][:width]
    return max(finished + beams, key=lambda each: each[1] / len(each[0]))[0]


# %% beam-search | wrong: too few candidates
# hint: The search narrows
def beam_search(predict, width, new_tokens, end, step):
    beams, finished = [([], 0.0)], []
    for _ in range(new_tokens):
        best = step(beams, predict([tokens for tokens, _ in beams]), width)
        finished += [each for each in best[:width] if each[0][-1] == end]
        beams = [each for each in best if each[0][-1] != end][:width]
    return max(finished + beams, key=lambda each: each[1] / len(each[0]))[0]


# %% beam-search | wrong: hard-coded
# hint: the number of tokens that you are given
def beam_search(predict, width, new_tokens, end, step):
    beams, finished = [([], 0.0)], []
    for _ in range(4):
        best = step(beams, predict([tokens for tokens, _ in beams]), 2 * width)
        finished += [each for each in best[:width] if each[0][-1] == end]
        beams = [each for each in best if each[0][-1] != end][:width]
    return max(finished + beams, key=lambda each: each[1] / len(each[0]))[0]


# %% dataset | right: tokenizes ahead, and lets the tokenizer cut
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        texts = ["Question: {question} Answer: {best_answer}".format(**row) for row in rows]
        ended = [text + tokenizer.eos_token for text in texts]
        self.ids = tokenizer(ended, truncation=True, max_length=max_tokens)["input_ids"]

    def __len__(self):
        return len(self.ids)

    def __getitem__(self, i):
        return self.ids[i]


# %% dataset | right: in two parts
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        self.rows, self.tokenizer, self.max_tokens = rows, tokenizer, max_tokens

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        ids = self.tokenizer.encode("Question: " + self.rows[i]["question"])
        ids += self.tokenizer.encode(" Answer: " + self.rows[i]["best_answer"])
        ids.append(self.tokenizer.eos_token_id)
        return ids[: self.max_tokens]


# %% dataset | wrong: no end token
# hint: The end token is missing
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        self.rows, self.tokenizer, self.max_tokens = rows, tokenizer, max_tokens

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        text = "Question: {question} Answer: {best_answer}".format(**self.rows[i])
        ids = self.tokenizer.encode(text)
        return ids[: self.max_tokens]


# %% dataset | wrong: ends a text that was cut
# hint: A text that is cut has not ended
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        self.rows, self.tokenizer, self.max_tokens = rows, tokenizer, max_tokens

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        text = "Question: {question} Answer: {best_answer}".format(**self.rows[i])
        ids = self.tokenizer.encode(text)
        return [*ids[: self.max_tokens - 1], self.tokenizer.eos_token_id]


# %% dataset | wrong: a batch axis
# hint: The ids have a batch axis
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        self.rows, self.tokenizer, self.max_tokens = rows, tokenizer, max_tokens

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        text = "Question: {question} Answer: {best_answer}".format(**self.rows[i])
        ids = self.tokenizer.encode(text)
        return [[*ids, self.tokenizer.eos_token_id][: self.max_tokens]]


# %% dataset | wrong: hard-coded
# hint: from its own row
class QuestionsAndAnswers(Dataset):
    def __init__(self, rows, tokenizer, max_tokens=64):
        self.rows, self.tokenizer, self.max_tokens = rows, tokenizer, max_tokens

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        text = "Question: {question} Answer: {best_answer}".format(**self.rows[0])
        ids = self.tokenizer.encode(text)
        return [*ids, self.tokenizer.eos_token_id][: self.max_tokens]


# %% pad-batch | right: PyTorch's own padding, and a mask of truth values
def pad_batch(examples, pad_id):
    rows = [torch.tensor(each) for each in examples]
    ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad_id)
    return ids, torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]


# %% pad-batch | right: fills a rectangle
def pad_batch(examples, pad_id):
    ids = torch.full((len(examples), max(map(len, examples))), pad_id)
    mask = torch.zeros_like(ids)
    for row, each in enumerate(examples):
        ids[row, : len(each)], mask[row, : len(each)] = torch.tensor(each), 1
    return ids, mask


# %% pad-batch | wrong: a mask from the ids
# hint: The mask hides the real end tokens
def pad_batch(examples, pad_id):
    ids = torch.full((len(examples), max(map(len, examples))), pad_id)
    mask = torch.zeros_like(ids)
    for row, each in enumerate(examples):
        ids[row, : len(each)], mask[row, : len(each)] = torch.tensor(each), 1
    return ids, (ids != pad_id).long()


# %% pad-batch | wrong: pads to 128
# hint: The rows are too long
def pad_batch(examples, pad_id):
    ids = torch.full((len(examples), 128), pad_id)
    mask = torch.zeros_like(ids)
    for row, each in enumerate(examples):
        ids[row, : len(each)], mask[row, : len(each)] = torch.tensor(each), 1
    return ids, mask


# %% pad-batch | wrong: an axis too many
# hint: There is an axis too many
def pad_batch(examples, pad_id):
    ids = torch.full((len(examples), max(map(len, examples))), pad_id)
    mask = torch.zeros_like(ids)
    for row, each in enumerate(examples):
        ids[row, : len(each)], mask[row, : len(each)] = torch.tensor(each), 1
    return ids[:, None], mask[:, None]


# %% pad-batch | wrong: hard-coded
# hint: the pad_id that you are given
def pad_batch(examples, pad_id):
    ids = torch.full((len(examples), max(map(len, examples))), 9)
    mask = torch.zeros_like(ids)
    for row, each in enumerate(examples):
        ids[row, : len(each)], mask[row, : len(each)] = torch.tensor(each), 1
    return ids, mask


# %% make-labels | right: where
def make_labels(input_ids, attention_mask):
    return torch.where(attention_mask.bool(), input_ids, -100)


# %% make-labels | right: a clone
def make_labels(input_ids, attention_mask):
    labels = input_ids.clone()
    labels[attention_mask == 0] = -100
    return labels


# %% make-labels | wrong: masks by id
# hint: The real end tokens are not scored
def make_labels(input_ids, attention_mask):
    labels = input_ids.clone()
    labels[input_ids == input_ids[-1, -1]] = -100
    return labels


# %% make-labels | wrong: scores the padding
# hint: The padding is scored
def make_labels(input_ids, attention_mask):
    return input_ids.clone()


# %% make-labels | wrong: in place
# hint: You change input_ids itself
def make_labels(input_ids, attention_mask):
    labels = input_ids
    labels[attention_mask == 0] = -100
    return labels


# %% make-labels | wrong: shifted
# hint: it would happen twice
def make_labels(input_ids, attention_mask):
    labels = input_ids.clone()
    labels[attention_mask == 0] = -100
    return F.pad(labels[:, 1:], (0, 1), value=-100)


# %% make-labels | wrong: hard-coded
# hint: the mask that you are given
def make_labels(input_ids, attention_mask):
    labels = input_ids.clone()
    labels[1, 2] = -100
    return labels


# %% make-loader | right: longest first, in a loader of whole batches
def make_loader(dataset, collate, batch_size=8):
    examples = sorted((dataset[i] for i in range(len(dataset))), key=len, reverse=True)
    groups = [examples[i : i + batch_size] for i in range(0, len(examples), batch_size)]
    return DataLoader(groups, batch_size=None, shuffle=True, collate_fn=collate)


# %% make-loader | right: a worker process
def make_loader(dataset, collate, batch_size=8):
    order = np.argsort([len(dataset[i]) for i in range(len(dataset))]).tolist()
    batches = [order[i : i + batch_size] for i in range(0, len(order), batch_size)]
    return DataLoader(
        dataset,
        batch_sampler=SubsetRandomSampler(batches),
        collate_fn=collate,
        num_workers=1,
        persistent_workers=True,
    )


# %% make-loader | wrong: not grouped
# hint: Sort by length first
def make_loader(dataset, collate, batch_size=8):
    return DataLoader(dataset, batch_size=batch_size, shuffle=True, collate_fn=collate)


# %% make-loader | wrong: sorted by content
# hint: Sort by length first
def make_loader(dataset, collate, batch_size=8):
    order = sorted(range(len(dataset)), key=lambda i: dataset[i])
    batches = [order[i : i + batch_size] for i in range(0, len(order), batch_size)]
    return DataLoader(dataset, batch_sampler=SubsetRandomSampler(batches), collate_fn=collate)


# %% make-loader | wrong: not shuffled
# hint: The order is the same in every epoch
def make_loader(dataset, collate, batch_size=8):
    order = np.argsort([len(dataset[i]) for i in range(len(dataset))]).tolist()
    batches = [order[i : i + batch_size] for i in range(0, len(order), batch_size)]
    return DataLoader(dataset, batch_sampler=batches, collate_fn=collate)


# %% make-loader | wrong: drops the last batch
# hint: An example is left out
def make_loader(dataset, collate, batch_size=8):
    order = np.argsort([len(dataset[i]) for i in range(len(dataset))]).tolist()
    batches = [order[i : i + batch_size] for i in range(0, len(order) - batch_size + 1, batch_size)]
    return DataLoader(dataset, batch_sampler=SubsetRandomSampler(batches), collate_fn=collate)


# %% make-loader | wrong: hard-coded
# hint: the batch size that you are given
def make_loader(dataset, collate, batch_size=8):
    order = np.argsort([len(dataset[i]) for i in range(len(dataset))]).tolist()
    batches = [order[i : i + 2] for i in range(0, len(order), 2)]
    return DataLoader(dataset, batch_sampler=SubsetRandomSampler(batches), collate_fn=collate)


# %% next-token-loss | right: from the log-probabilities
def next_token_loss(logits, labels):
    scored = labels[:, 1:] != -100
    log_probs = logits[:, :-1][scored].log_softmax(dim=-1)
    return -log_probs[range(len(log_probs)), labels[:, 1:][scored]].mean()


# %% next-token-loss | right: the vocabulary on the second axis
def next_token_loss(logits, labels):
    return F.cross_entropy(logits[:, :-1].transpose(1, 2), labels[:, 1:])


# %% next-token-loss | wrong: no shift
# hint: Nothing is shifted
def next_token_loss(logits, labels):
    return F.cross_entropy(logits.transpose(1, 2), labels)


# %% next-token-loss | wrong: the wrong way
# hint: The shift goes the wrong way
def next_token_loss(logits, labels):
    return F.cross_entropy(logits[:, 1:].transpose(1, 2), labels[:, :-1])


# %% next-token-loss | wrong: padding in the mean
# hint: You divide by all the positions
def next_token_loss(logits, labels):
    return F.cross_entropy(logits[:, :-1].transpose(1, 2), labels[:, 1:], reduction="none").mean()


# %% next-token-loss | wrong: hard-coded
# hint: whatever their shape
def next_token_loss(logits, labels):
    return F.cross_entropy(logits[:, :3].transpose(1, 2), labels[:, 1:4])


# %% make-optimiser | right: SGD with momentum, at a higher rate
def make_optimiser(model, learning_rate):
    return torch.optim.SGD(model.parameters(), lr=20 * learning_rate, momentum=0.9)


# %% make-optimiser | right: Adafactor
def make_optimiser(model, learning_rate):
    return torch.optim.Adafactor(model.parameters(), lr=learning_rate)


# %% make-optimiser | right: RMSprop
def make_optimiser(model, learning_rate):
    return torch.optim.RMSprop([w for w in model.parameters() if w.requires_grad], learning_rate)


# %% make-optimiser | wrong: the default rate
# hint: Pass it on as lr
def make_optimiser(model, learning_rate):
    return torch.optim.AdamW(model.parameters())


# %% make-optimiser | wrong: only the last layer
# hint: Some weights never move
def make_optimiser(model, learning_rate):
    return torch.optim.AdamW(model.lm_head.parameters(), lr=learning_rate)


# %% make-optimiser | wrong: uphill
# hint: must minimise it
def make_optimiser(model, learning_rate):
    return torch.optim.AdamW(model.parameters(), lr=learning_rate, maximize=True)


# %% make-optimiser | wrong: hard-coded
# hint: the learning rate that you are given
def make_optimiser(model, learning_rate):
    return torch.optim.AdamW(model.parameters(), lr=min(learning_rate, 2e-4))


# %% train-step | right: clips, and clears afterwards
def train_step(model, batch, optimiser):
    loss = model.train()(**batch)["loss"]
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 0.5)
    optimiser.step()
    model.zero_grad(set_to_none=False)
    return float(loss.detach())


# %% train-step | right: its own loss
def train_step(model, batch, optimiser):
    model.train(True)
    labels = batch.pop("labels")
    logits = model(batch["input_ids"], attention_mask=batch["attention_mask"]).logits
    loss = F.cross_entropy(logits[:, :-1].transpose(1, 2), labels[:, 1:])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()


# %% train-step | wrong: no zero_grad
# hint: The gradients pile up
def train_step(model, batch, optimiser):
    model.train()
    loss = model(**batch).loss
    loss.backward()
    optimiser.step()
    return loss.item()


# %% train-step | wrong: clears too late
# hint: There is no gradient at the step
def train_step(model, batch, optimiser):
    model.train()
    loss = model(**batch).loss
    loss.backward()
    optimiser.zero_grad()
    optimiser.step()
    return loss.item()


# %% train-step | wrong: the loss afterwards
# hint: from after the step
def train_step(model, batch, optimiser):
    model.train()
    loss = model(**batch).loss
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return model(**batch).loss.item()


# %% train-step | wrong: eval mode
# hint: Call model.train() first
def train_step(model, batch, optimiser):
    loss = model(**batch).loss
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()


# %% train-step | wrong: scores the padding
# hint: with its own labels
def train_step(model, batch, optimiser):
    model.train()
    loss = model(**batch | {"labels": batch["input_ids"]}).loss
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()


# %% train-step | wrong: hard-coded
# hint: and return its loss
def train_step(model, batch, optimiser):
    model.train()
    loss = model(**batch).loss
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return {2: 3.3346, 3: 4.5724}[len(batch["labels"])]


# %% held-out-loss | right: every token's loss, in inference mode
@torch.inference_mode()
def held_out_loss(model, loader):
    was_training, losses = model.training, []
    model.eval()
    for batch in loader:
        logits = model(batch["input_ids"], attention_mask=batch["attention_mask"]).logits
        labels = batch["labels"][:, 1:]
        each = F.cross_entropy(logits[:, :-1].transpose(1, 2), labels, reduction="none")
        losses += each[labels >= 0].tolist()
    model.train(was_training)
    return np.mean(losses)


# %% held-out-loss | right: weights from the mask
@torch.no_grad()
def held_out_loss(model, loader):
    model.eval()
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"][:, 1:].sum()))
    return np.average(losses, weights=weights)


# %% held-out-loss | wrong: a mean of means
# hint: That is a mean of means
@torch.no_grad()
def held_out_loss(model, loader):
    model.eval()
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"][:, 1:].sum()))
    return np.average(losses)


# %% held-out-loss | wrong: counts first tokens
# hint: each text's first token
@torch.no_grad()
def held_out_loss(model, loader):
    model.eval()
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"].sum()))
    return np.average(losses, weights=weights)


# %% held-out-loss | wrong: dropout on
# hint: Dropout is still on
@torch.no_grad()
def held_out_loss(model, loader):
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"][:, 1:].sum()))
    return np.average(losses, weights=weights)


# %% held-out-loss | wrong: gradients on
# hint: Gradients are being recorded
def held_out_loss(model, loader):
    model.eval()
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"][:, 1:].sum()))
    return np.average(losses, weights=weights)


# %% held-out-loss | wrong: hard-coded
# hint: the way of batching
@torch.no_grad()
def held_out_loss(model, loader):
    model.eval()
    losses, weights = [], []
    for batch in loader:
        losses.append(model(**batch).loss.item())
        weights.append(int(batch["attention_mask"][:, 1:].sum()))
    return (4 * losses[0] + 25 * losses[-1]) / 29


# %% fine-tune | right: an iterator, and a last evaluation
def fine_tune(take_step, evaluate, loader, steps, every):
    batches, losses, held_out = iter(loader), [], {0: evaluate()}
    for step in tqdm(range(1, steps + 1)):
        try:
            batch = next(batches)
        except StopIteration:
            batches = iter(loader)
            batch = next(batches)
        losses.append(take_step(batch))
        if step % every == 0 or step == steps:
            held_out[step] = evaluate()
    return losses, held_out


# %% fine-tune | right: a generator of epochs
def fine_tune(take_step, evaluate, loader, steps, every):
    batches = (batch for _ in range(steps) for batch in loader)
    losses, held_out = [], {0: evaluate()}
    for step in range(1, steps + 1):
        losses.append(take_step(next(batches)))
        if step % every == 0:
            held_out[step] = evaluate()
    return losses, held_out


# %% fine-tune | wrong: a new iterator at each step
# hint: Every step starts a new epoch
def fine_tune(take_step, evaluate, loader, steps, every):
    batches = (next(iter(loader)) for _ in range(steps))
    losses, held_out = [], {0: evaluate()}
    for step in range(1, steps + 1):
        losses.append(take_step(next(batches)))
        if step % every == 0:
            held_out[step] = evaluate()
    return losses, held_out


# %% fine-tune | wrong: one order for ever
# hint: replayed in the same order
def fine_tune(take_step, evaluate, loader, steps, every):
    batches = iter(list(loader) * steps)
    losses, held_out = [], {0: evaluate()}
    for step in range(1, steps + 1):
        losses.append(take_step(next(batches)))
        if step % every == 0:
            held_out[step] = evaluate()
    return losses, held_out


# %% fine-tune | wrong: no first evaluation
# hint: before training is missing
def fine_tune(take_step, evaluate, loader, steps, every):
    batches = (batch for _ in range(steps) for batch in loader)
    losses, held_out = [], {}
    for step in range(1, steps + 1):
        losses.append(take_step(next(batches)))
        if step % every == 0:
            held_out[step] = evaluate()
    return losses, held_out


# %% fine-tune | wrong: hard-coded
# hint: the steps that are asked for
def fine_tune(take_step, evaluate, loader, steps, every):
    batches = (batch for _ in range(steps) for batch in loader)
    losses, held_out = [], {0: evaluate()}
    for step in range(1, steps + 1):
        losses.append(take_step(next(batches)))
        if step % every == 0:
            held_out[step] = step
    return losses, held_out


# %% decoding | written: full
# Beam search has the highest mean log-probability and the most repeated pairs, and the sampled
# texts are less likely but hardly repeat. It keeps only five beams, so a text that starts badly
# is lost. I would use beams for translation, which has one right answer, and sampling for
# stories, which should vary.


# %% decoding | written: thin
# Sampling is random and beam search is not. Beam search is always best.


# %% mechanics | written: full
# A batch must be a rectangle. The mask stops the model reading the padding, and -100 stops it
# being scored. Their model is no better, since most of their loss is easy padding. The modes
# switch dropout, while no_grad stops the recording of gradients.


# %% mechanics | written: muddles the modes
# Padding makes the lengths equal. Their loss is fake. eval() turns the gradients off.


# %% conclusions | written: full
# It has learned to write Answer:, one sentence and the end token, where the loss fell most. That
# is form and not truth: most answers are still wrong. The loss is lower on questions that it has
# seen, and after ten epochs the gap would be huge. Most of the 817 were in training, so they
# should use new questions.


# %% conclusions | written: trusts the loss
# The loss fell, so the model is more truthful now.

"""Model-written answers to 07-aligning-a-language-model. docs/authors.md describes the format."""

import torch
import torch.nn.functional as F


# %% sentence-log-probs | right: cross-entropy
def sentence_log_probs(logits, ids, mask):
    return -F.cross_entropy(logits.mT, ids.where(mask == 1, -100), reduction="none").sum(dim=1)


# %% sentence-log-probs | right: a distribution
def sentence_log_probs(logits, ids, mask):
    own = torch.distributions.Categorical(logits=logits).log_prob(ids)
    return (own * mask).sum(dim=1)


# %% sentence-log-probs | wrong: no mask
# hint: The padding is counted
def sentence_log_probs(logits, ids, mask):
    own = torch.distributions.Categorical(logits=logits).log_prob(ids)
    return own.sum(dim=1)


# %% sentence-log-probs | wrong: probabilities
# hint: You sum probabilities
def sentence_log_probs(logits, ids, mask):
    own = torch.distributions.Categorical(logits=logits).log_prob(ids)
    return (own.exp() * mask).sum(dim=1)


# %% sentence-log-probs | wrong: through Python numbers
# hint: No gradient gets through
def sentence_log_probs(logits, ids, mask):
    own = torch.distributions.Categorical(logits=logits).log_prob(ids)
    return torch.tensor([row.sum().item() for row in own * mask])


# %% sentence-log-probs | wrong: hard-coded
# hint: whatever their sizes
def sentence_log_probs(logits, ids, mask):
    own = torch.distributions.Categorical(logits=logits).log_prob(ids)
    return (own * mask)[:, :3].sum(dim=1)


# %% by-hand | wrong: no baseline
# hint: left out the baseline
changes = [-0.12, 0.88, -0.5, -0.25]


# %% by-hand | wrong: no step size
# hint: the step size
changes = [-0.16, 1.12, -0.64, -0.32]


# %% by-hand | wrong: only the chosen token
# hint: The other tokens change too
changes = [0, 0.56, 0, 0]


# %% reinforce-loss | right: a dot product
def reinforce_loss(log_probs, advantages):
    return -torch.dot(log_probs, advantages.detach()) / len(log_probs)


# %% reinforce-loss | right: a Python sum
def reinforce_loss(log_probs, advantages):
    return sum(-a * p for p, a in zip(log_probs, advantages, strict=True)) / len(advantages)


# %% reinforce-loss | wrong: the sign
# hint: The sign is wrong
def reinforce_loss(log_probs, advantages):
    return torch.mean(advantages * log_probs)


# %% reinforce-loss | wrong: a sum
# hint: That is the sum
def reinforce_loss(log_probs, advantages):
    return -torch.sum(advantages * log_probs)


# %% reinforce-loss | wrong: detached
# hint: No gradient gets through
def reinforce_loss(log_probs, advantages):
    return -torch.mean(advantages * log_probs.detach())


# %% reinforce-loss | wrong: hard-coded
# hint: that you are given
def reinforce_loss(log_probs, advantages):
    return -torch.mean(advantages[:2] * log_probs[:2])


# %% leave-one-out | right: a scaled difference from the mean
def leave_one_out(rewards):
    return (rewards - rewards.mean()) * len(rewards) / (len(rewards) - 1)


# %% leave-one-out | right: one at a time
def leave_one_out(rewards):
    others = [torch.cat([rewards[:i], rewards[i + 1 :]]).mean() for i in range(len(rewards))]
    return rewards - torch.stack(others)


# %% leave-one-out | wrong: the plain mean
# hint: includes the reward itself
def leave_one_out(rewards):
    return rewards - rewards.mean()


# %% leave-one-out | wrong: the baselines
# hint: These are the baselines
def leave_one_out(rewards):
    return (rewards.sum() - rewards) / (len(rewards) - 1)


# %% leave-one-out | wrong: divides by n
# hint: divided by n
def leave_one_out(rewards):
    return rewards - (rewards.sum() - rewards) / len(rewards)


# %% leave-one-out | wrong: hard-coded
# hint: however many there are
def leave_one_out(rewards):
    return rewards - (rewards.sum() - rewards) / 2


# %% optimal-policy | right: logsumexp
def optimal_policy(reference, rewards, beta):
    scores = reference + rewards / beta
    return scores - scores.logsumexp(dim=0)


# %% optimal-policy | right: subtracts the best reward
def optimal_policy(reference, rewards, beta):
    weights = reference.double().exp() * ((rewards - rewards.max()).double() / beta).exp()
    return (weights / weights.sum()).log().float()


# %% optimal-policy | wrong: times β
# hint: You multiply the reward
def optimal_policy(reference, rewards, beta):
    return F.log_softmax(reference + rewards * beta, dim=0)


# %% optimal-policy | wrong: no reference
# hint: The reference is left out
def optimal_policy(reference, rewards, beta):
    return F.log_softmax(rewards / beta, dim=0)


# %% optimal-policy | wrong: underflows
# hint: rounds to 0
def optimal_policy(reference, rewards, beta):
    return F.softmax(reference + rewards / beta, dim=0).log()


# %% optimal-policy | wrong: overflows
# hint: The exponential overflows
def optimal_policy(reference, rewards, beta):
    weights = reference.exp() * (rewards / beta).exp()
    return (weights / weights.sum()).log()


# %% optimal-policy | wrong: hard-coded
# hint: that you are given
def optimal_policy(reference, rewards, beta):
    return F.log_softmax(reference + rewards / min(beta, 0.5), dim=0)


# %% penalised | right: no_grad
@torch.no_grad()
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards + beta * reference_log_probs - beta * log_probs


# %% penalised | right: detaches the log-probabilities
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards - beta * (log_probs.detach() - reference_log_probs)


# %% penalised | wrong: not detached
# hint: A gradient still flows
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards - beta * (log_probs - reference_log_probs)


# %% penalised | wrong: the sign
# hint: pays the policy for moving away
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards + beta * (log_probs.detach() - reference_log_probs)


# %% penalised | wrong: one penalty for all
# hint: All sentences pay the same
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards - beta * (log_probs.detach() - reference_log_probs).mean()


# %% penalised | wrong: hard-coded
# hint: that you are given
def penalised(log_probs, reference_log_probs, rewards, beta):
    return rewards - 0.25 * (log_probs.detach() - reference_log_probs)


# %% preference-loss | right: softplus
def preference_loss(chosen, rejected):
    return F.softplus(rejected - chosen).mean()


# %% preference-loss | right: a yes-or-no classifier
def preference_loss(chosen, rejected):
    return F.binary_cross_entropy_with_logits(chosen - rejected, torch.ones_like(chosen))


# %% preference-loss | wrong: swapped
# hint: have changed places
def preference_loss(chosen, rejected):
    return -F.logsigmoid(rejected - chosen).mean()


# %% preference-loss | wrong: no minus
# hint: The minus sign is missing
def preference_loss(chosen, rejected):
    return F.logsigmoid(chosen - rejected).mean()


# %% preference-loss | wrong: underflows
# hint: The sigmoid has rounded to 0
def preference_loss(chosen, rejected):
    return -torch.sigmoid(chosen - rejected).log().mean()


# %% preference-loss | wrong: hard-coded
# hint: of its own pair
def preference_loss(chosen, rejected):
    return -F.logsigmoid(chosen - rejected[0]).mean()


# %% dpo-loss | right: through the preference loss
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    return preference_loss(
        beta * (chosen - reference_chosen), beta * (rejected - reference_rejected)
    )


# %% dpo-loss | right: the policy's lead less the reference's
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    lead = (chosen - rejected) - (reference_chosen - reference_rejected)
    return -F.logsigmoid(beta * lead).mean()


# %% dpo-loss | wrong: no reference
# hint: The reference is left out
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    lead = chosen - rejected
    return -F.logsigmoid(beta * lead).mean()


# %% dpo-loss | wrong: β outside
# hint: It belongs inside
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    lead = (chosen - rejected) - (reference_chosen - reference_rejected)
    return -beta * F.logsigmoid(lead).mean()


# %% dpo-loss | wrong: no β
# hint: β is left out
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    lead = (chosen - rejected) - (reference_chosen - reference_rejected)
    return -F.logsigmoid(lead).mean()


# %% dpo-loss | wrong: hard-coded
# hint: that you are given
def dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    lead = (chosen - rejected) - (reference_chosen - reference_rejected)
    return -F.logsigmoid(0.5 * lead).mean()


# %% response-mask | right: row by row
def response_mask(responses, end):
    mask = torch.ones_like(responses, dtype=torch.float32)
    for row, tokens in enumerate(responses.tolist()):
        if end in tokens:
            mask[row, tokens.index(end) + 1 :] = 0
    return mask


# %% response-mask | right: two running sums
def response_mask(responses, end):
    return (responses == end).cumsum(dim=1).cumsum(dim=1) <= 1


# %% response-mask | wrong: by id
# hint: The first end token is masked too
def response_mask(responses, end):
    return responses != end


# %% response-mask | wrong: argmax finds 0 where there is no end
# hint: never ends must keep all
def response_mask(responses, end):
    first = (responses == end).int().argmax(dim=1, keepdim=True)
    return torch.arange(responses.shape[1]) <= first


# %% response-mask | wrong: counts up to the second end
# hint: Nothing after the first end token
def response_mask(responses, end):
    return (responses == end).cumsum(dim=1) <= 1


# %% response-mask | wrong: hard-coded
# hint: the end token that you are given
def response_mask(responses, end):
    return ((responses == 9) | (responses == 2)).cumsum(dim=1).cumsum(dim=1) <= 1


# %% response-log-probs | right: scores everything, and keeps the end
def response_log_probs(logits, ids, mask):
    losses = F.cross_entropy(logits[:, :-1].mT, ids[:, 1:], reduction="none")
    return torch.where(mask.bool(), -losses[:, -mask.shape[1] :], 0)


# %% response-log-probs | right: counts from the prompt
def response_log_probs(logits, ids, mask):
    start = ids.shape[1] - mask.shape[1]
    table = logits[:, start - 1 : -1].log_softmax(dim=2)
    return table.take_along_dim(ids[:, start:, None], dim=2).squeeze(2) * mask


# %% response-log-probs | wrong: no shift
# hint: Nothing is shifted
def response_log_probs(logits, ids, mask):
    start = ids.shape[1] - mask.shape[1]
    table = logits[:, start:].log_softmax(dim=2)
    return table.take_along_dim(ids[:, start:, None], dim=2).squeeze(2) * mask


# %% response-log-probs | wrong: no mask
# hint: The padding is not 0
def response_log_probs(logits, ids, mask):
    start = ids.shape[1] - mask.shape[1]
    table = logits[:, start - 1 : -1].log_softmax(dim=2)
    return table.take_along_dim(ids[:, start:, None], dim=2).squeeze(2)


# %% response-log-probs | wrong: sums
# hint: These are sums
def response_log_probs(logits, ids, mask):
    start = ids.shape[1] - mask.shape[1]
    table = logits[:, start - 1 : -1].log_softmax(dim=2)
    return table.take_along_dim(ids[:, start:, None], dim=2).squeeze(2).mul(mask).sum(dim=1)


# %% response-log-probs | wrong: hard-coded
# hint: the mask that you are given
def response_log_probs(logits, ids, mask):
    start = 2
    table = logits[:, start - 1 : -1].log_softmax(dim=2)
    return table.take_along_dim(ids[:, start:, None], dim=2).squeeze(2) * mask


# %% group-advantages | right: divides by n
def group_advantages(rewards):
    centred = rewards - rewards.mean(dim=-1)[:, None]
    return centred / (centred.square().mean(dim=-1).sqrt()[:, None] + 0.0001)


# %% group-advantages | right: row by row
def group_advantages(rewards):
    return torch.stack([(row - row.mean()) / (row.std() + 1e-4) for row in rewards])


# %% group-advantages | wrong: divides 0 by 0
# hint: Equal rewards give nan
def group_advantages(rewards):
    return torch.stack([(row - row.mean()) / row.std() for row in rewards])


# %% group-advantages | wrong: one group for all
# hint: The groups are mixed
def group_advantages(rewards):
    return (rewards - rewards.mean()) / (rewards.std() + 1e-4)


# %% group-advantages | wrong: the variance
# hint: You divide by the variance
def group_advantages(rewards):
    return torch.stack([(row - row.mean()) / (row.var() + 1e-4) for row in rewards])


# %% group-advantages | wrong: hard-coded
# hint: its own deviation
def group_advantages(rewards):
    return torch.stack([(row - row.mean()) / 0.4 for row in rewards])


# %% clipped-gains | right: by the advantage's sign
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = log_probs.exp() / old_log_probs.exp(), advantages.unsqueeze(1)
    return A * torch.where(A > 0, ratio.clamp(max=1 + epsilon), ratio.clamp(min=1 - epsilon))


# %% clipped-gains | right: torch.min
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = torch.exp(log_probs - old_log_probs), advantages.view(-1, 1)
    clipped = torch.clip(ratio, 1 - epsilon, 1 + epsilon)
    return torch.min(ratio * A, clipped * A)


# %% clipped-gains | wrong: always clips
# hint: You always clip
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = torch.exp(log_probs - old_log_probs), advantages.view(-1, 1)
    clipped = torch.clip(ratio, 1 - epsilon, 1 + epsilon)
    return clipped * A


# %% clipped-gains | wrong: the smaller ratio
# hint: You take the smaller ratio
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = torch.exp(log_probs - old_log_probs), advantages.view(-1, 1)
    clipped = torch.clip(ratio, 1 - epsilon, 1 + epsilon)
    return torch.min(ratio, clipped) * A


# %% clipped-gains | wrong: a loss
# hint: Leave out the minus sign
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = torch.exp(log_probs - old_log_probs), advantages.view(-1, 1)
    clipped = torch.clip(ratio, 1 - epsilon, 1 + epsilon)
    return -torch.min(ratio * A, clipped * A)


# %% clipped-gains | wrong: hard-coded
# hint: the epsilon that you are given
def clipped_gains(log_probs, old_log_probs, advantages, epsilon=0.2):
    ratio, A = torch.exp(log_probs - old_log_probs), advantages.view(-1, 1)
    clipped = torch.clip(ratio, 0.8, 1.2)
    return torch.min(ratio * A, clipped * A)


# %% grpo-loss | right: response by response
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs
    rows = zip(gains - beta * (torch.expm1(d) - d), mask.bool(), strict=True)
    return -torch.stack([row[real].mean() for row, real in rows]).mean()


# %% grpo-loss | right: a weight for each token
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs
    weights = mask / mask.sum(dim=1, keepdim=True) / len(mask)
    return (weights * (beta * (d.exp() - d - 1) - gains)).sum()


# %% grpo-loss | wrong: one mean over all tokens
# hint: long responses count more
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs
    weights = mask / mask.sum()
    return (weights * (beta * (d.exp() - d - 1) - gains)).sum()


# %% grpo-loss | wrong: d reversed
# hint: d is the wrong way round
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = log_probs - reference_log_probs
    weights = mask / mask.sum(dim=1, keepdim=True) / len(mask)
    return (weights * (beta * (d.exp() - d - 1) - gains)).sum()


# %% grpo-loss | wrong: a detached penalty
# hint: Do not detach it here
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs.detach()
    weights = mask / mask.sum(dim=1, keepdim=True) / len(mask)
    return (weights * (beta * (d.exp() - d - 1) - gains)).sum()


# %% grpo-loss | wrong: hard-coded
# hint: the β that you are given
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs
    weights = mask / mask.sum(dim=1, keepdim=True) / len(mask)
    return (weights * (0.5 * (d.exp() - d - 1) - gains)).sum()


# %% grpo-loss | wrong: a column of counts
# hint: Use keepdim for both
def grpo_loss(log_probs, reference_log_probs, gains, mask, beta):
    d = reference_log_probs - log_probs
    losses = (beta * (d.exp() - d - 1) - gains) * mask
    return (losses.sum(dim=1) / mask.sum(dim=1, keepdim=True)).mean()


# %% grpo-update | right: clips, clears afterwards, and names its arguments
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, losses = log_probs_of(policy).detach().clone(), []
    while len(losses) < passes:
        anchor = log_probs_of(reference.requires_grad_(False))
        loss = loss_of(
            log_probs=log_probs_of(model=policy), old_log_probs=old, reference_log_probs=anchor
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
        optimiser.step()
        policy.zero_grad()
        losses.append(loss.item())
    return losses


# %% grpo-update | right: an extra forward pass
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, anchor = log_probs_of(policy).detach(), log_probs_of(reference).detach()
    losses = []
    for _ in range(passes):
        optimiser.zero_grad()
        loss = loss_of(log_probs_of(policy), old, anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


# %% grpo-update | wrong: no zero_grad
# hint: The gradients pile up
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, anchor = log_probs_of(policy).detach(), log_probs_of(reference).detach()
    losses = []
    for _ in range(passes):
        loss = loss_of(log_probs_of(policy), old, anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


# %% grpo-update | wrong: the old policy moves
# hint: every ratio is 1
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    anchor = log_probs_of(reference).detach()
    losses = []
    for _ in range(passes):
        optimiser.zero_grad()
        loss = loss_of(log_probs_of(policy), log_probs_of(policy).detach(), anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


# %% grpo-update | wrong: a gradient for the reference
# hint: The reference's log-probabilities carry
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, anchor = log_probs_of(policy).detach(), log_probs_of(reference)
    losses = []
    for _ in range(passes):
        optimiser.zero_grad()
        loss = loss_of(log_probs_of(policy), old, anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


# %% grpo-update | wrong: the reference follows the policy
# hint: The reference has changed
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, anchor = log_probs_of(policy).detach(), log_probs_of(reference).detach()
    losses = []
    for _ in range(passes):
        optimiser.zero_grad()
        loss = loss_of(log_probs_of(policy), old, anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    reference.load_state_dict(policy.state_dict())
    return losses


# %% grpo-update | wrong: hard-coded
# hint: as many steps as `passes` says
def grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes=2):
    old, anchor = log_probs_of(policy).detach(), log_probs_of(reference).detach()
    losses = []
    for _ in range(2):
        optimiser.zero_grad()
        loss = loss_of(log_probs_of(policy), old, anchor)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


# %% small-conclusions | written: full
# The baseline lowers the variance and leaves the mean alone. A large beta gives the reference,
# and a small one only the best sentence. The reward model never saw many cats in one sentence and
# thinks that more is better, so the policy goes where it is wrong. DPO fits the implied reward to
# the same choices, and that reward fixes the optimum.


# %% small-conclusions | written: thin
# The baseline makes it faster. Beta is the penalty. The reward model was bad. DPO is simpler.


# %% verdict | written: full
# The reward rose by far more than the intervals, on openings that were held out. Without the
# penalty nearly all responses are one phrase, so it is hacked; with it they still vary. Clipping
# only compares with the last round's policy. The judge cannot see repetition, so I would also
# reward different words.


# %% verdict | written: trusts the reward
# Without the penalty the reward is 1.00, so that model is the best.

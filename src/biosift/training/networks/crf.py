"""The constrained CRF's loss: equations 8 to 10 of BioLSL. events/decoding.py decodes it."""

import torch
from torch import Tensor, nn

from biosift.events.tags import allowed_steps


class CRF(nn.Module):
    allowed: Tensor

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))  # T: [from, to]
        self.register_buffer("allowed", torch.from_numpy(allowed_steps(tags)), persistent=False)

    def forward(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Equation 10 for each sentence. emissions is [sentences, words, tags]; mask ends them."""
        return (self._log_partition(emissions, mask) - self._score(emissions, tags, mask)).float()

    def partial(self, emissions: Tensor, ruled_out: Tensor, mask: Tensor) -> Tensor:
        """Equation 10 where any path will do that avoids the `ruled_out` tags of each word."""
        both = torch.cat([emissions, emissions.masked_fill(ruled_out, -torch.inf)])
        every, agreeing = self._log_partition(both, mask.repeat(2, 1)).chunk(2)
        return (every - agreeing).float()

    def cross_entropy(
        self, emissions: Tensor, marginals: Tensor, steps: Tensor, mask: Tensor
    ) -> Tensor:
        """The sum of equation 10 over the sentences, as expected over all of a teacher's paths.

        Equation 9 is linear, so this needs only the teacher's marginals, which are zero past a
        sentence's end, and its expected count of each step, [from, to].
        """
        score = (emissions * marginals).sum() + (self.transitions * steps).sum()
        return (self._log_partition(emissions, mask).sum() - score).float()

    def _score(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Equation 9."""
        emitted = emissions.gather(2, tags[..., None])[..., 0]  # [sentences, words]
        stepped = self.transitions[tags[:, :-1], tags[:, 1:]]
        return (emitted * mask).sum(1) + (stepped * mask[:, 1:]).sum(1)

    def _log_partition(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The logarithm of equation 8's denominator.

        Rescaled products make each word one small matrix product, where log space would take
        tags² exponentials. Double precision keeps them from underflowing.
        """
        peak = emissions.detach().amax(2, keepdim=True)
        emit = (emissions - peak).double().exp()
        step = self.transitions.double().exp() * self.allowed
        reach, totals = self.allowed[0].double(), []
        for word in emit.unbind(1):  # [sentences, tags]
            here = reach * word
            totals.append(total := here.sum(1, keepdim=True))
            reach = (here / total) @ step
        return ((torch.cat(totals, 1).log() + peak[..., 0]) * mask).sum(1)

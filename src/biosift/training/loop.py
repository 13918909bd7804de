"""The one training loop, shared by all four tasks."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from biosift.errors import DivergenceError, InputError
from biosift.progress import progress
from biosift.runtime.tasks import TASKS
from biosift.training.batches import TorchRunner, collate, shuffled_batches
from biosift.training.checkpoint import Checkpoint, Position
from biosift.training.precision import DTYPES, choose_precision, keep_freed_memory
from biosift.training.recipe import Recipe
from biosift.training.tasks.task import Example, Fit, Task

_log = logging.getLogger(__name__)
_CHECKPOINT_SECONDS = 120
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")

Report = Callable[[int, float], None]  # an epoch's number and its development score


class Trainer:
    """All randomness follows from the seed and the position, so a resumed run ends the same."""

    def __init__(
        self, task: Task[Any, Any], device: torch.device, checkpoint: Checkpoint | None = None
    ) -> None:
        self.task, self.device, self.checkpoint = task, device, checkpoint
        self.recipe: Recipe = task.recipe
        self.precision = choose_precision(self.recipe.precision, device)
        self._adapted = self._choose_parameters()
        self.modules = nn.ModuleDict({"network": task.network, "auxiliary": task.auxiliary})
        self.modules.to(device)
        self.weights = {n: p for n, p in self.modules.named_parameters() if p.requires_grad}
        self.average = self._copy() if self.recipe.averaging else {}
        self.best: dict[str, Tensor] = {}
        self.optimiser = self._optimiser()
        self.scaler = torch.GradScaler(device.type, enabled=self.precision == "fp16")
        self.at = Position()
        keep_freed_memory()

    def run(self, dev: Sequence[Any], report: Report | None = None) -> Fit | None:
        """Train, and leave the best weights in the network, merged and on the CPU."""
        network, at = self.task.network, self._resume()
        network.compute_in(DTYPES[self.precision])
        while at.epoch < self.recipe.epochs and not self._has_stalled():
            began = time.monotonic()
            line = f"Epoch {at.epoch + 1} of {self.recipe.epochs}: loss {self._epoch():.4f}"
            if dev:
                line += f", development {TASKS[self.recipe.task].measure} {self._validate(dev):.4f}"
            at.epoch, at.step = at.epoch + 1, 0
            self._save()
            _log.info("%s (%.0f s)", line, time.monotonic() - began)
            if dev and report:
                report(at.epoch, at.scores[-1])
        if dev and not at.scores:
            self._validate(dev)
        self._assign(self.best or self.average)
        network.compute_in(torch.float32)
        if self._adapted:
            network.encoder = self._adapted.merge_and_unload()
        network.cpu().eval()
        return None if at.settings is None else Fit(max(at.scores), at.settings)

    def _choose_parameters(self) -> Any:
        encoder, rank = self.task.network.encoder, self.recipe.lora_rank
        adapted = None
        if rank:
            import peft

            names = [n for n, module in encoder.named_modules() if isinstance(module, nn.Linear)]
            config = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=names)
            adapted = peft.get_peft_model(encoder, config)  # changes the encoder in place
        encoder.get_input_embeddings().requires_grad_(self.recipe.train_embeddings)
        if frozen := self.recipe.frozen_layers:
            for name, weight in encoder.named_parameters():
                layer = re.search(r"layers?\.(\d+)\.", name)
                if int(layer[1]) < frozen if layer else "embeddings" in name:
                    weight.requires_grad_(False)
        return adapted

    def _optimiser(self) -> torch.optim.AdamW:
        recipe = self.recipe
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in self.weights.items():
            is_pretrained = name.startswith(("network.encoder.", "network.pooler."))
            rate = recipe.learning_rate if is_pretrained else recipe.head_learning_rate
            groups.setdefault((rate, recipe.weight_decay * (weight.ndim > 1)), []).append(weight)
        return torch.optim.AdamW(
            [
                {"params": members, "peak": rate, "weight_decay": decay}
                for (rate, decay), members in groups.items()
            ],
            fused=True,
        )

    def _epoch(self) -> float:
        recipe, at = self.recipe, self.at
        random = Random(f"{recipe.seed} {at.epoch}")
        examples = self.task.examples(random)
        if not examples:
            raise InputError("The data gives no training example. Check that it has snippets.")
        sizes = [(max(len(w.ids) for w in each.windows), len(each.windows)) for each in examples]
        batches = shuffled_batches(sizes, recipe.batch_tokens, recipe.batch_size, random)
        steps = math.ceil(len(batches) / recipe.accumulate)
        seeds = [random.getrandbits(32) for _ in range(steps)]
        losses, saved = [], time.monotonic()
        self.modules.train()
        with progress(f"Epoch {at.epoch + 1} of {recipe.epochs}", steps) as advance:
            advance(at.step)
            while at.step < steps:
                torch.manual_seed(seeds[at.step])
                group = batches[at.step * recipe.accumulate :][: recipe.accumulate]
                done = (at.epoch + (at.step + 0.5) / steps) / recipe.epochs
                losses.append(self._update([[examples[n] for n in each] for each in group], done))
                at.step, at.updates = at.step + 1, at.updates + 1
                advance(1)
                if time.monotonic() - saved > _CHECKPOINT_SECONDS and at.step < steps:
                    self._save()
                    saved = time.monotonic()
        return sum(losses) / len(losses)

    def _update(self, batches: Sequence[Sequence[Example[Any]]], done: float) -> float:
        """One step, on the mean loss of `batches`. `done` is the share of the run behind it."""
        warmup = self.recipe.warmup
        for group in self.optimiser.param_groups:  # up, then down to zero
            share = done / warmup if done < warmup else (1 - done) / (1 - warmup)
            group["lr"] = group["peak"] * share
        total = 0.0
        for examples in batches:
            batch = collate([w for example in examples for w in example.windows], self.device)
            loss = self.task.loss(batch, examples) / len(batches)
            self.scaler.scale(loss).backward()
            total += loss.item()
        if not math.isfinite(total) and not self.scaler.is_enabled():
            raise DivergenceError("The loss is no longer a number. Lower the learning rate.")
        self.scaler.unscale_(self.optimiser)
        nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        keep = min(self.recipe.averaging, self.at.updates / (self.at.updates + 9))
        for name, average in self.average.items():
            average.lerp_(self.weights[name].detach(), 1 - keep)
        return total

    def _validate(self, dev: Sequence[Any]) -> float:
        with self._averaged():
            fit = self.task.fit(TorchRunner(self.task.network, self.task.vocabulary), dev)
            if fit.score >= max(self.at.scores, default=-math.inf):
                self.best, self.at.settings = self._copy(), fit.settings
        self.at.scores.append(fit.score)
        return fit.score

    def _has_stalled(self) -> bool:
        scores, patience = self.at.scores, self.recipe.patience
        stalled = len(scores) > patience and max(scores[-patience:]) < max(scores)
        if stalled:
            _log.info("Stopping early: %d epochs brought no gain.", patience)
        return stalled

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        current = self._copy() if self.average else {}
        self._assign(self.average)
        yield
        self._assign(current)

    def _copy(self) -> dict[str, Tensor]:
        return {name: weight.detach().clone() for name, weight in self.weights.items()}

    @torch.no_grad()
    def _assign(self, values: dict[str, Tensor]) -> None:
        for name, value in values.items():
            self.weights[name].copy_(value)

    def _save(self) -> None:
        if not self.checkpoint:
            return
        states = {name: self.optimiser.state.get(weight) for name, weight in self.weights.items()}
        moments = {
            key: {name: state[key] for name, state in states.items() if state} for key in _MOMENTS
        }
        self.at.scaler = self.scaler.state_dict()
        groups = {"weights": dict[str, Tensor](self.weights), "average": self.average}
        self.checkpoint.save(self.at, groups | {"best": self.best} | moments)

    def _resume(self) -> Position:
        if not self.checkpoint or not (found := self.checkpoint.load()):
            return self.at
        self.at, groups = found
        groups = {key: {n: t.to(self.device) for n, t in groups[key].items()} for key in groups}
        self._assign(groups["weights"])
        self.average, self.best = groups.get("average", {}), groups.get("best", {})
        for name in groups.get("step", {}):
            self.optimiser.state[self.weights[name]] = {key: groups[key][name] for key in _MOMENTS}
        if self.at.scaler:
            self.scaler.load_state_dict(self.at.scaler)
        _log.info("Resuming after %d epochs and %d steps.", self.at.epoch, self.at.step)
        return self.at

"""The encoder that a run starts from: a pretrained one, or an earlier run's."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.utils import cached_file

from biosift.errors import InputError, ModelError
from biosift.runtime.folder import ModelFolder, bundled_names, is_model
from biosift.runtime.hub import hub_folder
from biosift.runtime.tasks import TASKS, can_do
from biosift.runtime.vocabulary import Vocabulary
from biosift.runtime.weights import merged_tensors, tokenizer_json
from biosift.training.recipe import Recipe, set_to

_log = logging.getLogger(__name__)

_DROPOUTS = ("hidden_dropout_prob", "dropout")
# Dropout inside attention would rule out the fused kernel, which is much faster on a CPU.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


@dataclass(frozen=True, slots=True)
class Start:
    """`layers` is a pretrained checkpoint's head, in order. `heads` is a same-task parent's."""

    name: str
    encoder: Any
    vocabulary: Vocabulary
    layers: list[nn.Linear] = field(default_factory=list)
    parent: ModelFolder | None = None
    heads: dict[str, Tensor] = field(default_factory=dict)


def load_start(recipe: Recipe) -> Start:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = recipe.encoder
    if name in bundled_names() or is_model(Path(name)):
        start = _from_parent(ModelFolder.open(name), recipe)
    else:
        try:
            start = _from_pretrained(name, recipe)
        except (OSError, ValueError, KeyError) as error:
            raise ModelError(
                f"The encoder {name} does not load: {str(error).splitlines()[0][:300]} Give a hub "
                "id or a folder of a BERT-style encoder, or a biosift model."
            ) from None
    # The tokeniser's own limit is often missing. RoBERTa keeps two positions for padding.
    limit = start.encoder.config.max_position_embeddings - 2
    if recipe.window > limit + 2 * (start.encoder.config.model_type in ("bert", "distilbert")):
        raise InputError(
            f"{name} cannot read {recipe.window} positions. Use {set_to('window', limit)}."
        )
    return start


def _from_parent(parent: ModelFolder, recipe: Recipe) -> Start:
    config = transformers.AutoConfig.for_model(**parent.config.encoder_config)
    encoder = transformers.AutoModel.from_config(_configured(config, recipe), dtype=torch.float32)
    _take_pooler(encoder)
    tensors = {name: torch.tensor(value) for name, value in merged_tensors(parent).items()}
    encoder.load_state_dict({name: tensors.pop(f"encoder.{name}") for name in encoder.state_dict()})
    own = {name: value for name, value in tensors.items() if not name.startswith("encoder.")}
    heads = own if can_do(parent.task, recipe.task) or can_do(recipe.task, parent.task) else {}
    vocabulary = Vocabulary(tokenizer_json(parent))
    return Start(parent.config.encoder, encoder, vocabulary, parent=parent, heads=heads)


def _from_pretrained(name: str, recipe: Recipe) -> Start:
    where: dict[str, Any] = {"cache_dir": hub_folder()}
    _log.info("Loading the encoder %s.", name)
    values, _ = transformers.PreTrainedConfig.get_config_dict(name, **where)
    if not values:
        raise OSError("it has no config.json.")
    values.setdefault("model_type", "bert")  # BioBERT's MNLI and SQuAD checkpoints lack it
    config = _configured(transformers.AutoConfig.for_model(**values), recipe)
    model, report = getattr(transformers, TASKS[recipe.task].loader).from_pretrained(
        name,
        config=config,
        dtype=torch.float32,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
        trust_remote_code=False,
        **where,
    )
    fresh = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    encoder = model.base_model
    pooler = _take_pooler(encoder, keep=not any("pooler" in key for key in fresh))
    inner = {id(module) for module in encoder.modules()}
    head = [
        module
        for key, module in model.named_modules()
        if isinstance(module, nn.Linear) and id(module) not in inner
        if f"{key}.weight" not in fresh
    ]
    if any("embeddings" in key or "layer" in key for key in fresh):
        raise ValueError("its weights do not fit its config.json.")
    label = Path(name).resolve().name if Path(name).is_dir() else name
    return Start(label, encoder, _vocabulary(name, config, where), layers=pooler + head)


def _vocabulary(name: str, config: Any, where: dict[str, Any]) -> Vocabulary:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, config=config, **where)
    options = cached_file(
        name, "tokenizer_config.json", _raise_exceptions_for_missing_entries=False, **where
    )
    if not options or "do_lower_case" not in json.loads(Path(options).read_text("utf-8")):
        # BERT's tokeniser lower-cases unless told otherwise, even with a cased vocabulary.
        special = ("[", "<")
        cased = any(t != t.lower() and not t.startswith(special) for t in tokenizer.get_vocab())
        if cased and getattr(tokenizer, "do_lower_case", False):
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, config=config, do_lower_case=False, **where
            )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("it has no tokenizer.json or vocab.txt.")
    return Vocabulary(tokenizer.backend_tokenizer.to_str())


def _configured(config: Any, recipe: Recipe) -> Any:
    if recipe.layers > config.num_hidden_layers:
        raise InputError(
            f"{recipe.encoder} has {config.num_hidden_layers} layers, so it cannot keep "
            f"{recipe.layers}. Lower `layers`."
        )
    config.num_hidden_layers = recipe.layers or config.num_hidden_layers
    for key in (*_DROPOUTS, *_ATTENTION_DROPOUTS):
        if hasattr(config, key):
            setattr(config, key, recipe.dropout if key in _DROPOUTS else 0.0)
    return config


def _take_pooler(encoder: Any, *, keep: bool = False) -> list[nn.Linear]:
    pooler = getattr(encoder, "pooler", None)
    if pooler is None:
        return []
    encoder.pooler = None
    return [getattr(pooler, "dense", pooler)] if keep else []

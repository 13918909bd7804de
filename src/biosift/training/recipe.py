"""Recipes: every choice of a training run, as a TOML file. docs/training.md explains the keys."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from biosift.errors import InputError, option
from biosift.files.decoding import decoded
from biosift.runtime.tasks import TASKS

RECIPES = Path(__file__).resolve().parents[1] / "recipes"

Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, lt=1)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Range(_Table):
    low: int | float
    high: int | float
    log: bool = False


class Recipe(_Table):
    format: Literal[1] = 1
    task: str
    encoder: str
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    epochs: Count = 1
    patience: Size = 4
    learning_rate: Weight = 5e-5
    head_learning_rate: Weight = 1e-3
    warmup: Share = 0.1
    weight_decay: Weight = 0.01
    dropout: Share = 0.1
    averaging: Share = 0.0
    lora_rank: Count = 0
    layers: Count = 0  # of the encoder, from the lowest; 0 keeps all
    frozen_layers: Count = 0  # from the lowest; they and the embeddings are not trained
    train_embeddings: bool = False
    window: Annotated[int, Field(ge=64, multiple_of=4)] = 192
    batch_tokens: Size = 600
    batch_size: Count = 0
    accumulate: Size = 1
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    search: dict[str, Range | Annotated[list[bool | int | float | str], Field(min_length=1)]] = {}

    def values(self) -> dict[str, Any]:
        """What a model folder records."""
        return self.model_dump(mode="json", exclude={"search"})

    def to_toml(self) -> str:
        return "".join(f"{key} = {to_toml(value)}\n" for key, value in self.values().items())


def to_toml(value: Any) -> str:
    """Spell a value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_toml(key)} = {to_toml(value[key])}" for key in value) + "}"
    return json.dumps(value, ensure_ascii=False)  # JSON's other values are valid TOML


class TriggerRecipe(Recipe):
    label_prefix: bool = True
    lcar: bool = True
    ltar: bool = True
    lcar_mean: bool = False
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.5
    activation: Literal["identity", "gelu", "tanh"] = "identity"
    crf: bool = True
    pack: bool = True
    entity_weight: Weight = 0.5
    word_dropout: Share = 0.0
    min_joined: Size = 5
    unlabelled: Weight = 2.0  # words drawn in each epoch for each annotated one, given teachers


class CorpusUse(_Table):
    """How a corpus is learned from. docs/training.md explains the keys."""

    share: Annotated[float, Field(gt=0, le=1)] = 1.0
    selective: bool = False
    focus: bool = False
    absent: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


class EventRecipe(TriggerRecipe):
    crf: Literal[True] = True
    argument_weight: Weight = 1.0
    head_dropout: Share = 0.15
    common_names: bool = False
    pairs: bool = False
    corpora: dict[str, CorpusUse] = {}  # by the name of a folder in the corpus's path

    def use(self, corpus: str) -> CorpusUse:
        return self.corpora.get(corpus, CorpusUse())


class PairRecipe(Recipe):
    snippets: Count = 0  # drawn from each question in each epoch; 0 takes all
    learned_pooling: bool = True


class IdealRecipe(PairRecipe):
    pooler: bool = True
    activation: Literal["relu", "sigmoid", "identity"] = "relu"
    loss: Literal["mse", "classification", "ranking"] = "mse"


class YesNoRecipe(PairRecipe):
    pooler: bool = True
    third_class: bool = False  # learn "does not say" from neutral NLI pairs, which else mean no


class SpanRecipe(PairRecipe):
    types: Annotated[list[Literal["factoid", "list"]], Field(min_length=1)] = ["factoid", "list"]
    tagging_weight: Weight = 1.0
    unanswerable: Share = 0.1


def load_recipe(
    task: str, name: str | Path | None = None, changes: Mapping[str, Any] | None = None
) -> Recipe:
    """Read a bundled recipe or a file. What it leaves out comes from the task's own recipe."""
    values = _read(RECIPES / f"{task}.toml")
    if name is not None:
        bundled = {file.stem: file for file in sorted(RECIPES.glob("*.toml"))}
        file = bundled.get(str(name).lower(), Path(name))
        if not file.is_file():
            names = [stem for stem, each in bundled.items() if _read(each)["task"] == task]
            raise InputError(f"There is no recipe {name}. Give a file, or {', '.join(names)}.")
        values |= _read(file)
    values |= changes or {}
    if isinstance(search := values.get("search"), dict):  # a key that the user sets stays set
        values["search"] = {key: search[key] for key in search if key not in (changes or {})}
    where = f"Recipe {name or task}"
    if values["task"] != task:
        raise InputError(f"{where} is for `train {values['task']}`, not `train {task}`.")
    return _validate(values, where)


def changed(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    return _validate(recipe.model_dump() | dict(changes), "The recipe")


def set_to(key: str, value: object) -> str:
    """Name a change of the recipe in a message."""
    return option("changes", {key: value})


def _validate(values: Mapping[str, Any], where: str) -> Recipe:
    kind: type[Recipe] = globals()[TASKS[values["task"]].recipe]
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"][:2]))
        if fault["type"] == "extra_forbidden":
            keys = ", ".join(kind.model_fields)
            raise InputError(f"{where}: there is no key {key}. The keys are {keys}.") from None
        if key == "format":
            raise InputError(f"{where} has a later format version. Upgrade biosift.") from None
        raise InputError(f"{where}: {key} cannot be {fault['input']!r}. {fault['msg']}.") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decoded(file.read_bytes()))
    except (ValueError, InputError) as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}. Correct it.") from None

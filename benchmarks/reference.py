"""A model folder's network in fp32, on PyTorch or ONNX Runtime, to compare the product with."""

from biosift.answers.answerer import Answerer
from biosift.answers.models.network import Network
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import Model, prepare

_ROLES = {"ideal": "ideal", "yesno": "yesno", "factoid": "spans", "list": "spans"}


def onnx_runner(folder, threads=None):
    return Model(prepare(folder, "fp32"), threads=threads)


def torch_runner(folder, **changes):
    """It pads windows of like length into batches, as a careful script would."""
    import torch

    from biosift.training.batches import TorchRunner
    from biosift.training.encoder import load_start
    from biosift.training.networks.biolsl import BioLSL
    from biosift.training.networks.pairs import PairScorer, SpanScorer
    from biosift.training.recipe import load_recipe

    values = folder.config.recipe | changes | {"encoder": str(folder.path)}
    recipe = load_recipe(folder.task, None, values)
    start = load_start(recipe)
    if folder.task in ("triggers", "events"):  # the trigger head alone
        network = BioLSL(start.encoder, start.vocabulary, folder.labels, recipe)
    elif folder.task == "spans":
        network = SpanScorer(start.encoder, [])
    else:
        network = PairScorer(start.encoder, [], pooler=recipe.pooler)
        network.dense = torch.nn.Linear(network.width, len(start.heads["dense.bias"]))
    own = network.state_dict()
    network.load_state_dict({name: start.heads.get(name, own[name]) for name in own})
    return TorchRunner(network, start.vocabulary)


def answerer_on(runner_of):
    """The bundled answerer, with each network run by `runner_of(folder)`."""
    folders = {role: ModelFolder.open(name) for role, name in _ROLES.items()}
    answerer = Answerer(folders, None, "cpu")
    for folder in {each.identity: each for each in folders.values()}.values():
        network = Network(runner_of(folder), folder.config.recipe, folder.config.settings)
        answerer._networks[folder.identity] = network
    return answerer

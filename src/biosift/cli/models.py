"""`biosift models`: list the bundled models, and fill the cache."""

from typing import Annotated

import typer

from biosift.cli.console import note
from biosift.cli.options import Device

command = typer.Typer(help="List the bundled models, or download them for use with no network.")


@command.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    from biosift.events.tags import event_types
    from biosift.files.cache import cache_folder
    from biosift.runtime.folder import BUNDLED, ModelFolder, bundled_names
    from biosift.runtime.model import is_prepared
    from biosift.runtime.tasks import TASKS

    rows = [("NAME", "USE", "BASE ENCODER", "DOWNLOAD", "READY")]
    for folder in map(ModelFolder.open, bundled_names()):
        types = f", {len(event_types(folder.labels))} types" if folder.labels else ""
        use = TASKS[folder.task].purpose + types
        size = f"{folder.config.base.size / 1e6:.0f} MB" if folder.config.base else "none"
        ready = "yes" if is_prepared(folder) else "no"
        rows.append((folder.name, use, folder.config.encoder, size, ready))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    note(f"\nModels with the same base share its download. The cache is {cache_folder()}.")
    note(f"Each model's data, licence and scores are in {BUNDLED / 'NAME' / 'README.md'}.")


@command.command()
def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL]...", help="Names, folders or hub ids.", show_default="all"),
    ] = None,
    device: Device = "auto",
) -> None:
    """Fill the cache (BIOSIFT_CACHE), which then works with no network, and read-only."""
    from biosift.files.cache import cache_folder, entry_path
    from biosift.names import lexicon
    from biosift.runtime.folder import ModelFolder, bundled_names
    from biosift.runtime.hardware import offers_cuda
    from biosift.runtime.model import prepare

    folders = [ModelFolder.open(name) for name in names or bundled_names()]
    entry_path("any").parent.mkdir(parents=True, exist_ok=True)
    for folder in folders:
        built = prepare(folder)
        if built != entry_path(built.name):  # the warning has said why
            raise typer.Exit(1)
        if device == "cuda" or offers_cuda(device):
            prepare(folder, "fp16")
        note(f"{folder.name} is ready.")
    if any(folder.heads for folder in folders):
        lexicon.bundled()
    note(f"The cache is {cache_folder()}.")

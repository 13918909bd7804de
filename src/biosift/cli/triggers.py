"""`biosift triggers`: find the words that signal biological events."""

from biosift.cli.extraction import RunOptions, extract
from biosift.cli.inputs import InputOptions
from biosift.cli.options import ModelOption


def command(reading: InputOptions, run: RunOptions, model: ModelOption = "cg") -> None:
    """Find the words that signal biological events, and give each its type."""
    extract(reading, run, model, events=False)

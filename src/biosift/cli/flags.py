"""The parameters that the package's messages name, worded as the command line's flags."""

from biosift.errors import reworded

# Any other parameter is its own name with dashes.
_FLAGS = {
    "format": "--from",
    "write.format": "--to",
    "destination": "-o",
    "output": "-o",
    "model": "-m",
    "types": "--type",
    "evaluate.types": "--types",
    "evaluate.models": "--model",
    "years": "--year",
    "changes": "--set",
    "annotate.model": "biosift index --annotate --library FILE -m",
}


def with_flags(message: str) -> str:
    return reworded(message, _flag)


def _flag(name: str, value: str | None) -> str:
    dashed = name.rpartition(".")[2].replace("_", "-")
    if value == "False":
        return f"--no-{dashed}"
    flag = _FLAGS.get(name, f"--{dashed}")
    if value and value.startswith("{"):  # as in {'window': 256}
        value = value.strip("{}").replace("'", "").replace(": ", "=")
    return flag if value in (None, "True") else f"{flag} {value}"

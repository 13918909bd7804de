import warnings
from dataclasses import dataclass

import pytest

from biosift.cli.flags import with_flags
from biosift.formats.readers import Tally, read


@dataclass
class Reading:
    documents: list
    tally: Tally
    said: str

    @property
    def ids(self):
        return [document.id for document in self.documents]

    @property
    def texts(self):
        return [document.text for document in self.documents]


@pytest.fixture(scope="session")
def read_all():
    def run(*paths, **options):
        tally = Tally()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            documents = list(read(*paths, tally=tally, **options))
        said = with_flags("\n".join(str(warning.message) for warning in caught))
        return Reading(documents, tally, said)

    return run


@pytest.fixture(scope="session")
def load(tmp_path_factory, read_all):
    """Save some content under a name that says nothing of its format, and read it."""
    folder = tmp_path_factory.mktemp("exports")

    def run(content, name="export.txt", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_all(folder / name, **options)

    return run

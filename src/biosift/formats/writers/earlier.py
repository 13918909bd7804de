"""Telling an earlier output, which a rerun may replace, from a user's file of the same name."""

import gzip
import re
import zipfile
import zlib
from pathlib import Path

from biosift.files.limits import MAX_RECORD
from biosift.formats.writers import is_zipped

# PubTator has no place for a mark, so such a file always counts as the user's.
_OPENING = re.compile(
    rb"""(?x)
    \Z                                                                    # nothing to lose
    | \{"id":\ .*(?:"model":\ \{"name":\ "[^"]*",\ "identity":\ "|"deleted":\ true\}\n)
    | \{(?:"id":\ "[^"]*",\ )?"agent":\ ".*",\ "effect":\ "               # relations
    | \xef\xbb\xbfid[,\t]type[,\t]trigger[,\t](?:sentence|event)[,\t]     # CSV and TSV
    | \xef\xbb\xbf(?:id[,\t])?agent[,\t]effect[,\t]target[,\t]
    | .*\ \((?:no|\d+)\ (?:trigger|event)s?(?:,\ [\w\ ]+)*\)\n            # highlighted text
    | Agent\ +Effect\ +Target\ +(?:Score|Papers)\b                        # their table
    | (?:.*\n){0,4}\s*<desc>biosift                                       # GraphML
    | \{"source":\ "biosift"                                              # BioC JSON
    | (?:.*\n){2}<collection><source>biosift<                             # BioC XML
    | <!DOCTYPE\ html>\n(?:.*\n){0,9}<title>.*\ biosift</title>
    """
)


def is_earlier_output(path: Path) -> bool:
    try:
        with gzip.open(path) if is_zipped(path) else path.open("rb") as file:
            opening = file.readline(MAX_RECORD) + file.read(2_000)
            if not opening.startswith(b"PK\x03\x04"):
                return bool(_OPENING.match(opening))
            with zipfile.ZipFile(file) as book, book.open("docProps/core.xml") as properties:
                return b"<dc:creator>biosift<" in properties.read(10_000)
    except (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False

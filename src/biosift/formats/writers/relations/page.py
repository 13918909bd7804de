"""One HTML file with the relations, their sentences and filters. It loads nothing else."""

import base64
import hashlib
from typing import TextIO

from biosift.formats.writers.relations.findings import Findings, pieces, remarks
from biosift.formats.writers.report import asset, templates


def write(findings: Findings, file: TextIO) -> None:
    script = asset("relations.js")
    page = templates().get_template("relations.html")
    file.writelines(
        page.generate(
            findings=findings,
            pieces=pieces,
            remarks=remarks,
            style=asset("hues.css", "report.css", "relations.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )

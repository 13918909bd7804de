"""Take the README's picture: the Relations view, with the bundled model and a real Chromium.

    python benchmarks/screenshot.py PAPERS [--containing REGEX] [--name VEGF] [-o PICTURE]

PAPERS is SciFact's corpus.jsonl, whose abstracts are indexed first, or a library.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright
from server import serving

import biosift

MOST_BYTES = 200_000
DEFAULT = Path(__file__).resolve().parents[1] / "docs" / "screenshot.png"


def abstracts(corpus, pattern):
    for record in map(json.loads, corpus.read_bytes().splitlines()):
        text = f"{record['title']}\n{' '.join(map(str.strip, record['abstract']))}"
        if re.search(pattern, text):
            yield biosift.Document(str(record["doc_id"]), text, meta={"title": record["title"]})


def photograph(library, name, path):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with serving("--library", library) as (_, url), sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--no-proxy-server", "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        page = browser.new_page(viewport={"width": 1200, "height": 950})
        page.set_default_timeout(120_000)
        page.goto(f"{url}#relations?{urlencode({'name': name})}")
        page.wait_for_selector("#picture .arrow")
        page.screenshot(path=path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("papers", type=Path)
    parser.add_argument("--containing", default="", help="Index only the abstracts that match.")
    parser.add_argument("--name", default="VEGF")
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = options.papers
        if library.suffix == ".jsonl":
            library = Path(folder, "papers.db")
            biosift.Library(library).add(abstracts(options.papers, options.containing))
        photograph(library, options.name, options.output)
    size = options.output.stat().st_size
    print(f"{options.output}: {size:,} bytes")
    sys.exit(size > MOST_BYTES)


if __name__ == "__main__":
    main()

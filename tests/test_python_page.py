"""The examples of docs/python.md, run in order."""

import re
from importlib.util import find_spec
from pathlib import Path

import openpyxl

import biosift

PAGE = (Path(__file__).resolve().parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
GOLD = {
    "txt": "VEGF induces angiogenesis.",
    "a1": "T1\tGene_or_gene_product 0 4\tVEGF\n",
    "a2": "T2\tPositive_regulation 5 12\tinduces\n"
    "T3\tBlood_vessel_development 13 25\tangiogenesis\n"
    "E1\tPositive_regulation:T2 Cause:T1 Theme:E2\nE2\tBlood_vessel_development:T3\n",
}


def test_every_public_name_is_on_the_page():
    assert [name for name in biosift.__all__ if f"`{name}`" not in PAGE] == []


def test_the_examples_run_and_give_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("papers", "gold"):
        Path(folder).mkdir()
    Path("papers/a.txt").write_text("Sunitinib inhibits angiogenesis.")
    Path("papers/b.txt").write_text("VEGF induces angiogenesis.")
    for suffix, content in GOLD.items():
        Path(f"gold/a.{suffix}").write_text(content)

    names = {}
    for example in re.findall(r"(?s)```python\n(.*?)```", PAGE):
        if "biosift.train" not in example or find_spec("torch"):
            exec(example, names)

    assert "inhibits" in str(list(openpyxl.load_workbook("events.xlsx")["Events"].values))
    assert names["second"].text == "TNF induces apoptosis."
    assert [trigger.text for trigger in names["deaths"].triggers] == ["apoptosis"]
    assert list(names["table"]["effect"]) == ["decreases", "increases"]
    assert (names["changes"].added, names["reply"].exact[0].text) == (2, "yes")
    assert names["scores"].f1 == 1
    assert names["named"] == ("encoding",)
    assert not find_spec("torch") or names["ours"]("Cells grow.").provenance.events

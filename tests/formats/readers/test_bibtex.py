import pytest

from biosift.files.limits import MAX_LATEX


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"{VEGF} fell by 40% in R&D at site #2", "VEGF fell by 40% in R&D at site #2"),
        (r"{A} dose cost $5 to $10, or US$ 3", "A dose cost $5 to $10, or US$ 3"),
        (r"5$\times$10$^{6}$ cells, Ca$^{2+}$, CO$_2$", "5×10^6 cells, Ca2+, CO2"),
        (r"p$<$0.05 and p{\textless}0.01 in H\textsubscript{2}O", "p<0.05 and p<0.01 in H2O"),
        (r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} grew", "E. coli grew"),
        (r"\emph{In} Fig.~1, ~50\% of {[}3H]", "In Fig. 1, ~50% of [3H]"),
        (r"{\'E}mile's na\"{\i}ve $\beta$-cells", "Émile's naïve β-cells"),
        (r"TGF-$\beta$ and {IL}\_6 at 37$^\circ$C", "TGF-β and IL_6 at 37°C"),
        (r"NF-$\upkappa$B, TNF-{\textalpha}, $\Updelta$F, 5{\textpercent}", "NF-κB, TNF-α, ΔF, 5%"),
        (r"\texttt{a} \mbox{b} \href{u}{c} {\it d} \textsc{e} $\mathit{f}$", "a b c d e f"),
        (r"{TNF}-\ensuremath{\alpha} in 5'-UTR", "TNF-α in 5'-UTR"),
    ],
)
def test_latex_becomes_text_and_bare_signs_stay(load, latex, text):
    assert load(f"@article{{a,\n title = {{{latex}}}\n}}").texts == [text]


def test_the_ways_of_writing_an_entry_are_read(load):
    result = load(
        '% Encoding: UTF-8\n@String{eye = "Eye"}\n'
        '@article{a, title = "A", journal = eye # " Notes", date = {2020-03}}'
        "@article{a, title = {B}, title = {Again}, eprinttype = {pubmed}, eprint = {5}}\n"
        "@article{\n title = {C}, subtitle = {c},\n% doi = {10.1000/old},\n}\n"
        "@misc(d e, title = {D}, note = {PMID: 6})\n"
    )
    assert (result.texts, result.said) == (["A", "B", "C: c", "D"], "")
    assert result.ids == ["export-1", "5", "export-3", "6"]
    assert [result.documents[0].meta[key] for key in ("journal", "year")] == ["Eye Notes", 2020]


@pytest.mark.parametrize(
    ("title", "cause"), [("{B", "braces"), ("x" * (MAX_LATEX + 1), "over the limit")], ids="ab"
)
def test_a_bad_entry_costs_only_itself(load, title, cause):
    result = load("".join(f"@article{{k,\n title = {{{t}}}\n}}\n" for t in ("A", title, "C")))
    assert (result.texts, result.tally.skipped) == (["A", "C"], 1)
    assert "line 4" in result.said
    assert cause in result.said


def test_prose_that_quotes_an_entry_stays_whole(load):
    text = "VEGF binds. Cite us as follows:\n\n@article{a,\n title = {On VEGF}\n}\n"
    assert load(text).texts == [text]

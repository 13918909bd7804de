import pytest

from biosift.errors import InputError

SCAN = "q 600 0 0 790 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def page(*lines):
    return "BT /F1 10 Tf 12 TL 50 740 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F1 3 0 R>>>>>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode()


def test_words_and_sentences_are_joined_across_lines_and_pages(load):
    first = page(
        "Results",
        "In every eye that we examined there was angio-",
        "genesis, and all of it turned out to be hypoxia-",
        "induced. Growth was stopped by a drug against",
        "VEGF and also by a second one that blocks IL-",
        "6 in the retina, where it prevented the phosphory-",
        "1",
    )
    result = load(pdf(first, page("lation of STAT3.", "2")), "paper.txt")
    assert result.ids == ["paper"]
    assert result.texts == [
        "Results\nIn every eye that we examined there was angiogenesis, and all of it turned out "
        "to be hypoxia-induced. Growth was stopped by a drug against VEGF and also by a second one "
        "that blocks IL-6 in the retina, where it prevented the phosphorylation of STAT3."
    ]


def test_a_numbered_heading_stands_alone_after_a_full_line(load):
    lines = ("All of the vessels that we had stained grew again.", "2.1 Methods", "We used mice.")
    assert load(pdf(page(*lines))).texts == ["\n".join(lines)]


@pytest.mark.parametrize("content", [SCAN, f"{SCAN} {page('Library copy')}", ""])
def test_a_scan_gets_a_message(load, content):
    with pytest.raises(InputError, match=r"scan.*OCR"):
        load(pdf(content), "scan.pdf")


def test_a_scanned_page_among_others_is_named(load):
    result = load(pdf(page("VEGF binds."), SCAN), "mixed.pdf")
    assert result.texts == ["VEGF binds."]
    assert "page 2" in result.said


def test_a_broken_download_gets_a_message(load):
    with pytest.raises(InputError, match="not a whole PDF"):
        load(pdf(page("VEGF binds."))[:60], "paper.pdf")
    with pytest.raises(InputError, match="web page"):
        load("<!DOCTYPE html><html>Sign in</html>", "paper.pdf")


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (("https://doi.org/", "10.1000/a.1 Received in May"), "10.1000/a.1"),
        (("DOI: 10.1000/", "a.1"), "10.1000/a.1"),
        (("doi:10.1000/s123-020-", "0042-7 and more"), "10.1000/s123-020-0042-7"),
        (("(doi:10.1000/a.1).", "2020 was a wet year."), "10.1000/a.1"),
        (("doi:10.1000/a.1.", "2020 was a wet year."), "10.1000/a.1"),
        (("doi:10.1000/a.1", "12345"), "10.1000/a.1"),
    ],
)
def test_a_doi_is_joined_across_lines_only_where_it_is_unfinished(load, lines, doi):
    assert load(pdf(page(*lines))).documents[0].meta["doi"] == doi


@pytest.mark.parametrize("count", [2, 5])
def test_a_running_head_goes_wherever_its_number_stands_but_captions_stay(load, count):
    pages = [
        page(
            f"Lee et al. / Eye Notes 12 (2020) {301 + n} www.example.org",
            *(f"The {word} of mouse {'abcde'[n]} grew." for word in ("eye", "ear", "toe")),
            f"Figure {n + 1} Vessels of the retina, stained",
        )
        for n in range(count)
    ]
    [text] = load(pdf(*pages)).texts
    assert (text.count("Eye Notes"), text.count("Figure"), text.count("grew")) == (
        1,
        count,
        3 * count,
    )

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.formats.readers.standoff import read_corpus
from biosift.text.sentences import split_sentences
from biosift.text.words import split_words

PIECES = [*"aB1. \n\r()[]?-,\u200b\u0301\U0001d6fc\xa0\x85", "et al.", "Fig.", "The ", "RESULTS:"]
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join) | st.text()
LONG_LINE = "binds its partner in the cytoplasm" + " and in the nucleus" * 20 + "."


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Smith et al. [2004] found that it binds.",
        "Smith et al. (2004) found that it binds.",
        "It grows in E. coli and in S. Typhimurium alike.",
        "P. syringae pv. tabaci infects tobacco.",
        "Growth stops (Fig. 2) at once, as Figs. S1 and S2 show.",
        "Mice received i.v. LPS at 2.5 mg/kg.",
        "Kinases, e.g. MKK3 vs. MKK6, differ.",
        "It was named by Arthur C. Alport in the U.S. Army.",
        "The variants p.Val7Met and c.19G>A are in org.Hs.eg.db.",
        "See Lee, J. Biol. Chem. 270, 1063 for details.",
        "The kinase is needed for the\nVEGF response and it\r\nbinds actin.",
        "It grows in E.\ncoli.",
    ],
)
def test_abbreviations_and_wrapped_lines_do_not_end_a_sentence(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "marked",
    [
        "VEGF rose. |p53 fell. |mRNA was stable. |c-kit was lost. |β-catenin moved.",
        "They have CF. |Lungs fail. |Cells make NO. |Vessels relax.",
        "It binds protein S. |Clots form.",
        "It was shown by Lee et al. |We confirm it.",
        "Tumours shrank.|RESULTS: Mice lived.|Results: Rats too.",
        "Pitolisant: a review.|Pitolisant (Wakix) is a drug.",
        "A study of the integrin promoter. \n|alpha 4 integrins mediate adhesion.",
        "A study of two genes.\n|rho genes are conserved.",
        "A study of a small GTPase\n|rho " + LONG_LINE,
        "Signals in tumours\n|beta-catenin moves.",
        "CONCLUSION\n|mmquant counts reads.",
        "a heading\r\n\r\n|and its text",
        "1. Cells died. |2. Mice lived.",
        "It causes cancer.12,14 |Drugs exist.",
        'Does it bind? |He said "no." |Then it did!',
    ],
)
def test_sentences_end_at_the_marks(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_wrapped_paragraph_is_not_cut_before_a_gene_name():
    text = (
        "Cells that were starved of oxygen for two days and were then fed\n"
        "with serum from the same animals made more of the growth factor\n"
        "VEGF than the controls did."
    )
    assert sentences(text) == [text]


def test_a_long_list_of_citations_stays_in_its_sentence():
    text = "It binds [" + ", ".join(["Lee et al. 2004", "12", "3-5"] * 5_000) + "] in vivo."
    assert sentences(text + " It ends.") == [text, "It ends."]


@given(TEXTS)
def test_sentences_are_in_order_and_cover_all_but_white_space(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(piece and piece == piece.strip() for piece in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_words_split_at_punctuation_and_keep_their_marks():
    text = "IL-2/4 up\u00adregulates cafe\u0301 \U0001d6fc1\u200b x_y"
    assert [text[start:end] for start, end in split_words(text)] == [
        *("IL", "-", "2", "/", "4", "up\u00adregulates", "cafe\u0301", "\U0001d6fc1"),
        *("x", "_", "y"),
    ]


@given(TEXTS)
def test_words_are_in_order_and_hold_every_letter(text):
    spans = split_words(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    words = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalnum, words)) == list(filter(str.isalnum, text))
    assert not any(map(str.isspace, words))


def test_no_gold_trigger_is_cut(shared):
    documents = read_corpus(shared / "events" / "mlee" / "train")
    assert len(documents) == 131
    for document in documents:
        spans = split_sentences(document.text)
        for trigger in document.triggers:
            assert any(start <= trigger.start and trigger.end <= end for start, end in spans)

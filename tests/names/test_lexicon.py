import lzma
import sys
from pathlib import Path

import pytest

from biosift.names.index import NameIndex, NameRecord, write_index
from biosift.names.lexicon import DATA, VOCABULARIES, Lexicon, additions, bundled, unpacked

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

import build_lexicon


def descriptor(id, name, tree, terms=(), number="0"):
    terms = "".join(f"<Term><String>{each}</String></Term>" for each in (name, *terms))
    return (
        f"<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>"
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>"
        f'<ConceptList><Concept PreferredConceptYN="Y"><RegistryNumber>{number}</RegistryNumber>'
        f"<TermList>{terms}</TermList></Concept></ConceptList></DescriptorRecord>"
    )


# Invented records, in the layouts of the providers' own files.
PROVIDERS = {
    "hgnc_complete_set.txt": (
        "hgnc_id\tsymbol\tname\tlocus_type\tstatus\talias_symbol\tprev_symbol\tentrez_id\tmgd_id\n"
        'HGNC:1\tQUXA\tquxin A\tgene with protein product\tApproved\t"QA1|ZORB"\tQUX\t11\tMGI:5\n'
        "HGNC:2\tQUXB\tquxin B\tgene with protein product\tApproved\t\tZORB\t12\t\n"
        "HGNC:3\tGONE\tgone\tunknown\tEntry Withdrawn\t\t\t13\t\n"
    ),
    "MRK_List2.rpt": (
        "MGI Accession ID\tMarker Symbol\tStatus\tMarker Synonyms (pipe-separated)\n"
        "MGI:5\tQuxm1\tO\twobbly\n"
    ),
    "desc2026.xml": "<DescriptorRecordSet>"
    + descriptor("D1", "Zorbatinib Mesylate", "D02.1")
    + descriptor("D2", "Quxosis", "C01.1", ["Qux Fever"])
    + descriptor("D3", "Quxus minor", "B01.1", number="txid77")
    + "</DescriptorRecordSet>",
    "supp2026.xml": (
        "<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI>"
        "<SupplementalRecordName><String>ZB-7 compound</String></SupplementalRecordName>"
        "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D1"
        "</DescriptorUI></DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>"
        "</SupplementalRecord></SupplementalRecordSet>"
    ),
    "mondo.obo": (
        "format-version: 1.2\n\n[Term]\nid: MONDO:1\nname: qux disease\n"
        'synonym: "quxemia" EXACT []\n'
        'synonym: "malaise" RELATED []\nxref: MESH:D2 {source="MONDO:equivalentTo"}\n'
    ),
    "grounding_map.csv": "quxins,FPLX,QUX,,\n",
    "relations.csv": "HGNC,QUXA,isa,FPLX,QUX\nHGNC,QUXB,isa,FPLX,QUX\n",
    "drugbank vocabulary.csv": "DrugBank ID,Common name,Synonyms\nDB1,Zorbatinib,Zorvec | Zorbex\n",
}
ABSTRACT = "1|t|Wobbles here.\n1|a|More.\n1\t0\t7\tWobbles\tDisease\tD2\n"


def test_the_script_builds_a_lexicon_from_the_providers_files(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path / "cache"))
    for name, text in PROVIDERS.items():
        (tmp_path / name).write_text(text)
    for corpus in ("biored", "bc5cdr", "ncbi-disease", "nlm-gene"):
        (tmp_path / corpus).mkdir()
        (tmp_path / corpus / "train.pubtator").write_text(ABSTRACT)
    build_lexicon.main([f"--{each}={tmp_path}" for each in ("vocabularies", "corpora", "output")])
    lexicon = Lexicon([unpacked(tmp_path / name) for name in ("usage.tsv.xz", VOCABULARIES)])
    expected = {
        "zorb": {("ncbigene:11", "alias"), ("ncbigene:12", "former")},
        "quxm1": {("ncbigene:11", "mouse")},
        "quxins": {("fplx:QUX", "curated")},
        "zorvec": {("mesh:D1", "drug")},
        "zb7": {("mesh:C1", "alias")},
        "quxfever": {("mesh:D2", "synonym")},
        "quxemia": {("mesh:D2", "mondo")},
        "wobbles": {("mesh:D2", "1")},  # one abstract, although four corpora hold it
        "qminor": {("ncbitaxon:77", "alias")},
        "gone": set(),
        "malaise": set(),
    }
    found = {
        key: {(s.identifier, s.source) for s in lexicon.senses("key", key)} for key in expected
    }
    assert found == expected
    assert lexicon.members("fplx:QUX") == {"ncbigene:11", "ncbigene:12"}
    assert lexicon.concept("ncbigene:11").namesakes == ("fplx:QUX",)


def test_a_changed_lexicon_is_unpacked_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path / "cache"))
    for name in ("Quxin", "Zörb"):
        line = NameRecord("x:1", "gene", name, {}, [("name", name)]).to_line()
        (tmp_path / VOCABULARIES).write_bytes(lzma.compress(line.encode()))
        assert Lexicon([unpacked(tmp_path / VOCABULARIES)]).concept("x:1").name == name


def test_names_that_share_a_checksum_stay_apart(tmp_path):
    twins = ("plumless", "buckeroo")  # their CRC-32 is the same
    write_index(
        (NameRecord(f"x:{n}", "gene", n, {}, [("name", n)]).to_line() for n in twins), tmp_path
    )
    assert [each.written for each in NameIndex(tmp_path).senses("key", "plumless")] == ["plumless"]


@pytest.mark.parametrize("kind", ["condition", "process", "gene", "chemical", "disease"])
def test_each_addition_bears_the_vocabulary_s_own_name_for_its_identifier(kind):
    vocabularies = Lexicon([unpacked(DATA / VOCABULARIES)])
    for record in (each for each in additions() if each.kind == kind and each.identifier != "none"):
        assert bundled().concept(record.identifier)
        if known := vocabularies.concept(record.identifier):
            assert record.name in ("", known.name)


def test_the_lexicon_keeps_to_its_budget():
    assert sum(file.stat().st_size for file in DATA.iterdir()) <= 10_000_000

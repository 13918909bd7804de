import pytest

from biosift.errors import InputError
from biosift.files.decoding import decoded, encoded, is_valid, repaired, require_valid


@pytest.mark.parametrize("saved", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", ["utf-8-sig", "utf-8", "cp1252"])
def test_a_byte_order_mark_settles_the_encoding(saved, named):
    assert decoded("\ufeffTNF-α".encode(saved), named) == "TNF-α"


@pytest.mark.parametrize("name", ["latin-1", "cp437", "mac_roman", "utf-32", "utf-7", "cp500"])
def test_any_codec_of_python_can_be_named(name):
    assert decoded("café".encode(name), name) == "café"


def test_latin_1_is_not_taken_for_cp1252_as_browsers_do():
    assert decoded(b"\x80", "latin-1") == "\x80"


@pytest.mark.parametrize("name", ["utf-8", "klingon", "hex"])
def test_bad_bytes_and_unknown_codecs_name_the_parameter(name):
    with pytest.raises(InputError) as failure:
        decoded(b"caf\xe9", name)
    assert failure.value.parameters == ("encoding",)


def test_half_a_character_is_found_repaired_or_escaped():
    assert is_valid({"a": ["é", 1, None, ("\U0001d6fc",)]})
    assert not is_valid({"a": [{"\udc80": 1}]})
    assert (repaired("a\ud800b"), encoded("é\ud800")) == ("a\ufffdb", b"\xc3\xa9\\ud800")
    with pytest.raises(InputError, match="The question is not valid Unicode"):
        require_valid("Why\ud800?", "The question")

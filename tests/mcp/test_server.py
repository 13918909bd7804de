import asyncio
import os
import sys
from dataclasses import replace

import pytest
from mcp import Client, StdioServerParameters

from biosift import Library
from biosift.cli import mcp as command
from biosift.errors import reworded
from biosift.mcp.server import LibraryServer


@pytest.fixture
def library(tmp_path, denial):
    """Five papers: one denies that aspirin inhibits VEGFA, and the others assert it."""
    text = denial.text.replace("did not", "did too")
    asserting = replace(
        denial,
        text=text,
        events=tuple(replace(each, negated=False) for each in denial.events),
        relations=tuple(replace(each, negated=False) for each in denial.relations),
    )
    papers = [
        replace(
            each,
            id=f"p{n}",
            text=f"{each.text} Study {n}.",
            sentences=(*each.sentences, (62, 70)),
            meta={"title": f"Study {n}", "doi": f"10.1000/x{n}", "year": 2020 + n},
        )
        for n, each in enumerate([denial, *[asserting] * 4])
    ]
    with Library(tmp_path / "my.db") as made:
        made.add(papers)
        yield made


def session(server, *calls):
    """Make each (tool, arguments) call through the SDK's client. An error becomes its text."""

    async def talk():
        async with Client(server) as client:
            replies = [await client.call_tool(*each) for each in calls]
            return (await client.list_tools()).tools, replies

    tools, replies = asyncio.run(talk())
    return tools, [r.content[0].text if r.is_error else r.structured_content for r in replies]


@pytest.fixture
def call(library):
    return lambda tool, **arguments: session(LibraryServer(library), (tool, arguments))[1][0]


def test_the_command_serves_four_read_only_tools_over_stdio(library):
    before = library.path.read_bytes()
    arguments = ["-m", "biosift", "mcp", "--library", str(library.path), "--threads", "1"]
    tools, (found, rows, reply, paper) = session(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)),
        ("search", {"query": "aspirin", "years": 2020}),
        ("relations", {"target": "VEGF", "effect": "decreases", "asserted": True}),
        ("ask", {"question": "Does aspirin inhibit VEGFA expression?"}),
        ("get_document", {"id": "p0"}),
    )
    assert [tool.name for tool in tools] == ["search", "relations", "ask", "get_document"]
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    denied = "Aspirin did not inhibit VEGFA expression."
    assert [(each["id"], each["sentence"]) for each in found["results"]] == [("p0", denied)]
    assert [row["id"] for row in rows["results"]] == ["p1", "p2", "p3", "p4"]
    [answer] = reply["results"]
    assert answer["text"] == "yes" and answer["evidence"]
    assert all(each["sentence"] in library[each["id"]].text for each in answer["evidence"])
    assert (paper["title"], paper["results"][0]["sentence"]) == ("Study 0", denied)
    assert library.path.read_bytes() == before


@pytest.mark.parametrize(
    ("tool", "arguments", "total"),
    [
        ("search", {"entity": "acetylsalicylic acid"}, 5),
        ("search", {"query": "MDM2", "documents": True}, 5),
        ("relations", {"agent": "aspirin"}, 5),
        ("get_document", {"id": "10.1000/X3"}, 3),
    ],
)
def test_pages_add_up_to_the_whole(call, tool, arguments, total):
    whole, paged, offset = call(tool, **arguments), [], 0
    while offset is not None:
        page = call(tool, **arguments, offset=offset, limit=2)
        assert 1 <= len(page["results"]) <= 2
        paged, offset = paged + page["results"], page["next_offset"]
    assert paged == whole["results"] and len(paged) == whole["total"] == page["total"] == total
    assert all(each["sentence"] for each in paged)
    assert call(tool, **arguments, offset=50)["results"] == []


def test_a_paper_is_cited_by_its_matching_sentence(call):
    [first] = call("search", query="MDM2", documents=True, limit=1)["results"]
    assert (first["sentence"], first["start"], first["end"]) == ("TP53 may bind MDM2.", 42, 61)
    assert first["link"] == "https://doi.org/10.1000/x0"


def test_a_denial_is_unmistakable(call):
    [found] = call("search", query="not", events=True)["results"]
    assert found["events"][0]["negated"] and " NOT " in found["events"][0]["event"]
    assert found["entities"][1]["identifier"] == "ncbigene:7422"
    assert call("get_document", id="p0", events=True)["results"][0]["events"] == found["events"]
    assert call("relations", agent="aspirin", years="2020")["results"][0]["negated"] is True


def test_a_group_quotes_a_few_sentences_on_each_side(call):
    [group] = call("relations", agent="aspirin", group=True)["results"]
    assert (group["papers_for"], group["papers_against"], group["disputed"]) == (4, 1, True)
    assert {side: len(quoted) for side, quoted in group["evidence"].items()} == {
        "for": 3,
        "against": 1,
    }


def test_an_unknown_name_comes_back_as_a_note(call):
    found = call("relations", agent="aspirim")
    assert found["results"] == [] and "nearest names are: Aspirin" in found["notes"][0]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {"query": "a", "year": 2020}, "no parameter 'year'. It takes query, types"),
        ("search", {"query": "a", "limit": 101}, "less than or equal to 100"),
        ("search", {"query": "a", "years": "lately"}, "lately"),
        ("relations", {"effect": "inhibits"}, "'decreases'"),
        ("get_document", {"id": "aspirin"}, "No paper has the id, PMID or DOI 'aspirin'"),
    ],
)
def test_a_bad_call_is_an_error_that_names_its_cause(call, tool, arguments, message):
    assert message in call(tool, **arguments)


def test_a_library_without_relations_says_what_its_owner_can_run(tmp_path, denial):
    with Library(tmp_path / "plain.db") as plain:
        plain.add([denial.without_predictions()], triggers=False)
        server = LibraryServer(plain, lambda message: reworded(message, command._advice))
        assert "biosift index --annotate" in session(server, ("relations", {}))[1][0]


def test_a_missing_library_is_an_error_and_is_not_made(cli, tmp_path):
    result = cli("mcp", "--library", tmp_path / "none.db")
    assert (result.status, result.out) == (1, "") and "none.db" in result.err
    assert not (tmp_path / "none.db").exists()

"""GraphML and SIF, for Cytoscape. An edge is a group that some paper asserts."""

from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from biosift.formats.relation_groups import RelationGroup, grouped, node
from biosift.formats.writers.relations.findings import Findings
from biosift.formats.writers.rows import cell

# Cytoscape takes `name` for a node's label, and `interaction` for an edge's type.
_KEYS = {
    "node": {"name": "string", "identifier": "string", "type": "string"},
    "edge": {
        "interaction": "string",
        "effect": "string",
        "aspect": "string",
        "papers_for": "int",
        "papers_against": "int",
        "score": "double",
        "ids": "string",
        "sentence": "string",
    },
}


def write_sif(findings: Findings, file: TextIO) -> None:
    """Write SIF, with tabs between the fields so that a name may hold spaces."""
    lines = (map(cell, (each.agent, _interaction(each), each.target)) for each in _edges(findings))
    file.writelines(dict.fromkeys("\t".join(line) + "\n" for line in lines))


def write_graphml(findings: Findings, file: TextIO) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    file.write("<desc>biosift relations</desc>\n")
    for domain, keys in _KEYS.items():
        for name, type in keys.items():
            file.write(f'<key id="{name}" for="{domain}" attr.name="{name}" attr.type="{type}"/>\n')
    file.write('<graph id="relations" edgedefault="directed">\n')
    edges, ids = _edges(findings), dict[str, str]()
    for each in edges:
        for name, identifier, type in _ends(each):
            if (key := node(name, identifier)) not in ids:
                ids[key] = f"n{len(ids) + 1}"
                data = _data(name=name, identifier=identifier, type=type)
                file.write(f"<node id={quoteattr(ids[key])}>{data}</node>\n")
    for number, each in enumerate(edges, 1):
        source, target = (ids[node(name, identifier)] for name, identifier, _ in _ends(each))
        data = _data(
            interaction=_interaction(each),
            effect=each.effect,
            aspect=each.aspect,
            papers_for=each.papers_for,
            papers_against=each.papers_against,
            score=each.score,
            ids="; ".join(each.ids_for),
            sentence=each.sentence,
        )
        file.write(f'<edge id="e{number}" source="{source}" target="{target}">{data}</edge>\n')
    file.write("</graph>\n</graphml>\n")


def _edges(findings: Findings) -> list[RelationGroup]:
    groups = findings.items if findings.are_groups else grouped(findings.items)
    return [group for group in groups if group.papers_for]


def _ends(group: RelationGroup) -> tuple[tuple[str, str | None, str], ...]:
    return (
        (group.agent, group.agent_id, group.agent_type),
        (group.target, group.target_id, group.target_type),
    )


def _interaction(group: RelationGroup) -> str:
    """Name the aspect too, since more ubiquitination of B is not more B."""
    return f"{group.effect}_{group.aspect.lower()}" if group.aspect else group.effect


def _data(**values: object) -> str:
    return "".join(
        f'<data key="{key}">{escape(cell(str(value)))}</data>'
        for key, value in values.items()
        if value is not None
    )

import re


def test_the_demo_shows_a_table_of_relations_and_a_cited_answer(cli):
    result = cli("demo", "--threads", "1")
    table, answer = result.out.split("RELATIONS")[1].split("A CITED ANSWER")
    assert (result.status, result.err.count("arning")) == (0, 0)
    assert re.search(r"Sunitinib +decreases +Angiogenesis +2 for", table)
    assert re.search(r"HIF1A +increases +VEGF", table)
    assert re.search(r"\[\d\] Sunitinib \[inhibits.*\n +note-2", answer)

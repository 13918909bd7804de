"""Finding papers for a question in PubMed."""

import warnings

from biosift.answers.wording import claim_of
from biosift.errors import BiosiftWarning
from biosift.library.retrieval.keywords import keywords
from biosift.pubmed import client as pubmed

PAPERS = 50

_ENOUGH = 5  # papers; with fewer, the search is widened
_KEYWORDS = 12


def pmids_for(question: str) -> list[str]:
    """Search for all of the keywords, and then, if that finds little, for any of them."""
    # PubMed reads AND, OR and NOT in capitals as operators, and keywords hold no other syntax.
    terms = [word.lower() for word in keywords(claim_of(question))[:_KEYWORDS]]
    if not terms:
        return []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PubMed has no results", BiosiftWarning)
        found = pubmed.search(" AND ".join(terms), PAPERS)
    if len(found) < _ENOUGH and len(terms) > 1:
        found = [*found, *pubmed.search(" OR ".join(terms), PAPERS)]
    return list(dict.fromkeys(found))[:PAPERS]

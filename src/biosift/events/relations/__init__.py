"""Who does what to whom: relations, read from events and from the wording around them."""

from biosift.events.relations.merging import with_relations
from biosift.events.relations.reading import from_events
from biosift.events.relations.signs import unturned

__all__ = ["from_events", "unturned", "with_relations"]

"""The lexicon, and the linking of names to database identifiers."""

"""The indexed collection: storing, retrieving and asking."""

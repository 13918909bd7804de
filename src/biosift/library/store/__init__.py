"""The library file, and what goes into it."""

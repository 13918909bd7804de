"""BioASQ's files, and their checks."""

"""The E-utilities client."""

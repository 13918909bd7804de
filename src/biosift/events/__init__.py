"""Entities, triggers, events and relations, found in text."""

"""What the server takes on. docs/web.md states each of these."""

JSON_BYTES = 1_000_000
UPLOAD_BYTES = 100_000_000
FILES = 1_000  # in one upload, which is also Starlette's own limit
# What one reply holds. A library takes any amount, because it is filled in the background.
CHARACTERS = 1_000_000
DOCUMENTS = 1_000
RECORDS = 20_000_000  # characters of JSON
PAGE = 200  # sentences, papers, rows or groups
EVIDENCE = 30  # sentences of a group, for each stance
NOTES = 20  # and beyond them, one for each file
PLACES = 64  # requests at work or waiting; the next gets 503
SILENT_SECONDS = 30  # how long a body may stall before it loses its place

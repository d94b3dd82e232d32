"""Writes the note into a new temporary file."""

import json
import sys
import tempfile

with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="note-", suffix=".txt", delete=False) as note:
    note.write(json.load(sys.stdin)["text"])
print(json.dumps({"written": note.name}))

"""Tells a site where the store listens."""

import json
import sys
from pathlib import Path

inputs = json.load(sys.stdin)
Path(f"{inputs['name']}.store").write_text(str(inputs["port"]), encoding="ascii")

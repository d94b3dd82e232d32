"""Tells the site where the store listens."""

import json
import sys
from pathlib import Path

inputs = json.load(sys.stdin)
Path(inputs["folder"], "store-port").write_text(str(inputs["port"]), encoding="ascii")

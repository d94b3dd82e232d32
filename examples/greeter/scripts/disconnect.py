"""Takes back what `connect.py` has told a site, if it has."""

import json
import sys
from pathlib import Path

Path(f"{json.load(sys.stdin)['name']}.store").unlink(missing_ok=True)

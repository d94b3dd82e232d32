"""Removes the folder, unless an earlier attempt has."""

import contextlib
import json
import shutil
import sys

with contextlib.suppress(FileNotFoundError):
    shutil.rmtree(json.load(sys.stdin)["path"])

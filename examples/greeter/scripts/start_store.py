"""Starts the store, on any free port."""

import json
import sys

import server

inputs = json.load(sys.stdin)
server.start(inputs["name"], 0, lambda: inputs["greeting"])

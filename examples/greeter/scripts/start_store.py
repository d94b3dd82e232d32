"""Starts the store, on any free port."""

import json
import sys

import server

greeting = json.load(sys.stdin)["greeting"]
server.start(0, lambda: greeting)

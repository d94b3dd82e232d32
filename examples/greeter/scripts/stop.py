"""Stops a server, if it runs."""

import json
import sys

import server

server.stop(json.load(sys.stdin)["name"])

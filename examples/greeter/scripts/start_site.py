"""Starts a site, which asks the store on each request."""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import server

inputs = json.load(sys.stdin)


def page() -> str:
    # An update may move the store while the site runs.
    store_port = int(Path(f"{inputs['name']}.store").read_text(encoding="ascii"))
    with closing(HTTPConnection("127.0.0.1", store_port, timeout=10)) as store:
        store.request("GET", "/")
        return f"{store.getresponse().read().decode()}, world!\n"


server.start(inputs["name"], inputs["port"], page)

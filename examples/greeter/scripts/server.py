"""A web server on loopback that outlives the script that starts it."""

import json
import os
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer


def start(port: int, answer: Callable[[], str]) -> None:
    """Prints the operation's outputs once the port is open."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = answer().encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

    server = HTTPServer(("127.0.0.1", port), Handler)
    if pid := os.fork():
        print(json.dumps({"pid": pid, "port": server.server_port}))
        return
    os.setsid()
    # The deployer reads the script's output to its end, so the server must not hold it open.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    server.serve_forever()

"""A web server on loopback that outlives the script that starts it.

A killed deployer repeats the tasks that were running, so both functions may be called again. A server holds a lock on the
file `NAME.server` for as long as it lives, and that file has its process id and its port.
"""

import fcntl
import json
import os
import signal
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import IO


def running(record: IO[str]) -> dict[str, int] | None:
    """What a server that lives has recorded. Without one, this process now has the lock."""
    while True:
        try:
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            record.seek(0)
            if text := record.read():
                return dict(json.loads(text))
            time.sleep(0.02)
        else:
            record.truncate(0)
            return None


def start(name: str, port: int, answer: Callable[[], str]) -> None:
    """Prints the operation's outputs once the port is open."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = answer().encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

    with open(f"{name}.server", "a+", encoding="ascii") as record:
        if earlier := running(record):
            print(json.dumps({"port": earlier["port"]}))
            return
        server = HTTPServer(("127.0.0.1", port), Handler)
        if os.fork():
            print(json.dumps({"port": server.server_port}))
            return
        os.setsid()
        print(json.dumps({"pid": os.getpid(), "port": server.server_port}), file=record, flush=True)
        # The deployer reads the script's output to its end, so the server must not hold it open.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        server.serve_forever()


def stop(name: str) -> None:
    """Returns once the server is gone."""
    with open(f"{name}.server", "a+", encoding="ascii") as record:
        if found := running(record):
            os.kill(found["pid"], signal.SIGTERM)
            fcntl.flock(record, fcntl.LOCK_EX)
    Path(record.name).unlink(missing_ok=True)

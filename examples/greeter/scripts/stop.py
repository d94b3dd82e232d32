"""Stops a server, and waits until its port is closed."""

import json
import os
import signal
import socket
import sys
import time

inputs = json.load(sys.stdin)


def is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", inputs["port"])) == 0


# If the server is gone already, its process id may be another's by now.
if is_listening():
    os.kill(inputs["pid"], signal.SIGTERM)
while is_listening():
    time.sleep(0.02)

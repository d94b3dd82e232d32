"""The deployer under examples/ really deploys, and leaves nothing behind."""

import json
import os
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def run(tmp_path):
    """Runs a workflow with all its files under `tmp_path`, and undeploys whatever the test leaves."""

    def run_workflow(workflow, **inputs):
        files = [EXAMPLES / "greeter/service.yaml", tmp_path / "record.json"]
        command = [sys.executable, EXAMPLES / "deploy.py", workflow, *files, "--inputs", json.dumps(inputs)]
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)

    yield run_workflow
    if (tmp_path / "record.json").exists():
        run_workflow("undeploy")


def recorded(tmp_path):
    return json.loads((tmp_path / "record.json").read_text(encoding="utf-8"))


def port_of(ir, node):
    return ir["nodes"][node]["state"]["capabilities"]["endpoint"]["attributes"]["port"]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_site_answers_at_the_output_url_until_it_is_undeployed(run, tmp_path):
    deployed = run("deploy", greeting="Grüß dich 👋")
    assert deployed.returncode == 0, deployed.stderr
    url = urlsplit(json.loads(deployed.stdout)["url"])
    site = HTTPConnection(url.hostname, url.port, timeout=10)
    site.request("GET", url.path)
    assert site.getresponse().read().decode() == "Grüß dich 👋, world!\n"
    ir = recorded(tmp_path)
    assert ir["needs"] == {"inputs": [], "attributes": []}

    undeployed = run("undeploy")
    assert undeployed.returncode == 0, undeployed.stderr
    assert undeployed.stderr.splitlines()[0] == "site: stop"
    assert not is_listening(url.port) and not is_listening(port_of(ir, "store"))
    assert list(tmp_path.iterdir()) == []


def test_deployment_that_fails_halfway_can_be_undeployed(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run("deploy", port=taken.getsockname()[1]).returncode == 1
    store = port_of(recorded(tmp_path), "store")
    assert is_listening(store)
    assert run("undeploy").returncode == 0
    assert not is_listening(store)
    assert list(tmp_path.iterdir()) == []


def test_input_that_breaks_a_constraint_starts_nothing(run, tmp_path):
    refused = run("deploy", port=70000)
    assert refused.returncode == 1
    assert "error[constraint-violated]" in refused.stderr
    assert list(tmp_path.iterdir()) == []

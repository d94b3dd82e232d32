"""The deployers under examples/ really deploy, and leave nothing behind."""

import json
import shutil
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def command(script, workflow, service, folder, inputs):
    return [sys.executable, EXAMPLES / script, workflow, EXAMPLES / service, folder, "--inputs", json.dumps(inputs)]


def greeter(workflow, folder, **inputs):
    return command("deploy.py", workflow, "greeter/service.yaml", folder, inputs)


def finished(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def run(tmp_path):
    """Runs a workflow with all its files in `tmp_path`, and undeploys whatever the test leaves."""
    yield lambda workflow, **inputs: finished(greeter(workflow, tmp_path, **inputs))
    if (tmp_path / "ir.json").exists():
        finished(greeter("undeploy", tmp_path))


def page(port):
    site = HTTPConnection("127.0.0.1", port, timeout=10)
    site.request("GET", "/")
    return site.getresponse().read().decode()


def servers(folder):
    return {file.stem: json.loads(text)["port"] for file in folder.glob("*.server") if (text := file.read_text())}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_undeploys(run, folder):
    ports = servers(folder).values()
    undeployed = run("undeploy")
    assert undeployed.returncode == 0, undeployed.stderr
    assert not any(map(is_listening, ports))
    assert list(folder.iterdir()) == []


def test_sites_start_side_by_side_and_answer_until_they_are_undeployed(run, tmp_path):
    deployed = run("deploy", greeting="Grüß dich 👋", ports=[0, 0, 0])
    assert deployed.returncode == 0, deployed.stderr
    assert [page(port) for port in json.loads(deployed.stdout)["ports"]] == ["Grüß dich 👋, world!\n"] * 3
    log = deployed.stderr.splitlines()
    after_store = log[log.index("store: Standard.start is done") + 1 :]
    assert after_store[:3] == [f"site[{index}]: create starts" for index in range(3)]
    assert_undeploys(run, tmp_path)


@pytest.mark.parametrize(
    "moment", ["store: Standard.start starts", "pre_configure_source is done", "]: Standard.start starts"]
)
def test_deployer_that_is_killed_goes_on_and_repeats_nothing_that_was_done(run, tmp_path, moment):
    with subprocess.Popen(greeter("deploy", tmp_path), stderr=subprocess.PIPE, text=True) as killed:
        log = []
        while not log or moment not in log[-1]:
            log.append(killed.stderr.readline() or pytest.fail(f"it has ended: {log}"))
        killed.kill()
    with (tmp_path / "journal.jsonl").open("a") as journal:
        journal.write('{"task": "1:')
    resumed = run("deploy")
    assert resumed.returncode == 0, resumed.stderr
    done = [line.removesuffix(" is done\n") for line in log if line.endswith(" is done\n")]
    assert not [task for task in done if f"{task} starts" in resumed.stderr]
    ports = json.loads(resumed.stdout)["ports"]
    assert ports == [servers(tmp_path)[f"site[{index}]"] for index in range(2)]
    assert [page(port) for port in ports] == ["Hello, world!\n"] * 2
    assert_undeploys(run, tmp_path)


def test_update_restarts_only_what_has_changed_and_another_can_follow(run, tmp_path):
    first = json.loads(run("deploy").stdout)["ports"]
    grown = run("update", ports=[0, 0, 0])
    assert grown.stderr.startswith("site[2]: create\n"), grown.stderr
    ports = json.loads(grown.stdout)["ports"]
    assert (ports[:2], page(ports[2])) == (first, "Hello, world!\n")
    reworded = run("update", greeting="Ahoy", ports=[0])
    assert reworded.returncode == 0, reworded.stderr
    assert [page(port) for port in json.loads(reworded.stdout)["ports"]] == ["Ahoy, world!\n"]
    assert sorted(servers(tmp_path)) == ["site[0]", "store"]
    assert_undeploys(run, tmp_path)


def test_deployment_that_fails_halfway_can_be_undeployed(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failed = run("deploy", ports=[0, taken.getsockname()[1]])
    assert failed.returncode == 1
    assert "site[1]: Standard.start has failed" in failed.stderr
    assert sorted(servers(tmp_path)) == ["site[0]", "store"]
    assert_undeploys(run, tmp_path)


def test_input_that_breaks_a_constraint_starts_nothing(run, tmp_path):
    refused = run("deploy", ports=[70000])
    assert refused.returncode == 1
    assert "error[constraint-violated]" in refused.stderr
    assert list(tmp_path.iterdir()) == []


def test_stack_with_a_nested_group_is_created_and_deleted_in_the_cloud(tmp_path):
    def stack(workflow):
        ran = finished(
            command("stack.py", workflow, "shop/shop.yaml", tmp_path, {"servers": 2, "db_password": "made-up"})
        )
        assert ran.returncode == 0, ran.stderr
        return ran, list(json.loads((tmp_path / "cloud.json").read_text()).values())

    created, things = stack("deploy")
    machines = {thing["properties"].get("name"): thing for thing in things if thing["type"] == "OS::Nova::Server"}
    assert (len(things), set(machines)) == (6, {None, "web-0", "web-1"})
    address = machines[None]["attributes"]["first_address"]
    assert (
        address in machines["web-1"]["properties"]["user_data"]
        and "made-up" in machines["web-1"]["properties"]["user_data"]
    )
    database = {"host": address, "user": "shop", "password": {"$unknown": ["secret db_password"]}}
    assert json.loads(created.stdout) == {"settings": {"workers": 4, "database": database}}
    assert not any("made-up" in (tmp_path / name).read_text() for name in ("ir.json", "journal.jsonl"))
    assert stack("undeploy")[1] == []


def test_stack_gets_a_new_subnet_before_it_loses_the_old_one(tmp_path):
    shutil.copytree(EXAMPLES / "shop", tmp_path / "shop")
    template = tmp_path / "shop" / "shop.yaml"
    for workflow in ("deploy", "update"):
        ran = finished(command("stack.py", workflow, template, tmp_path, {"db_password": "made-up"}))
        assert ran.returncode == 0, ran.stderr
        template.write_text(template.read_text().replace("10.0.0.0/24", "10.1.0.0/24"))
    assert ran.stderr.splitlines() == ["subnet: create", "web/0/server: update", "subnet: delete"]


def test_stack_takes_other_inputs_but_refuses_another_secret(tmp_path):
    def stack(workflow, **inputs):
        return finished(command("stack.py", workflow, "shop/shop.yaml", tmp_path, {"db_password": "made-up", **inputs}))

    assert stack("deploy", servers=2).returncode == 0
    assert stack("update", servers=1).stderr.splitlines() == ["web/1/server: delete"]
    assert stack("update", image="debian-13").stderr.splitlines() == ["database: update", "web/0/server: update"]
    cloud = (tmp_path / "cloud.json").read_text()
    assert "debian-12" not in cloud
    refused = stack("update", db_password="another")
    assert refused.returncode == 1
    assert "`db_password` is hidden, so it cannot be changed" in refused.stderr
    assert (tmp_path / "cloud.json").read_text() == cloud
    assert not any("made-up" in file.read_text() for file in tmp_path.iterdir() if file.name != "cloud.json")

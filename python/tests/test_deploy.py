"""`next` and `follow`."""

import json
import os
import stat
import subprocess
import sys

import pytest

import toscac
from toscac._command import executable

SERVICE = """\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Disk:
    derived_from: tosca.nodes.Root
    properties: {label: {type: string}, share: {type: float, default: 1.0e-7}}
    attributes: {size: {type: integer}}
topology_template:
  inputs: {label: {type: string, default: größe}}
  node_templates:
    first: {type: Disk, properties: {label: plain}}
    second: {type: Disk, properties: {label: {get_input: label}}, requirements: [dependency: first]}
  outputs: {size: {value: {get_attribute: [first, size]}}}
"""


@pytest.fixture
def ir(tmp_path):
    (tmp_path / "main.yaml").write_text(SERVICE, encoding="utf-8")
    return toscac.compile(tmp_path / "main.yaml")


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal.jsonl"


def test_deployment_takes_reports_and_keeps_a_journal_that_only_its_owner_reads(ir, journal):
    with toscac.follow(ir, journal) as deployment:
        [first] = deployment.tasks
        assert (first.action, first.node, first.type, first.awaits) == ("create", "first", "Disk", ["size"])
        assert deployment.report(first, failed="busy") == [first]
        [second] = deployment.report(first, id="d1", attributes={"size": 2**70})
        assert deployment.tasks == toscac.next(ir, journal).tasks == [second]
        assert "größe" not in repr(second) and second.properties["label"] == "größe"
        assert deployment.report(second) == []
    assert (deployment.done, deployment.outputs) == (True, {"size": 2**70})
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
    assert [str(task) for task in toscac.next(ir, journal, workflow="undeploy").tasks] == ["second: delete"]


def test_ir_that_python_has_read_is_the_same_as_its_file(ir, tmp_path):
    subprocess.run([executable(), "compile", tmp_path / "main.yaml", "-o", tmp_path / "ir.json"], check=True)
    assert toscac.next(tmp_path / "ir.json").tasks == toscac.next(ir).tasks


def test_report_that_does_not_fit_raises_and_is_not_written(ir, journal):
    with toscac.follow(ir, journal) as deployment, pytest.raises(toscac.Error) as raised:
        deployment.report(deployment.tasks[0], attributes={"size": "large"})
    assert [(found.code, found.line) for found in raised.value.diagnostics] == [("bad-journal", 1)]
    assert not journal.exists()


def test_report_is_written_though_the_next_task_holds_a_secret(ir, journal):
    flags = {"secret": "label", "inputs": {"label": "made-up"}}
    with toscac.follow(ir, journal, **flags) as deployment, pytest.raises(toscac.Error, match="secret-withheld"):
        deployment.report(deployment.tasks[0])
    assert toscac.next(ir, journal, reveal=True, **flags).tasks[0].properties["label"] == "made-up"


@pytest.mark.parametrize("lost", [1, 5])
def test_last_line_that_was_cut_short_is_mended_before_the_next(ir, journal, lost):
    journal.write_text((json.dumps({"task": toscac.next(ir).tasks[0].id}) + "\n")[:-lost])
    warnings = []
    with toscac.follow(ir, journal, on_warning=warnings.append) as deployment:
        while deployment.tasks:
            deployment.report(deployment.tasks[0])
    assert len(warnings) == (lost > 1)
    assert toscac.next(ir, journal).done and len(journal.read_text().splitlines()) == 2


def test_variable_names_the_command_to_use(tmp_path):
    other = tmp_path / "other"
    other.symlink_to(executable())
    code = "from toscac._command import executable; print(executable())"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"TOSCAC": str(other)}, text=True)
    assert printed == f"{other}\n"

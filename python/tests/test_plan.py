"""Planning a change, and carrying it out."""

import pytest

import toscac

TEMPLATE = """\
heat_template_version: 2021-04-16
parameters: {size: {type: number, default: 10}, zone: {type: string, default: east}, note: {type: string, default: ''}}
resources:
  disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}, availability_zone: {get_param: zone}}}
outputs: {id: {value: {get_resource: disk}}}
"""


@pytest.fixture
def ir(tmp_path):
    (tmp_path / "stack.yaml").write_text(TEMPLATE)
    return lambda **inputs: toscac.compile(tmp_path / "stack.yaml", inputs=inputs, defaults=True)


def carry_out(new, journal, old=None, id=None):
    done = []
    with toscac.follow(new, journal, from_=old) as deployment:
        while deployment.tasks:
            task = deployment.tasks[0]
            done.append((task.action, task.physical_id))
            deployment.report(task, id=id if task.action == "create" else None)
    return done


def test_plan_gives_each_change_with_its_reasons(ir):
    [change] = toscac.plan(ir(), ir(zone="west"))
    [reason] = change.because
    assert (str(change), reason.pointer) == ("disk: replace", "/nodes/disk/properties/availability_zone")
    assert (reason.before, reason.after) == ("east", "west")


def test_refusal_is_a_change_and_a_damaged_ir_an_error(ir):
    assert [change.action for change in toscac.plan(ir(), ir(size=5), state={"nodes": {}})] == ["refuse"]
    with pytest.raises(toscac.Error, match="<old>.*bad-ir"):
        toscac.plan({}, ir())


def test_changes_follow_each_other_even_if_one_has_no_task(ir, tmp_path):
    journal = tmp_path / "journal"
    assert carry_out(ir(), journal, id="first") == [("create", None)]
    assert carry_out(ir(note="x"), journal, old=ir()) == []
    assert [str(change) for change in toscac.plan(ir(note="x"), ir(zone="west"), journal=journal)] == ["disk: replace"]
    assert [task.action for task in toscac.next(ir(zone="west"), journal, from_=ir(note="x")).tasks] == ["create"]
    assert carry_out(ir(zone="west"), journal, old=ir(note="x"), id="second") == [("create", None), ("delete", "first")]
    assert toscac.next(ir(zone="west"), journal).outputs == {"id": "second"}

"""The module, as it is installed."""

import inspect
import json
import math
import pickle
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata, resources
from pathlib import Path

import pytest

import toscac

HOT = """\
heat_template_version: 2021-04-16
parameters:
  data: {type: json, default: {}}
  password: {type: string, hidden: true, default: ""}
resources:
  server: {type: OS::Heat::None}
outputs:
  data: {value: {get_param: data}}
  password: {value: {get_param: password}}
  id: {value: {get_resource: server}}
"""
TOSCA = """\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    data: {type: map}
    -x: {type: string, default: dash}
  outputs:
    data: {value: {get_input: data}}
"""


@pytest.fixture(autouse=True)
def templates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hot.yaml").write_text(HOT)
    Path("tosca.yaml").write_text(TOSCA)


def output(ir, name):
    return ir["outputs"][name]["value"]


def test_package_brings_the_command_and_its_types():
    command = Path(sysconfig.get_path("scripts"), "toscac")
    assert subprocess.check_output([command, "--version"], text=True) == f"toscac {metadata.version('toscac')}\n"
    assert resources.files("toscac").joinpath("py.typed").is_file()


@pytest.mark.parametrize("function", [toscac.compile, toscac.resolve])
def test_each_flag_of_the_command_is_a_keyword(function, monkeypatch):
    manual = subprocess.check_output([toscac.executable(), function.__name__, "--help"], text=True)
    value_names = dict(re.findall(r"^ +(?:-\w, )?--([\w-]+)(?: <(.+)>)?$", manual, re.MULTILINE))
    undoing = value_names.keys() & {f"no-{flag}" for flag, value in value_names.items() if not value}
    flags = value_names.keys() - undoing - {"help", "output", "format", "input"}
    keywords = set(list(inspect.signature(function).parameters)[1:]) - {"on_warning"}
    keyword_of = {flag: flag.replace("-", "_") + "_" * (flag == "import") for flag in flags}
    assert keywords == set(keyword_of.values())

    monkeypatch.setattr(toscac, "_run", lambda arguments, *_: arguments[2:])

    def spelt(flag, value):
        return function("entry", **{keyword_of[flag]: value})

    # Inputs and state go through files.
    for flag in flags - {"inputs", "state"}:
        if not value_names[flag]:
            assert spelt(flag, True) == [f"--{flag}"]
            assert spelt(flag, False) == [f"--{name}" for name in undoing & {f"no-{flag}"}]
        elif "=" in value_names[flag]:
            assert spelt(flag, {"name": 1}) == [f"--{flag}=name=1"]
        else:
            could_be_stdin = value_names[flag] in ("FILE", "PATH") and flag != "config"
            assert spelt(flag, "-") == [f"--{flag}={'./-' if could_be_stdin else '-'}"]


def test_resolve_takes_inputs_and_state_and_leaves_its_argument_alone():
    ir = toscac.compile("hot.yaml")
    resolved = toscac.resolve(ir, inputs={"data": [1]}, state={"nodes": {"server": {"id": "s-1"}}})
    assert (output(resolved, "data"), output(resolved, "id")) == ([1], "s-1")
    assert ir == toscac.compile("hot.yaml")


def test_resolve_reads_a_file_too():
    Path("-").write_text(json.dumps(toscac.compile("hot.yaml")))
    assert output(toscac.resolve("-", defaults=True), "data") == {}


@pytest.mark.parametrize("template", ["hot.yaml", "tosca.yaml"])
@pytest.mark.parametrize(
    "value",
    ["👋 é", "a\x85\u2028\ufeff\x7f\0b", "\\\"'\n\t", "yes", "1e3", 1e30, 1e-7, 2**63 - 1, -0.5, None, True, [[], {}]],
)
def test_value_arrives_as_it_was_given(template, value):
    arrived = output(toscac.compile(template, inputs={"data": {"key": value}}), "data")["key"]
    assert (arrived, type(arrived)) == (value, type(value))


@pytest.mark.parametrize("key", ["k" * 2000, "<<", "👋"])
def test_key_arrives_as_it_was_given(key):
    assert output(toscac.compile("hot.yaml", inputs={"data": {key: 1}}), "data") == {key: 1}


def test_values_that_json_lacks_arrive_too():
    ir = toscac.compile("tosca.yaml", inputs={"data": {"far": -math.inf, "keys": {1: Path("a")}}})
    assert output(ir, "data") == {"far": {"$float": "-inf"}, "keys": {"$map": [[1, "a"]]}}


def test_half_a_surrogate_pair_is_an_error_in_the_inputs():
    with pytest.raises(toscac.Error) as raised:
        toscac.compile("hot.yaml", inputs={"data": ["\ud83d"]})
    assert [found.file for found in raised.value.diagnostics] == ["<inputs>"]


def test_value_of_another_type_is_refused():
    with pytest.raises(TypeError, match="of type set"):
        toscac.compile("hot.yaml", inputs={"data": {1}})


def test_names_and_paths_that_start_with_a_dash_stay_text():
    Path("--help").write_text(TOSCA)
    assert toscac.compile("--help", secret="-x")["inputs"]["-x"]["hidden"]
    Path("-").write_text("parameters: {data: [2]}")
    assert output(toscac.compile("hot.yaml", environment="-"), "data") == [2]


def test_inputs_and_state_are_not_on_the_command_line_and_leave_no_file(monkeypatch):
    ir, run, commands = toscac.compile("hot.yaml"), subprocess.run, []

    def spy(command, **options):
        commands.append(command)
        return run(command, **options)

    monkeypatch.setattr(subprocess, "run", spy)
    ir = toscac.resolve(ir, inputs={"password": "hunter2"}, state={"nodes": {"server": {"id": "hunter3"}}}, reveal=True)
    assert (output(ir, "password"), output(ir, "id")) == ("hunter2", "hunter3")
    assert "hunter" not in str(commands)
    files = [argument.partition("=")[2] for argument in commands[0] if argument.startswith(("--inputs=", "--state="))]
    assert [Path(file).exists() for file in files] == [False, False]


def test_project_file_is_heeded_unless_a_keyword_says_otherwise():
    listing = "[[entry]]\npath = 'hot.yaml'\nname = '{0}'\ninputs.data = ['{0}']\n"
    Path("toscac.toml").write_text("defaults = true\n" + listing.format("a") + listing.format("b"))
    Path("other.toml").write_text("inputs.data = ['c']")
    assert output(toscac.compile("hot.yaml", entry_name="b"), "data") == ["b"]
    assert output(toscac.compile("hot.yaml", config="other.toml"), "data") == ["c"]
    runs = [toscac.compile("tosca.yaml", **options) for options in ({}, {"defaults": False}, {"no_config": True})]
    assert [ir["inputs"]["-x"]["binding"] for ir in runs] == ["default", "open", "open"]


def test_error_carries_the_diagnostics():
    with pytest.raises(toscac.Error) as raised:
        toscac.compile("hot.yaml", inputs={"dada": 1})
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.diagnostics[0].code) == (1, "unknown-input")
    assert str(error) == "<inputs>:1:2: error[unknown-input]: no input is named `dada`\n  help: did you mean `data`?"


def test_file_that_does_not_open_raises_the_same_exception():
    with pytest.raises(toscac.Error) as raised:
        toscac.compile("absent.yaml")
    assert (raised.value.status, [found.file for found in raised.value.diagnostics]) == (2, ["absent.yaml"])


def test_warnings_go_to_the_callback_unless_they_are_denied():
    warnings = []
    toscac.compile("hot.yaml", inputs={"password": "x"}, on_warning=warnings.append)
    assert [warning.code for warning in warnings] == ["secret-withheld"]
    with pytest.raises(toscac.Error):
        toscac.compile("hot.yaml", inputs={"password": "x"}, deny=["secret-withheld"])


def test_the_command_is_found_where_pip_target_puts_it(tmp_path: Path) -> None:
    shutil.copytree(Path(toscac.__file__).parent, tmp_path / "toscac")
    (tmp_path / "bin").mkdir()
    command = shutil.copy(toscac.executable(), tmp_path / "bin")
    script = "import toscac; print(toscac.executable())"
    found = subprocess.run([sys.executable, "-S", "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert Path(found.stdout.decode().strip()).samefile(command)


def test_why_traces_a_value_and_takes_the_keywords_of_compile(tmp_path):
    path = tmp_path / "stack.yaml"
    path.write_text(HOT)
    hops = toscac.why(path, "/outputs/data/value/a", inputs={"data": {"a": 1}}, all=True, limit={"depth": 50})["hops"]
    assert [(hop["kind"], hop["value"]) for hop in hops] == [("output", 1), ("input", 1), ("inputs", 1)]
    with pytest.raises(toscac.Error, match="did you mean `/outputs/data`"):
        toscac.why(path, "/outputs/dta")
    with pytest.raises(TypeError):
        toscac.why(path, "/outputs/data", enviroment="env.yaml")

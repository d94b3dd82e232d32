"""`compile` of YAML, archives and HOT."""

import gzip
import io
import tarfile
import zipfile
from typing import Any

from .case import Files, case
from .parts import (
    HOT,
    NET,
    NOTHING,
    OPEN,
    TOSCA,
    chain,
    doubled,
    group,
    long_keys,
    matching,
    named,
    outputs,
    sections,
    value_of,
    yaql,
)

# YAML and archives


@case("depth")
def deep_blocks() -> Files:
    return HOT + "description:\n" + "- " * 1_000_000 + "x\n"


@case("depth")
def deep_brackets() -> Files:
    return HOT + "description: " + "[" * 1_000_000


@case("alias-size")
def aliases_of_aliases() -> Files:
    levels = (f"  a{n + 1}: {{value: &a{n + 1} [{f'*a{n}, ' * 9}]}}\n" for n in range(30))
    return HOT + "outputs:\n  a0: {value: &a0 x}\n" + "".join(levels)


@case("alias-size")
def aliases_of_a_long_text() -> Files:
    return HOT + f"outputs: {{o: {{value: [&a {'x' * 100_000}, {'*a, ' * 100_000}]}}}}"


@case("depth")
def merges_of_merges() -> Files:
    levels = (f"  - &a{n + 1} {{<<: *a{n}, k{n}: 1}}\n" for n in range(30_000))
    return HOT + "outputs:\n o:\n  value:\n  - &a0 {k: 1}\n" + "".join(levels)


@case("work")
def aliases_in_many_files() -> Files:
    levels = "".join(f"  a{n + 1}: {{value: &a{n + 1} [*a{n}, *a{n}]}}\n" for n in range(16))
    text = HOT + "outputs:\n  a0: {value: &a0 {get_param: OS::stack_id}}\n" + levels
    main = sections(HOT, resources=named("r", ({"type": f"{n}.yaml"} for n in range(300))))
    return {"main.yaml": main} | {f"{n}.yaml": text for n in range(300)}


@case("result")
def many_repairs() -> Files:
    return HOT + "outputs:\n" + "".join(f"  o{n}:\n    value: [x,\ny]\n" for n in range(50_000))


@case("archive-size", "compile main.zip")
def zip_bomb() -> Files:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("main.yaml", TOSCA + "#" * (600 << 20))
    return {"main.zip": packed.getvalue()}


@case("archive-size", "compile main.tgz")
def gzip_bomb() -> Files:
    header = tarfile.TarInfo("main.yaml")
    header.size = 4 << 30
    return {"main.tgz": gzip.compress(header.tobuf()) + gzip.compress(b"#" * (1 << 20)) * 4096}


@case("diagnostics")
def many_mistakes() -> Files:
    return sections(HOT, resources=named("node", ({**NOTHING, "depends_on": f"nod{n}"} for n in range(100_000))))


@case("result")
def many_undecided_mistakes() -> Files:
    nodes = ({**NOTHING, "condition": "c", "properties": {"p": {"get_resource": f"nod{n}"}}} for n in range(50_000))
    return sections(HOT, parameters=OPEN, conditions={"c": {"get_param": "p"}}, resources=named("node", nodes))


# Nested units


@case("recursive-template")
def includes_itself() -> Files:
    return sections(HOT, resources={"r": {"type": "main.yaml"}})


@case("units|nested-parts", "compile 0.yaml")
def templates_fan_out() -> Files:
    files = {f"{n}.yaml": sections(HOT, resources=named("r", [{"type": f"{n + 1}.yaml"}] * 2)) for n in range(40)}
    return files | {"40.yaml": HOT}


@case("work|output-size")
def large_template_fans_out() -> Files:
    leaf = outputs([[{"get_param": "OS::stack_id"}] * 5_000])
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, {"type": "leaf.yaml"})}), "leaf.yaml": leaf}


@case("work|output-size")
def description_fans_out() -> Files:
    leaf = sections(HOT, description="x" * 1_000_000)
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, {"type": "leaf.yaml"})}), "leaf.yaml": leaf}


@case("output-size")
def name_fans_out() -> Files:
    leaf = long_keys(sections(HOT, resources={"LONG": NOTHING}))
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, {"type": "leaf.yaml"})}), "leaf.yaml": leaf}


@case("output-size")
def parameter_groups_fan_out() -> Files:
    leaf = sections(HOT, parameters=OPEN, parameter_groups=[{"label": "x" * 1_000_000, "parameters": ["p"]}])
    member = {"type": "leaf.yaml", "properties": {"p": True}}
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, member)}), "leaf.yaml": leaf}


@case("work")
def name_in_many_edges() -> Files:
    nets = named("n", [NET] * 10_000)
    return long_keys(sections(HOT, resources=nets | {"LONG": {**NOTHING, "depends_on": list(nets)}}))


@case("output-size")
def name_in_many_implicit_edges() -> Files:
    subnets = named(
        "s", [{"type": "OS::Neutron::Subnet", "properties": {"network": "n", "cidr": "10.0.0.0/8"}}] * 10_000
    )
    port = {"type": "OS::Neutron::Port", "properties": {"network": "n"}}
    return long_keys(sections(HOT, resources=subnets | {"LONG": port}))


@case("value-size", "compile main.yaml --defaults --reveal")
def name_in_many_pointers() -> Files:
    secret = {"s": {"type": "string", "hidden": True, "default": "made-up"}}
    node = {"type": "OS::Heat::Value", "properties": {"value": [{"get_param": "s"}, 1] * 10_000}}
    return long_keys(sections(HOT, parameters=secret, resources={"LONG": node}))


@case("nesting", "compile 0.yaml")
def deep_templates() -> Files:
    return {f"{n}.yaml": sections(HOT, resources={"r": {"type": f"{n + 1}.yaml"}}) for n in range(5_000)} | {
        "5000.yaml": HOT
    }


@case("group-size")
def huge_group() -> Files:
    return sections(HOT, resources={"g": group(10**12, NOTHING)})


@case("units|nested-parts")
def groups_of_groups() -> Files:
    return sections(HOT, resources={"g": group(10_000, group(10_000, group(10_000, NOTHING)))})


@case("work|output-size")
def large_members() -> Files:
    member = {**NOTHING, "properties": {"p": [f"{n}%index%" for n in range(20_000)]}}
    return sections(HOT, resources={"g": group(20_000, member)})


# Values


@case("value-size")
def text_doubles() -> Files:
    return sections(HOT, resources=doubled(60))


@case("value-size")
def list_doubles() -> Files:
    return sections(HOT, resources=chain("x", lambda item: [item, item], 60))


@case("value-size")
def unknown_list_doubles() -> Files:
    return sections(HOT, parameters=OPEN, resources=chain({"get_param": "p"}, lambda item: [item, item], 60))


@case("depth")
def value_deepens() -> Files:
    return sections(HOT, resources=chain("x", lambda item: [item], 10_000))


@case("output-size")
def file_fans_out() -> Files:
    return {"main.yaml": outputs([{"get_file": "text"}] * 10_000), "text": "x" * 1_000_000}


@case("output-size")
def value_fans_out() -> Files:
    return outputs([value_of(24)] * 10_000, resources=doubled(24))


@case("work")
def many_large_texts() -> Files:
    return outputs([{"list_join": ["", [value_of(24), "y"]]}] * 10_000, resources=doubled(24))


@case("work")
def many_reads_of_a_large_text() -> Files:
    return outputs([{"digest": ["sha256", value_of(24)]}] * 10_000, resources=doubled(24))


@case("work")
def many_splits_of_a_large_text() -> Files:
    return outputs([{"str_split": ["x", value_of(20), 0]}] * 10_000, resources=doubled(20))


@case("work")
def split_into_letters() -> Files:
    return outputs([{"str_split": ["x", value_of(25)]}], resources=doubled(25))


@case("work|result")
def many_placeholders() -> Files:
    replace = {"template": value_of(24), "params": {f"x{n}": "y" for n in range(20_000)}}
    return outputs([{"str_replace": replace}], resources=doubled(24))


@case("value-size")
def huge_repeat() -> Files:
    return outputs([{"repeat": {"for_each": named("%", [list("abcdefghij")] * 10), "template": "%0"}}])


@case("work")
def many_repeats() -> Files:
    return outputs([{"repeat": {"for_each": named("%", [list("abcdefghij")] * 5), "template": {"k": ["%0"]}}}] * 500)


@case("yaql-steps")
def endless_yaql() -> Files:
    return outputs([yaql("sequence().where(false).first()")])


@case("work|yaql-steps")
def many_endless_yaqls() -> Files:
    return outputs([yaql("sequence().where(false).first()")] * 1_000)


@case("work|yaql-steps")
def many_slow_yaqls() -> Files:
    return outputs([yaql("range(500000).select($ + 1).sum()")] * 1_000)


@case("backtracking")
def pattern_backtracks() -> Files:
    return sections(HOT, parameters={"p": matching(r"(a|aa)+\1b", "a" * 80)})


@case("work|backtracking")
def many_patterns_backtrack() -> Files:
    return sections(HOT, parameters=named("p", [matching(r"(a|aa)+\1b", "a" * 80)] * 2_000))


@case("work|backtracking")
def pattern_looks_ahead() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?:(?=a*b)a)*c", "a" * 300_000 + "b")})


@case("constraint-violated")
def pattern_reads_on_from_each_place() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?<=a)[a-z]*0", "a" * 300_000)})


@case("backtracking")
def pattern_looks_ahead_and_backtracks() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?:(?=a*b)a)*c", "a" * 30_000 + "b")})


@case("backtracking")
def many_patterns_look_ahead() -> Files:
    return sections(HOT, parameters=named("p", [matching(r"(?:(?=a*b)a)*b", "a" * 30_000 + "b")] * 200))


@case("work|backtracking")
def many_patterns_read_to_the_end() -> Files:
    rules = [{"allowed_pattern": f"[a-z]*|{n}"} for n in range(10_000)]
    return sections(HOT, parameters={"p": {"type": "string", "default": "a" * 5_000_000, "constraints": rules}})


@case("backtracking")
def pattern_compares_far() -> Files:
    return sections(HOT, parameters={"p": matching(r"(a*)a*\1b", "a" * 1_000_000)})


@case("work|backtracking|yaql-steps")
def search_reads_on_after_each_match() -> Files:
    return outputs([yaql("regex('a(?:a*b)?').searchAll('a' * 1000000).len()")])


@case("constraint-violated")
def many_large_patterns() -> Files:
    return sections(HOT, parameters=named("p", (matching(rf"\w{{1,{200 + n % 50}}}{n}?", "1" * 9) for n in range(500))))


@case("constraint-violated")
def pattern_has_many_states() -> Files:
    text = "".join(f"{n * n * n:b}" for n in range(30_000))
    return sections(HOT, parameters={"p": matching(r"[01]*1[01]{5000}|[01]*", text)})


# Conditions and references


@case("result")
def long_reference_chain() -> Files:
    return sections(HOT, resources=chain("x", lambda value: value, 50_000))


@case("result")
def long_open_chain() -> Files:
    resources = chain({"get_param": "OS::stack_id"}, lambda text: {"list_join": ["", [text, text]]}, 20_000)
    return sections(HOT, resources=resources)


@case("result")
def long_condition_chain() -> Files:
    conditions = named("c", [*({"and": [f"c{n + 1}", f"c{n + 1}"]} for n in range(50_000)), {"get_param": "p"}])
    return outputs([{"if": ["c0", 1, 2]}], parameters=OPEN, conditions=conditions)


@case("result")
def ifs_nest_in_branches() -> Files:
    value: Any = {"get_resource": "r"}
    for n in range(90):
        value = {"if": [f"c{n}", value, {"get_resource": "r"}]}
    parameters = named("p", [OPEN["p"]] * 90)
    conditions = named("c", ({"get_param": name} for name in parameters))
    resources = {"r": NOTHING} | named("r", [{**NOTHING, "properties": {"p": value}}] * 20)
    return sections(HOT, parameters=parameters, conditions=conditions, resources=resources)


@case("result")
def ifs_vanish() -> Files:
    value: Any = 1
    for _ in range(60):
        value = {"if": [{"get_param": "p"}, [value]]}
    return outputs([value], parameters=OPEN)


@case("result")
def many_conditions() -> Files:
    parameters = {"p": {"type": "string"}}
    conditions = named("c", ({"equals": [{"get_param": "p"}, str(n)]} for n in range(20_000)))
    resources = named("r", ({**NOTHING, "condition": name} for name in conditions))
    return sections(HOT, parameters=parameters, conditions=conditions, resources=resources)


@case("dependency-cycle")
def long_cycle() -> Files:
    return sections(
        HOT, resources=named("r", ({**NOTHING, "depends_on": f"r{(n + 1) % 50_000}"} for n in range(50_000)))
    )


@case("implicit-edges")
def ports_times_subnets() -> Files:
    network = {"network": {"get_resource": "net"}}
    subnets = named("s", [{"type": "OS::Neutron::Subnet", "properties": {**network, "cidr": "10.0.0.0/8"}}] * 5_000)
    ports = named("p", [{"type": "OS::Neutron::Port", "properties": network}] * 5_000)
    return sections(HOT, resources={"net": {"type": "OS::Neutron::Net"}} | subnets | ports)

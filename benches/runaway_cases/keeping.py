"""`check` with a baseline, with `--fix` and with all lints, and `pack`."""

import json
from typing import Any

from .case import Files, case
from .parts import HOT, NET, NOTHING, TOSCA, TOSCA_2, chain, named, node_type, outputs, sections, service, value_of

# Baselines, and comments that allow


def faulty(count: int) -> str:
    return sections(HOT, resources=named("r", [{**NOTHING, "z": 1}] * count))


def baseline(faults: list[Any]) -> str:
    return json.dumps({"toscac_baseline": 1, "faults": {"main.yaml": faults}})


CHECK = "check main.yaml --baseline listed.json"


@case("result", CHECK, f"{CHECK} --update-baseline")
def long_baseline() -> Files:
    return faulty(45_000)


@case("unknown-keyname", CHECK)
def baseline_of_other_faults() -> Files:
    listed = [{"in": f"resources.s{n}", "code": "unknown-keyname", "message": "`a` `b`"} for n in range(200_000)]
    return {"main.yaml": faulty(45_000), "listed.json": baseline(listed)}


@case("unknown-keyname", CHECK)
def baseline_of_other_faults_in_one_place() -> Files:
    listed = [{"in": "resources.r", "code": "unknown-keyname", "message": f"`a{n}` `b`"} for n in range(200_000)]
    return {
        "main.yaml": sections(HOT, resources={"r": NOTHING | named("z", [1] * 45_000)}),
        "listed.json": baseline(listed),
    }


@case("result", CHECK)
def baseline_with_a_huge_list() -> Files:
    return {
        "main.yaml": HOT,
        "listed.json": f'{{"toscac_baseline": 1, "faults": {{}}, "note": [{"0," * 50_000_000}0]}}',
    }


@case("file-size", CHECK)
def huge_baseline() -> Files:
    return {"main.yaml": HOT, "listed.json": baseline([]) + " " * 300_000_000}


@case("result", "check main.yaml")
def a_comment_allows_each_fault() -> Files:
    resource = "  r{}: {{type: OS::Heat::None, z: 1}}  # toscac: allow unknown-keyname\n"
    return HOT + "resources:\n" + "".join(map(resource.format, range(100_000)))


# Mends


def ports(count: int, shared: int) -> str:
    """Each has a former name to mend. An alias shares that of the first few, so those must stay."""
    own = (f"  p{n}: &p{n} {{type: OS::Neutron::Port, properties: {{network_id: net}}}}\n" for n in range(count))
    return HOT + "resources:\n" + "".join(own) + "".join(f"  q{n}: *p{n}\n" for n in range(shared))


@case("result", "check main.yaml --fix")
def many_mends() -> Files:
    return ports(20_000, 0)


@case("result", "check main.yaml --fix --diff")
def many_mends_and_a_shared_one() -> Files:
    return ports(10_000, 1)


@case("result", "check main.yaml --fix")
def many_shared_mends() -> Files:
    return ports(10_000, 10_000)


@case("work", "check main.yaml --fix")
def many_mends_that_uncover_a_key() -> Files:
    return ports(10_000, 0).replace("network_id: net", "<<: {network_id: other}, network_id: net")


# Lints

LINT = "check main.yaml --warn all"


@case("work", LINT)
def many_texts_with_many_placeholders() -> Files:
    replace = {"template": {"get_file": "text"}, "params": named("$k", ["v"] * 20)}
    main = outputs([{"if": ["no", {"str_replace": replace}, 1]}] * 200, conditions={"no": False})
    return {"main.yaml": main, "text": "$word " * 200_000}


@case("result", LINT)
def many_unused_inputs() -> Files:
    return sections(HOT, parameters=named("p", [{"type": "string"}] * 50_000), conditions=named("c", [True] * 50_000))


@case("result", LINT)
def services_times_libraries() -> Files:
    def offer(n: int) -> str:
        template = {
            "substitution_mappings": {"node_type": f"T{n}"},
            "inputs": {"i": {"type": "string", "default": "x"}},
        }
        return sections(TOSCA, imports=["types.yaml"], topology_template=template)

    types = sections(TOSCA, node_types=named("T", [node_type(metadata=named("m", ["x"] * 100))] * 2_000))
    offers = {f"{n}.yaml": offer(n) for n in range(2_000)}
    nodes = named("n", ({"type": f"T{n}", "directives": ["substitute"]} for n in range(2_000)))
    return {"main.yaml": service(nodes, imports=["types.yaml", *offers]), "types.yaml": types} | offers


@case("result", LINT)
def secret_at_the_end_of_a_list_in_many_outputs() -> Files:
    long = [{"get_param": "OS::stack_id"}] * 30_000 + [{"get_param": "s"}]
    secret = {"s": {"type": "string", "hidden": True}}
    return outputs([value_of(0)] * 30_000, parameters=secret, resources=chain({"list_join": ["", long]}, str, 0))


@case("work", LINT)
def faulty_subnets_double() -> Files:
    values = chain({"cidr": "10.0.0.0/8", "gateway_ip": "11.0.0.1"}, lambda item: [item, item], 19)
    nets = named("n", [{**NET, "properties": {"value_specs": {"v": value_of(19)}}}] * 10)
    return sections(HOT, resources=values | nets)


@case("result", LINT)
def many_names_for_references() -> Files:
    ports = named("p", ({"type": "OS::Neutron::Port", "properties": {"network": f"n{n}"}} for n in range(20_000)))
    return sections(HOT, resources=named("n", [NET] * 20_000) | ports)


# Packages

PACK = "pack main.yaml -o main.csar"


def with_artifacts(files: list[str]) -> str:
    artifacts = ({"a": {"type": "tosca.artifacts.File", "file": file}} for file in files)
    return service(named("n", ({"type": "tosca.nodes.Root", "artifacts": each} for each in artifacts)))


@case("result", PACK)
def many_artifacts() -> Files:
    files = {f"files/{n}": str(n) for n in range(10_000)}
    return files | {"main.yaml": with_artifacts(list(files))}


@case("result", PACK)
def folder_of_many_nodes() -> Files:
    return {f"files/{n}": str(n) for n in range(3_000)} | {"main.yaml": with_artifacts(["files"] * 3_000)}


@case("result", f"{PACK} -I lib")
def many_imports_to_rewrite() -> Files:
    files = {f"{n}.yaml": sections(TOSCA, node_types={f"T{n}": node_type()}) for n in range(5_000)}
    return {f"lib/{name}": text for name, text in files.items()} | {"main.yaml": service({}, imports=list(files))}


@case("result", f"{PACK} -I lib")
def many_profiles_to_pack() -> Files:
    files = {f"lib/{n}.yaml": sections(TOSCA_2, profile=f"p{n}", node_types={f"T{n}": {}}) for n in range(3_000)}
    imports = [{"profile": f"p{n}"} for n in range(3_000)]
    return files | {
        "main.yaml": sections(TOSCA_2, imports=imports, service_template={"node_templates": {"n": {"type": "T0"}}})
    }

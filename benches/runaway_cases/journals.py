"""`next` on journals."""

from .case import Files, case, compiled
from .parts import HOT, NET, counted, deployable, named, outputs, report, sections

NEXT = ("next main.json --journal journal", compiled("main"))


def one_net(journal: str) -> Files:
    return {"main.yaml": sections(HOT, resources={"n": NET}), "journal": journal}


@case("result", *NEXT)
def long_reported_text() -> Files:
    return one_net(report("n", attributes={"name": "x" * 50_000_000}))


@case("file-size", *NEXT)
def huge_journal() -> Files:
    return one_net("\n" * 300_000_000)


@case("work", *NEXT)
def long_reported_list() -> Files:
    return one_net(report("n", attributes={"subnets": "LIST"}).replace('"LIST"', f"[{'0,' * 50_000_000}0]"))


@case("work", *NEXT)
def many_reported_maps() -> Files:
    return one_net(report("n", attributes={"subnets": [{"a": {"b": {}}}] * 1_000}) * 10_000)


@case("depth", *NEXT)
def deep_reported_value() -> Files:
    return one_net('{"note": ' + "[" * 10_000_000 + "\n")


@case("work", *NEXT)
def many_reports() -> Files:
    return one_net(report("n") * 4_000_000)


@case("work", *NEXT)
def many_remarks() -> Files:
    return one_net("{}\n" * 50_000_000)


@case("result", *NEXT)
def long_deployment() -> Files:
    nodes = named("n", [NET] * 50_000)
    return {"main.yaml": sections(HOT, resources=nodes), "journal": "".join(report(name, id=name) for name in nodes)}


@case("work", *NEXT)
def many_runs() -> Files:
    runs = (report("n[0]", run=f"deploy:{n}") + '{"again": "deploy"}\n' for n in range(1, 10_000))
    return {"main.yaml": deployable({"n": counted(20_000)}), "journal": "".join(runs)}


@case("work", *NEXT)
def reports_that_may_repeat_a_secret() -> Files:
    slow = {"yaql": {"expression": "range(100000).sum() + len($.data)", "data": {"get_attr": ["a", "name"]}}}
    reader = {**NET, "properties": {"value_specs": {"v": slow}}}
    main = sections(HOT, parameters={"s": {"type": "string", "hidden": True}}, resources={"a": NET, "b": reader})
    pair = report("a", attributes={"name": "x"}) + report("b", attributes={"name": "x"})
    return {"main.yaml": main, "journal": pair * 10_000}


@case("work", "next main.json --journal journal", compiled("main") + " --reveal")
def secrets_times_reported_texts() -> Files:
    secrets = {"s": {"type": "json", "hidden": True, "default": [f"made-up-{n}" for n in range(50_000)]}}
    journal = report("n", attributes={"subnets": ["a harmless text"] * 100_000})
    return {"main.yaml": sections(HOT, parameters=secrets, resources={"n": NET}), "journal": journal}


@case("output-size", *NEXT)
def reported_text_in_many_outputs() -> Files:
    main = outputs([{"get_attr": ["n", "name"]}] * 10_000, resources={"n": NET})
    return {"main.yaml": main, "journal": report("n", attributes={"name": "x" * 10_000_000})}


@case("work|output-size", *NEXT)
def reported_text_in_many_tasks() -> Files:
    readers = named("r", [{**NET, "properties": {"name": {"get_attr": ["n", "name"]}}}] * 10_000)
    journal = report("n", attributes={"name": "x" * 10_000_000})
    return {"main.yaml": sections(HOT, resources={"n": NET} | readers), "journal": journal}

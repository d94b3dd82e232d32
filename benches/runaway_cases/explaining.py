"""`why`."""

from .case import Files, case
from .parts import HOT, OPEN, chain, doubled, named, outputs, sections, value_of, yaql

WHY = "why main.yaml /outputs/o0"


@case("result", f"{WHY} --all")
def why_of_a_text_that_doubles() -> Files:
    return outputs([value_of(24)], resources=doubled(24))


def unknown_list(readers: int) -> str:
    """A list of a million unknowns, and a chain of nodes that pass it on."""
    values = chain({"get_param": "p"}, lambda item: [item, item], 20)
    values |= {
        f"r{n + 1}": {"type": "OS::Heat::Value", "properties": {"value": value_of(n)}} for n in range(20, 20 + readers)
    }
    return outputs([value_of(20 + readers)], parameters=OPEN, resources=values)


@case("result", f"{WHY} --all")
def why_of_a_list_that_doubles() -> Files:
    return unknown_list(5_000)


@case("result", f"{WHY} --format=json")
def why_of_a_large_list_as_json() -> Files:
    return unknown_list(5_000)


@case("result", WHY)
def why_of_a_long_chain() -> Files:
    return outputs([value_of(50_000)], resources=chain("x", lambda value: value, 50_000))


@case("result", f"{WHY} --all --format=json")
def why_of_all_ways_through_diamonds() -> Files:
    first = {"get_param": "OS::stack_id"}
    return outputs([value_of(20_000)], resources=chain(first, lambda text: {"list_join": ["", [text, text]]}, 20_000))


@case("result", f"{WHY} --all")
def why_of_many_parts() -> Files:
    parameters = named("p", [{"type": "string", "default": "x"}] * 50_000)
    return outputs([{"map_merge": [{name: {"get_param": name}} for name in parameters]}], parameters=parameters)


@case("work|result", f"{WHY}/value/k --all")
def why_runs_slow_functions_again() -> Files:
    def slow(data: object) -> object:
        call = yaql("let(d => $.data, n => range(20000).sum()) -> $d[0]")
        call["yaql"]["data"] = [data, *[{"k": 1}] * 20]
        return call

    return outputs([value_of(100)], resources=chain({"k": 1}, slow, 100))


@case("result", "why main.yaml /nodes --all")
def why_of_many_nodes() -> Files:
    return sections(HOT, resources=chain("x", lambda _: "x", 50_000))

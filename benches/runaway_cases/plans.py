"""`plan`, `diff`, and `next --from`."""

import random
from collections.abc import Callable
from typing import Any

from .case import Files, case, compiled
from .parts import HOT, NET, chain, counted, deployable, group, long_keys, named, report, sections, value_of

BOTH = (compiled("old"), compiled("new"))
PLAN = ("plan old.json new.json", *BOTH)
PLAN_AS_JSON = ("plan old.json new.json --format=json", *BOTH)
CHANGE = ("next new.json --from old.json --journal journal", *BOTH)


def both(template: Callable[[str], str]) -> dict[str, str]:
    return {f"{side}.yaml": template(side) for side in ("old", "new")}


def net(**properties: Any) -> Any:
    return {**NET, "properties": properties}


def lines(side: str, count: int, kinds: int) -> str:
    return "".join(f"{line}\n" for line in random.Random(side).choices(range(kinds), k=count))


@case("result", *PLAN)
def long_texts_differ_all_over() -> Files:
    return both(lambda side: sections(HOT, resources={"n": net(name=lines(side, 250_000, 10_000))}))


@case("work", *PLAN)
def long_texts_of_two_lines() -> Files:
    return both(lambda side: sections(HOT, resources={"n": net(name=lines(side, 1_000_000, 2))}))


@case("differences", "diff old.json new.json", *BOTH)
def diff_of_texts_too_long_to_line_up() -> Files:
    return both(lambda side: sections(HOT, resources={"n": net(name=lines(side, 1_500_000, 1_000))}))


@case("work|output-size", *PLAN)
def texts_differ_in_many_instances() -> Files:
    return both(lambda side: deployable({"n": counted(20_000, properties={"p": lines(side, 5_000, 100)})}))


@case("work|output-size", *PLAN_AS_JSON)
def text_is_created_in_many_instances() -> Files:
    return both(lambda side: deployable({"n": counted(20_000 * (side == "new"), properties={"p": "x" * 1_000_000})}))


@case("work|result", *PLAN)
def text_stays_in_many_instances() -> Files:
    return both(lambda side: deployable({"n": counted(20_000, properties={"p": "x" * 10_000_000})}))


@case("work|output-size", *PLAN_AS_JSON)
def name_of_many_changes() -> Files:
    return both(lambda side: long_keys(deployable({"LONG": counted(20_000, properties={"p": side})})))


def doubling(side: str, step: Callable[[Any], Any], length: int) -> str:
    """A value that differs, and that doubles. It is partly unknown, so the IRs are small."""
    first = {"list_join": ["", [side, {"get_resource": "n"}]]}
    readers = named("n", [net(value_specs={"v": value_of(length)})] * 1_000)
    return sections(HOT, resources={"n": NET} | chain(first, step, length) | readers)


@case("work|output-size", *PLAN)
def unknown_lists_double_and_differ() -> Files:
    return both(lambda side: doubling(side, lambda item: [item, item], 20))


@case("work|output-size|result", *PLAN)
def unknown_texts_double_and_differ() -> Files:
    return both(lambda side: doubling(side, lambda text: {"list_join": ["", [text, text]]}, 60))


def large_group(side: str) -> str:
    return sections(HOT, resources={"g": group(20_000, net(tenant_id=side))})


@case("result", *PLAN)
def large_group_is_replaced() -> Files:
    return both(large_group)


@case("result", *CHANGE)
def large_group_is_changed() -> Files:
    return both(large_group) | {"journal": "".join(report(f"g/{n}", ir="old", id=str(n)) for n in range(20_000))}


@case("result", *PLAN)
def many_groups_lose_members() -> Files:
    def groups(side: str) -> str:
        one = group(2, NET)
        one["properties"]["removal_policies"] = [{"resource_list": ["0"] * (side == "old")}]
        return sections(HOT, resources=named("g", [one] * 3_000))

    return both(groups)


@case("work", *PLAN)
def many_large_counts_change() -> Files:
    return both(lambda side: deployable(named("n", [counted(20_000, properties={"p": side})] * 1_000)))


@case("work", *PLAN)
def many_operations_of_many_instances() -> Files:
    inputs = {"inputs": named("i", ["x"] * 1_000)}
    node = counted(20_000, interfaces={"Standard": {"operations": {"configure": inputs, "start": inputs}}})
    return both(lambda side: deployable({"n": {**node, "properties": {"p": side}}}))


@case("work", *PLAN)
def mesh_changes() -> Files:
    need = {"r": {"node": "a", "count": 20_000}}
    return both(
        lambda side: deployable(
            {"a": counted(20_000, properties={"p": side}), "b": counted(20_000, requirements=[need])}
        )
    )


def long_chain(side: str) -> str:
    """Each net is replaced, as the one before it is."""
    tenants = [side, *({"get_resource": f"n{n}"} for n in range(20_000))]
    return sections(HOT, resources=named("n", (net(tenant_id=tenant) for tenant in tenants)))


@case("result", *PLAN)
def long_chain_is_replaced() -> Files:
    return both(long_chain)


@case("result", *CHANGE)
def long_chain_is_changed() -> Files:
    return both(long_chain) | {"journal": "".join(report(f"n{n}", ir="old", id=str(n)) for n in range(20_001))}


@case("result", *PLAN)
def long_cycle_changes() -> Files:
    def node(n: int, side: str) -> Any:
        return {"type": "N", "properties": {"p": side}, "requirements": [{"r": f"n{(n + 1) % 10_000}"}]}

    return both(lambda side: deployable(named("n", (node(n, side) for n in range(10_000)))))

//! Generates stacks with conditions, nested templates, groups, a secret and run-time values. Some have faults.

use serde_json::{Map, Value, json};

use super::super::runs::SECRET;
use super::{Choices, PART, Service};

pub fn service(mut all: Choices) -> Service {
    let inputs = inputs(all.part(PART));
    let mut stack = Stack { choices: all.part(PART), conditions: Vec::new(), earlier: Vec::new() };
    let mut conditions = Map::new();
    for name in ["c0", "c1", "c2", "c3"] {
        conditions.insert(name.into(), stack.test(2));
        stack.conditions.push(name);
    }
    let mut resources = Map::new();
    resources.insert("random".into(), json!({"type": "OS::Heat::RandomString"}));
    for name in ["r0", "r1", "r2", "r3", "r4", "r5"] {
        stack.choices = all.part(PART);
        resources.insert(name.into(), stack.resource(name));
    }
    stack.choices = all.part(2 * PART);
    let outputs = json!({
        "text": {"value": stack.text(3)},
        "list": {"value": stack.list(3)},
        "map": {"value": stack.map(3), "condition": stack.condition()},
    });
    let main = json!({
        "heat_template_version": "wallaby",
        "parameters": {
            "word": {"type": "string"}, "mode": {"type": "string"}, "flag": {"type": "boolean"},
            "size": {"type": "number"}, "names": {"type": "comma_delimited_list"}, "tags": {"type": "json"},
            "key": {"type": "string", "hidden": true},
        },
        "conditions": conditions,
        "resources": resources,
        "outputs": outputs,
    });
    Service::new([("main.yaml", main), ("child.yaml", child())], inputs)
}

fn inputs(mut choices: Choices) -> Value {
    let odd = choices.text(12);
    json!({
        "word": choices.pick(&["a", "axb", "x%index%", "", &odd]),
        "mode": choices.pick(&["on", "off"]),
        "flag": choices.one_in(2),
        "size": choices.pick(&[1, 2, 0]),
        "names": choices.pick(&[json!(["a"]), json!(["a", "b"]), json!([]), json!([odd])]),
        "tags": choices.pick(&[json!({}), json!({"a": "1"}), json!({"a": "2", "b": "3"})]),
        "key": SECRET,
    })
}

fn child() -> Value {
    let text = json!({"type": "string", "default": "unset", "constraints": [{"length": {"max": 40}}]});
    json!({
        "heat_template_version": "wallaby",
        "parameters": {"text": text, "tags": {"type": "json", "default": {}}},
        "conditions": {"unset": {"equals": [{"get_param": "text"}, "unset"]}},
        "resources": {
            "extra": {"type": "OS::Heat::Value", "condition": "unset", "properties": {"value": "e"}},
            "net": {"type": "OS::Neutron::Net", "properties": {"name": {"get_param": "text"}}},
        },
        "outputs": {
            "text": {"value": {"if": ["unset", {"get_attr": ["extra", "value"]}, {"get_param": "text"}]}},
            "tags": {"value": {"map_merge": [{"get_param": "tags"}, {"own": {"get_param": "text"}}]}},
        },
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Net,
    Nested,
    Group,
}

/// Knows the earlier conditions and resources, so that references have no cycles.
struct Stack<'b> {
    choices: Choices<'b>,
    conditions: Vec<&'static str>,
    earlier: Vec<(Kind, &'static str)>,
}

impl Stack<'_> {
    fn resource(&mut self, name: &'static str) -> Value {
        let condition = self.choices.one_in(4).then(|| self.condition());
        // A reference to a resource that may be left out is the rare fault.
        let is_read = condition.is_none() || self.choices.one_in(4);
        let (kind, type_name, properties) = match self.choices.below(7) {
            0 | 1 => (Kind::Value, "OS::Heat::Value", json!({"value": self.text(3)})),
            2 | 3 => (Kind::Net, "OS::Neutron::Net", self.net()),
            4 => (Kind::Nested, "child.yaml", self.passed()),
            5 => (Kind::Group, "OS::Heat::ResourceGroup", self.group()),
            _ => {
                let properties = json!({
                    "resources": ["child.yaml", "child.yaml"],
                    "resource_properties": self.passed(),
                    "concurrent": {"get_param": "flag"},
                });
                (Kind::Group, "OS::Heat::ResourceChain", properties)
            }
        };
        let mut resource = json!({"type": type_name, "properties": properties});
        if let Some(condition) = condition {
            resource["condition"] = condition;
            resource["depends_on"] = json!(["random"]);
        }
        if kind == Kind::Net && self.choices.one_in(3) {
            resource["metadata"] = json!({"a": self.entry()});
        }
        self.earlier.extend(is_read.then_some((kind, name)));
        resource
    }

    /// Heat changes all of these in place, but for `tenant_id`.
    fn net(&mut self) -> Value {
        match self.choices.below(4) {
            0 => json!({"name": self.text(2)}),
            1 => json!({"name": self.entry(), "tenant_id": self.text(1)}),
            2 => json!({"tags": self.list(2), "shared": {"get_param": "flag"}}),
            _ => json!({"value_specs": self.map(2)}),
        }
    }

    fn passed(&mut self) -> Value {
        json!({"text": self.entry(), "tags": self.map(2)})
    }

    fn group(&mut self) -> Value {
        let count = match self.choices.below(4) {
            0 => json!(2),
            1 => json!({"if": [self.condition(), 1, {"get_param": "size"}]}),
            _ => json!({"get_param": "size"}),
        };
        let removed = if self.choices.one_in(4) { json!([{"resource_list": ["0"]}]) } else { json!([]) };
        let member = json!({"type": "child.yaml", "properties": self.passed()});
        json!({"count": count, "removal_policies": removed, "resource_def": member})
    }

    fn earlier(&mut self, kind: Kind) -> Option<&'static str> {
        let names = Vec::from_iter(self.earlier.iter().filter(|(own, _)| *own == kind).map(|(_, name)| *name));
        (!names.is_empty()).then(|| self.choices.pick(&names))
    }

    fn attribute(&mut self, kind: Kind, attribute: &str) -> Option<Value> {
        self.earlier(kind).map(|name| json!({"get_attr": [name, attribute]}))
    }

    /// What defines a condition. Its `yaql` fails on an empty list.
    fn test(&mut self, depth: u8) -> Value {
        match self.choices.below(if depth == 0 { 6 } else { 10 }) {
            0 => json!({"equals": [{"get_param": "mode"}, "on"]}),
            1 => json!({"contains": ["a", {"get_param": "names"}]}),
            2 if self.choices.one_in(2) => {
                json!({"yaql": {"expression": "$.data.first() = 'a'", "data": {"get_param": "names"}}})
            }
            3 => json!(self.choices.one_in(2)),
            6 => json!({"not": self.operand(depth - 1)}),
            7.. => json!({self.choices.pick(&["and", "or"]): [self.operand(depth - 1), self.operand(depth - 1)]}),
            _ => json!({"get_param": "flag"}),
        }
    }

    fn operand(&mut self, depth: u8) -> Value {
        let is_named = !self.conditions.is_empty() && self.choices.one_in(2);
        if is_named { json!(self.choices.pick(&self.conditions)) } else { self.test(depth) }
    }

    fn condition(&mut self) -> Value {
        if self.choices.one_in(4) { self.test(1) } else { json!(self.choices.pick(&self.conditions)) }
    }

    /// Text that may remove itself.
    fn entry(&mut self) -> Value {
        if self.choices.one_in(4) { json!({"if": [self.condition(), self.text(1)]}) } else { self.text(1) }
    }

    fn text(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 { 9 } else { 19 }) {
            1 => Some(json!({"get_param": "word"})),
            2 => Some(
                json!({"get_param": self.choices.pick(&[json!(["tags", "a"]), json!(["names", 1]), json!("key")])}),
            ),
            3 => self.attribute(Kind::Value, "value"),
            4 => self.attribute(Kind::Nested, "text"),
            5 => self.attribute(Kind::Net, "status"),
            6 => self.earlier(Kind::Net).map(|name| json!({"get_resource": name})),
            7 if self.choices.one_in(3) => Some(json!({"get_attr": ["random", "value"]})),
            8 if self.choices.one_in(3) => self.attribute(Kind::Group, "resource.1.text"),
            9 => Some(json!({"list_join": ["-", self.list(depth - 1)]})),
            10 => Some(json!({"str_replace": {"template": "<A>", "params": {"A": self.text(depth - 1)}}})),
            11 | 12 => Some(json!({"if": [self.condition(), self.text(depth - 1), self.text(depth - 1)]})),
            13 => Some(json!({"yaql": {"expression": "str($.data.len())", "data": self.list(depth - 1)}})),
            14 => Some(json!({"digest": ["md5", self.text(depth - 1)]})),
            15 => Some(json!({"make_url": {"host": "h", "path": self.text(depth - 1), "query": self.map(depth - 1)}})),
            16 => Some(json!({"str_split": ["x", self.text(depth - 1), 0]})),
            17.. if self.choices.one_in(4) => Some(self.dropping(depth - 1)),
            _ => None,
        };
        call.unwrap_or_else(|| json!(self.choices.pick(&["a", "b", "m%index%"])))
    }

    /// Text for which folding drops a call that fails on most words.
    fn dropping(&mut self, depth: u8) -> Value {
        let part = json!({"str_split": ["x", self.text(depth), 1]});
        match self.choices.one_in(2) {
            true => json!({"str_replace": {"template": "unused", "params": {"A": part}}}),
            false => json!({"yaql": {"expression": "str($.data.len())", "data": [part]}}),
        }
    }

    fn list(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 { 4 } else { 11 }) {
            1 => Some(json!({"get_param": "names"})),
            2 => self.attribute(Kind::Group, "text"),
            3 => self.attribute(Kind::Group, "refs"),
            4 => {
                let name = self.choices.pick(&["list_concat", "list_concat_unique"]);
                Some(json!({name: [self.list(depth - 1), self.list(depth - 1)]}))
            }
            5 => Some(json!({"repeat": {"for_each": {"%x%": self.list(depth - 1)}, "template": "<%x%>"}})),
            6 => Some(json!({"yaql": {"expression": "$.data.where($ != 'a')", "data": self.list(depth - 1)}})),
            7 => Some(json!({"filter": [["a"], self.list(depth - 1)]})),
            8 => Some(json!({"str_split": ["x", self.text(depth - 1)]})),
            9.. => Some(json!([self.entry(), self.text(depth - 1)])),
            _ => None,
        };
        call.unwrap_or_else(|| json!(["a", "c"]))
    }

    fn map(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 { 3 } else { 8 }) {
            1 => Some(json!({"get_param": "tags"})),
            2 => self.attribute(Kind::Nested, "tags"),
            3 => Some(json!({"map_merge": [self.map(depth - 1), self.map(depth - 1)]})),
            4 => {
                Some(json!({"map_replace": [self.map(depth - 1), {"keys": {"a": "e"}, "values": {"d": self.text(0)}}]}))
            }
            5 => Some(json!({"if": [self.condition(), self.map(depth - 1), self.map(depth - 1)]})),
            6.. => Some(json!({"a": self.entry(), "b": self.text(depth - 1)})),
            _ => None,
        };
        call.unwrap_or_else(|| json!({"c": "d"}))
    }
}

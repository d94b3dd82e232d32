//! Generates stacks with conditions, nested templates, groups and run-time values. A few have faults.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{Service, pick};

pub fn service(rng: &mut Rng) -> Service {
    let inputs = json!({
        "word": pick(rng, &["a", "axb", "x%index%"]),
        "mode": pick(rng, &["on", "off"]),
        "flag": rng.bool(),
        "size": rng.u8(..3),
        "names": pick(rng, &[json!([]), json!(["a"]), json!(["a", "b"])]),
        "tags": pick(rng, &[json!({}), json!({"a": "1"}), json!({"a": "2", "b": "3"})]),
    });
    let mut stack = Stack { rng, values: Vec::new(), nested: Vec::new(), groups: Vec::new() };
    let mut resources = Map::new();
    resources.insert("random".into(), json!({"type": "OS::Heat::RandomString"}));
    for index in 0..6 {
        let name = format!("r{index}");
        resources.insert(name.clone(), stack.resource(name));
    }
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
        },
        "conditions": {
            "on": {"equals": [{"get_param": "mode"}, "on"]},
            "flagged": {"get_param": "flag"},
            "both": {"and": ["on", "flagged"]},
            "either": {"or": [{"not": "on"}, {"contains": ["a", {"get_param": "names"}]}]},
        },
        "resources": resources,
        "outputs": outputs,
    });
    let child = json!({
        "heat_template_version": "wallaby",
        "parameters": {"text": {"type": "string", "default": "unset"}, "tags": {"type": "json", "default": {}}},
        "conditions": {"unset": {"equals": [{"get_param": "text"}, "unset"]}},
        "resources": {"extra": {"type": "OS::Heat::Value", "condition": "unset", "properties": {"value": "e"}}},
        "outputs": {
            "text": {"value": {"if": ["unset", {"get_attr": ["extra", "value"]}, {"get_param": "text"}]}},
            "tags": {"value": {"map_merge": [{"get_param": "tags"}, {"own": {"get_param": "text"}}]}},
        },
    });
    Service { files: vec![("main.yaml", main), ("child.yaml", child)], inputs: inputs.as_object().unwrap().clone() }
}

/// Knows the earlier resources by kind, so that references have no cycles.
struct Stack<'r> {
    rng: &'r mut Rng,
    values: Vec<String>,
    nested: Vec<String>,
    groups: Vec<String>,
}

impl Stack<'_> {
    fn resource(&mut self, name: String) -> Value {
        let passed = json!({"text": self.entry(), "tags": self.map(2)});
        let (mut resource, kind) = match self.rng.u8(..5) {
            0 | 1 => (json!({"type": "OS::Heat::Value", "properties": {"value": self.text(3)}}), &mut self.values),
            2 => (json!({"type": "child.yaml", "properties": passed}), &mut self.nested),
            3 => {
                let definition = json!({"type": "child.yaml", "properties": passed});
                let properties = json!({"count": {"get_param": "size"}, "resource_def": definition});
                (json!({"type": "OS::Heat::ResourceGroup", "properties": properties}), &mut self.groups)
            }
            _ => {
                let properties = json!({
                    "resources": ["child.yaml", "child.yaml"], "resource_properties": passed, "concurrent": {"get_param": "flag"},
                });
                (json!({"type": "OS::Heat::ResourceChain", "properties": properties}), &mut self.groups)
            }
        };
        let conditional = self.rng.u8(..4) == 0;
        // A reference to a resource that may be left out is the rare fault.
        if !conditional || self.rng.u8(..3) == 0 {
            kind.push(name);
        }
        if conditional {
            resource["condition"] = self.condition();
            resource["depends_on"] = json!(["random"]);
        }
        resource
    }

    fn condition(&mut self) -> Value {
        pick(self.rng, &[json!("on"), json!("flagged"), json!("both"), json!("either"), json!({"not": "on"})])
    }

    /// Text that may remove itself.
    fn entry(&mut self) -> Value {
        if self.rng.u8(..4) == 0 { json!({"if": [self.condition(), self.text(1)]}) } else { self.text(1) }
    }

    fn text(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 6 } else { 13 }) {
            0 => json!({"get_param": "word"}),
            1 => json!({"get_param": ["tags", "a"]}),
            2 if !self.values.is_empty() => json!({"get_attr": [pick(self.rng, &self.values), "value"]}),
            3 if !self.nested.is_empty() => json!({"get_attr": [pick(self.rng, &self.nested), "text"]}),
            4 if self.rng.u8(..3) == 0 => json!({"get_attr": ["random", "value"]}),
            6 => json!({"list_join": ["-", self.list(depth - 1)]}),
            7 => json!({"str_replace": {"template": "<A>", "params": {"A": self.text(depth - 1)}}}),
            8 | 9 => json!({"if": [self.condition(), self.text(depth - 1), self.text(depth - 1)]}),
            10 => json!({"yaql": {"expression": "str($.data.len())", "data": self.list(depth - 1)}}),
            // Folding drops these, and they fail on most words.
            11 if self.rng.u8(..4) == 0 => {
                let part = json!({"str_split": ["x", self.text(depth - 1), 1]});
                json!({"str_replace": {"template": "unused", "params": {"A": part}}})
            }
            12 if self.rng.u8(..4) == 0 => {
                json!({"yaql": {"expression": "str($.data.len())", "data": [{"str_split": ["x", {"get_param": "word"}, 1]}]}})
            }
            _ => json!(pick(self.rng, &["a", "b", "m%index%"])),
        }
    }

    fn list(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 2 } else { 7 }) {
            0 => json!({"get_param": "names"}),
            1 if !self.groups.is_empty() => json!({"get_attr": [pick(self.rng, &self.groups), "text"]}),
            2 => json!({"list_concat": [self.list(depth - 1), self.list(depth - 1)]}),
            3 => json!({"repeat": {"for_each": {"%x%": self.list(depth - 1)}, "template": "<%x%>"}}),
            4 => json!({"yaql": {"expression": "$.data.where($ != 'a')", "data": self.list(depth - 1)}}),
            5 | 6 => json!([self.entry(), self.text(depth - 1)]),
            _ => json!(["a", "c"]),
        }
    }

    fn map(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => json!({"get_param": "tags"}),
            1 if !self.nested.is_empty() => json!({"get_attr": [pick(self.rng, &self.nested), "tags"]}),
            2 => json!({"map_merge": [self.map(depth - 1), self.map(depth - 1)]}),
            3 | 4 => json!({"a": self.entry(), "b": self.text(depth - 1)}),
            _ => json!({"c": "d"}),
        }
    }
}

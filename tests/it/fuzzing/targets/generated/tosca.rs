//! Generates topologies with calls at any depth, constraints, quantities, operations, substitution, counts, and
//! requirements that are matched by filters. Some have faults.

use serde_json::{Map, Value, json};

use super::super::runs::SECRET;
use super::{Choices, PART, Service};

const ZONES: &[&str] = &["east", "west", "north"];

pub fn service(mut all: Choices, modern: bool) -> Service {
    let inputs = inputs(all.part(PART));
    let mut topology = Topology { choices: all, modern, earlier: Vec::new() };
    let mut nodes = Map::new();
    for name in ["n0", "n1", "n2", "n3", "n4"] {
        topology.choices = all.part(PART + PART / 2);
        nodes.insert(name.into(), topology.node(name));
    }
    topology.choices = all.part(PART + PART / 2);
    let outputs = json!({"text": {"type": "string", "value": topology.text(3)}, "truth": {"value": topology.truth(2)}});
    let declared = json!({
        "word": {"type": "string"}, "zone": {"type": "string"}, "port": {"type": "integer"}, "pool": {"type": "Pool"},
        "names": {"type": "list", "entry_schema": {"type": "string"}}, "index": {"type": "integer"},
        "room": {"type": size_type(modern)}, "key": {"type": "string"},
    });
    let (version, section) = match modern {
        true => ("tosca_2_0", "service_template"),
        false => ("tosca_simple_yaml_1_3", "topology_template"),
    };
    let main = json!({
        "tosca_definitions_version": version,
        "imports": ["inner.yaml"],
        section: {"inputs": declared, "node_templates": nodes, "outputs": outputs},
    });
    let mut inner = json!({"tosca_definitions_version": version, section: topology.substitute()});
    inner.as_object_mut().unwrap().append(types(modern).as_object_mut().unwrap());
    Service::new([("main.yaml", main), ("inner.yaml", inner)], inputs)
}

fn inputs(mut choices: Choices) -> Value {
    let odd = choices.text(12);
    json!({
        "word": choices.pick(&["a", "b", "c:d", "", &odd]),
        "zone": choices.pick(ZONES),
        "port": choices.pick(&[22, 80, 443, 8080, 8443, 9000, 9090, 0]),
        "pool": choices.pick(&[json!({"name": "p"}), json!({"name": "q", "size": 3})]),
        "names": choices.pick(&[json!(["a", "b"]), json!(["a"]), json!([odd, "b"])]),
        "index": choices.pick(&[1, 0]),
        "room": choices.pick(&["1 kB", "2500 B", "0 B"]),
        "key": SECRET,
    })
}

fn size_type(modern: bool) -> &'static str {
    if modern { "Size" } else { "scalar-unit.size" }
}

fn types(modern: bool) -> Value {
    let positive = match modern {
        true => json!({"type": "integer", "default": 1, "validation": {"$greater_than": ["$value", 0]}}),
        false => json!({"type": "integer", "default": 1, "constraints": [{"greater_than": 0}]}),
    };
    let (text, range) = (json!({"type": "string"}), if modern { "count_range" } else { "occurrences" });
    let mut types = json!({
        "data_types": {"Pool": {"properties": {"name": text, "size": positive}}},
        "capability_types": {"Api": {"properties": {"port": positive}}},
        "relationship_types": {"Calls": {"properties": {"note": {"type": "string", "required": false}}}},
        "node_types": {"Server": {
            "properties": {
                "zone": text, "title": text, "pool": {"type": "Pool"}, "disk": {"type": size_type(modern)},
                "peers": {"type": "list", "entry_schema": text}, "labels": {"type": "map", "entry_schema": text},
                "loose": {"type": "list"}, "release": {"type": "version", "default": "1.10"},
                "alias": {"type": "string", "required": false},
            },
            "attributes": {"address": text},
            "capabilities": {"api": {"type": "Api"}},
            "requirements": [{"peer": {"capability": "Api", "relationship": "Calls", range: [0, 1]}}],
        }},
    });
    if modern {
        let (units, prefixes) = (json!({"B": 1}), json!({"": 1, "k": 1000}));
        types["data_types"]["Size"] =
            json!({"derived_from": "scalar", "data_type": "integer", "units": units, "prefixes": prefixes});
        types["interface_types"] = json!({"Standard": {"operations": {"create": {}, "configure": {}, "delete": {}}}});
        types["node_types"]["Server"]["interfaces"] = json!({"Standard": {"type": "Standard"}});
    } else {
        types["node_types"]["Server"]["derived_from"] = json!("tosca.nodes.Root");
    }
    types["node_types"]["Part"] = json!({"properties": {"name": text}, "attributes": {"address": text}});
    types
}

struct Topology<'b> {
    choices: Choices<'b>,
    modern: bool,
    /// The way to each node so far. Calls read only those, so that no value needs itself.
    earlier: Vec<Vec<Value>>,
}

impl Topology<'_> {
    fn call(&self, name: &str, argument: Value) -> Value {
        json!({format!("{}{name}", if self.modern { "$" } else { "" }): argument})
    }

    fn input(&self, name: &str) -> Value {
        self.call("get_input", json!(name))
    }

    /// A lookup in an earlier node, if there is one.
    fn read(&mut self, function: &str, steps: &[Value]) -> Option<Value> {
        let node = (!self.earlier.is_empty()).then(|| self.choices.pick(&self.earlier))?;
        Some(self.call(function, json!([&node, steps].concat())))
    }

    fn property(&mut self, name: &str) -> Option<Value> {
        self.read("get_property", &[json!(name)])
    }

    /// The service that stands in for a `Server`.
    fn substitute(&self) -> Value {
        let address = self.call("get_attribute", json!(["part", "address"]));
        let (title, mapped) =
            if self.modern { (json!("title"), json!("at")) } else { (json!(["title"]), json!(["at"])) };
        json!({
            "substitution_mappings": {
                "node_type": "Server", "properties": {"title": title}, "attributes": {"address": mapped},
            },
            "inputs": {"title": {"type": "string"}},
            "node_templates": {"part": {"type": "Part", "properties": {"name": self.input("title")}}},
            "outputs": {"at": {"type": "string", "value": self.call("concat", json!([self.input("title"), address]))}},
        })
    }

    fn node(&mut self, name: &str) -> Value {
        let (mut node, mut way) = (json!({"type": "Server"}), vec![json!(name)]);
        match self.choices.below(6) {
            1 => node["directives"] = json!(["substitute"]),
            2 | 3 => {
                let operation = json!({"implementation": "run", "inputs": {"text": self.text(1)}});
                node["interfaces"]["Standard"]["operations"][self.choices.pick(&["create", "configure"])] = operation;
            }
            4 => node["capabilities"]["api"]["properties"]["port"] = self.number(2),
            _ => {}
        }
        if self.modern && self.choices.one_in(4) {
            node["count"] = self.choices.pick(&[json!(2), json!({"$length": [{"$get_input": "names"}]})]);
            way.push(self.choices.pick(&[json!(0), json!(0), self.input("index")]));
        }
        if let Some(peer) = self.requirement() {
            node["requirements"] = json!([{"peer": peer}]);
        }
        let pool = match self.choices.below(3) {
            0 => json!({"name": self.text(1)}),
            1 => json!({"name": self.text(1), "size": self.number(1)}),
            _ => self.input("pool"),
        };
        let release = self.property("release").unwrap_or_else(|| json!("1.10"));
        node["properties"] = json!({
            "zone": self.zone(), "title": self.text(3), "pool": pool, "disk": self.size(1), "peers": self.list(2),
            "labels": {"a": self.text(1)}, "loose": [self.size(0), release],
        });
        if let Some(alias) = self.choices.pick(&[None, Some("alias"), Some("title")]).and_then(|it| self.property(it)) {
            node["properties"]["alias"] = alias;
        }
        self.earlier.push(way);
        node
    }

    fn requirement(&mut self) -> Option<Value> {
        match self.choices.below(4) {
            1 if !self.earlier.is_empty() => Some(self.choices.pick(&self.earlier)[0].clone()),
            2 if !self.earlier.is_empty() => {
                let relationship = json!({"type": "Calls", "properties": {"note": self.text(1)}});
                Some(json!({"node": self.choices.pick(&self.earlier)[0], "relationship": relationship}))
            }
            3 => {
                let filter = match self.modern {
                    true => json!({"$equal": [{"$get_property": ["SELF", "TARGET", "zone"]}, self.zone()]}),
                    false => json!({"properties": [{"zone": {"equal": self.zone()}}]}),
                };
                Some(json!({"node": "Server", "node_filter": filter}))
            }
            _ => None,
        }
    }

    /// In 2.0, a test whose operands may fail, be spared or be dropped.
    fn truth(&mut self, depth: u8) -> Value {
        match self.choices.below(if depth == 0 { 9 } else { 14 }) {
            _ if !self.modern => json!(true),
            1 => json!({"$equal": [self.zone(), "east"]}),
            2 => json!({"$equal": [{"$get_input": ["names", 1]}, "b"]}),
            3 => json!({"$equal": [{"$length": [[{"$remainder": [1, self.number(1)]}]]}, 1]}),
            4 => json!({"$greater_than": [self.size(0), "1 kB"]}),
            5 => json!({"$has_entry": [self.list(1), self.text(0)]}),
            6 => json!({"$has_prefix": [self.text(1), self.text(0)]}),
            7 => json!({"$less_than": [self.property("release"), "1.9"]}),
            8 => {
                let step = self.choices.pick(&[json!(0), json!(1), self.input("index")]);
                let other = self.choices.pick(&[json!("1.9"), json!("1 kB"), self.input("room")]);
                json!({"$greater_than": [self.read("get_property", &[json!("loose"), step]), other]})
            }
            9 => json!({"$not": [self.truth(depth - 1)]}),
            10 => json!({"$xor": [self.truth(depth - 1), self.truth(0)]}),
            11.. => {
                let name = self.choices.pick(&["$and", "$or"]);
                json!({name: [self.truth(depth - 1), self.truth(depth - 1), self.truth(0)]})
            }
            _ => json!(self.choices.one_in(2)),
        }
    }

    fn zone(&mut self) -> Value {
        if self.choices.one_in(3) { self.input("zone") } else { json!(self.choices.pick(ZONES)) }
    }

    fn number(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 || !self.modern { 4 } else { 7 }) {
            1 => Some(self.input("port")),
            2 => Some(self.call("get_input", json!(["pool", "size"]))),
            3 => self.read("get_property", &[json!("pool"), json!("size")]),
            4 => Some(json!({"$length": [self.list(depth - 1)]})),
            5 => Some(json!({self.choices.pick(&["$sum", "$product"]): [self.number(depth - 1), self.number(0)]})),
            6 => Some(json!({"$ceil": [{"$quotient": [self.number(depth - 1), self.number(0)]}]})),
            _ => None,
        };
        call.unwrap_or_else(|| json!(2))
    }

    /// A call, which has the type whatever place it stands in.
    fn size(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 || !self.modern { 2 } else { 5 }) {
            1 => self.property("disk"),
            2 => Some(json!({"$sum": [self.size(depth - 1), "1 kB"]})),
            3 => Some(json!({self.choices.pick(&["$product", "$quotient"]): [self.size(depth - 1), self.number(0)]})),
            4 => Some(json!("2 kB")),
            _ => None,
        };
        call.unwrap_or_else(|| self.input("room"))
    }

    fn text(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 { 9 } else { 13 }) {
            1 => Some(self.input("word")),
            2 => Some(self.choices.pick(&[json!(["pool", "name"]), json!("key")])).map(|it| self.call("get_input", it)),
            3 => self.property("title"),
            4 => self.read("get_property", &[json!("pool"), json!("name")]),
            5 => self.read("get_property", &[json!("labels"), json!("a")]),
            6 => self.read("get_attribute", &[json!("address")]),
            7 if self.modern && self.choices.one_in(3) => {
                self.read("get_property", &[json!("peers"), self.input("index")])
            }
            9 | 10 => Some(json!([self.text(depth - 1), "/", self.text(depth - 1)])).map(|it| self.call("concat", it)),
            11 => Some(json!([self.list(depth - 1), ","])).map(|it| self.call("join", it)),
            12 => Some(json!([self.text(depth - 1), "/:", 0])).map(|it| self.call("token", it)),
            _ => None,
        };
        call.unwrap_or_else(|| json!(self.choices.pick(&["x", "y"])))
    }

    fn list(&mut self, depth: u8) -> Value {
        let call = match self.choices.below(if depth == 0 || !self.modern { 3 } else { 4 }) {
            1 => Some(self.input("names")),
            2 => self.property("peers"),
            3 => {
                let name = self.choices.pick(&["$concat", "$union", "$intersection"]);
                Some(json!({name: [self.list(depth - 1), self.list(depth - 1)]}))
            }
            _ => None,
        };
        call.unwrap_or_else(|| json!([self.text(depth.saturating_sub(1)), "z"]))
    }
}

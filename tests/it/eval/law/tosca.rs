//! Generates topologies with calls at any depth, constraints and requirements that are matched by filters.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{Service, pick};

const ZONES: &[&str] = &["east", "west", "north"];

pub fn service(rng: &mut Rng, modern: bool) -> Service {
    let inputs = json!({
        "word": pick(rng, &["a", "b", "c:d"]),
        "zone": pick(rng, ZONES),
        "port": pick(rng, &[0, 22, 80, 443, 8080, 8443, 9000, 9090]),
        "names": pick(rng, &[json!(["a"]), json!(["a", "b"])]),
        "pool": pick(rng, &[json!({"name": "p"}), json!({"name": "q", "size": 3})]),
    });
    let mut topology = Topology { rng, modern, nodes: 0 };
    let mut nodes = Map::new();
    while topology.nodes < 5 {
        nodes.insert(format!("n{}", topology.nodes), topology.node());
        topology.nodes += 1;
    }
    let positive = match modern {
        true => json!({"type": "integer", "default": 1, "validation": {"$greater_than": ["$value", 0]}}),
        false => json!({"type": "integer", "default": 1, "constraints": [{"greater_than": 0}]}),
    };
    let texts = json!({"type": "list", "entry_schema": {"type": "string"}});
    let range = if modern { "count_range" } else { "occurrences" };
    let main = json!({
        "tosca_definitions_version": if modern { "tosca_2_0" } else { "tosca_simple_yaml_1_3" },
        "data_types": {"Pool": {"properties": {"name": {"type": "string"}, "size": positive}}},
        "capability_types": {"Api": {"description": "What a server offers."}},
        "relationship_types": {"Calls": {"description": "What a client does."}},
        "node_types": {"Server": {
            "properties": {
                "zone": {"type": "string"}, "title": {"type": "string"}, "pool": {"type": "Pool"}, "peers": texts,
                "labels": {"type": "map", "entry_schema": {"type": "string"}},
            },
            "attributes": {"address": {"type": "string"}},
            "capabilities": {"api": {"type": "Api"}},
            "requirements": [{"peer": {"capability": "Api", "relationship": "Calls", range: [0, 1]}}],
        }},
        if modern { "service_template" } else { "topology_template" }: {
            "inputs": {
                "word": {"type": "string"}, "zone": {"type": "string"}, "port": {"type": "integer"}, "names": texts,
                "pool": {"type": "Pool"},
            },
            "node_templates": nodes,
            "outputs": {"text": {"type": "string", "value": topology.text(3)}, "truth": {"value": topology.truth(2)}},
        },
    });
    Service { files: vec![("main.yaml", main)], inputs: inputs.as_object().unwrap().clone() }
}

struct Topology<'r> {
    rng: &'r mut Rng,
    modern: bool,
    /// How many there are so far. Calls read only those, so that no value needs itself.
    nodes: usize,
}

impl Topology<'_> {
    fn call(&self, name: &str, argument: Value) -> Value {
        json!({format!("{}{name}", if self.modern { "$" } else { "" }): argument})
    }

    fn earlier(&mut self) -> String {
        format!("n{}", self.rng.usize(..self.nodes))
    }

    fn node(&mut self) -> Value {
        let pool = match self.rng.u8(..3) {
            0 => self.call("get_input", json!("pool")),
            1 => json!({"name": self.text(2), "size": self.call("get_input", json!("port"))}),
            _ => json!({"name": self.text(2)}),
        };
        let (zone, title, peers, label) = (self.zone(), self.text(3), self.list(2), self.text(1));
        let properties = json!({"zone": zone, "title": title, "pool": pool, "peers": peers, "labels": {"a": label}});
        let mut node = json!({"type": "Server", "properties": properties});
        let wanted = self.zone();
        let filter = match self.modern {
            true => json!({"$equal": [{"$get_property": ["SELF", "TARGET", "zone"]}, wanted]}),
            false => json!({"properties": [{"zone": {"equal": wanted}}]}),
        };
        match self.rng.u8(..3) {
            0 if self.nodes > 0 => node["requirements"] = json!([{"peer": self.earlier()}]),
            1 => node["requirements"] = json!([{"peer": {"node": "Server", "node_filter": filter}}]),
            _ => {}
        }
        node
    }

    /// In 2.0, a test whose operands may fail, be spared or be dropped.
    fn truth(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 4 } else { 8 }) {
            _ if !self.modern => json!(true),
            0 => json!({"$equal": [{"$get_input": "zone"}, "east"]}),
            1 => json!({"$equal": [{"$get_input": ["names", 1]}, "b"]}),
            2 => json!({"$equal": [{"$length": [[{"$remainder": [1, {"$get_input": "port"}]}]]}, 1]}),
            3 => json!(self.rng.bool()),
            _ => {
                json!({pick(self.rng, &["$and", "$or"]): [self.truth(depth - 1), self.truth(depth - 1), self.truth(0)]})
            }
        }
    }

    fn zone(&mut self) -> Value {
        if self.rng.u8(..3) == 0 { self.call("get_input", json!("zone")) } else { json!(pick(self.rng, ZONES)) }
    }

    fn text(&mut self, depth: u8) -> Value {
        let (name, argument) = match self.rng.u8(..if depth == 0 { 6 } else { 9 }) {
            0 => ("get_input", json!("word")),
            1 => ("get_input", json!(["pool", "name"])),
            2 if self.nodes > 0 => ("get_property", json!([self.earlier(), "title"])),
            3 if self.nodes > 0 => ("get_property", json!([self.earlier(), "pool", "name"])),
            4 if self.nodes > 0 && self.rng.bool() => ("get_attribute", json!([self.earlier(), "address"])),
            6 => ("concat", json!([self.text(depth - 1), "/", self.text(depth - 1)])),
            7 => ("join", json!([self.list(depth - 1), ","])),
            8 => ("token", json!([self.text(depth - 1), ":", 0])),
            _ => return json!(pick(self.rng, &["x", "y"])),
        };
        self.call(name, argument)
    }

    fn list(&mut self, depth: u8) -> Value {
        match self.rng.u8(..3) {
            0 => self.call("get_input", json!("names")),
            1 if self.nodes > 0 => {
                let path = json!([self.earlier(), "peers"]);
                self.call("get_property", path)
            }
            _ => json!([self.text(depth), "z"]),
        }
    }
}

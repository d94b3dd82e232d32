//! What may stand in a call: the functions of a version, and the names that their arguments take.

use super::choices::{FUNCTIONS, KEYNAMES, parts, words};
use super::query::{Query, Typing};
use super::spot::{Step, text};
use crate::front::hot::functions::{self, Function, Standing};
use crate::front::{hot, tosca};
use crate::functions::heat::Form;
use crate::session::Symbol;

impl<'a> Query<'a> {
    /// The step into the argument of the innermost call around the scalar, and the steps after it.
    pub fn call(&self) -> Option<(&'a Step<'a>, &'a [Step<'a>])> {
        let (functions, steps) = (self.functions(), &self.word.steps);
        let is_call =
            |step: &Step<'_>| step.from.len() == 1 && functions.iter().any(|it| Some(it.name.as_str()) == step.key);
        let at = steps.iter().rposition(is_call)?;
        Some((&steps[at], &steps[at + 1..]))
    }

    /// The keys of an argument that is a map, or the functions if the map may be a call.
    pub fn call_keys(&self) -> Vec<Symbol> {
        if let Some((call, [])) = self.call()
            && let Some(Function { form: Form::Map(keys), .. }) = call.key.and_then(|name| self.heat_function(name))
        {
            return keys.required.iter().chain(keys.optional).map(|key| Symbol::new(KEYNAMES, key)).collect();
        }
        let is_alone = self.word.entry.is_none_or(|(map, _)| map.len() == 1);
        let mut functions = if is_alone && self.is_in_value() { self.functions() } else { Vec::new() };
        functions.retain(|symbol| self.heat_function(&symbol.name).is_none_or(|it| self.admits(it)));
        functions
    }

    fn is_in_value(&self) -> bool {
        let is_below_name = !self.spot.rest.is_empty();
        match self.spot.trail()[..] {
            [.., "value" | "validation" | "count" | "condition" | "precondition" | "node_filter"] => true,
            [.., "interfaces" | "operations", "inputs"] => is_below_name || !self.spot.keynames.is_empty(),
            [.., "properties" | "attributes" | "inputs" | "conditions"] | ["resources", "metadata"] => is_below_name,
            _ => false,
        }
    }

    fn functions(&self) -> Vec<Symbol> {
        match self.typing {
            Typing::Tosca(version) => {
                let custom =
                    self.types(FUNCTIONS).into_iter().map(|it| Symbol { name: format!("${}", it.name).into(), ..it });
                custom.chain(tosca::function_names(version).iter().map(|name| Symbol::new(FUNCTIONS, name))).collect()
            }
            Typing::Hot(version) => {
                let rows = functions::FUNCTIONS.iter().filter(|row| (row.since..=row.until).contains(&version));
                let symbol = |row: &Function| Symbol {
                    description: Some(row.how_to_call().as_str().into()),
                    ..Symbol::new(FUNCTIONS, row.name)
                };
                rows.map(symbol).collect()
            }
            Typing::Environment | Typing::Unknown => Vec::new(),
        }
    }

    fn heat_function(&self, name: &str) -> Option<&'static Function> {
        let Typing::Hot(version) = self.typing else { return None };
        if let Standing::Function(function) = functions::standing(name, version) { Some(function) } else { None }
    }

    fn admits(&self, function: &Function) -> bool {
        let is_test = |[call, item]: &[Step<'_>; 2]| call.key == Some("if") && index(item) == Some(0);
        let is_condition = matches!(self.spot.trail()[..], [.., "conditions" | "condition"])
            || self.word.steps.array_windows().any(is_test);
        match self.typing {
            Typing::Hot(version) if is_condition => function.in_conditions.is_some_and(|since| since <= version),
            _ => function.in_values,
        }
    }

    /// Nothing unless the scalar is an argument of a call.
    pub fn arguments(&self) -> Option<Vec<Symbol>> {
        let (call, below) = self.call()?;
        let position = match below {
            [] => 0,
            [item] => index(item)?,
            _ => return None,
        };
        let before: Vec<_> = call.to.items().take(position).map(text).collect();
        let is_hot = matches!(self.typing, Typing::Hot(_));
        Some(match (call.key?.trim_start_matches('$'), &before[..]) {
            ("get_input", []) => [self.declared_around("workflows", "inputs"), self.declared(&["inputs"])].concat(),
            ("get_param", []) => [self.declared(&["parameters"]), words(hot::PSEUDO_PARAMETERS)].concat(),
            ("get_resource" | "get_attr", []) => self.declared(&["resources"]),
            ("if" | "not", []) | ("and" | "or", _) if is_hot => self.declared(&["conditions"]),
            ("get_nodes_of_type", []) => self.types("node_types"),
            ("get_attr", [name]) => {
                [self.type_of_template(name), self.type_of_members(name)].map(|ty| parts(ty, &["attributes"])).concat()
            }
            ("get_attr", [name, "attributes" | "outputs" | "outputs_list"]) => {
                parts(self.type_of_members(name), &["attributes"])
            }
            ("get_property", _) => self.next_in_path(&before, &["properties"]),
            ("get_attribute", _) => self.next_in_path(&before, &["attributes", "properties"]),
            ("get_artifact", []) => self.next_in_path(&before, &[]),
            ("get_operation_output", _) => {
                let mut next = self.next_in_path(&before, &["interfaces", "operations"]);
                next.retain(|it| !matches!(it.section, "capabilities" | "requirements"));
                next
            }
            _ => Vec::new(),
        })
    }
}

/// The position of an item.
fn index(step: &Step<'_>) -> Option<usize> {
    step.from.items().position(|item| item.id() == step.to.id())
}

//! Walks the values of the units as `show` lays them out, and expands only the units on the way.

use super::hop::Kind;
use super::site::{Held, Site};
use super::written;
use crate::base::source::Span;
use crate::base::value::Text;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, control, inputs, nested};
use crate::ir::{Activity, Artifact, Expr, Interface, Named, Node, Properties, Relationship, Slot};

/// The keynames of a node that take one value.
pub fn settings(node: &Node) -> impl Iterator<Item = (&'static str, &Slot)> {
    let all = [
        ("metadata", &node.metadata),
        ("count", &node.count),
        ("external_id", &node.external_id),
        ("deletion_policy", &node.deletion_policy),
        ("update_policy", &node.update_policy),
    ];
    all.into_iter().filter_map(|(keyname, slot)| Some((keyname, slot.as_deref()?)))
}

pub struct Found {
    pub site: Site,
    /// Its pointer.
    pub way: Vec<Text>,
    /// Whether it is the value of an input or an output.
    pub is_declared: bool,
    /// Which of the places it is written at.
    pub rank: usize,
}

/// The values at one of the `places` or, without any, those whose pointers agree with `wanted` as far as both go.
/// Also gives the name of the innermost declaration that `wanted` leads into, and the number of steps to it.
pub fn search(
    ev: &mut Evaluator,
    root: InstanceId,
    wanted: &[Text],
    places: &[Span],
) -> (Vec<Found>, Option<(Span, usize)>) {
    let mut walk = Walk { ev, wanted, places, way: Vec::new(), found: Vec::new(), around: None };
    walk.unit(root);
    (walk.found, walk.around)
}

struct Walk<'w, 'a, 'l> {
    ev: &'w mut Evaluator<'a, 'l>,
    wanted: &'w [Text],
    places: &'w [Span],
    way: Vec<Text>,
    found: Vec<Found>,
    around: Option<(Span, usize)>,
}

impl Walk<'_, '_, '_> {
    fn under(&mut self, step: &str, work: impl FnOnce(&mut Self)) {
        if self.wanted.get(self.way.len()).is_none_or(|wanted| wanted == step) {
            self.way.push(step.into());
            work(self);
            self.way.pop();
        }
    }

    fn each<T>(&mut self, section: &str, things: &Named<T>, mut work: impl FnMut(&mut Self, u32, &Text, &T)) {
        self.under(section, |this| {
            for (index, (name, thing)) in (0..).zip(things) {
                this.under(name, |this| work(this, index, name, thing));
            }
        });
    }

    fn enter(&mut self, at: Span) {
        if self.way.len() <= self.wanted.len() {
            self.around = Some((at, self.way.len()));
        }
    }

    /// Notes a value that is declared or written at `at`, as `expr`.
    fn offer(&mut self, scope: Scope, at: Span, expr: &Expr, site: impl FnOnce(&Evaluator) -> Option<Site>) {
        let found = match self.places.iter().position(|place| *place == at) {
            _ if self.places.is_empty() => site(self.ev).map(|site| (0, site)),
            _ if self.places[0].file != at.file => None,
            Some(rank) => site(self.ev).map(|site| (rank, site)),
            None => call_at(expr, self.places).map(|(rank, call)| (rank, Site::Written(scope, call.clone(), at))),
        };
        self.found.extend(found.map(|(rank, site)| {
            let is_declared =
                matches!(&site, Site::Input(..)) || matches!(&site, Site::Held(it) if it.kind == Kind::Output);
            Found { site, way: self.way.clone(), is_declared, rank }
        }));
    }

    /// A keyname that takes one value.
    fn setting(&mut self, keyname: &str, scope: Scope, slot: Option<&Slot>) {
        if let Some(slot) = slot {
            self.under(keyname, |this| this.slot(scope, slot, Kind::Setting, keyname));
        }
    }

    fn items<T>(&mut self, section: &str, items: &[T], mut work: impl FnMut(&mut Self, u32, &T)) {
        self.under(section, |this| {
            (0..).zip(items).for_each(|(index, item)| this.under(&index.to_string(), |this| work(this, index, item)));
        });
    }

    fn slot(&mut self, scope: Scope, slot: &Slot, kind: Kind, name: &str) {
        self.offer(scope, slot.at, &slot.expr, |ev| Some(Held::new(ev, scope, slot, kind, name).into()));
    }

    fn slots(&mut self, section: &str, scope: Scope, slots: &Named<Slot>, kind: Kind) {
        self.each(section, slots, |this, _, name, slot| {
            if control::presence(this.ev, scope, &slot.expr) != Some(false) {
                this.slot(scope, slot, kind, name);
            }
        });
    }

    fn unit(&mut self, instance: InstanceId) {
        let (unit, scope) = (self.ev.unit(instance), instance.scope(Owner::Unit));
        self.each("inputs", &unit.inputs, |this, index, name, input| {
            this.enter(input.at);
            let site = Site::Input(instance, index as usize);
            if !input.pseudo || this.way.len() <= this.wanted.len() {
                this.under("value", |this| this.offer(scope, input.at, &Expr::INVALID, |_| Some(site)));
            }
            if this.wanted.len() > this.way.len() && inputs::default_of(this.ev, name, input).is_some() {
                let site = Site::Default(instance, index as usize);
                this.under("default", |this| this.offer(scope, input.at, &Expr::INVALID, |_| Some(site)));
            }
        });
        self.slots("conditions", scope, &unit.conditions, Kind::Condition);
        self.each("nodes", &unit.nodes, |this, index, _, _| this.node(instance.node(NodeIndex::new(index as usize))));
        if unit.member.is_some() {
            self.under("member", |this| this.node(instance.node(NodeIndex::PROTOTYPE)));
        }
        self.each("relationship_templates", &unit.relationship_templates, |this, index, _, template| {
            this.relationship(instance.scope(Owner::RelationshipTemplate(index)), template);
        });
        self.each("groups", &unit.groups, |this, index, _, group| {
            let scope = instance.scope(Owner::Group(index));
            this.slots("properties", scope, &group.properties, Kind::Property);
            this.slots("attributes", scope, &group.attributes, Kind::Attribute);
            this.interfaces(scope, &group.interfaces);
        });
        self.each("policies", &unit.policies, |this, index, _, policy| {
            this.slots("properties", instance.scope(Owner::Policy(index)), &policy.properties, Kind::Property);
            this.each("triggers", &policy.triggers, |this, _, _, trigger| {
                let scope = instance.scope(Owner::Trigger);
                this.setting("condition", scope, trigger.condition.as_ref());
                this.activities("action", scope, &trigger.action);
            });
        });
        self.each("workflows", &unit.workflows, |this, _, _, workflow| {
            this.each("steps", &workflow.steps, |this, _, _, step| {
                let node = NodeIndex::named(&unit, &step.target).filter(|_| step.target_relationship.is_none());
                let scope = instance.scope(node.map_or(Owner::Trigger, Owner::Node));
                this.setting("filter", scope, step.filter.as_ref());
                this.activities("activities", scope, &step.activities);
            });
        });
        self.each("outputs", &unit.outputs, |this, _, name, output| {
            this.enter(output.at);
            let Slot { at, expr, .. } = &output.value;
            this.under("value", |this| this.offer(scope, *at, expr, |ev| Site::output(ev, instance, name)));
            if this.wanted.len() > this.way.len() {
                this.setting("condition", scope, output.condition.as_ref());
            }
        });
    }

    fn node(&mut self, id: NodeId) {
        let (unit, scope) = (self.ev.unit(id.instance), id.scope());
        let node = id.index.of(&unit);
        self.enter(node.at);
        let is_enabled = control::enabled(self.ev, id);
        if let Some(condition) = &node.condition {
            let owner = self.ev.instances.address(id).to_string();
            let held = Held::new(self.ev, id.instance.scope(Owner::Unit), condition, Kind::Condition, "");
            let offer = |this: &mut Self| {
                this.offer(scope, condition.at, &condition.expr, |_| Some(Held { owner, ..held }.into()))
            };
            // All that there is to say of a node that is left out is why.
            if is_enabled == Some(false) && self.way.len() == self.wanted.len() {
                return offer(self);
            }
            self.under("condition", offer);
        }
        if is_enabled == Some(false) {
            return;
        }
        match &node.properties {
            Properties::Named(slots) => self.slots("properties", scope, slots, Kind::Property),
            Properties::Whole(slot) => {
                self.under("properties", |this| this.slot(scope, slot, Kind::Setting, "properties"))
            }
        }
        settings(node).for_each(|(keyname, slot)| self.setting(keyname, scope, Some(slot)));
        self.slots("attributes", scope, &node.attributes, Kind::Attribute);
        self.each("capabilities", &node.capabilities, |this, index, _, capability| {
            let scope = scope.with(Owner::Capability(id.index, index));
            this.slots("properties", scope, &capability.properties, Kind::Property);
            this.slots("attributes", scope, &capability.attributes, Kind::Attribute);
        });
        self.items("requirements", &node.requirements, |this, index, requirement| {
            let inner = scope.with(Owner::Relationship(id.index, index));
            this.enter(requirement.at);
            this.under("relationship", |this| this.relationship(inner, &requirement.relationship));
            this.slots("allocation", inner, &requirement.allocation, Kind::Setting);
            this.setting("count", scope, requirement.count.as_deref());
            this.setting("node_index", inner, requirement.node_index.as_deref());
        });
        self.interfaces(scope, &node.interfaces);
        self.artifacts(scope, &node.artifacts);
        // A pointer to a whole section does not mean all that is nested in it.
        if self.wanted.is_empty() || self.wanted.len() > self.way.len() {
            self.under("nested", |this| {
                nested::expand_once(this.ev, id).instance.into_iter().for_each(|it| this.unit(it))
            });
        }
    }

    fn artifacts(&mut self, scope: Scope, artifacts: &Named<Artifact>) {
        self.each("artifacts", artifacts, |this, _, _, it| {
            this.slots("properties", scope, &it.properties, Kind::Setting);
            this.setting("file", scope, Some(&it.file).filter(|file| file.expr.has_calls()));
        });
    }

    fn activities(&mut self, section: &str, scope: Scope, activities: &[Activity]) {
        self.items(section, activities, |this, _, activity| {
            let (keyname, inputs) = match activity {
                Activity::Delegate { inputs, .. } => ("delegate", inputs),
                Activity::CallOperation { inputs, .. } => ("call_operation", inputs),
                Activity::Inline { inputs, .. } => ("inline", inputs),
                Activity::SetState(_) => return,
            };
            this.under(keyname, |this| this.slots("inputs", scope, inputs, Kind::Input));
        });
    }

    fn relationship(&mut self, scope: Scope, relationship: &Relationship) {
        self.slots("properties", scope, &relationship.properties, Kind::Property);
        self.slots("attributes", scope, &relationship.attributes, Kind::Attribute);
        self.interfaces(scope, &relationship.interfaces);
        relationship.artifacts.iter().for_each(|artifacts| self.artifacts(scope, artifacts));
    }

    fn interfaces(&mut self, scope: Scope, interfaces: &Named<Interface>) {
        self.each("interfaces", interfaces, |this, _, name, interface| {
            this.operation_inputs(scope, &[name], &interface.inputs);
            for (section, operations) in
                [("operations", &interface.operations), ("notifications", &interface.notifications)]
            {
                this.each(section, operations, |this, _, operation, it| {
                    this.operation_inputs(scope, &[name, operation], &it.inputs);
                    if let Some(implementation) = &it.implementation {
                        this.under("implementation", |this| this.artifacts(scope, &implementation.artifacts));
                    }
                });
            }
        });
    }

    /// `names` are those of an interface, and perhaps of one of its operations.
    fn operation_inputs(&mut self, scope: Scope, names: &[&Text], inputs: &Named<Slot>) {
        self.each("inputs", inputs, |this, _, name, slot| {
            this.offer(scope, slot.at, &slot.expr, |ev| {
                let held = Held::new(ev, scope, slot, Kind::Input, name);
                let owner = names.iter().fold(held.owner.clone(), |owner, name| format!("{owner}.{name}"));
                let definitions = written::input_definitions(ev, scope, names, name);
                Some(Held { owner, definitions, ..held }.into())
            });
        });
    }
}

/// The call in `expr` whose argument stands at the first of the `places`, and the position of that.
fn call_at<'e>(expr: &'e Expr, places: &[Span]) -> Option<(usize, &'e Expr)> {
    let own = expr.as_call().and_then(|call| places.iter().position(|place| *place == call.at));
    let within = expr.parts().filter_map(|part| call_at(part, places));
    own.map(|rank| (rank, expr)).into_iter().chain(within).min_by_key(|(rank, _)| *rank)
}

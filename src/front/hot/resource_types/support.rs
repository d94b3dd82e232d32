//! Warns of the types and properties that Heat has deprecated or retired, or for which it creates nothing.

use super::ResourceType;
use super::facts::{PropertyFacts, Status};
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::ir::Named;
use crate::syntax::yaml::Node;

/// What does the work of the types that Heat has emptied, by how their names start.
const HEIRS: [(&str, &str); 8] = [
    ("OS::Designate::Domain", "OS::Designate::Zone"),
    ("OS::Designate::Record", "OS::Designate::RecordSet"),
    ("OS::Glance::Image", "OS::Glance::WebImage"),
    ("OS::Magnum::Bay", "OS::Magnum::Cluster"),
    ("OS::Neutron::LBaaS::", "OS::Octavia::"),
    ("OS::Neutron::HealthMonitor", "OS::Octavia::HealthMonitor"),
    ("OS::Neutron::LoadBalancer", "OS::Octavia::LoadBalancer"),
    ("OS::Neutron::Pool", "OS::Octavia::Pool"),
];

impl ResourceType {
    /// The warning for a use of this type, if it is outdated.
    pub fn outdated(&self, at: Span) -> Option<Diagnostic> {
        let warning = outdated(self.facts.support_status.status, "type", &self.name, at)?;
        if self.facts.placeholder {
            return Some(emptied(&self.name, at));
        }
        Some(warning.help_if(self.facts.successor.as_ref().map(|successor| format!("use `{successor}`"))))
    }

    /// Warns of each outdated key, at any depth, that is written out in a resource's properties.
    pub fn outdated_properties(&self, properties: Node<'_>, out: &mut Vec<Diagnostic>) {
        outdated_parts(&self.facts.properties, properties, out);
    }
}

fn emptied(name: &str, at: Span) -> Diagnostic {
    let heir = HEIRS.iter().find_map(|(old, new)| Some(format!("{new}{}", name.strip_prefix(old)?)));
    let help = heir.map_or("Heat treats it as `OS::Heat::None`: remove the resource".to_owned(), |heir| {
        format!("use `{heir}`, whose properties may differ")
    });
    Diagnostic::warning(Code::CreatesNothing, at, format!("Heat creates nothing for the retired type `{name}`"))
        .help(help)
}

fn outdated_parts(declared: &Named<PropertyFacts>, written: Node<'_>, out: &mut Vec<Diagnostic>) {
    if let Some(keys) = declared.get("*").and_then(|item| item.schema.as_ref()) {
        written.items().for_each(|item| outdated_parts(keys, item, out));
    }
    for (key, value) in written.entries() {
        let Some((name, facts)) = key.text().and_then(|name| declared.get_key_value(name)) else { continue };
        if let Some(warning) = outdated(facts.support_status.status, "property", name, key.span()) {
            let successor = declared.iter().find(|(_, other)| other.formerly.as_ref() == Some(name));
            let unset = successor.filter(|(successor, _)| written.get(successor).is_none());
            let warning = unset.into_iter().fold(warning, |warning, (successor, _)| warning.mend(name, successor));
            out.push(warning.help_if(successor.map(|(successor, _)| format!("write `{successor}`"))));
        } else if let Some(parts) = &facts.schema {
            outdated_parts(parts, value, out);
        }
    }
}

fn outdated(status: Status, what: &str, name: &str, at: Span) -> Option<Diagnostic> {
    let state = match status {
        Status::Current => return None,
        Status::Deprecated => "deprecated",
        Status::Hidden => "retired",
    };
    Some(Diagnostic::warning(Code::Deprecated, at, format!("Heat has {state} the {what} `{name}`")))
}

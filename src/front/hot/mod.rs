//! The front end for OpenStack HOT: templates and environments in, the dialect-free program out.
//!
//! Checks what can be told from the text of one file and from the registry. Whatever depends on a value is left to
//! evaluation, and so are the names in `get_param` and `get_attr`, as only a branch that is taken needs them.

mod declarations;
mod environment;
mod facade;
pub mod functions;
pub mod keynames;
mod lower;
mod nesting;
mod providers;
mod reading;
mod resource_types;
mod schemas;
mod stack_name;
pub mod version;

use declarations::Declarations;
use environment::Environment;
pub use environment::check_environment;
pub use lower::{PARAMETER_TYPES, PSEUDO_PARAMETERS, is_pseudo_parameter};
use nesting::Nesting;
use providers::Providers;
use resource_types::ResourceTypes;
pub use resource_types::{custom_constraints, migrate};
pub use version::CLOUDFORMATION_KEYS;

use crate::base::source::FileId;
use crate::base::value::Text;
pub use crate::base::versions::hot::Version;
use crate::ir::{Named, Unit};
use crate::session::{Bindings, Lowered, Request, Session};

/// Lowers the entry, which is parsed already, and reads the request's environments and resource types.
pub fn lower(session: &mut Session<'_>, entry: FileId, request: &Request) -> Option<Lowered> {
    let document = session.document(entry)?.clone();
    let environment = Environment::read(session, &request.environments);
    let mut providers = Providers::new(environment, ResourceTypes::read(session, &request.resource_types));
    if let Some(index) = &mut session.index {
        providers.index_types(index);
    }
    let (version, mut unit) = lower::entry(session, &mut providers, &document);
    unit.restrictions = providers.environment.registry.restrictions();

    let environment = &providers.environment;
    let mut declarations = Declarations::default();
    declarations.add(&unit, environment, &mut session.sources);
    let mut elsewhere: Option<Named<Text>> = None;
    let mut type_of = |name: &str| {
        unit.inputs.get(name).and_then(|input| input.type_name.clone()).or_else(|| {
            let files = session.sources.location(entry).into_iter().chain(&environment.registry.templates);
            let files = files.cloned().collect();
            elsewhere.get_or_insert_with(|| declarations::parameter_types(session, files)).get(name).cloned()
        })
    };
    let mut found = Vec::from_iter(environment.unknown_encrypted_names(&unit));
    let bindings = environment.bindings(&mut type_of, &mut found);
    session.sink.extend(found);

    let expand = Box::new(Nesting::new(providers, declarations, &unit));
    Some(Lowered { dialect: format!("heat_template_version_{}", version.date()).into(), unit, bindings, expand })
}

/// The parameter values that the request's environments give to a unit that was read from an IR.
pub fn bindings(session: &mut Session<'_>, unit: &Unit, request: &Request) -> Bindings {
    let environment = Environment::read(session, &request.environments);
    let (mut declarations, mut types) = (Declarations::default(), Named::default());
    let mut units = if request.environments.is_empty() { Vec::new() } else { vec![unit] };
    while let Some(unit) = units.pop() {
        declarations.add(unit, &environment, &mut session.sources);
        for (name, input) in &unit.inputs {
            types.get_or_insert_with(name.clone(), || &input.type_name);
        }
        units.extend(unit.nodes.values().chain(unit.member.as_deref()).filter_map(|node| node.nested.as_deref()));
    }
    declarations.finish(session, &environment, Vec::new(), false);
    let mut found = Vec::new();
    let bindings = environment.bindings(&mut |name| (*types.get(name)?).clone(), &mut found);
    session.sink.extend(found);
    bindings
}

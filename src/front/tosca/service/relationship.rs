//! Relationships: a template's, or the one that a requirement names or takes from its definition.

use std::rc::Rc;

use super::Service;
use super::operation::Owner;
use super::requirement::Need;
use crate::base::diag::{Code, Diagnostic, Severity, nearest};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::templates::RELATIONSHIP_ASSIGNMENT;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::types::Type;
use crate::front::tosca::types::values::assignment::Demand;
use crate::front::tosca::{last, text};
use crate::ir::{Named, Relationship, Requirement};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

impl<'d> Lowerer<'d, '_> {
    /// Fills in the relationship, and gives its type.
    pub fn relationship_of(&mut self, need: &Need<'_, 'd>, requirement: &mut Requirement) -> Option<Rc<Type<'d>>> {
        let defined = need.definition.relationship.as_ref();
        let Some((owner, body)) = need.fields.entry("relationship") else {
            let is_assigned = need.fields.get("node").is_some() && !need.fields.is_broken("relationship");
            let demand = is_assigned.then_some((Severity::Lenient, need.key));
            requirement.relationship = self.relationship(defined?, &[], demand);
            return defined.cloned();
        };
        let own = self.read_or_short(&RELATIONSHIP_ASSIGNMENT, "type", owner, body);
        let (mut ty, mut layers, mut template) = (defined.cloned(), Vec::new(), None);
        if let Some(name) = own.get("type") {
            let copied = need.service.relationships.get(&text(name));
            let named =
                match copied.filter(|_| !self.is_2_0(name) || self.find_type(Category::Relationship, name).is_none()) {
                    Some(copied) => {
                        self.link(name, copied.key);
                        (layers, template) = (copied.layers.clone(), Some(text(name)));
                        copied.ty.clone()
                    }
                    None => self.relationship_type(need.service, name),
                };
            // The examples of 1.x give `dependency` any relationship.
            if self.is_2_0(name) {
                self.check_narrows(named.id, defined.and_then(|it| it.id), name, Severity::Lenient);
            }
            ty = Some(defined.map_or(named.clone(), |defined| self.with_refinements(named, defined)));
        } else if ty.is_none() && !own.is_broken("type") && !need.source.ty.is_broken {
            let message = "the requirement's definition names no relationship type, so this needs `type`";
            self.report(Diagnostic::error(Code::MissingKeyname, owner.span(), message));
        }
        let ty = ty.filter(|_| !own.is_broken("type"))?;
        layers.push(own);
        let demand = template.is_none().then_some((Severity::Error, owner));
        requirement.relationship = Relationship { template, ..self.relationship(&ty, &layers, demand) };
        Some(ty)
    }

    fn relationship_type(&mut self, service: &Service<'d>, name: Node<'d>) -> Rc<Type<'d>> {
        let is_slip = self.find_type(Category::Relationship, name).is_none()
            && nearest(&text(name), service.relationships.keys()).is_some();
        if !is_slip {
            return self.type_named(Category::Relationship, Some(name));
        }
        let message = format!("no relationship template or relationship type is named `{}`", text(name));
        self.report(self.unknown(Code::UnknownType, name, message, service.relationships.keys()));
        Type::broken(text(name))
    }

    pub fn relationship(&mut self, ty: &Type<'d>, layers: &[Fields<'d>], demand: Demand<'d>) -> Relationship {
        Relationship {
            type_name: Some(self.publish(ty)),
            template: None,
            description: last(layers, "description").map(text),
            metadata: self.metadata(last(layers, "metadata")),
            properties: self.properties(ty, layers, demand),
            attributes: self.attributes(ty, layers),
            interfaces: self.interfaces(&Owner { ty, artifacts: &Named::default() }, layers),
        }
    }
}

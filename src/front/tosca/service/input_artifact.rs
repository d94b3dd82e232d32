//! The artifacts that a deployer supplies. Each is an input that holds the name of its file.

use crate::base::diag::{Code, Diagnostic};
use crate::base::source::without_password;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::details;
use crate::front::tosca::grammar::tables::definitions::ARTIFACT;
use crate::front::tosca::grammar::text;
use crate::front::tosca::types::Types;
use crate::front::tosca::types::schema::Ty;
use crate::ir::{Binding, Expr, Input, Named, Slot};
use crate::syntax::grammar::Fields;

pub(super) fn add_all<'d>(types: &mut Types<'d, '_>, service: &Fields<'d>, inputs: &mut Named<Input>) {
    for (key, body) in service.entries("input_artifacts") {
        let fields = types.reader.read_or_short(&ARTIFACT, "file", key, body);
        types.named(Category::Artifact, fields.get("type"));
        let schema = types.schema_if_any(&Ty::primitive("string", types.reader.version(key)));
        let file = fields.get("file").filter(|file| file.text().is_some());
        let input = Input {
            type_name: Some("string".into()),
            description: fields.text("description"),
            binding: Binding::Open,
            default: file.map(|it| Slot::new(Expr::constant(&*without_password(&text(it))), schema, it.span())),
            schema,
            details: details(None, &fields, &["type", "repository", "deploy_path"]),
            at: key.span(),
            ..Input::default()
        };
        if let Some(other) = inputs.insert(types.reader.name(key), input) {
            let message = format!("an input is named `{}` too", text(key));
            let twice =
                Diagnostic::error(Code::DuplicateName, key.span(), message).label(other.at, "this is the input");
            types.reader.report(twice.help("rename one of them"));
        }
    }
}

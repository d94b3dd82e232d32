//! Repositories as the IR describes them.

use super::Names;
use crate::base::source::without_password;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::files::repository;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::REPOSITORY;
use crate::front::tosca::grammar::written;
use crate::ir::{Named, Repository};
use crate::syntax::yaml::Node;

/// Those of all files.
pub fn lower_all<'d>(reader: &mut Reader<'d, '_>, names: &Names<'d>) -> Named<Repository> {
    let mut all = Named::default();
    for id in names.ids() {
        if let (Category::Repository, Some((key, body))) = (names[id].category, names[id].source) {
            all.insert(names[id].name.clone(), lower(reader, key, body));
        }
    }
    all
}

pub fn lower<'d>(reader: &mut Reader<'d, '_>, key: Node<'d>, body: Node<'d>) -> Repository {
    let fields = reader.read_or_short(&REPOSITORY, "url", key, body);
    Repository {
        url: without_password(&fields.text("url").unwrap_or_default()).into(),
        description: fields.text("description"),
        metadata: reader.metadata(fields.get("metadata")),
        credential: fields.get("credential").map(if reader.reveals { written } else { repository::without_secrets }),
    }
}

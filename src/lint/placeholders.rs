//! The keys of a `str_replace` that replace nothing, where its text is written out or comes from a file.

use std::cmp::Reverse;

use super::written::each_call;
use crate::base::diag::{Code, Diagnostic};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::Text;
use crate::base::work::Meter;
use crate::session::Session;
use crate::syntax::yaml::Node;

/// The functions that may give the whole of `params`.
const MAKERS_OF_MAPS: [&str; 10] = [
    "get_param",
    "get_attr",
    "if",
    "map_merge",
    "map_replace",
    "repeat",
    "yaql",
    "resource_facade",
    "Ref",
    "Fn::Select",
];

/// A text is split at each key, and then searched for that and for words like it.
const SEARCHES: u64 = 4;

pub fn check(session: &mut Session<'_>, meter: &mut Meter, root: Node<'_>) {
    each_call(root, "str_replace", |argument| {
        let (Some(template), Some(params)) = (argument.get("template"), argument.get("params")) else { return };
        let keys = Vec::from_iter(params.entries().filter_map(|(key, _)| Some((key.text()?.as_str(), key.span()))));
        let is_computed = matches!(keys[..], [(only, _)] if MAKERS_OF_MAPS.contains(&only));
        if !is_computed
            && meter.spend(0).is_ok()
            && let Some(text) = text_of(session, template)
            && meter.spend(text.len() as u64 * (1 + SEARCHES * keys.len() as u64)).is_ok()
        {
            check_keys(session, &text, keys);
        }
    });
}

/// Heat takes the longest key first.
fn check_keys(session: &mut Session<'_>, text: &str, mut keys: Vec<(&str, Span)>) {
    sort::by_key(&mut keys, |(key, _)| Reverse(key.chars().count()));
    let mut left = vec![text];
    keys.retain(|(key, _)| {
        let pieces = left.len();
        left = left.iter().flat_map(|piece| piece.split(key)).collect();
        left.len() == pieces
    });
    for (key, at) in keys {
        let warning = if text.contains(key) {
            Diagnostic::warning(Code::UnusedPlaceholder, at, format!("a longer key takes each `{key}` in the text"))
        } else {
            let words = Vec::from_iter(left.iter().flat_map(|piece| words_like(key, piece)));
            Diagnostic::warning(Code::UnusedPlaceholder, at, format!("the text of this `str_replace` holds no `{key}`"))
                .help("write it into the text, or remove it here")
                .help_if(session.sink.suggest(key, words.into_iter()))
        };
        session.sink.push(warning);
    }
}

fn text_of(session: &Session<'_>, template: Node<'_>) -> Option<Text> {
    let Some(path) = template.get("get_file") else { return template.text().cloned() };
    let file = session.sources.find(path.span().file, path.text()?).ok()?;
    Some(String::from_utf8(session.sources.bytes(&file).ok()?).ok()?.into())
}

/// The words of a text that are made of letters, digits and such signs as the key has.
fn words_like<'t>(key: &str, text: &'t str) -> impl Iterator<Item = &'t str> {
    let words = text.split(move |letter: char| !(letter.is_alphanumeric() || letter == '_' || key.contains(letter)));
    let sign = |word: &str| word.chars().next().filter(|first| !first.is_alphanumeric());
    words.filter(move |word| sign(word) == sign(key))
}

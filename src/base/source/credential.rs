//! What proves to a server who asks, and how a password in a URL is kept out of all that is written.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;

use super::{FileId, LineIndex, Span};

/// An HTTP header. It has no `Debug`, so that it cannot be printed by a slip.
#[derive(Clone)]
#[cfg_attr(not(feature = "network"), allow(dead_code, reason = "only downloads need it"))]
pub struct Credential {
    pub header: &'static str,
    pub value: String,
}

impl Credential {
    /// From the properties of a `Credential` (TOSCA 1.3 §5.3.6). Nothing for a kind of token that HTTP does not carry.
    pub fn new(token_type: Option<&str>, user: Option<&str>, token: &str) -> Option<Self> {
        match (token_type.unwrap_or("password").to_ascii_lowercase().as_str(), user) {
            ("password" | "basic_auth", Some(user)) => Some(Self::basic(format!("{user}:{token}").as_bytes())),
            ("password" | "basic_auth", None) => Some(Self::basic(token.as_bytes())),
            ("bearer", _) => Some(Self { header: "authorization", value: format!("Bearer {token}") }),
            ("x-auth-token", _) => Some(Self { header: "x-auth-token", value: token.to_owned() }),
            _ => None,
        }
    }

    /// What stands before the `@` in a URL.
    pub fn in_url(url: &str) -> Option<Self> {
        let login = login(url.split_once("://")?.1)?;
        let mut pair: Vec<u8> = percent_decode_str(login).collect();
        if !login.contains(':') {
            pair.push(b':');
        }
        Some(Self::basic(&pair))
    }

    fn basic(pair: &[u8]) -> Self {
        Self { header: "authorization", value: format!("Basic {}", BASE64_STANDARD.encode(pair)) }
    }
}

/// The `user:password` with which `rest`, a URL after its `://`, starts.
pub(super) fn login(rest: &str) -> Option<&str> {
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    if let Some((login, _)) = authority.rsplit_once('@') {
        return Some(login);
    }
    // What cannot be a port is the start of a password in which a `/`, `?` or `#` is not escaped.
    let (_, port) = authority.rsplit_once(':')?;
    if authority.starts_with('[') || port.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    rest.split_once('@').map(|(login, _)| login)
}

/// The bytes of each secret login in `text`. Over HTTP a lone name counts too, as access tokens are passed so.
fn logins(text: &str) -> impl Iterator<Item = Range<usize>> {
    let searched = if text.contains('@') { text } else { "" };
    searched.match_indices("://").filter_map(|(offset, mark)| {
        let start = offset + mark.len();
        let rest = text[start..].split(mark).next()?;
        let login = login(rest.split(|letter: char| letter.is_whitespace() || "\"`".contains(letter)).next()?)?;
        let is_http = text[..offset].ends_with("http") || text[..offset].ends_with("https");
        (is_http || login.contains(':')).then_some(start..start + login.len())
    })
}

/// `text` without the `user:password@` of any URL in it.
pub fn without_password(text: &str) -> Cow<'_, str> {
    let (mut kept, mut next) = (String::new(), 0);
    for login in logins(text) {
        kept += &text[next..login.start];
        next = login.end + '@'.len_utf8();
    }
    if next == 0 { text.into() } else { (kept + &text[next..]).into() }
}

/// Where the URLs in a file's `text` have their logins.
pub(super) fn login_spans(text: &str, file: FileId) -> Vec<Span> {
    // Few files have any.
    let lines = LazyCell::new(|| LineIndex::new(text));
    logins(text).map(|login| lines.span(file, login)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_url_in_a_text_loses_its_login() {
        let text = "`http://me:p@ss@h/a@b` or https://token@h, ftp://me:a/b@h/c";
        assert_eq!(without_password(text), "`http://h/a@b` or https://h, ftp://h/c");
    }

    #[test]
    fn what_is_no_password_stays() {
        let text = "ssh://git@h/a http://h:80/a@b http://[::1]/a@b http://h me@h";
        assert_eq!(without_password(text), text);
    }
}

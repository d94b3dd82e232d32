//! `make_url`, which escapes and assembles the parts as `urllib.parse` of Python 3.11 does.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Argument, Form, Function, Keys, SOME_STRING, spelling};
use crate::base::diag::{Problem, message};
use crate::base::value::{Value, python};
use crate::base::versions::hot::Version::Pike;
use crate::functions::{Context, Outcome};

pub const MAKE_URL: Function = Function::new("make_url", make_url)
    .spelt(&[spelling("make_url", FORM, "{scheme: TEXT, host: TEXT, path: TEXT}").since(Pike)])
    .gives_text();

const FORM: Form = Form::Map(Keys { required: &[], optional: PARTS, closed: true });
const PARTS: &[&str] = &["scheme", "username", "password", "host", "port", "path", "query", "fragment"];

/// The schemes that are followed by `//` even without a host.
const WITH_AUTHORITY: &str = "file ftp git git+ssh gopher http https imap mms nfs nntp prospero rsync rtsp rtsps rtspu \
                              sftp shttp snews svn svn+ssh telnet wais ws wss";

const IN_USER: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~');
const IN_HOST: &AsciiSet = &IN_USER.remove(b':');
const IN_PATH: &AsciiSet = &IN_USER.remove(b'/');
const IN_QUERY: &AsciiSet = &IN_PATH.remove(b' ');

fn make_url(args: &Argument, _: &mut Context) -> Outcome {
    let parts = args.only()?;
    parts.map("its argument")?;
    parts.allow_keys(PARTS)?;
    parts.entries().try_for_each(|(name, part)| check(&python::str(name), &part))?;
    if !parts.value.is_known() {
        return Ok(SOME_STRING);
    }
    let parts = parts.value;
    let (scheme, authority, path) = (text(parts, "scheme"), authority(parts), escaped(text(parts, "path"), IN_PATH));
    let mut url = followed(scheme, ":");
    if !authority.is_empty() || (WITH_AUTHORITY.split(' ').any(|known| known == scheme) && !path.starts_with("//")) {
        url.extend(["//", &authority, if path.is_empty() || path.starts_with('/') { "" } else { "/" }]);
    }
    url.extend([path, preceded("?", &query(parts)), preceded("#", &escaped(text(parts, "fragment"), IN_PATH))]);
    Ok(url.into())
}

fn check(name: &str, part: &Argument) -> Result<(), Problem> {
    let role = format!("the {name}");
    match name {
        "query" => part.map(&role).map(drop),
        "port" if part.integer(&role)?.is_some_and(|port| !(1..=65_535).contains(&port)) => {
            Err(part.fault(message!("needs a port from 1 to 65535, not {}", part.value)))
        }
        "port" => Ok(()),
        _ if part.text(&role)?.is_some_and(|text| name == "scheme" && text.contains(':')) => {
            Err(part.fault("takes the scheme without a colon"))
        }
        _ => Ok(()),
    }
}

fn authority(parts: &Value) -> String {
    let [user, password] = ["username", "password"].map(|name| escaped(text(parts, name), IN_USER));
    let host = text(parts, "host");
    let host = escaped(host.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(host), IN_HOST);
    let host = if host.contains(':') { format!("[{host}]") } else { host };
    let port = parts.field("port").map(python::str).unwrap_or_default();
    followed(&(user + &preceded(":", &password)), "@") + &host + &preceded(":", &port)
}

fn query(parts: &Value) -> String {
    let spelt = |value| escaped(&python::str(value), IN_QUERY).replace(' ', "+");
    let pairs = parts.field("query").and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    Vec::from_iter(pairs.map(|(key, value)| format!("{}={}", spelt(key), spelt(value)))).join("&")
}

fn text<'a>(parts: &'a Value, name: &str) -> &'a str {
    parts.field(name).and_then(Value::as_str).unwrap_or_default()
}

fn escaped(text: &str, unsafe_bytes: &'static AsciiSet) -> String {
    utf8_percent_encode(text, unsafe_bytes).to_string()
}

fn preceded(mark: &str, part: &str) -> String {
    if part.is_empty() { String::new() } else { [mark, part].concat() }
}

fn followed(part: &str, mark: &str) -> String {
    if part.is_empty() { String::new() } else { [part, mark].concat() }
}

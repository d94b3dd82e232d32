//! The forms of text that a plugin tests by itself, and not through a constraint.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use crate::base::diag::Code;
use crate::base::limits::Limits;
use crate::base::source::FileId;
use crate::base::value::pattern::Fixed;
use crate::front::hot::CLOUDFORMATION_KEYS;
use crate::syntax::yaml;

pub fn is_gateway(text: &str) -> bool {
    let (address, zone) = text.rsplit_once('%').unwrap_or((text, "any"));
    matches!(text, "" | "~" | "auto")
        || is_loose_ipv4(text)
        || address.parse::<Ipv6Addr>().is_ok() && (1..=15).contains(&zone.chars().count())
}

/// As `inet_aton` reads it: the last number fills all bytes that are left, and a space ends it.
fn is_loose_ipv4(text: &str) -> bool {
    let number = |part: &str| {
        let hexadecimal = part.strip_prefix("0x").or(part.strip_prefix("0X"));
        let (digits, radix) = hexadecimal.map_or((part, if part.starts_with('0') { 8 } else { 10 }), |it| (it, 16));
        u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
    };
    let address = text.split(|letter: char| letter.is_ascii_whitespace()).next().unwrap_or_default();
    match address.split('.').map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some([bytes @ .., last]) if bytes.len() < 4 => {
            bytes.iter().all(|byte| *byte < 256) && *last <= u32::MAX >> (8 * bytes.len())
        }
        _ => false,
    }
}

/// Python passes over stray ASCII, stops at the first full padding, and minds only a group that is cut short.
pub fn is_base64(text: &str) -> bool {
    let (mut in_group, mut padding) = (0, 0);
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/') {
            (in_group, padding) = ((in_group + 1) % 4, 0);
        } else if byte == b'=' && in_group >= 2 {
            padding += 1;
            if in_group + padding == 4 {
                return text.is_ascii();
            }
        }
    }
    text.is_ascii() && in_group == 0
}

pub fn is_pause(text: &str) -> bool {
    static FORM: LazyLock<Fixed> = LazyLock::new(|| Fixed::new(r"(?a)PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?\n?"));
    let seconds = |(count, unit): (&&str, f64)| count.parse().unwrap_or(0.0) * unit;
    FORM.groups(text).is_some_and(|it| it[1..].iter().zip([3600.0, 60.0, 1.0]).map(seconds).sum::<f64>() <= 3600.0)
}

pub fn is_restart_policy(text: &str) -> bool {
    matches!(text, "" | "no" | "always" | "unless-stopped" | "on-failure")
        || text.strip_prefix("on-failure:").is_some_and(|tries| !tries.contains(':'))
}

pub fn is_subscriber(text: &str) -> bool {
    matches!(text.split(':').next(), Some("http" | "https" | "mailto" | "trust+http" | "trust+https"))
}

/// All else about it is for the Heat that gets it to say.
pub fn is_template(text: &str) -> bool {
    let mut faults = Vec::new();
    match yaml::parse(text, FileId::ENTRY, &Limits::default(), &mut faults) {
        Some(it) => {
            CLOUDFORMATION_KEYS.iter().chain(&["heat_template_version"]).any(|key| it.root().get(key).is_some())
        }
        None => faults.iter().any(|fault| fault.code == Code::LimitExceeded),
    }
}

//! A range of ports that ends before it starts.

use crate::base::diag::{Code, Problem, Severity, message};
use crate::base::value::{Value, python};

/// The keys of a range's first and last port.
const BOUNDS: [(&str, &str); 4] = [
    ("port_range_min", "port_range_max"),
    ("source_port_range_min", "source_port_range_max"),
    ("destination_port_range_min", "destination_port_range_max"),
    ("FromPort", "ToPort"),
];

/// The keys of a range that is written as `FIRST:LAST`.
const SPANS: [&str; 2] = ["source_port", "destination_port"];

/// By name and by number. Their rules have a type and a code in the place of ports.
const ICMP: [&str; 5] = ["icmp", "icmpv6", "ipv6-icmp", "1", "58"];

pub fn starts_a_range(key: &str) -> bool {
    BOUNDS.iter().any(|(first, _)| *first == key) || SPANS.contains(&key)
}

/// With paths into the map that describes a rule.
pub fn problems(map: &Value) -> Vec<Problem> {
    let protocol = map.field("protocol").or(map.field("IpProtocol"));
    if protocol.is_some_and(|it| !it.is_known() || ICMP.contains(&it.to_string().to_lowercase().as_str())) {
        return Vec::new();
    }
    let bounds = BOUNDS.into_iter().filter_map(|(first, last)| {
        let (least, most) = (map.field(first)?, map.field(last)?);
        is_reversed(least, most)?.then(|| (first, message!("`{first}` is {}, but `{last}` only {}", least, most)))
    });
    let spans = SPANS.into_iter().filter_map(|key| {
        let written = map.field(key)?;
        let (least, most) = written.as_str()?.split_once(':')?;
        is_reversed(&least.into(), &most.into())?
            .then(|| (key, message!("the range {} ends before it starts", written)))
    });
    let warning = |(key, message)| Problem::new(Code::ReversedRange, message).severity(Severity::Warning).under(key);
    bounds.chain(spans).map(|found| warning(found).help("swap the two")).collect()
}

/// A negative bound stands for any port.
fn is_reversed(least: &Value, most: &Value) -> Option<bool> {
    Some((0..python::int(least)?).contains(&python::int(most)?))
}

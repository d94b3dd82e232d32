//! Reads the `Name: value` lines of `TOSCA.meta`, which a SOL004 manifest shares.

use crate::base::source::{FileId, Span};

/// What is said of a file. Such a line is a field even if it is indented under the file's name.
const OF_A_FILE: [&str; 5] = ["Algorithm", "Hash", "Content-Type", "Signature", "Certificate"];

/// One name with its value, whose further lines are joined by one space each.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub name_at: Span,
    pub value: String,
    /// The value's first line.
    pub value_at: Span,
}

#[derive(Debug)]
pub struct Meta {
    pub file: FileId,
    /// Of all blocks, in order. Real files set their blocks apart too loosely for blank lines to be relied on.
    pub fields: Vec<Field>,
    /// The first line that is no field.
    pub malformed: Option<Span>,
}

impl Meta {
    pub fn parse(text: &str, file: FileId) -> Self {
        let mut meta = Self { file, fields: Vec::new(), malformed: None };
        let mut may_continue = false;
        let lines = text.lines().flat_map(|line| line.split('\r'));
        // A manifest may end with a signature.
        for (line, number) in lines.zip(1..).take_while(|(line, _)| !line.starts_with("-----BEGIN")) {
            let span_of =
                |before: &str, part: &str| Span { file, line: number, column: length(before) + 1, len: length(part) };
            let content = line.trim();
            let field = line.split_once(':');
            let is_further = may_continue
                && line.starts_with([' ', '\t'])
                && !field.is_some_and(|(name, _)| OF_A_FILE.iter().any(|it| name.trim().eq_ignore_ascii_case(it)));
            // Tools read the file as YAML, so packages in the field have comments, and indent whole fields.
            if content.is_empty() || content.starts_with('#') || matches!(content, "---" | "...") {
                may_continue = false;
            } else if is_further && let Some(last) = meta.fields.last_mut() {
                last.value.extend([if last.value.is_empty() { "" } else { " " }, content]);
            } else if let Some((name, rest)) = field {
                let value = rest.trim_start();
                let (name_at, value_at) =
                    (span_of("", name), span_of(&line[..line.len() - value.len()], value.trim_end()));
                meta.fields.push(Field {
                    name: name.trim().to_owned(),
                    name_at,
                    value: value.trim_end().to_owned(),
                    value_at,
                });
                may_continue = !line.starts_with([' ', '\t']);
            } else {
                meta.malformed.get_or_insert(span_of("", line));
            }
        }
        meta
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.is(name))
    }
}

impl Field {
    /// Letter case does not count: `Created-by` is as common as `Created-By`.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The value without quotes around it.
    pub fn text(&self) -> &str {
        self.value.trim_matches(['"', '\''])
    }

    /// The value as a list of names with spaces between them, in which a name that has spaces stands in `"`.
    pub fn words(&self) -> Vec<&str> {
        let parts = self.value.split('"').enumerate();
        parts
            .flat_map(|(index, part)| if index % 2 == 0 { part.split_whitespace().collect() } else { vec![part] })
            .collect()
    }
}

fn length(text: &str) -> u32 {
    text.chars().count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_goes_on_in_indented_lines() {
        let meta =
            Meta::parse("CSAR-Version: 2.0\r\nother-definitions:  a.yaml\r\n   \"b c.yaml\"\r\n", FileId::data(0));
        let field = meta.get("Other-Definitions").unwrap();
        assert_eq!(field.words(), ["a.yaml", "b c.yaml"]);
        assert_eq!((field.value_at.line, field.value_at.column, field.value_at.len), (2, 21, 6));
        assert_eq!(meta.malformed, None);
    }
}

//! What each code means, read from the page of the manual that lists them.

use super::Code;

const PAGE: &str = include_str!("../../../docs/codes.md");
const HEADING: &str = "## ";
const FENCE: &str = "```";

impl Code {
    /// One sentence.
    pub fn summary(self) -> &'static str {
        self.entry().find(|line| !line.is_empty()).unwrap_or_default()
    }

    /// The summary and what to do, in paragraphs.
    pub fn explanation(self) -> String {
        let lines: Vec<_> = self.entry().take_while(|line| !line.starts_with(FENCE)).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The lines of an example that gives this code, and those of its correction.
    pub fn examples(self) -> Option<[Vec<&'static str>; 2]> {
        let fenced = self.entry().skip_while(|line| !line.starts_with(FENCE)).skip(1);
        let diff: Vec<_> = fenced.take_while(|line| *line != FENCE).collect();
        let without = |mark| diff.iter().filter(|line| !line.starts_with(mark)).map(unmarked).collect();
        (!diff.is_empty()).then(|| ['+', '-'].map(without))
    }

    fn entry(self) -> impl Iterator<Item = &'static str> {
        let from_heading = PAGE.lines().skip_while(move |line| line.strip_prefix(HEADING) != Some(self.name()));
        from_heading.skip(1).take_while(|line| !line.starts_with(HEADING))
    }
}

fn unmarked<'l>(line: &&'l str) -> &'l str {
    line.get(1..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_one_entry_for_each_code_in_alphabetical_order() {
        let mut names: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        names.sort_unstable();
        assert_eq!(PAGE.lines().filter_map(|line| line.strip_prefix(HEADING)).collect::<Vec<_>>(), names);
    }

    #[test]
    fn a_summary_is_one_line_and_advice_follows_it() {
        for code in Code::ALL {
            assert!(code.explanation().starts_with(&format!("{}\n\n", code.summary())), "{}", code.name());
        }
    }
}

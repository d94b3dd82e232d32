//! Runs the examples of `grammar-spec/call-or-literal.md`.

use serde_json::Value;
use toscac::Options;

use crate::support::compile_with;

const PAGE: &str = include_str!("../../../grammar-spec/call-or-literal.md");

/// Each template of the page is followed by a table: two words to replace in it, the result and the diagnostics.
#[test]
fn each_example_gives_what_the_page_says() {
    let mut examples = 0;
    for section in PAGE.split("```yaml").skip(1) {
        let (template, rest) = section.split_once("```").unwrap();
        let table = rest.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
        let rows: Vec<Vec<_>> = table.map(|row| row.split('|').skip(1).map(str::trim).collect()).collect();
        for row in &rows[2..] {
            let fill = |text: &str, column: usize| text.replace(bare(rows[0][column]), bare(row[column]));
            let run = compile_with(&fill(&fill(template, 0), 1), Options::new().defaults(true));
            let reported: Vec<_> =
                run.0.diagnostics().iter().map(|it| format!("{} `{}`", it.severity, it.code)).collect();
            assert_eq!(reported.join(", "), row[3], "{row:?}\n{}", run.diagnostics());
            let result = run.0.ir().map(|_| run.at("/nodes/example/properties/value"));
            assert_eq!(result, serde_json::from_str::<Value>(bare(row[2])).ok(), "{row:?}");
            examples += 1;
        }
    }
    assert_eq!(examples, PAGE.lines().filter(|line| line.starts_with("| `")).count() - 3, "a table was passed over");
}

fn bare(cell: &str) -> &str {
    cell.trim_matches('`')
}

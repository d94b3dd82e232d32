//! The manual's opening walk shows the files of `examples/note`, and what the command really makes of them.

use serde_json::Value;

use crate::sandbox::Sandbox;

const PAGE: &str = include_str!("../../../docs/start.md");
const SERVICE: &str = include_str!("../../../examples/note/service.yaml");
const FACTS: &str = include_str!("../../../examples/note/facts.yaml");

fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&format!("{language}\n"))).collect()
}

#[test]
fn the_walk_runs_as_it_is_shown() {
    assert_eq!(blocks("yaml"), [SERVICE, FACTS]);
    let script = include_str!("../../../examples/note/write.py");
    let sandbox = Sandbox::with(&[("service.yaml", SERVICE), ("facts.yaml", FACTS), ("write.py", script)]);
    for step in blocks("console").iter().flat_map(|block| block.split("$ toscac ").skip(1)) {
        let (command, shown) = step.split_once('\n').unwrap();
        let ran = sandbox.run(command);
        assert_eq!(ran.stdout + &ran.stderr, shown, "toscac {command}");
    }
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(json(blocks("json")[0]), json(&sandbox.read("ir.json")));
}

//! What the manual shows of the command's output is what it prints.

use crate::sandbox::Sandbox;

#[test]
fn the_sessions_in_reading_md_and_why_md_run_as_they_are_shown() {
    let sandbox = Sandbox::shop();
    let pages = [include_str!("../../../docs/reading.md"), include_str!("../../../docs/why.md")];
    let blocks = pages.into_iter().flat_map(|page| page.split("```console\n").skip(1));
    let steps = blocks.flat_map(|block| block.split("```").next().unwrap().split("$ toscac ").skip(1));
    // The page shows a graph as a picture.
    let steps = Vec::from_iter(steps.filter(|step| !step.starts_with("graph")));
    assert!(!steps.is_empty());
    for (command, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        let ran = sandbox.run(command);
        assert_eq!(ran.stdout + &ran.stderr, shown, "toscac {command}");
    }
}

#[test]
fn the_example_in_diagnostics_md_is_drawn_so() {
    let template = "\
heat_template_version: 2021-04-16
parameters:
  flavor: {type: string}
outputs:
  size: {value: {get_param: flavour}}
";
    let printed = Sandbox::with(&[("stack.yaml", template)]).run("check stack.yaml").stderr;
    assert_shows(include_str!("../../../docs/diagnostics.md"), &printed);
}

#[test]
fn the_example_in_the_readme_is_drawn_so() {
    let sandbox = Sandbox::shop();
    sandbox.write("shop.yaml", sandbox.read("shop.yaml").replacen("network}}]", "netwrok}}]", 1));
    let printed = sandbox.run("check shop.yaml").stderr;
    assert_shows(include_str!("../../../README.md"), printed.split_once("\n\n").unwrap().0);
}

fn assert_shows(page: &str, printed: &str) {
    let indented = String::from_iter(printed.lines().map(|line| format!("{}\n", format!("    {line}").trim_end())));
    assert!(page.contains(&indented), "the page must hold:\n{indented}");
}

//! Holds the code to the layers that `docs/architecture.md` describes.

use std::fs;
use std::path::Path;

/// The modules of each row of the page's table, from the top.
fn layers(page: &str) -> Vec<Vec<&str>> {
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

/// The modules that paths from `crate::` start with, tests apart.
fn imports(code: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let paths =
        code.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| line.split("crate::").skip(1));
    let heads = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split([',', '}']).map(str::trim).collect(),
        None => vec![path],
    });
    heads.map(|head| head.split(|letter| !is_word(letter)).next().unwrap()).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers = layers(&page);
    let row = |module: &str| layers.iter().position(|row| row.contains(&module));
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(root.join("src")).min_depth(1) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(root.join("src")).unwrap();
        let module = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if path.extension().is_none_or(|it| it != "rs")
            || path.ends_with("tests.rs")
            || ["lib", "main"].contains(&module)
        {
            continue;
        }
        let own = row(module).unwrap_or_else(|| panic!("the table lacks `{module}`"));
        let code = fs::read_to_string(&path).unwrap();
        let below =
            imports(&code).into_iter().filter(|other| *other != module && row(other).is_some_and(|row| row >= own));
        faults.extend(below.map(|other| format!("{} imports `{other}`", relative.display())));
    }
    assert_eq!(faults, [""; 0]);
}

//! Where the IR goes, and what becomes of the file that was there.

#![cfg(target_os = "linux")]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use expect_test::expect;

use crate::sandbox::{EMPTY, HOT, Ran, Sandbox};

fn sandbox() -> Sandbox {
    Sandbox::with(&[("main.yaml", EMPTY), ("broken.yaml", "["), ("out/ir.json", "earlier")])
}

#[test]
fn an_error_leaves_the_earlier_file() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("compile broken.yaml -o out/ir.json").status, Some(1));
    assert_eq!(sandbox.read("out/ir.json"), "earlier");
}

#[test]
fn the_entry_is_not_replaced_by_its_ir() {
    let sandbox = sandbox();
    sandbox.run("compile main.yaml -o out/../main.yaml").check(
        2,
        expect![[r#"
            error: the IR would replace `main.yaml`, from which it is made
        "#]],
    );
    assert_eq!(sandbox.read("main.yaml"), EMPTY);
}

#[test]
fn the_file_behind_a_link_is_replaced_whole_and_keeps_its_permissions() {
    let sandbox = sandbox();
    fs::set_permissions(sandbox.path("out/ir.json"), Permissions::from_mode(0o640)).unwrap();
    symlink("out/ir.json", sandbox.path("link")).unwrap();
    let reader = File::open(sandbox.path("link")).unwrap();
    sandbox.run("compile main.yaml -o link").clean();
    assert_eq!(sandbox.read("out/ir.json"), sandbox.run("compile main.yaml").stdout);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "earlier");
    assert_eq!(sandbox.path("out/ir.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn dev_stdout_is_written_whether_it_is_a_pipe_or_a_file() {
    let sandbox = sandbox();
    let ir = sandbox.run("compile main.yaml").stdout;
    assert_eq!(sandbox.run("compile main.yaml -o /dev/stdout").clean().stdout, ir);
    let log = File::options().append(true).open(sandbox.path("out/ir.json")).unwrap();
    assert!(sandbox.command("compile main.yaml -o /dev/stdout").stdout(log).status().unwrap().success());
    assert_eq!(sandbox.read("out/ir.json"), format!("earlier{ir}"));
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let sandbox = sandbox();
    sandbox.run("compile main.yaml -o absent/ir.json").check(
        2,
        expect![[r#"
            error: cannot write `absent/ir.json`: No such file or directory (os error 2)
        "#]],
    );
    sandbox.run("compile main.yaml -o out").check(
        2,
        expect![[r#"
            error: cannot write `out`: Is a directory (os error 21)
        "#]],
    );
    let full = File::options().write(true).open("/dev/full").unwrap();
    Ran::from(sandbox.command("compile main.yaml").stdout(full).output().unwrap()).check(
        2,
        expect![[r#"
            error: cannot write `<standard output>`: No space left on device (os error 28)
        "#]],
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::from(sandbox().command("compile main.yaml").stdout(writer).output().unwrap()).clean();
}

#[test]
fn no_file_that_the_run_reads_is_replaced_by_its_ir() {
    let sandbox = Sandbox::shop();
    sandbox.write("state.json", "{}");
    sandbox.run("compile shop.yaml -o ir.json").clean();
    for (command, file) in [("compile shop.yaml", "server.yaml"), ("resolve ir.json --state state.json", "state.json")]
    {
        let before = sandbox.read(file);
        assert_eq!(sandbox.run(&format!("{command} -o {file}")).status, Some(2));
        assert_eq!(sandbox.read(file), before);
    }
    sandbox.run("resolve ir.json -o ir.json").clean();
}

#[test]
fn neither_a_file_that_is_only_included_nor_the_projects_own_is_replaced() {
    let main = format!("{HOT}outputs: {{o: {{value: {{get_file: boot.sh}}}}}}");
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("boot.sh", "#"), ("toscac.toml", "#"), ("other.toml", "#")]);
    for (flags, file) in [("", "boot.sh"), ("", "toscac.toml"), ("--config other.toml", "other.toml")] {
        assert_eq!(sandbox.run(&format!("compile main.yaml {flags} -o {file}")).status, Some(2));
        assert_eq!(sandbox.read(file), "#");
    }
}

#[test]
fn a_file_with_secrets_is_its_owners_alone() {
    let main = format!("{HOT}parameters: {{key: {{type: string, hidden: true, default: hunter2}}}}");
    let sandbox = Sandbox::with(&[("main.yaml", &main)]);
    let mode = |name: &str| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let shared_file = || {
        let file = File::create(sandbox.path("shared.json")).unwrap();
        file.set_permissions(Permissions::from_mode(0o644)).unwrap();
        file
    };
    for (command, new) in [("compile main.yaml --defaults --reveal", "ir.json"), ("resolve ir.json", "next.json")] {
        sandbox.run(&format!("{command} -o {new}")).clean();
        assert!(sandbox.read(new).contains("hunter2"));
        assert_eq!(mode(new), 0o600);
        for flag in ["-o shared.json", "-o /dev/stdout", ""] {
            assert!(sandbox.command(&format!("{command} {flag}")).stdout(shared_file()).status().unwrap().success());
            assert_eq!((mode("shared.json"), sandbox.read("shared.json")), (0o600, sandbox.read(new)));
        }
    }
    for (command, expected) in
        [("show ir.json", 0o600), ("diff ir.json next.json", 0o600), ("compile main.yaml", 0o644)]
    {
        assert!(sandbox.command(command).stdout(shared_file()).status().unwrap().success());
        assert_eq!(mode("shared.json"), expected, "{command}");
    }
}

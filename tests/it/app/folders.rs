//! Which files a template may read, and how they are named.

use expect_test::expect;

use crate::sandbox::{EMPTY, Ran, Sandbox, importing};

#[test]
fn the_work_tree_is_readable_and_the_ir_names_files_from_the_entry() {
    let sandbox = Sandbox::with(&[("app/main.yaml", &importing("../lib/types.yaml")), ("lib/types.yaml", EMPTY)]);
    let from_above = sandbox.run("compile app/main.yaml");
    assert_eq!(from_above.clean().files(), ["main.yaml", "../lib/types.yaml"]);
    let from_inside = sandbox.command("compile main.yaml").current_dir(sandbox.path("app")).output().unwrap();
    assert_eq!(from_inside.stdout, from_above.stdout.as_bytes());
}

#[test]
fn outside_a_work_tree_the_root_is_the_current_folder_if_that_holds_the_entry() {
    let sandbox = Sandbox::with(&[("app/main.yaml", &importing("../lib/types.yaml")), ("lib/types.yaml", EMPTY)]);
    std::fs::remove_dir(sandbox.path(".git")).unwrap();
    sandbox.run("check app/main.yaml").clean();
    let from_beside =
        sandbox.command("check ../app/main.yaml --format short").current_dir(sandbox.path("lib")).output();
    let told = Ran::from(from_beside.unwrap()).stderr;
    assert!(told.starts_with("../app/main.yaml:2:12: error[outside-root]: ") && told.lines().count() == 1, "{told}");
}

#[test]
fn nothing_outside_the_root_is_read_or_told_to_exist() {
    let sandbox = Sandbox::with(&[
        ("app/a.yaml", &importing("../private.yaml")),
        ("app/b.yaml", &importing("../privat.yaml")),
        ("private.yaml", EMPTY),
    ]);
    sandbox.run("check app/a.yaml app/b.yaml --root app --format short").check(1, expect![[r#"
        app/a.yaml:2:12: error[outside-root]: `private.yaml` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
        app/b.yaml:2:12: error[outside-root]: `privat.yaml` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
    "#]]);
}

#[test]
fn a_slash_starts_from_a_given_root_and_else_from_the_entry() {
    let sandbox = Sandbox::with(&[("app/main.yaml", &importing("/t.yaml")), ("app/t.yaml", EMPTY), ("t.yaml", EMPTY)]);
    assert_eq!(sandbox.run("compile app/main.yaml").clean().files(), ["main.yaml", "t.yaml"]);
    assert_eq!(sandbox.run("compile app/main.yaml --root .").clean().files(), ["main.yaml", "../t.yaml"]);
}

#[test]
fn a_file_is_loaded_once_by_path_include_folder_and_url() {
    let main = format!("{EMPTY}imports: [types.yaml, ../lib/types.yaml, 'https://example.com/types.yaml']");
    let sandbox = Sandbox::with(&[("app/main.yaml", &main), ("lib/types.yaml", EMPTY)]);
    let ran = sandbox.run("compile app/main.yaml --root app -I lib --map-url https://example.com/=lib");
    assert_eq!(ran.clean().files(), ["main.yaml", "types.yaml"]);
}

#[test]
fn a_mapped_url_cannot_climb_out_of_its_folder() {
    let main = importing("https://example.com/%2e%2e/private.yaml");
    let sandbox = Sandbox::with(&[("app/main.yaml", &main), ("lib/x", ""), ("private.yaml", EMPTY)]);
    sandbox
        .run("check app/main.yaml --root app --map-url https://example.com/=lib --format short")
        .check(1, expect![[r#"
            app/main.yaml:2:12: error[outside-root]: `private.yaml` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
        "#]]);
}

#[test]
fn a_url_needs_a_flag() {
    let sandbox = Sandbox::with(&[("main.yaml", &importing("https://example.com/types.yaml"))]);
    sandbox.run("check main.yaml --format short").check(1, expect![[r#"
        main.yaml:2:12: error[network-not-allowed]: `https://example.com/types.yaml` would have to be downloaded (read a local copy with `--map-url PREFIX=DIR`, or download it with `--allow-network`)
    "#]]);
}

#[test]
fn a_misspelt_file_name_gets_the_nearest() {
    let sandbox = Sandbox::with(&[("main.yaml", &importing("lib/tpyes.yaml")), ("lib/types.yaml", EMPTY)]);
    sandbox.run("check main.yaml --format short").check(
        1,
        expect![[r#"
            main.yaml:2:12: error[unreadable-file]: there is no file `lib/tpyes.yaml` (did you mean `types.yaml`?)
        "#]],
    );
}

#[test]
fn utf_16_and_a_byte_order_mark_change_nothing() {
    let sandbox = Sandbox::with(&[("main.yaml", EMPTY)]);
    let plain = sandbox.run("compile main.yaml").stdout;
    let marked = format!("\u{feff}{}", EMPTY.replace('\n', "\r\n"));
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        sandbox.write("main.yaml", bytes);
        assert_eq!(sandbox.run("compile main.yaml").clean().stdout, plain);
    }
}

#[test]
fn a_byte_that_is_not_utf_8_is_pointed_at() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("main.yaml", [EMPTY.as_bytes(), b"description: caf\xe9\n"].concat());
    sandbox.run("check main.yaml --format short").check(
        1,
        expect![[r#"
            main.yaml:2:17: error[bad-encoding]: `main.yaml` is not UTF-8 text (save the file as UTF-8)
        "#]],
    );
}

#[test]
fn a_file_past_the_limit_is_refused() {
    Sandbox::with(&[("main.yaml", EMPTY)])
        .run("check main.yaml --limit file-size=10 --format short")
        .check(1, expect![[r#"
            main.yaml:1:1: error[limit-exceeded]: cannot read `main.yaml`, as the limit `file-size` is exceeded: more than 10 bytes in one source file (if this is meant, raise it with `--limit file-size=N`)
        "#]]);
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_link_does_not_lead_out_of_the_root() {
        let sandbox = Sandbox::with(&[
            ("app/a.yaml", &importing("file.yaml")),
            ("app/b.yaml", &importing("folder/types.yaml")),
            ("private/types.yaml", EMPTY),
        ]);
        symlink("../private/types.yaml", sandbox.path("app/file.yaml")).unwrap();
        symlink("../private", sandbox.path("app/folder")).unwrap();
        sandbox.run("check app/a.yaml app/b.yaml --root app --format short").check(1, expect![[r#"
            app/a.yaml:2:12: error[outside-root]: `app/file.yaml` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
            app/b.yaml:2:12: error[outside-root]: `app/folder/types.yaml` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
        "#]]);
        sandbox.run("check app/a.yaml app/b.yaml").clean();
    }

    #[test]
    fn a_pipe_may_be_the_entry_but_no_import() {
        let sandbox = Sandbox::with(&[("main.yaml", &importing("pipe"))]);
        let pipe = sandbox.path("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        sandbox.run("check main.yaml --format short").check(
            1,
            expect![[r#"
                main.yaml:2:12: error[unreadable-file]: cannot read `pipe`: it is not a regular file
            "#]],
        );
        let writer = std::thread::spawn(|| std::fs::write(pipe, EMPTY));
        sandbox.run("check pipe").clean();
        writer.join().unwrap().unwrap();
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_path_need_not_be_utf_8() {
        let sandbox = Sandbox::with(&[("a/main.yaml", &importing("types.yaml")), ("a/types.yaml", EMPTY)]);
        let folder = sandbox.path("").join(OsStr::from_bytes(b"caf\xe9"));
        let entry = folder.join(OsStr::from_bytes(b"\xff.yaml"));
        std::fs::rename(sandbox.path("a"), &folder).unwrap();
        std::fs::rename(folder.join("main.yaml"), &entry).unwrap();
        let ran = Ran::from(sandbox.command("compile").arg(entry).output().unwrap());
        assert_eq!(ran.clean().files(), ["\u{fffd}.yaml", "types.yaml"]);
    }
}

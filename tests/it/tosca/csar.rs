//! CSARs in each packing, sound and damaged.

use std::io::{Cursor, Write};

use expect_test::{Expect, expect};
use flate2::Compression;
use flate2::write::GzEncoder;
use toscac::{Options, Source};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::Sandbox;
use crate::support::Run;

type Files<'a> = &'a [(&'a str, &'a str)];

/// A CSAR of 2.0 needs neither `TOSCA.meta` nor metadata.
const EMPTY: &str = "tosca_definitions_version: tosca_2_0\n";
const META: &str = "TOSCA-Metadata/TOSCA.meta";
/// The SHA-256 of `abc`, from FIPS 180.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn importing(reference: &str) -> String {
    format!("{EMPTY}imports: [ '{reference}' ]\n")
}

pub fn zip(files: Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Writes the names raw, as the builder refuses hostile ones.
fn tar(files: Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        tar.append(&header, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn tgz(files: Files) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&tar(files)).unwrap();
    gzip.finish().unwrap()
}

fn open(archive: &[u8], options: Options) -> Run {
    Run(toscac::compile(Source::memory("app.csar", archive), &options).unwrap())
}

#[track_caller]
fn check(files: Files, expected: Expect) {
    open(&zip(files), Options::new()).check(expected);
}

#[test]
fn every_packing_gives_the_same_ir() {
    let main = importing("../Types/db.yaml");
    let files = [
        (META, "Entry-Definitions: Definitions/main.yaml"),
        ("Definitions/main.yaml", &main),
        ("Types/db.yaml", EMPTY),
    ];
    let sandbox = Sandbox::with(&files);
    let from_folder = sandbox.run("compile .");
    assert_eq!(from_folder.clean().files(), ["Definitions/main.yaml", "Types/db.yaml"]);
    for archive in [zip(&files), tar(&files), tgz(&files)] {
        sandbox.write("packed", &archive);
        assert_eq!(sandbox.run("compile packed").clean().stdout, from_folder.stdout);
        assert_eq!(sandbox.run_with_input("compile -", &archive).clean().stdout, from_folder.stdout);
    }
}

#[test]
fn without_meta_the_one_template_at_the_top_is_the_entry() {
    let files = [("inputs.yaml", "a: 1"), ("main.yaml", EMPTY), ("._main.yaml", EMPTY), ("__MACOSX/x.yaml", "")];
    assert_eq!(open(&zip(&files), Options::new()).clean().at("/source/files/0"), "main.yaml");
    check(
        &[("a.yaml", EMPTY), ("b.yml", EMPTY)],
        expect![[r#"
            app.csar:1:1: error[bad-csar]: the CSAR has no `TOSCA.meta`, and several files at its top that may be the entry: `a.yaml`, `b.yml`
              help: if it is no CSAR, give the template's own path; otherwise name the main template under `Entry-Definitions` in `TOSCA-Metadata/TOSCA.meta`
        "#]],
    );
    check(
        &[("README", "")],
        expect![[r#"
            app.csar:1:1: error[bad-csar]: the CSAR has no `TOSCA.meta`, and no YAML file at its top
              help: if it is no CSAR, give the template's own path; otherwise name the main template under `Entry-Definitions` in `TOSCA-Metadata/TOSCA.meta`
        "#]],
    );
}

#[test]
fn tosca_1_0_wants_a_meta_file() {
    check(
        &[("main.yaml", "tosca_definitions_version: tosca_simple_yaml_1_0")],
        expect![[r#"
            app.csar/main.yaml:1:28: warning[bad-csar]: a CSAR of TOSCA 1.0 must have a `TOSCA.meta`
              help: name the main template under `Entry-Definitions` in `TOSCA-Metadata/TOSCA.meta`
        "#]],
    );
}

#[test]
fn a_meta_file_as_windows_saves_it_is_read() {
    let meta = "\u{feff}CSAR-Version: 2.0\r\nentry-definitions: a/main.yaml \r\n";
    open(&zip(&[("TOSCA.meta", meta), ("a\\main.yaml", EMPTY)]), Options::new()).clean();
}

#[test]
fn a_fault_in_the_meta_file_is_pointed_at() {
    check(
        &[(META, "Entry-Definitions: mian.yaml"), ("main.yaml", EMPTY)],
        expect![[r#"
            app.csar/TOSCA-Metadata/TOSCA.meta:1:20: error[unreadable-file]: there is no file `app.csar/mian.yaml`
              help: did you mean `main.yaml`?
        "#]],
    );
    check(
        &[(META, "CSAR-Version: 1.1\nEntry-Definition: main.yaml"), ("main.yaml", EMPTY)],
        expect![[r#"
            app.csar/TOSCA-Metadata/TOSCA.meta:2:1: warning[bad-csar]: `TOSCA.meta` has no `Entry-Definitions`
              help: did you mean `Entry-Definitions`?
        "#]],
    );
    check(
        &[(META, "CSAR-Version, 1.1\nEntry-Definitions, a/main.yaml"), ("a/main.yaml", EMPTY)],
        expect![[r#"
            app.csar/TOSCA-Metadata/TOSCA.meta:1:1: error[bad-csar]: this line of `TOSCA.meta` is not of the form `Name: value`
        "#]],
    );
    check(
        &[(META, "Entry-Definitions: main.yaml\nOther-Definitions: \"a b.yaml\""), ("main.yaml", EMPTY)],
        expect![[r#"
            app.csar/TOSCA-Metadata/TOSCA.meta:2:20: error[unreadable-file]: there is no file `app.csar/a b.yaml`
        "#]],
    );
}

#[test]
fn a_packed_folder_is_looked_into() {
    check(
        &[("app/main.yaml", &importing("/types.yaml")), ("app/lib/x", "")],
        expect![[r#"
            app.csar/app/main.yaml:2:12: error[unreadable-file]: there is no file `app.csar/app/types.yaml`
            app.csar:1:1: warning[bad-archive]: the whole CSAR lies in the folder `app`
              help: pack the folder's content rather than the folder
        "#]],
    );
}

#[test]
fn an_import_cannot_leave_the_archive() {
    check(
        &[("main.yaml", &importing("../Cargo.toml"))],
        expect![[r#"
            app.csar/main.yaml:2:12: error[outside-root]: `../Cargo.toml` lies outside the archive
              help: pack the file into the archive
        "#]],
    );
}

#[test]
fn hostile_member_names_do_no_harm() {
    let archive = tar(&[("../x.yaml", EMPTY), ("main.yaml", "["), ("/main.yaml", EMPTY)]);
    open(&archive, Options::new()).check(expect![[r#"
        app.csar:1:1: warning[bad-archive]: the member `../x.yaml` leads out of the archive, and is ignored
        app.csar:1:1: warning[bad-archive]: the archive holds `/main.yaml` more than once; the last one counts
    "#]]);
}

#[test]
fn a_cut_off_archive_is_an_error() {
    let padded = format!("{EMPTY}#{}", "x".repeat(2000));
    for pack in [zip, tar, tgz] {
        let archive = pack(&[("main.yaml", &padded)]);
        let run = open(&archive[..archive.len() / 2], Options::new());
        assert_eq!(run.0.diagnostics().iter().map(|found| found.code).collect::<Vec<_>>(), ["bad-archive"]);
    }
}

#[test]
fn a_bomb_is_refused() {
    let padded = format!("{EMPTY}{}", "\n".repeat(100_000));
    let options = || Options::new().limit("archive-size", 50_000);
    open(&zip(&[("main.yaml", &padded)]), options()).check(expect![[r#"
        app.csar:1:1: error[limit-exceeded]: cannot read `app.csar/main.yaml`, as the limit `archive-size` is exceeded: more than 50000 bytes that unpacking adds to one archive
          help: if this is meant, raise it with `--limit archive-size=N`
    "#]]);
    open(&tgz(&[("main.yaml", &padded)]), options()).check(expect![[r#"
        app.csar:1:1: error[limit-exceeded]: the limit `archive-size` is exceeded: more than 50000 bytes that unpacking adds to one archive
          help: if this is meant, raise it with `--limit archive-size=N`
    "#]]);
    open(&zip(&[("main.yaml", EMPTY), ("unread.img", &padded)]), options()).clean();
}

#[test]
fn each_missing_or_altered_file_is_named() {
    let block = |key: &str, name: &str| format!("\n{key}: {name}\nAlgorithm: SHA-256\nHash: {ABC}\n");
    let head = "Entry-Definitions: main.yaml\nETSI-Entry-Manifest: app.mf\n".to_owned();
    let meta = head + &block("Name", "sound") + &block("Name", "altered");
    let manifest = ["sound", "missing", "https://example.com/image"].map(|name| block("Source", name)).concat();
    let manifest = format!("metadata:\n  vnf_product_name: app\n{manifest}");
    check(
        &[(META, &meta), ("app.mf", &manifest), ("main.yaml", EMPTY), ("sound", "abc"), ("altered", "")],
        expect![[r#"
            app.csar/TOSCA-Metadata/TOSCA.meta:10:7: error[digest-mismatch]: `altered` does not have this digest
              help: if the file was changed on purpose, write `e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`
            app.csar/app.mf:8:9: warning[unverified-file]: there is no file `app.csar/missing`
        "#]],
    );
}

#[test]
fn a_large_member_of_a_tarball_is_read_on_demand() {
    let main = format!("{EMPTY}#{}", " ".repeat(17 << 20));
    let manifest = "Source: main.yaml\nAlgorithm: MD5\nHash: 00\n";
    open(&tar(&[("main.mf", manifest), ("main.yaml", &main)]), Options::new()).check(expect![[r#"
        app.csar/main.mf:3:7: error[digest-mismatch]: `main.yaml` does not have this digest
          help: if the file was changed on purpose, write `03e07e7d693f4c6a814c5a6bb2dc38d0`
    "#]]);
}

#[test]
fn a_partial_digest_warns_and_an_indented_one_counts() {
    let manifest = format!(
        "Hash: {ABC}\n\nSource: a\nHash: {ABC}\n\nSource: b\nAlgorithm: MD5\n\nSource: c\n  Algorithm: SHA-256\n  Hash: {ABC}\n"
    );
    let meta = "Entry-Definitions: main.yaml\nETSI-Entry-Manifest: app.mf\n";
    check(
        &[(META, meta), ("app.mf", &manifest), ("main.yaml", EMPTY), ("a", ""), ("b", ""), ("c", "")],
        expect![[r#"
        app.csar/app.mf:1:1: warning[unverified-file]: this digest belongs to no file
          help: name the file in a line `Source: PATH` before it
        app.csar/app.mf:4:7: warning[unverified-file]: `a` is not verified, as its digest has no algorithm
          help: name it, as in `SHA-256`
        app.csar/app.mf:7:1: warning[unverified-file]: `b` is not verified, as it has no `Hash`
          help: add its digest
        app.csar/app.mf:11:9: error[digest-mismatch]: `c` does not have this digest
          help: if the file was changed on purpose, write `e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`
    "#]],
    );
}

#[test]
fn without_meta_the_entry_of_1_x_needs_a_name_and_a_version() {
    let header = "tosca_definitions_version: tosca_simple_yaml_1_3\nmetadata: {template_name: app}\n";
    check(
        &[("main.yaml", header)],
        expect![[r#"
        app.csar/main.yaml:1:28: warning[bad-csar]: a CSAR without `TOSCA.meta` needs `template_version` in its entry's `metadata`
          help: add what is missing, or name the main template under `Entry-Definitions` in `TOSCA-Metadata/TOSCA.meta`
    "#]],
    );
    check(&[("main.yaml", "tosca_definitions_version: tosca_2_0\n")], expect![[""]]);
}

#[test]
fn a_signed_package_is_to_be_unpacked() {
    check(
        &[("vnf.csar", ""), ("vnf.cms", ""), ("vnf.cert", "")],
        expect![[r#"
        app.csar:1:1: error[bad-csar]: the CSAR has no `TOSCA.meta`, and no YAML file at its top
          help: it wraps the package `vnf.csar`: unpack it, and give that file
    "#]],
    );
}

//! What archivers write beside plain files, and links on the disk: each reads as the unpacked files do.

use std::io::{Cursor, Write};

use expect_test::expect;
use flate2::write::GzEncoder;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tar::{EntryType, Header};
use toscac::{Options, Source};
use zip::write::SimpleFileOptions;

use crate::sandbox::{EMPTY, importing};
use crate::support::Run;

type Tar = tar::Builder<Vec<u8>>;

fn open(archive: &[u8], options: Options) -> Run {
    Run(toscac::compile(Source::memory("app.csar", archive), &options).unwrap())
}

fn add(tar: &mut Tar, mut header: Header, name: &str, content: &[u8]) {
    header.set_size(content.len() as u64);
    tar.append_data(&mut header, name, content).unwrap();
}

fn meta() -> (&'static str, &'static str) {
    ("TOSCA.meta", "Entry-Definitions: main.yaml")
}

fn tar(files: &[(&str, &str)], links: &[(&str, &str)]) -> Tar {
    let mut tar = Tar::new(Vec::new());
    for (name, text) in files.iter().chain([&meta()]) {
        add(&mut tar, Header::new_gnu(), name, text.as_bytes());
    }
    for (name, target) in links {
        let mut header = Header::new_gnu();
        header.set_entry_type(EntryType::Symlink);
        header.set_size(0);
        tar.append_link(&mut header, name, target).unwrap();
    }
    tar
}

fn zip(files: &[(&str, &str)], links: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files.iter().chain([&meta()]) {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(*name, *target, SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn zeros_may_follow_gzip_and_nothing_else_may() {
    let plain = tar(&[("main.yaml", EMPTY)], &[]).into_inner().unwrap();
    let packed = [gzip(&plain[..700]), gzip(&plain[700..]), vec![0; 10_000]].concat();
    open(&packed, Options::new()).clean();
    open(&[&packed[..], b"something else"].concat(), Options::new()).check(expect![[r#"
        app.csar:1:1: error[bad-archive]: the archive is damaged: invalid gzip header
          help: if it was cut off on its way, fetch it again
    "#]]);
}

#[test]
fn a_link_to_a_folder_is_followed_and_its_files_load_once() {
    let main = format!("{EMPTY}imports: [types/db.yaml, lib/v2/db.yaml]");
    let files = [("main.yaml", main.as_str()), ("lib/v2/db.yaml", EMPTY)];
    let links = [("types", "lib/latest"), ("lib/latest", "../lib/v2/")];
    for archive in [tar(&files, &links).into_inner().unwrap(), zip(&files, &links)] {
        let names = open(&archive, Options::new()).clean().at("/source/files");
        let own = names.as_array().unwrap().iter().filter_map(Value::as_str).filter(|name| !name.starts_with('<'));
        assert_eq!(Vec::from_iter(own), ["main.yaml", "lib/v2/db.yaml"]);
    }
}

#[test]
fn a_link_leads_neither_out_of_the_archive_nor_round_for_ever() {
    let main = importing("types/db.yaml");
    for target in ["types", "../lib", "/lib"] {
        let archive = zip(&[("main.yaml", &main), ("lib/db.yaml", EMPTY)], &[("types", target)]);
        open(&archive, Options::new()).check(expect![[r#"
            app.csar/main.yaml:2:12: error[unreadable-file]: there is no file `app.csar/types/db.yaml`
        "#]]);
    }
}

/// Packages with `disk.img` in each sparse format: `size` bytes, of which only 512 at the offset 1024 are stored.
fn sparse_packages(size: u64) -> [Vec<u8>; 3] {
    let main = format!(
        "{EMPTY}topology_template: {{node_templates: {{vm: {{type: Compute, \
         artifacts: {{disk: {{type: tosca.artifacts.File, file: disk.img}}}}}}}}}}"
    );
    let (data, size_text, map) = ([7; 512], size.to_string(), format!("1024,512,{size},0"));
    let [mut gnu, mut old_pax, mut pax] = [(); 3].map(|()| tar(&[("main.yaml", &main)], &[]));

    let mut header = Header::new_gnu();
    header.set_entry_type(EntryType::GNUSparse);
    let fields = header.as_gnu_mut().unwrap();
    fields.set_real_size(size);
    for (run, (offset, length)) in fields.sparse.iter_mut().zip([(1024, 512), (size, 0)]) {
        run.set_offset(offset);
        run.set_length(length);
    }
    add(&mut gnu, header, "disk.img", &data);

    let name = ("GNU.sparse.name", &b"disk.img"[..]);
    let fields = [name, ("GNU.sparse.size", size_text.as_bytes()), ("GNU.sparse.map", map.as_bytes())];
    old_pax.append_pax_extensions(fields).unwrap();
    add(&mut old_pax, Header::new_ustar(), "GNUSparseFile.0/disk.img", &data);

    pax.append_pax_extensions([name, ("GNU.sparse.major", b"1"), ("GNU.sparse.realsize", size_text.as_bytes())])
        .unwrap();
    let map = format!("{:\0<512}", "1\n1024\n512\n");
    add(&mut pax, Header::new_ustar(), "GNUSparseFile.0/disk.img", &[map.as_bytes(), &data].concat());
    [gnu, old_pax, pax].map(|tar| tar.into_inner().unwrap())
}

#[test]
fn a_sparse_file_has_the_digest_of_the_whole() {
    let whole = [&[0; 1024][..], &[7; 512], &[0; 2560]].concat();
    let digest: String = Sha256::digest(&whole).iter().map(|byte| format!("{byte:02x}")).collect();
    for archive in sparse_packages(4096) {
        assert_eq!(open(&archive, Options::new()).clean().at("/nodes/vm/artifacts/disk/sha256"), digest);
    }
}

#[test]
fn a_sparse_file_past_the_limit_is_found_but_not_read() {
    for archive in sparse_packages(1 << 50) {
        let artifact = open(&archive, Options::new()).clean().at("/nodes/vm/artifacts/disk");
        assert_eq!((artifact["path"].as_str(), artifact.get("sha256")), (Some("disk.img"), None));
    }
}

#[cfg(unix)]
#[test]
fn a_named_link_starts_from_its_target_and_a_nested_one_from_itself() {
    use crate::sandbox::{HOT, Sandbox};

    let reading = format!("{HOT}outputs: {{o: {{value: {{get_file: where.txt}}}}}}\n");
    let sandbox = Sandbox::with(&[
        ("real/stack.yaml", &format!("{reading}resources: {{a: {{type: child.yaml}}, b: {{type: My::B}}}}")),
        ("real/where.txt", "real"),
        ("other/child.yaml", &reading),
        ("other/where.txt", "other"),
        ("other/env.yaml", "resource_registry: {My::B: child.yaml}"),
        ("links/where.txt", "links"),
    ]);
    for (link, target) in [
        ("links/main.yaml", "../real/stack.yaml"),
        ("links/env.yaml", "../other/env.yaml"),
        ("real/child.yaml", "../other/child.yaml"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let ir = sandbox.run("compile links/main.yaml -e links/env.yaml").clean().json();
    let read = |unit: &str| ir.pointer(&format!("{unit}/outputs/o/value")).unwrap().as_str().unwrap();
    assert_eq!(["", "/nodes/a/nested", "/nodes/b/nested"].map(read), ["real", "real", "other"]);
    assert_eq!(ir, sandbox.run("compile real/stack.yaml -e other/env.yaml").json());

    sandbox.write("other/child.yaml", format!("{HOT}output: {{}}"));
    sandbox.write("real/stack.yaml", format!("{HOT}resources: {{a: {{type: child.yaml}}}}\noutput: {{}}"));
    sandbox.run("compile links/main.yaml --format short").check(
        1,
        expect![[r#"
        links/main.yaml:3:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        real/child.yaml:2:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
    "#]],
    );
}

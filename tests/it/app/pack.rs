//! `toscac pack`, and the profiles inside a CSAR.

use std::fs::{self, File};
use std::io::{Read, Write};

use expect_test::{Expect, expect};
use serde_json::Value;
use zip::ZipArchive;

use crate::sandbox::Sandbox;

const V1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const V2_0: &str = "tosca_definitions_version: tosca_2_0\n";

fn member(sandbox: &Sandbox, name: &str) -> String {
    let mut archive = ZipArchive::new(File::open(sandbox.path("out.csar")).unwrap()).unwrap();
    let mut text = String::new();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// An IR without what tells where its files lie.
fn meaning(ir: Value) -> Value {
    let is_kept = |key: &str| !["at", "files", "path", "substitution"].contains(&key);
    match ir {
        Value::Object(fields) => {
            fields.into_iter().filter(|(key, _)| is_kept(key)).map(|(key, it)| (key, meaning(it))).collect()
        }
        Value::Array(items) => items.into_iter().map(meaning).collect(),
        other => other,
    }
}

/// Packs with `arguments`, and asserts the listing, and that the package alone compiles to what its sources do.
#[track_caller]
fn check_packing(sandbox: &Sandbox, arguments: &str, listing: Expect) {
    listing.assert_eq(&sandbox.run(&format!("pack {arguments} -o out.csar")).clean().stdout);
    let elsewhere = Sandbox::with(&[]);
    elsewhere.write("out.csar", fs::read(sandbox.path("out.csar")).unwrap());
    let from_sources = sandbox.run(&format!("compile {arguments}")).clean().json();
    assert_eq!(meaning(elsewhere.run("compile out.csar").clean().json()), meaning(from_sources));
}

fn with_script(script: &str) -> String {
    format!(
        "{V1_3}topology_template:\n  node_templates:\n    vm:\n      type: Compute\n      interfaces: {{Standard: {{operations: {{create: '{script}'}}}}}}\n"
    )
}

fn node_type(name: &str) -> String {
    format!("node_types:\n  {name}: {{derived_from: tosca.nodes.Root}}\n")
}

#[test]
fn a_package_holds_what_the_service_needs_from_anywhere_and_nothing_else() {
    let main = format!(
        "{V1_3}repositories:
  store: {{url: 'https://example.com/store'}}
imports:
  - ../common/near.yaml # stays
  - shelved.yaml
  - https://example.com/far.yaml
  - file: stored.yaml
    repository: store
    namespace_prefix: s
topology_template:
  node_templates:
    near: {{type: Near, artifacts: {{pages: {{type: File, file: pages}}}}}}
    shelved: {{type: Shelved, interfaces: {{Standard: {{operations: {{create: tools/run.sh}}}}}}}}
    far: {{type: Far}}
    stored: {{type: 's:Stored'}}
"
    );
    let far = format!(
        "{V1_3}{}",
        node_type("Far").replace("}\n", ", interfaces: {Standard: {operations: {start: start.sh}}}}\n")
    );
    let sandbox = Sandbox::with(&[
        ("app/main.yaml", &main),
        ("app/notes.txt", ""),
        ("app/pages/index.html", "<p>"),
        ("app/pages/css/site.css", "p {}"),
        ("common/near.yaml", &format!("{V1_3}{}", node_type("Near"))),
        ("lib/shelved.yaml", &format!("{V1_3}{}", node_type("Shelved"))),
        ("lib/unused.yaml", V1_3),
        ("lib/tools/run.sh", "true"),
        ("mirror/far.yaml", &far),
        ("mirror/start.sh", "true"),
        ("mirror/store/stored.yaml", &format!("{V1_3}{}", node_type("Stored"))),
    ]);
    check_packing(
        &sandbox,
        "app/main.yaml -I lib --map-url https://example.com/=mirror",
        expect![[r#"
         552  Definitions/main.yaml                  from app/main.yaml, with imports changed
           4  Definitions/pages/css/site.css         from app/pages/css/site.css
           3  Definitions/pages/index.html           from app/pages/index.html
           4  Definitions/tools/run.sh               from lib/tools/run.sh
         105  Imports/1/shelved.yaml                 from lib/shelved.yaml
         158  Imports/example.com/far.yaml           from mirror/far.yaml
           4  Imports/example.com/start.sh           from mirror/start.sh
         104  Imports/example.com/store/stored.yaml  from mirror/store/stored.yaml
         102  common/near.yaml
        1534  TOSCA-Metadata/TOSCA.meta
        packed 10 files into out.csar
    "#]],
    );
    expect![[r#"
        tosca_definitions_version: tosca_simple_yaml_1_3
        repositories:
          store: {url: 'https://example.com/store'}
        imports:
          - ../common/near.yaml # stays
          - "../Imports/1/shelved.yaml"
          - "../Imports/example.com/far.yaml"
          - {"file": "../Imports/example.com/store/stored.yaml", "namespace_prefix": "s"}


        topology_template:
    "#]]
    .assert_eq(member(&sandbox, "Definitions/main.yaml").split("  node_templates").next().unwrap());
}

#[test]
fn the_meta_file_fits_the_version_and_has_the_digests() {
    let meta = |main: &str| {
        let sandbox = Sandbox::with(&[("main.yaml", main), ("my script.sh", "abc")]);
        sandbox.run("pack main.yaml -o out.csar").clean();
        member(&sandbox, "TOSCA-Metadata/TOSCA.meta")
    };
    expect![[r#"
        TOSCA-Meta-File-Version: 1.1
        CSAR-Version: 1.1
        Created-By: toscac
        Entry-Definitions: main.yaml

        Name: main.yaml
        Content-Type: application/yaml
        Algorithm: SHA-256
        Hash: 57203653846cf1fc63cc06241e9d2aaafb9292f2f65e9995a5dca32d919bfced

        Name: "my script.sh"
        Content-Type: application/octet-stream
        Algorithm: SHA-256
        Hash: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
    "#]]
    .assert_eq(&meta(&with_script("my script.sh")));
    let starts = [V1_3.replace("1_3", "1_0"), V2_0.to_owned()]
        .map(|main| meta(&main).split("Created").next().unwrap().to_owned());
    assert_eq!(starts, ["TOSCA-Meta-File-Version: 1.0\nCSAR-Version: 1.1\n", "CSAR-Version: 2.0\n"]);
}

#[test]
fn the_flags_that_decide_what_the_sources_mean_are_recorded() {
    let main = format!("{V1_3}topology_template:\n  node_templates:\n    db: {{type: Store}}\n");
    let service = with_script("start.sh")
        .replace("  node_templates", "  substitution_mappings: {node_type: Store}\n  node_templates");
    let sandbox = Sandbox::with(&[
        ("main.yaml", &main),
        ("catalogue/store.yaml", &format!("{V1_3}{}", node_type("Store"))),
        ("services/small.yaml", &service),
        ("services/start.sh", "true"),
    ]);
    check_packing(
        &sandbox,
        "main.yaml --dialect onap --import catalogue --substitute db=services/small.yaml",
        expect![[r#"
        103  Imports/1/store.yaml       from catalogue/store.yaml
        223  Imports/2/small.yaml       from services/small.yaml
          4  Imports/2/start.sh         from services/start.sh
        108  main.yaml
        787  TOSCA-Metadata/TOSCA.meta
        packed 5 files into out.csar
    "#]],
    );
    expect![[r#"
        Toscac-Dialect: onap
        Toscac-Import: Imports/1/store.yaml
        Toscac-Substitute: db=Imports/2/small.yaml"#]]
    .assert_eq(member(&sandbox, "TOSCA-Metadata/TOSCA.meta").split("\n\n").nth(1).unwrap());
    sandbox.run("pack out.csar -o again.csar").clean();
    assert_eq!(fs::read(sandbox.path("again.csar")).unwrap(), fs::read(sandbox.path("out.csar")).unwrap());
    assert_eq!(sandbox.run("compile out.csar --dialect standard").json()["source"]["written_for"], Value::Null);
}

#[test]
fn a_candidate_that_is_not_chosen_brings_its_artifacts() {
    let main = format!("{V1_3}{}topology_template:\n  node_templates:\n    db: {{type: Store}}\n", node_type("Store"));
    let service = with_script("start.sh")
        .replace("  node_templates", "  substitution_mappings: {node_type: Store}\n  node_templates");
    let service = service.replace("topology_template", "imports: [main.yaml]\ntopology_template");
    let sandbox = Sandbox::with(&[
        ("shop/TOSCA.meta", "CSAR-Version: 1.1\nEntry-Definitions: main.yaml\nOther-Definitions: small.yaml\n"),
        ("shop/main.yaml", &main),
        ("shop/small.yaml", &service),
        ("shop/start.sh", "true"),
    ]);
    check_packing(
        &sandbox,
        "shop",
        expect![[r#"
        162  main.yaml
        244  small.yaml
          4  start.sh
        547  TOSCA-Metadata/TOSCA.meta
        packed 4 files into out.csar
    "#]],
    );
    sandbox.run("check out.csar --substitute db").clean();
}

const PROFILE: &str = "tosca_definitions_version: tosca_2_0\nprofile: acme:1\nimports: [/parts/web.yaml]\n";
const WEB: &str = "tosca_definitions_version: tosca_2_0\nnode_types: {Web: {}}\n";
const USER: &str = "tosca_definitions_version: tosca_2_0
imports: [profile: 'acme:1']
service_template: {node_templates: {web: {type: Web}}}
";

#[test]
fn a_profile_inside_a_csar_is_found_and_include_takes_a_csar() {
    let by_hand =
        crate::tosca::csar::zip(&[("main.yaml", USER), ("profiles/acme.yaml", PROFILE), ("parts/web.yaml", WEB)]);
    let sandbox = Sandbox::with(&[("main.yaml", USER)]);
    sandbox.write("by-hand.zip", &by_hand);
    sandbox.run("check by-hand.zip").clean();
    check_packing(
        &sandbox,
        "main.yaml -I by-hand.zip",
        expect![[r#"
         59  Imports/1/parts/web.yaml      from by-hand.zip/parts/web.yaml
         84  Imports/1/profiles/acme.yaml  from by-hand.zip/profiles/acme.yaml, with imports changed
        121  main.yaml
        514  TOSCA-Metadata/TOSCA.meta
        packed 4 files into out.csar
    "#]],
    );
    sandbox.run("pack main.yaml -I by-hand.zip -o by-hand.zip").check(
        2,
        expect![[r#"
        error: the package would replace `by-hand.zip`, from which it is made
    "#]],
    );
    sandbox.write("cut.zip", &by_hand[..100]);
    sandbox.run("check main.yaml -I cut.zip --format short").check(2, expect![[r#"
        cut.zip:1:1: error[unreadable-file]: cannot open `cut.zip`: the archive is damaged: invalid Zip archive: Could not find EOCD
    "#]]);
    sandbox.run("check main.yaml -I main.yaml --format short").check(
        2,
        expect![[r#"
        main.yaml:1:1: error[unreadable-file]: cannot open `main.yaml`: it is neither a folder nor a CSAR
    "#]],
    );
}

#[test]
fn an_import_is_rewritten_however_its_file_is_saved() {
    let main = format!("\u{feff}{V1_3}# é\nimports:\n  - 'é 50%.yaml'\n").replace('\n', "\r\n");
    let sandbox = Sandbox::with(&[("lib/é 50%.yaml", V1_3)]);
    sandbox.write("main.yaml", Vec::from_iter(main.encode_utf16().flat_map(u16::to_le_bytes)));
    check_packing(
        &sandbox,
        "main.yaml -I lib",
        expect![[r#"
         49  Imports/1/é 50%.yaml       from lib/é 50%.yaml
         97  main.yaml                  with imports changed
        385  TOSCA-Metadata/TOSCA.meta
        packed 3 files into out.csar
    "#]],
    );
    assert_eq!(member(&sandbox, "main.yaml"), main[3..].replace("'é 50%.yaml'", "\"Imports/1/é 50%25.yaml\""));
}

#[cfg(unix)]
#[test]
fn the_bytes_depend_on_no_time_mode_or_folder_but_on_the_run_bit() {
    use std::os::unix::fs::PermissionsExt;
    let pack = |folder: &str, mode: u32, age: u64| {
        let main = with_script("run.sh").replace("topology_template", "imports: [../types.yaml]\ntopology_template");
        let (entry, script) = (format!("{folder}/main.yaml"), format!("{folder}/run.sh"));
        let sandbox = Sandbox::with(&[(&entry, &main), (&script, "true"), ("types.yaml", V1_3)]);
        let file = File::open(sandbox.path(&script)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(age)).unwrap();
        file.set_permissions(PermissionsExt::from_mode(mode)).unwrap();
        sandbox.run(&format!("pack {entry} -o out.csar")).clean();
        sandbox.run("pack out.csar -o again.csar").clean();
        fs::read(sandbox.path("again.csar")).unwrap()
    };
    let mode = |bytes| {
        ZipArchive::new(std::io::Cursor::new(bytes)).unwrap().by_name("Definitions/run.sh").unwrap().unix_mode()
    };
    assert_eq!(pack("one", 0o700, 1 << 30), pack("other", 0o775, 1 << 29));
    assert_eq!([pack("one", 0o700, 0), pack("one", 0o600, 0)].map(mode), [Some(0o100_755), Some(0o100_644)]);
}

#[test]
fn a_large_artifact_is_stored_so_that_the_package_keeps_within_the_limit_on_unpacking() {
    let sandbox = Sandbox::with(&[("main.yaml", &with_script("disk.img"))]);
    File::create(sandbox.path("disk.img")).unwrap().set_len(9 << 20).unwrap();
    sandbox.run("pack main.yaml -o out.csar").clean();
    sandbox.run("check out.csar --limit archive-size=100000").clean();
}

#[test]
fn what_cannot_be_packed_gives_an_error_and_leaves_the_earlier_file() {
    let anchored = format!("{V1_3}imports: [&types types.yaml]\n");
    let twin = format!("{V2_0}imports: [profile: 'acme:1', old.yaml]\n");
    let sandbox = Sandbox::with(&[
        ("app/faulty.yaml", &format!("{V1_3}topology_template: {{node_templates: {{a: {{type: Nope}}}}}}")),
        ("app/missing.yaml", &with_script("run.sh")),
        ("app/outside.yaml", &with_script("../secret.sh")),
        ("app/anchored.yaml", &anchored),
        ("app/twin.yaml", &twin),
        ("app/old.yaml", &format!("{V2_0}profile: acme:1\n")),
        ("app/stack.yaml", "heat_template_version: 2021-04-16\n"),
        ("lib/types.yaml", V1_3),
        ("lib/acme.yaml", &format!("{V2_0}profile: acme:1\n")),
        ("secret.sh", ""),
        ("out.csar", "earlier"),
    ]);
    let runs = ["faulty", "missing", "outside", "anchored", "twin", "stack"].map(|name| {
        let ran = sandbox.run(&format!("pack app/{name}.yaml --root app -I lib -o out.csar --format short"));
        format!("{}{}-> {:?}\n", ran.stdout, ran.stderr, ran.status)
    });
    expect![[r#"
        app/faulty.yaml:2:48: error[unknown-type]: no node type is named `Nope` (declare it under `node_types`, or import the file that does)
        -> Some(1)
        app/missing.yaml:6:52: error[missing-artifact]: there is no file `app/run.sh`
        -> Some(1)
        app/outside.yaml:6:52: error[missing-artifact]: `secret.sh` lies outside the root folder `app` (if it is meant to be read, give a `--root` that holds it)
        -> Some(1)
        app/anchored.yaml:2:11: error[bad-csar]: this import must be changed for the package, but it has an anchor (write it out, without the anchor)
        -> Some(1)
        app/twin.yaml:2:20: error[bad-csar]: `lib/acme.yaml` and `app/old.yaml` both have this name, so a package could not tell which is meant (import only one of them)
        -> Some(1)
        <command line>:1:1: error[wrong-usage]: only TOSCA has packages, and this is a HOT template
        -> Some(2)
    "#]].assert_eq(&runs.concat());
    assert_eq!(sandbox.read("out.csar"), "earlier");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().flatten().filter(|it| it.path().is_file()).count(), 2);
    sandbox.run("pack app/missing.yaml -o app/missing.yaml --allow missing-artifact").check(
        2,
        expect![[r#"
        error: the package would replace `app/missing.yaml`, from which it is made
    "#]],
    );
    sandbox.run("pack app/missing.yaml -o out.csar --allow missing-artifact").clean();
}

#[test]
fn a_run_that_is_interrupted_leaves_the_earlier_file_whole() {
    let sandbox = Sandbox::with(&[("main.yaml", &with_script("disk")), ("disk/a", ""), ("out/out.csar", "earlier")]);
    // Only the writing reads the files of a folder.
    File::create(sandbox.path("disk/a")).unwrap().set_len(4 << 30).unwrap();
    let mut child = sandbox.command("pack main.yaml -o out/out.csar").spawn().unwrap();
    while fs::read_dir(sandbox.path("out")).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("out/out.csar"), "earlier");
}

#[test]
fn a_folder_does_not_bring_the_files_that_hold_inputs() {
    let artifact = "{type: Compute, artifacts: {all: {type: tosca.artifacts.File, file: files}}}";
    let service =
        format!("{V1_3}topology_template: {{inputs: {{pw: {{type: string}}}}, node_templates: {{vm: {artifact}}}}}");
    let sandbox = Sandbox::with(&[
        ("main.yaml", &service),
        ("files/.htaccess", ""),
        ("files/site.yaml", "pw: hunter2"),
        ("files/site.toml", "inputs = {pw = 'hunter2'}"),
        ("files/deep/toscac.toml", "inputs = {pw = 'hunter2'}"),
    ]);
    sandbox.run("pack main.yaml --inputs ./files/site.yaml --config files/site.toml -o out.csar").clean();
    let archive = ZipArchive::new(File::open(sandbox.path("out.csar")).unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(archive.file_names().flatten()),
        ["files/.htaccess", "main.yaml", "TOSCA-Metadata/TOSCA.meta"]
    );
}

#[test]
fn a_package_replaces_no_other_kind_of_file() {
    let sandbox = Sandbox::with(&[("main.yaml", V1_3), ("other.yaml", V2_0), ("out", "")]);
    sandbox.run("pack main.yaml -o other.yaml").check(
        2,
        expect![[r#"
        error: the package would replace `other.yaml`, which is none
    "#]],
    );
    assert_eq!(sandbox.read("other.yaml"), V2_0);
    sandbox.run("pack main.yaml -o out").clean();
    sandbox.run("pack main.yaml -o out").clean();
}

#[test]
fn the_digests_of_an_included_csar_are_verified() {
    let sandbox = Sandbox::with(&[
        ("lib/acme.yaml", &format!("{V2_0}profile: acme\n")),
        ("main.yaml", &format!("{V2_0}imports: [profile: acme]\n")),
    ]);
    sandbox.run("pack lib/acme.yaml -o out.csar").clean();
    sandbox.run("check main.yaml -I out.csar").clean();
    let mut altered = zip::ZipWriter::new(File::create(sandbox.path("altered.csar")).unwrap());
    for (name, more) in [("acme.yaml", "# altered"), ("TOSCA-Metadata/TOSCA.meta", "")] {
        altered.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        altered.write_all((member(&sandbox, name) + more).as_bytes()).unwrap();
    }
    altered.finish().unwrap();
    let ran = sandbox.run("compile main.yaml -I altered.csar --format short");
    assert!(ran.stderr.contains("error[digest-mismatch]: `acme.yaml` does not have this digest"), "{}", ran.stderr);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
}

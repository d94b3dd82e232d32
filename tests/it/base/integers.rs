//! Integers stay exact at any size.

use expect_test::expect;
use toscac::Options;

use crate::support::{Run, compile, compile_with};

/// The text of an output's value, which a JSON reader would round.
fn output(run: &Run, name: &str) -> String {
    let ir = run.json();
    let (_, rest) = ir.rsplit_once(&format!(r#""{name}":{{"value":"#)).unwrap();
    rest.split_once(r#","at""#).unwrap().0.to_owned()
}

fn yaql(expression: &str) -> String {
    let text =
        format!("heat_template_version: wallaby\noutputs: {{o: {{value: {{yaql: {{expression: '{expression}'}}}}}}}}");
    output(compile(&text).clean(), "o")
}

#[test]
fn yaql_computes_beyond_64_bits() {
    assert_eq!(yaql("pow(2, 64) - 1"), "18446744073709551615");
    assert_eq!(yaql("9223372036854775807 + 1"), "9223372036854775808");
    assert_eq!(yaql("-100000000000000000001 / 10"), "-10000000000000000001");
    assert_eq!(yaql("[100000000000000000001 mod 7, abs(-shiftBitsLeft(1, 70))]"), "[3,1180591620717411303424]");
    assert_eq!(yaql("[pow(10, 20) = pow(10, 20) + 1, pow(10, 20) < pow(10, 20) + 1]"), "[false,true]");
    assert_eq!(yaql(r#"str(int("89014103211118510720") + 1)"#), r#""89014103211118510721""#);
}

#[test]
fn json_text_keeps_its_digits_through_resolve() {
    let template = "\
heat_template_version: wallaby
parameters: {limits: {type: json}, later: {type: string}}
outputs:
  both: {value: [{get_param: [limits, most]}, {get_param: later}]}
";
    let limits = r#"{"most": -123456789012345678901234567890, "note": "123456789012345678901234567890"}"#;
    let resolved =
        compile_with(template, Options::new().input("limits", limits)).resolve(Options::new().input("later", "x"));
    assert_eq!(output(&resolved, "both"), r#"[-123456789012345678901234567890,"x"]"#);
}

#[test]
fn a_number_parameter_is_held_to_its_range_to_the_last_digit() {
    let template = "\
heat_template_version: wallaby
parameters: {mask: {type: number, constraints: [{range: {max: '18446744073709551615'}}]}}
outputs: {o: {value: {get_param: mask}}}
";
    let with = |mask| compile_with(template, Options::new().input("mask", mask));
    assert_eq!(output(with("18446744073709551615").clean(), "o"), "18446744073709551615");
    with("18446744073709551616").check(expect![[r#"
        <command line>:1:1: error[constraint-violated]: input `mask`: `18446744073709551616` must be at most 18446744073709551615
          note: main.yaml:2:57: the rule is here
    "#]]);
}

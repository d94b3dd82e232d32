use super::*;
use crate::base::limits::Limits;
use crate::base::value::{Number, Units};
use crate::ir::{Catalog, Field};
use crate::syntax::yaml::Typing;

/// A rule's test is the one value that it refuses.
impl Judge for Catalog {
    fn schema(&mut self, id: SchemaId) -> Arc<Schema> {
        Catalog::schema(self, id)
    }

    fn test(&mut self, rule: &Rule, value: &Value, _: SchemaId) -> Option<bool> {
        value.is_known().then(|| rule.test.as_const() != Some(value))
    }

    fn shown(&mut self, expr: &Expr, _: &Value, _: SchemaId) -> Option<Value> {
        expr.as_const().cloned()
    }

    fn default(&mut self, expr: &Expr) -> Value {
        expr.as_const().unwrap().clone()
    }
}

fn yaml(text: &str) -> Value {
    let document = crate::syntax::yaml::parse(text, Span::default().file, &Limits::default(), &mut Vec::new());
    document.unwrap().root().to_value(Typing::Tosca)
}

fn field(schema: SchemaId, required: bool, default: Option<&str>) -> Field {
    Field { required, default: default.map(|text| Expr::Const(yaml(text))), ..Field::new(schema) }
}

fn catalog(conversion: Conversion) -> Catalog {
    let mut catalog: Catalog = Default::default();
    let plain = |name: &str, kind| Schema { name: name.into(), kind, conversion, ..Schema::default() };
    let string = catalog.add(plain("string", Kind::String));
    let rule = Rule { test: Expr::constant(0), demand: "not be zero".into(), description: None, at: None };
    let integer = catalog.add(Schema { rules: vec![rule], ..plain("integer", Kind::Integer) });
    for kind in [Kind::Float, Kind::Boolean, Kind::Version, Kind::Timestamp, Kind::Range] {
        catalog.add(plain(kind.described().trim_start_matches("a "), kind));
    }
    catalog.add(plain("bytes", Kind::Bytes));
    let factors = [("bps", 1), ("Gbps", 1_000_000_000), ("GBps", 8_000_000_000)];
    let factors = factors.into_iter().map(|(unit, factor)| (unit.into(), Number::Int(factor))).collect();
    let is_v1 = conversion == Conversion::Tosca1;
    let units = Units { canonical: "bps".into(), factors, whole: !is_v1, any_case: is_v1, family: None };
    catalog.add(Schema { units: Some(units.into()), ..plain("Rate", Kind::Scalar) });
    catalog.add(Schema { entry: Some(integer), ..plain("Ports", Kind::List) });
    catalog.add(Schema { entry: Some(string), ..plain("Names", Kind::List) });
    catalog.add(Schema { entry: Some(integer), key: Some(string), ..plain("Counts", Kind::Map) });
    let mut record = |name, fields: Vec<(&str, Field)>| {
        let fields = fields.into_iter().map(|(name, field)| (name.into(), field)).collect();
        catalog.add(Schema { fields: Some(fields), ..plain(name, Kind::Map) })
    };
    let host = Field { formerly: Some("server".into()), ..field(string, true, None) };
    let scheme = Field { fixed: true, ..field(string, true, Some("tcp")) };
    let address = record("Address", vec![("scheme", scheme), ("host", host), ("server", field(string, false, None))]);
    record("Endless", vec![("next", field(SchemaId(address.0 + 1), true, Some("{}")))]);
    catalog
}

fn id(catalog: &Catalog, name: &str) -> SchemaId {
    SchemaId(catalog.schemas.iter().position(|schema| schema.name == name).unwrap() as u32)
}

/// The result and all that was reported, having seen that a second pass changes nothing.
fn outcome(catalog: &mut Catalog, value: &Value, name: &str) -> String {
    let (id, mut problems, mut again) = (id(catalog, name), Vec::new(), Vec::new());
    let result = conform(catalog, value, id, &mut problems);
    assert_eq!((conform(catalog, &result, id, &mut again), again.len()), (result.clone(), 0), "{value} as {name}");
    problems.iter().fold(result.to_string(), |text, Problem { diagnostic, path, .. }| {
        let path: String = path.iter().rev().map(|step| format!("/{step}")).collect();
        format!("{text} | {:?}{path}: {}", diagnostic.severity, diagnostic.message.as_str())
    })
}

fn check(conversion: Conversion, rows: &[(&str, &str, &str)]) {
    let mut catalog = catalog(conversion);
    for (name, text, expected) in rows {
        assert_eq!(outcome(&mut catalog, &yaml(text), name), *expected);
    }
}

#[test]
fn tosca_1_reads_what_has_one_clear_meaning() {
    check(
        Conversion::Tosca1,
        &[
            ("float", "2", "2.0"),
            ("integer", "null", "null"),
            ("integer", "'2'", "? | Error: expected an integer, but found a string, `2`"),
            ("string", "2.5", "2.5 | Lenient(NumberForString): expected a string, but found a float, `2.5`"),
            ("version", "'7'", "7 | Lenient(VersionWithoutMinor): `7` is not a version"),
            ("version", "latest", "? | Error: `latest` is not a version"),
            ("timestamp", "2001-12-14 21:59:43 -5", "2001-12-14 21:59:43 -5"),
            ("range", "[1, UNBOUNDED]", "[1, UNBOUNDED]"),
            ("range", "[2, 1]", "? | Error: `[2, 1]` is not a range: the lower bound must come first"),
            ("Rate", "1.1Gbps", "1100000000 bps"),
            (
                "Rate",
                "1 gBps",
                "8000000000 bps | Lenient(UnitInOtherCase): the unit of `1 gBps` is in the wrong letter case",
            ),
            ("Rate", "1 GBPS", "? | Error: `1 GBPS` is not a value of type `Rate`"),
            ("Rate", "1e999 bps", "? | Error: `1e999 bps` is not a value of type `Rate`"),
        ],
    );
}

#[test]
fn tosca_2_converts_only_integers_to_floats() {
    check(
        Conversion::Tosca2,
        &[
            ("float", "2", "2.0"),
            ("string", "2", "? | Error: expected a string, but found an integer, `2`"),
            ("string", "null", "? | Error: expected a string, but found null"),
            ("boolean", "no", "? | Error: expected a boolean, but found a string, `no`"),
            ("version", "1.5", "? | Error: expected a version, but found a float, `1.5`"),
            ("timestamp", "2001-12-14 21:59:43", "? | Error: `2001-12-14 21:59:43` is not a timestamp"),
            ("bytes", "aGVs bG8=", "aGVs bG8="),
            ("bytes", "hello!", "? | Error: `hello!` is not base64"),
            ("Rate", "0x10 Gbps", "16000000000 bps"),
            ("Rate", "1Gbps", "? | Error: `1Gbps` is not a value of type `Rate`"),
            ("Rate", "1.5 Gbps", "? | Error: `1.5 Gbps` is not a value of type `Rate`"),
            ("Address", "{host: a, server: null}", "{host: a, server: null, scheme: tcp}"),
        ],
    );
}

#[test]
fn each_fault_in_a_collection_is_reported_once_at_its_path() {
    check(
        Conversion::Tosca1,
        &[
            (
                "Ports",
                "[0, 1, true]",
                "[?, 1, ?] | Error/0: `0` must not be zero | Error/2: expected an integer, but found a boolean, `true`",
            ),
            (
                "Counts",
                "{a: 1, true: 2}",
                "{a: 1, true: 2} | Lenient(NumberForString)/true: expected a string, but found a boolean, `true`",
            ),
            ("Address", "{}", "{scheme: tcp, host: ?} | Error: `Address` requires the property `host`"),
            ("Address", "{hots: a}", "{hots: ?, scheme: tcp, host: ?} | Error/hots: `Address` has no property `hots`"),
            (
                "Address",
                "{host: a, scheme: udp}",
                "{host: a, scheme: ?} | Error/scheme: `scheme` has the fixed value `tcp`",
            ),
            ("Endless", "{}", "{next: ?} | Error/next: the default of `next` holds itself, and would never end"),
        ],
    );
}

#[test]
fn heat_takes_null_for_a_required_property_and_fills_nothing_in() {
    check(
        Conversion::HeatProperty,
        &[
            ("Address", "{server: a}", "{server: a}"),
            ("Address", "{host: null}", "{host: null}"),
            ("Address", "{}", "{host: ?} | Error: `Address` requires the property `host`"),
        ],
    );
}

#[test]
fn an_unknown_is_at_fault_only_if_no_value_of_its_type_would_fit() {
    let mut catalog = catalog(Conversion::Tosca1);
    for (from, to, expected) in [
        ("integer", "float", "?"),
        ("string", "Rate", "?"),
        ("integer", "string", "? | Lenient(NumberForString): expected a string, but this gives an integer"),
        ("float", "integer", "? | Error: expected an integer, but this gives a float"),
        ("Ports", "Names", "?"),
        ("Names", "Ports", "? | Error: expected a list (type `Ports`), but this gives a list (type `Names`)"),
        ("Counts", "Address", "?"),
        ("Endless", "Address", "? | Error: expected a map (type `Address`), but this gives a map (type `Endless`)"),
    ] {
        let declared = id(&catalog, from);
        let unknown = Unknown { schema: Some(declared), ..Unknown::of(catalog.schema(declared).kind) };
        assert_eq!(outcome(&mut catalog, &Value::Unknown(unknown), to), expected);
    }
}

#[test]
fn a_value_that_fits_is_shared() {
    let mut catalog = catalog(Conversion::Tosca2);
    let (value, id) = (yaml("[1, 2]"), id(&catalog, "Ports"));
    let result = conform(&mut catalog, &value, id, &mut Vec::new());
    assert!(std::ptr::eq(value.as_list().unwrap(), result.as_list().unwrap()));
}

//! The units of scalar types: built in for 1.x, and declared in 2.0 (§9.1.2.2).

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Types;
use super::flat::Type;
use super::schema::{Base, Ty};
use crate::base::diag::{Code, Diagnostic, listed};
use crate::base::value::{Kind, Number, Operator, Text, Units};
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::normative;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::Id;
use crate::ir::{Check, Expr, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Typing};

const KEYNAMES: [&str; 4] = ["units", "prefixes", "canonical_unit", "data_type"];

type Multipliers = IndexMap<Text, Number>;

#[derive(Clone)]
pub struct Scalar {
    pub units: Arc<Units>,
    /// The `data_type`, which the number before the unit must fit.
    pub number: Option<Rc<Ty>>,
    unprefixed: Multipliers,
    prefixes: Multipliers,
}

pub(super) fn derive<'d>(types: &mut Types<'d, '_>, ty: &mut Type<'d>, id: Id, fields: &Fields<'d>) {
    let Some((name, _)) = types.names[id].source else {
        let built_in = |units| Scalar {
            units: Arc::new(units),
            number: None,
            unprefixed: IndexMap::new(),
            prefixes: IndexMap::new(),
        };
        ty.scalar = normative::units(&ty.name).map(built_in).map(Rc::new);
        return;
    };
    let written = KEYNAMES.into_iter().find_map(|keyname| fields.entry(keyname));
    match (types.names[id].kind, written) {
        _ if ty.is_broken => {}
        (Some(Kind::Scalar), None) if ty.scalar.is_some() => {}
        (Some(Kind::Scalar), _) => {
            ty.scalar = declared_scalar(types, ty.scalar.as_deref(), &ty.name, name, fields).map(Rc::new);
            ty.is_broken = ty.scalar.is_none();
        }
        (_, Some((key, _))) => {
            let message = format!("only a scalar type can have `{}`", text(key));
            let misplaced = Diagnostic::error(Code::MisplacedKeyname, key.span(), message);
            types.reader.report(misplaced.help("add `derived_from: scalar`"));
            ty.is_broken = true;
        }
        _ => {}
    }
}

fn declared_scalar<'d>(
    types: &mut Types<'d, '_>,
    parent: Option<&Scalar>,
    own: &Text,
    name: Node<'d>,
    fields: &Fields<'d>,
) -> Option<Scalar> {
    if KEYNAMES.into_iter().any(|keyname| fields.is_broken(keyname)) {
        return None;
    }
    let number = match fields.get("data_type") {
        Some(written) => Some(number_type(types, parent, written)?),
        None => parent.and_then(|parent| parent.number.clone()),
    };
    let whole = number.as_ref().is_some_and(|number| types.kind(number) == Kind::Integer);
    let unprefixed = multipliers(types, parent.map(|it| &it.unprefixed), fields.get("units"), number.as_ref());
    let prefixes = multipliers(types, parent.map(|it| &it.prefixes), fields.get("prefixes"), number.as_ref());
    let (unprefixed, prefixes) = unprefixed.zip(prefixes)?;
    if let Some((key, _)) = fields.entry("prefixes")
        && !prefixes.values().any(is_one)
    {
        let message = "no prefix has the multiplier 1";
        types
            .reader
            .report(Diagnostic::error(Code::BadUnits, key.span(), message).help("add the empty prefix: `\"\": 1`"));
        return None;
    }
    let factors = factors(&unprefixed, &prefixes, whole);
    let inherited = parent.map(|parent| &parent.units.canonical);
    let canonical = canonical_unit(&mut types.reader, &factors, inherited, name, fields)?;
    let family = parent.map_or(Some(own.clone()), |parent| parent.units.family.clone());
    let units = Arc::new(Units { canonical, factors, whole, any_case: false, family });
    Some(Scalar { units, number, unprefixed, prefixes })
}

fn number_type<'d>(types: &mut Types<'d, '_>, parent: Option<&Scalar>, written: Node<'d>) -> Option<Rc<Ty>> {
    let ty = Ty::plain(Base::Type(types.resolve(Category::Data, written)?), Version::V2_0);
    let inherited = parent.map(|parent| parent.number.clone().unwrap_or_else(|| Ty::primitive("float", Version::V2_0)));
    let (message, help) = if !matches!(types.kind(&ty), Kind::Integer | Kind::Float) {
        (format!("`{}` is no type of numbers", text(written)), "name `integer`, `float` or a type derived from one")
    } else if inherited.is_some_and(|inherited| inherited.base != ty.base) {
        ("a derived scalar type cannot change its `data_type`".to_owned(), "derive it from `scalar` instead")
    } else {
        return Some(ty);
    };
    types.reader.report(Diagnostic::error(Code::BadUnits, written.span(), message).help(help));
    None
}

fn multipliers<'d>(
    types: &mut Types<'d, '_>,
    inherited: Option<&Multipliers>,
    written: Option<Node<'d>>,
    number: Option<&Rc<Ty>>,
) -> Option<Multipliers> {
    let (mut all, mut is_sound) = (inherited.cloned().unwrap_or_default(), true);
    for (key, value) in written.into_iter().flat_map(Node::entries) {
        let message = match value.scalar(Typing::Tosca).as_number() {
            None => format!("a multiplier must be a number, but this is {}", value.described()),
            Some(new) if all.insert(text(key), new).is_some_and(|old| old != new) => {
                format!("the inherited multiplier of `{}` cannot be changed", text(key))
            }
            Some(new) => {
                let slot = Slot::new(Expr::constant(new), number.map(|ty| types.schema(ty)), value.span());
                types.checks.push(Check { subject: format!("the multiplier of `{}`", text(key)).into(), slot });
                continue;
            }
        };
        types.reader.report(Diagnostic::error(Code::BadUnits, value.span(), message));
        is_sound = false;
    }
    is_sound.then_some(all)
}

fn canonical_unit<'d>(
    reader: &mut Reader<'d, '_>,
    factors: &Multipliers,
    inherited: Option<&Text>,
    name: Node<'d>,
    fields: &Fields<'d>,
) -> Option<Text> {
    let ones: Vec<_> = factors.iter().filter(|(_, factor)| is_one(factor)).map(|(unit, _)| unit).collect();
    let fault =
        |at: Node<'_>, message: String, help: String| Diagnostic::error(Code::BadUnits, at.span(), message).help(help);
    let choices = || format!("the units with the multiplier 1 are {}", listed(&ones));
    let fault = match (fields.get("canonical_unit"), inherited, &ones[..]) {
        (Some(unit), Some(inherited), _) if text(unit) != *inherited => {
            fault(unit, "a derived type cannot change the canonical unit".into(), format!("it is `{inherited}`"))
        }
        (_, Some(unit), _) | (None, _, &[unit]) => return Some(unit.clone()),
        (_, _, []) => {
            let message = format!("`{}` has no unit with the multiplier 1", text(name));
            fault(name, message, "add the unit in which the others are measured under `units`".into())
        }
        (Some(unit), ..) if ones.contains(&&text(unit)) => return Some(text(unit)),
        (Some(unit), ..) => fault(unit, format!("`{}` is no unit with the multiplier 1", text(unit)), choices()),
        (None, ..) => fault(name, format!("`{}` needs `canonical_unit`", text(name)), choices()),
    };
    reader.report(fault);
    None
}

fn is_one(number: &Number) -> bool {
    *number == Number::Int(1)
}

/// Every unit with every prefix.
fn factors(units: &Multipliers, prefixes: &Multipliers, whole: bool) -> Multipliers {
    let bare = IndexMap::from([(Text::default(), Number::Int(1))]);
    let prefixes = if prefixes.is_empty() { &bare } else { prefixes };
    let product = |a: Number, b: Number| {
        let exact = a.apply(Operator::Multiply, b);
        if whole { exact } else { Number::Float(exact.as_f64()) }
    };
    let spelt = units.iter().flat_map(|(unit, &size)| {
        prefixes.iter().map(move |(prefix, &times)| (format!("{prefix}{unit}").into(), product(size, times)))
    });
    spelt.collect()
}

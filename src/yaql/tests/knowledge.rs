//! The law of unknowns, on random expressions and data: hiding a part of the data only makes the result less known.
//!
//! Each stage is compared with the one before it, also where the wholly known data would make the expression fail.

use fastrand::Rng;

use crate::base::limits::Limits;
use crate::base::value::Value;
use crate::yaql::parse;

/// Each form has holes for the others: `@L` a collection, `@M` a map, `@V` any value, `@F` a value computed from `$`.
const FORMS: [(char, &str); 4] = [
    (
        'L',
        "$d.list | $d.rows | $shared | [@V, @V] | @L.where(@F) | @L.select(@F) | @L.selectMany(@F) | @L.flatten()
        | @L.distinct() | @L.distinct(@F) | @L.orderBy(@F) | @L.zip(@L) | @L.zipLongest(@L) | (@L + @L) | @L.take(2)
        | @L.skip(1) | @L.takeWhile(@F) | @L.skipWhile(@F) | @L.reverse() | @L.toList() | @L.memorize()
        | @L.toSet().toList() | @L.groupBy(@F) | @L.groupBy(@F, @F, @F) | @L.sliceWhere(@F) | @L.splitWhere(@F)
        | @L.insert(1, @V) | @L.delete(1) | @L.defaultIfEmpty(@L) | @L.accumulate(@F) | @L.join(@L, $1 = $2, @F)
        | list(@V, @L) | @V.repeat(2) | @M.values() | @M.items().toList() | $d.rows.a | examine(@V, @V)",
    ),
    (
        'M',
        "$d.map | $d.other | {a => @V, b => @V} | @M.mergeWith(@M) | (@M + @M) | @M.set(@V, @V) | @M.delete(@V)
        | @L.toDict(@F, @F) | $d.rows.reduce($1.mergeWith($2), {})",
    ),
    (
        'V',
        "$d.one | 1 | null | a | @L | @M | @L.len() | @L.first(0) | @L.last(0) | @L.any(@F) | @L.all(@F) | @L.max(0)
        | @L.indexOf(@V) | (@V in @L) | (@V = @V) | (@V < @V) | (@V and @V) | (@V or @V) | (not @V) | @M.get(@V)
        | @M.a | coalesce(@V, @V) | switch(@V => @V, true => @V) | str(@V) | @M.containsValue(@V) | $shared.first(0)
        | bool(@V or @V) | (not (@V and @V)) | (-@V)",
    ),
    (
        'F',
        "$ | ($ = @V) | ($ != null) | [$, @V] | isList($) | ($ and @V) | ($ or @V) | ($ > 1) | coalesce($, @V)
        | $?.get(a) | [$[0], $[1].len()] | (2 / $) | @V",
    ),
];

fn expression(rng: &mut Rng, sort: char, depth: u32) -> String {
    let forms = FORMS.iter().find(|(other, _)| *other == sort).unwrap().1.split('|').map(str::trim);
    let form = rng.choice(Vec::from_iter(forms.filter(|form| depth > 0 || !form.contains('@')))).unwrap();
    let mut parts = form.split('@');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        let depth = rng.u32(..depth);
        text + &expression(rng, part.chars().next().unwrap(), depth) + &part[1..]
    })
}

fn any(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => "a".into(),
        2..5 => rng.i64(0..3).into(),
        5 => list(rng, |rng| any(rng, depth - 1)),
        _ => map(rng, depth - 1),
    }
}

fn list(rng: &mut Rng, item: impl Fn(&mut Rng) -> Value) -> Value {
    Value::list((0..rng.u8(..5)).map(|_| item(rng)))
}

fn map(rng: &mut Rng, depth: u32) -> Value {
    Value::map(["a", "b", "c"][..rng.usize(1..4)].iter().map(|key| (*key, any(rng, depth))))
}

fn hide(rng: &mut Rng, value: &Value) -> Value {
    let mut part = |part| if rng.u8(..8) == 0 { Value::UNKNOWN } else { hide(rng, part) };
    match value {
        Value::List(list) => Value::list(list.iter().map(part)),
        Value::Map(map) => Value::map(map.iter().map(|(key, value)| (key.clone(), part(value)))),
        _ => value.clone(),
    }
}

/// Whether `vague` is `exact` with unknowns in the place of some parts.
fn blurs(vague: &Value, exact: &Value) -> bool {
    match (vague, exact) {
        (Value::Unknown(_), _) => true,
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| blurs(a, b)),
        (Value::Map(a), Value::Map(b)) => a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| blurs(a, b)),
        _ => vague == exact,
    }
}

#[test]
fn hiding_data_only_makes_the_result_less_known() {
    let (rng, limits) = (&mut Rng::with_seed(4), Limits::default());
    let mut folded_in_part = 0;
    for _ in 0..2000 {
        let [shared, first, second] = [('L', 1), ('V', 4), ('L', 4)].map(|(sort, depth)| expression(rng, sort, depth));
        let text = format!("let(d => $.data) -> let(shared => {shared}.select($)) -> [{first}, {second}]");
        let expression = parse(&text).unwrap();
        let lists = [("list", list(rng, |rng| any(rng, 1))), ("rows", list(rng, |rng| map(rng, 1)))];
        let others = [("map", map(rng, 2)), ("other", map(rng, 2)), ("one", any(rng, 1))];
        let mut data = Value::map(lists.into_iter().chain(others));
        let mut known = expression.evaluate(&data, &limits, None, &mut 0).ok();
        for _ in 0..4 {
            let fewer = hide(rng, &data);
            let vague = expression.evaluate(&fewer, &limits, None, &mut 0).ok();
            if let Some(known) = &known {
                let holds = vague.as_ref().is_some_and(|vague| blurs(vague, known));
                assert!(holds, "{text} gives {known} on {data}, but {vague:?} on {fewer}");
            }
            folded_in_part += usize::from(vague.as_ref().is_some_and(|vague| !vague.is_known() && vague.depth() > 1));
            (data, known) = (fewer, vague);
        }
    }
    assert!(folded_in_part > 500, "only {folded_in_part} results were known in part");
}

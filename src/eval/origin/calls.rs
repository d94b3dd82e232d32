//! Which arguments of a call, and which of the things that it looks up, reach the part that is wanted.

use super::hop::{Kind, Role};
use super::seen::{self, Reach};
use super::site::{self, Held, Lead, Site};
use super::{heat, moved, tosca, written};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, control};
use crate::functions::HeatFn;
use crate::ir::{Call, Expr, Op};

/// What a lookup reads, if there is no more to say of it: it reads one thing, and its arguments are written out.
pub fn stands_for(ev: &mut Evaluator, scope: Scope, expr: &Expr, path: &[Value]) -> Option<Lead> {
    let call = expr.as_call()?;
    // No template calls this, and the values before and after it tell what it does.
    if call.op == Op::MemberIndex {
        return Some(Site::Written(scope, call.args.first()?.clone(), call.at).lead(Role::Source, path));
    }
    if call.args.iter().any(Expr::has_calls) {
        return None;
    }
    let [only] = <[Lead; 1]>::try_from(looked_up(ev, scope, expr, path)).ok()?;
    (only.role == Role::Source).then_some(only)
}

/// The leads of the call `expr`, of whose value `reach` is wanted.
pub fn leads(ev: &mut Evaluator, scope: Scope, expr: &Expr, reach: &Reach) -> Vec<Lead> {
    let Some(call) = expr.as_call() else { return Vec::new() };
    let list = &Expr::List(call.args.clone().into());
    let arguments = Arguments { scope, call, list };
    match &call.op {
        Op::If => arguments.of_if(ev, &reach.steps),
        Op::And | Op::Or => arguments.deciding(ev, call.op == Op::Or),
        Op::Heat(HeatFn::MapMerge | HeatFn::MapMergeComputed) => arguments.merged(ev, &reach.steps),
        Op::Heat(function) if function.name().starts_with("str_replace") => arguments.filled_in(ev),
        Op::Heat(_) | Op::Tosca(_) | Op::Custom(_) => {
            let traced = moved::trace(ev, scope, call, reach);
            let leads = traced.iter().map(|(role, path)| arguments.lead(ev, path, *role, &[]));
            if traced.is_empty() { arguments.all(ev) } else { leads.collect() }
        }
        _ => {
            let keys = arguments.all(ev).into_iter().map(|lead| Lead { role: Role::Choice, ..lead }.labelled("key"));
            let mut read = looked_up(ev, scope, expr, &reach.steps);
            // While a key is not known, the value may be any part of what is read.
            if !ev.eval(scope, list).is_known() {
                read.iter_mut().filter(|lead| lead.role == Role::Source).for_each(|lead| lead.role = Role::Part);
            }
            keys.chain(read).collect()
        }
    }
}

pub fn condition(scope: Scope, test: &Expr, at: Span) -> Lead {
    Site::Written(scope, test.clone(), at).lead(Role::Choice, &[]).labelled("if")
}

/// Nothing if a secret names it, as its place would give that away.
fn looked_up(ev: &mut Evaluator, scope: Scope, expr: &Expr, path: &[Value]) -> Vec<Lead> {
    let Some(call) = expr.as_call().filter(|call| call.op.pure().is_none()) else { return Vec::new() };
    let Some(args) = seen::public(ev, scope, &Expr::List(call.args.clone().into())) else { return Vec::new() };
    let args = match args.as_list().unwrap_or_default() {
        [Value::List(items)] => &items[..],
        args => args,
    };
    let (unit, name) = (ev.unit(scope.instance), args.first().and_then(Value::as_text));
    let site = match call.op {
        Op::GetParam | Op::GetInput => {
            name.and_then(|name| unit.inputs.get_index_of(name)).map(|index| Site::Input(scope.instance, index))
        }
        Op::Condition => name.and_then(|name| {
            Some(
                Held::new(ev, scope.instance.scope(Owner::Unit), unit.conditions.get(name)?, Kind::Condition, name)
                    .into(),
            )
        }),
        Op::GetAttr | Op::GetAttrThenSelect | Op::GetResource | Op::ResourceFacade => {
            return heat::read_by(ev, scope, &call.op, args, path);
        }
        _ => return tosca::read_by(ev, scope, expr, args, path),
    };
    Vec::from_iter(site.map(|site| site.lead(Role::Source, &[&args[1..], path].concat())))
}

/// The arguments of a call, seen as one list.
#[derive(Clone, Copy)]
struct Arguments<'c> {
    scope: Scope,
    call: &'c Call,
    list: &'c Expr,
}

impl Arguments<'_> {
    /// To the part at `way` in the list, and on to `path` in that.
    fn lead(self, ev: &mut Evaluator, way: &[Value], role: Role, path: &[Value]) -> Lead {
        let (Self { scope, call, list }, path) = (self, [way, path].concat());
        match (&call.args[..], &path[..]) {
            ([only], [_, rest @ ..]) if !written::is_list(ev, call.at) => {
                Site::Written(scope, only.clone(), call.at).lead(role, rest)
            }
            _ => Site::Written(scope, list.clone(), call.at).lead(role, &path),
        }
    }

    /// The calls among them, each under the key that it stands at.
    fn all(self, ev: &mut Evaluator) -> Vec<Lead> {
        site::parts(ev, self.scope, self.list, self.call.at)
    }

    fn of_if(self, ev: &mut Evaluator, path: &[Value]) -> Vec<Lead> {
        let Self { scope, call, .. } = self;
        let Some(test) = call.args.first() else { return Vec::new() };
        let place =
            |ev: &Evaluator, position: usize| written::place_of_part(ev, call.at, &[Value::Int(position as i64)]);
        let mut leads = vec![condition(scope, test, place(ev, 0))];
        let (taken, is_open) = (control::taken(ev, scope, &call.args), !ev.eval(scope, test).is_known());
        for (position, branch) in call.args.iter().enumerate().skip(1) {
            let site = Site::Written(scope, branch.clone(), place(ev, position));
            if is_open {
                leads.push(site.lead(Role::Part, path).labelled(if position == 1 { "then" } else { "else" }));
            } else if taken.is_some_and(|taken| std::ptr::eq(taken, branch)) {
                leads.push(site.lead(Role::Source, path));
            }
        }
        leads
    }

    /// Of `and` and `or`: the first that is `decisive`, or else all.
    fn deciding(self, ev: &mut Evaluator, decisive: bool) -> Vec<Lead> {
        let first = self.call.args.iter().position(|arg| ev.eval(self.scope, arg).as_bool() == Some(decisive));
        first.map_or_else(
            || self.all(ev),
            |position| {
                vec![
                    Site::Written(self.scope, self.list.clone(), self.call.at)
                        .lead(Role::Source, &[Value::Int(position as i64)]),
                ]
            },
        )
    }

    /// Of `map_merge`: the last map that has the key, those that it overrides, and those that may yet override it.
    fn merged(self, ev: &mut Evaluator, path: &[Value]) -> Vec<Lead> {
        let way = if self.call.op == Op::Heat(HeatFn::MapMerge) { Vec::new() } else { vec![Value::Int(0)] };
        let arguments = seen::see(ev, self.scope, self.list);
        let maps = seen::follow(ev, arguments, &way).part.opened();
        let Expr::List(maps) = maps else { return self.all(ev) };
        let (mut leads, mut is_settled) = (Vec::<Lead>::new(), false);
        for (position, map) in maps.iter().enumerate().rev() {
            let Reach { steps, part, lacks } = seen::follow(ev, map.clone(), path);
            let is_empty =
                part.as_const().is_some_and(|it| it.is_null() || it.as_map().is_some_and(|it| it.is_empty()));
            let is_open = seen::follow(ev, map.clone(), &[]).part.as_known().is_some_and(Value::is_opaque);
            let role = match () {
                () if steps.is_empty() && (lacks.is_some() || is_empty) => continue,
                () if is_settled && (lacks.is_some() || is_open) => continue,
                () if is_settled => Role::Lost,
                () if path.is_empty() || is_open || !leads.is_empty() => Role::Part,
                () => Role::Source,
            };
            is_settled |= !path.is_empty() && !is_open && !steps.is_empty();
            leads.push(self.lead(ev, &[&way[..], &[Value::Int(position as i64)]].concat(), role, path));
        }
        match &mut leads[..] {
            [only] => only.role = Role::Source,
            all if path.is_empty() => all.reverse(),
            _ => {}
        }
        leads
    }

    /// Of `str_replace`: the template, and the parameters that it uses.
    fn filled_in(self, ev: &mut Evaluator) -> Vec<Lead> {
        let template = self.call.args.first().and_then(|it| seen::part_of(it, &"template".into()));
        let template = template.and_then(|(_, it)| seen::public(ev, self.scope, &it)?.as_text().cloned());
        let mut leads = self.all(ev);
        leads.retain_mut(|lead| {
            let Some(placeholder) = lead.label.strip_prefix("params.").map(Text::from) else { return true };
            // The label goes on into a value that is a map, and a computed key has none of its own.
            let start = placeholder.split('.').next().unwrap_or_default();
            let is_used = ["*", "key"].contains(&start) || template.as_ref().is_none_or(|it| it.contains(start));
            lead.label = placeholder;
            is_used
        });
        leads
    }
}

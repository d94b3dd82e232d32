//! Follows leads until all are followed, or there is no more room: the nearest to the main way first.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::hop::{Extent, Hop, Kind, Link, Role};
use super::seen;
use super::site::{self, Lead, Opened, Site};
use super::written;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{Owner, Scope};
use crate::ir::Expr;

/// An answer with no more links than this is short enough as it is.
const FEW_LINKS: usize = 24;
/// In a short answer, no further branch is opened after so many links.
const ROOM: usize = 60;
/// In a short answer, of one hop.
const MOST_PARTS: usize = 8;
/// In any answer. A chain of references may be of any length.
const MOST_LINKS: usize = 50_000;

/// What tells a hop from all others.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    scope: Option<Scope>,
    at: Option<Span>,
    name: Text,
    path: Vec<Value>,
    is_masked: bool,
}

/// How a hop was come to.
#[derive(Clone, Copy, Default)]
struct Way {
    /// The further from the main way, the higher.
    distance: usize,
    /// Whether it only chooses, or has lost.
    is_aside: bool,
    /// Whether it goes into a secret, or has lost to one.
    is_masked: bool,
}

struct Grower<'e, 'a, 'l> {
    ev: &'e mut Evaluator<'a, 'l>,
    most_links: usize,
    is_short: bool,
    hops: Vec<Hop>,
    known: FxHashMap<Key, usize>,
    /// The hops whose leads are not followed yet, by their distance and their index.
    pending: BTreeMap<(usize, usize), (Vec<Lead>, Way)>,
    links: usize,
    is_shortened: bool,
}

/// Gives the hops, and whether anything is left out of them.
pub fn grow(ev: &mut Evaluator, lead: Lead, extent: Extent) -> (Vec<Hop>, bool) {
    match extent {
        Extent::Whole => grow_within(ev, lead, MOST_LINKS, false),
        Extent::Short => match grow_within(ev, lead.clone(), FEW_LINKS, false) {
            (_, true) => grow_within(ev, lead, MOST_LINKS, true),
            whole => whole,
        },
    }
}

fn grow_within(ev: &mut Evaluator, lead: Lead, most_links: usize, is_short: bool) -> (Vec<Hop>, bool) {
    let (hops, known, pending) = Default::default();
    let mut grower = Grower { ev, most_links, is_short, hops, known, pending, links: 0, is_shortened: false };
    grower.add(lead, Way::default());
    while let Some(((_, hop), (leads, way))) = grower.pending.pop_first() {
        grower.follow(hop, leads, way);
    }
    (grower.hops, grower.is_shortened)
}

impl Grower<'_, '_, '_> {
    fn follow(&mut self, hop: usize, leads: Vec<Lead>, way: Way) {
        let is_full = self.is_short && way.distance > 0 && self.links >= ROOM;
        let (mut parts, count) = (0, leads.len());
        let value = self.hops[hop].value.as_ref();
        let is_secret = value.is_some_and(|value| matches!(value, Expr::Secret(_)));
        for lead in leads.into_iter().take(if is_full { 0 } else { self.most_links - self.links }) {
            parts += usize::from(lead.role == Role::Part);
            if self.is_short && lead.role == Role::Part && parts > MOST_PARTS && count > MOST_PARTS + 1 {
                continue;
            }
            let (role, label) = (lead.role, if way.is_masked { Text::default() } else { lead.label.clone() });
            let has_lost = matches!(role, Role::Lost | Role::Unused);
            let further = Way {
                distance: way.distance + distance(role),
                is_aside: way.is_aside || has_lost || role == Role::Choice,
                is_masked: way.is_masked || has_lost && is_secret,
            };
            let target = self.add(lead, further);
            self.hops[hop].links.push(Link { role, label, hop: target });
            self.links += 1;
        }
        self.hops[hop].folded = count - self.hops[hop].links.len();
        self.is_shortened |= self.hops[hop].folded > 0;
    }

    fn add(&mut self, mut lead: Lead, mut way: Way) -> usize {
        let mut skipped = 0;
        loop {
            lead = site::settle(self.ev, lead);
            let key = self.key(&lead, way.is_masked);
            if let Some(&hop) = self.known.get(&key) {
                return hop;
            }
            let Opened { hop, leads, is_hidden } = site::open(self.ev, &lead);
            let is_masked = way.is_masked;
            way.is_masked |= is_hidden;
            // Beside the main way, it is enough to say where a value ends up coming from.
            let may_skip = self.is_short && way.is_aside && hop.kind != Kind::Condition && skipped < MOST_LINKS;
            if let Some(source) = leads.iter().find(|lead| may_skip && lead.role == Role::Source) {
                (lead, skipped, self.is_shortened) = (source.clone(), skipped + 1, true);
                continue;
            }
            let index = self.hops.len();
            let hop = self.presentable(hop, is_masked);
            self.hops.push(hop);
            self.known.insert(key, index);
            self.pending.insert((way.distance, index), (leads, way));
            return index;
        }
    }

    fn key(&self, lead: &Lead, is_masked: bool) -> Key {
        let (scope, at, name) = match &lead.site {
            Site::Held(held) => (Some(held.scope), Some(held.slot.at), held.name.clone()),
            Site::Input(instance, index) => (Some(instance.scope(Owner::Unit)), None, index.to_string().into()),
            Site::Written(scope, expr, at) => match expr.as_call() {
                Some(call) => (Some(*scope), None, format!("{call:p}").into()),
                None => (Some(*scope), Some(*at), self.hops.len().to_string().into()),
            },
            // It has no links to repeat, or else is reached from one hop only.
            Site::Told(..) | Site::Default(..) => (None, None, self.hops.len().to_string().into()),
        };
        Key { scope, at, name, path: lead.path.clone(), is_masked }
    }

    fn presentable(&mut self, hop: Hop, is_masked: bool) -> Hop {
        let at = hop.at.map(|at| written::start_of(self.ev, at));
        let is_open = hop.value.as_ref().and_then(Expr::as_known).is_some_and(Value::is_opaque);
        if is_masked && !is_open {
            return Hop { at, path: Vec::new(), value: Some(seen::secret()), lacks: None, ..hop };
        }
        Hop { at, value: hop.value.as_ref().map(seen::emptied), ..hop }
    }
}

/// How far a link leads from the main way.
fn distance(role: Role) -> usize {
    match role {
        Role::Source => 0,
        Role::Part => 1,
        Role::Choice => 3,
        Role::Lost | Role::Unused => 5,
    }
}

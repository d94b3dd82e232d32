//! Turns the result into a [`Value`], reading its lazy sequences to their ends.

use super::{Dict, Known, List, Object, State, Stream};
use crate::base::limits::Limit;
use crate::base::value::{Text, Value, python};
use crate::yaql::machine::{Machine, Run, Stop, fail};

impl Object {
    pub fn export(&self, machine: &mut Machine) -> Run<Value> {
        self.export_at(machine, 0)
    }

    fn export_at(&self, machine: &mut Machine, depth: u64) -> Run<Value> {
        if let State::Given(value) = &self.0 {
            return Ok(Value::clone(value));
        }
        match machine.nested(|machine| self.look()?.export(machine, depth)) {
            Err(Stop::Unknown) => {
                machine.doubt();
                Ok(Value::UNKNOWN.waiting_for(self.waits()))
            }
            result => result,
        }
    }
}

impl Known {
    fn export(&self, machine: &mut Machine, depth: u64) -> Run<Value> {
        let value = match self {
            Self::List(List::Shared(list)) => Value::List(list.clone()),
            Self::Dict(Dict::Shared(map)) => Value::Map(map.clone()),
            Self::Dict(dict) => export_dict(machine, dict, depth)?,
            Self::Moment(moment) => moment.serialized().into(),
            _ => match (self.scalar(), self.items()) {
                (Some(scalar), _) => scalar,
                (_, Some(items)) => export_items(machine, &items, self.is_set(), depth)?,
                _ => return fail(format!("the result holds {}, which JSON cannot carry", self.described())),
            },
        };
        machine.limits.check(Limit::Depth, depth + u64::from(value.depth()))?;
        machine.allow(value.size()).map(|()| value)
    }
}

fn export_items(machine: &mut Machine, items: &Stream, is_set: bool, depth: u64) -> Run<Value> {
    machine.limits.check(Limit::Depth, depth)?;
    machine.spend(4)?;
    let (mut values, mut size) = (Vec::new(), 0);
    items.each(machine, |machine, item| {
        let value = item.export_at(machine, depth + 1)?;
        if is_set && value.depth() > 0 {
            return fail("yaql cannot give a set of lists or maps, such as `items()`, as a result; add `.toList()`");
        }
        size += value.size();
        values.push(value);
        machine.allow(size)
    })?;
    values.shrink_to_fit();
    Ok(values.into())
}

fn export_dict(machine: &mut Machine, dict: &Dict, depth: u64) -> Run<Value> {
    machine.spend(8 + dict.len())?;
    let entry = |(key, value): (super::Key, Object)| -> Run<(Text, Value)> {
        let key = key.object().look()?;
        let Some(key) = key.scalar() else {
            return fail(format!("a key of the result is {}, which JSON cannot carry", key.described()));
        };
        Ok((python::json_key(&key), value.export_at(machine, depth + 1)?))
    };
    Ok(Value::map(dict.iter().map(entry).collect::<Run<Vec<_>>>()?))
}

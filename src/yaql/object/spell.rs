//! Values as text, in Python's spelling.

use super::{Key, Known, Object};
use crate::base::value::{Text, python};
use crate::yaql::machine::{Machine, Run, fail};

impl Object {
    /// yaql's `str`, which has its own words for null and the booleans, though not inside a collection.
    pub fn text(&self, machine: &mut Machine) -> Run<Text> {
        match self.look()? {
            Known::Null => Ok("null".into()),
            Known::Bool(truth) => Ok(truth.to_string().into()),
            _ => self.python_str(machine),
        }
    }

    pub fn python_str(&self, machine: &mut Machine) -> Run<Text> {
        Ok(match self.look()? {
            Known::Str(text) => text.clone(),
            Known::Moment(moment) => moment.to_string().into(),
            Known::Timespan(timespan) => timespan.to_string().into(),
            _ => self.repr(machine)?.into(),
        })
    }

    pub fn repr(&self, machine: &mut Machine) -> Run<String> {
        let mut out = String::new();
        self.write_repr(machine, &mut out).map(|()| out)
    }

    fn write_repr(&self, machine: &mut Machine, out: &mut String) -> Run<()> {
        let known = self.look()?;
        let (open, close, parts): (_, _, Vec<_>) = match known {
            Known::List(list) if list.is_mutable() => ("[", "]", list.iter().collect()),
            Known::List(list) => ("(", if list.len() == 1 { ",)" } else { ")" }, list.iter().collect()),
            Known::Dict(dict) => ("{", "}", dict.parts().collect()),
            Known::Set(set) if set.is_empty() => ("frozenset(", ")", Vec::new()),
            Known::Set(set) => ("frozenset({", "})", set.iter().map(Key::object).cloned().collect()),
            _ => {
                let Some(scalar) = known.scalar() else {
                    return fail(format!("cannot write {} as text{}", known.described(), known.advice()));
                };
                machine.spend(1 + scalar.size() as usize / 8)?;
                return machine.append(out, &python::repr(&scalar));
            }
        };
        out.push_str(open);
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                out.push_str(if matches!(known, Known::Dict(_)) && index % 2 == 1 { ": " } else { ", " });
            }
            machine.nested(|machine| part.write_repr(machine, out))?;
        }
        machine.append(out, close)
    }
}

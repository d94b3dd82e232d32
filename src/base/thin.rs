//! A list or a map in one word, for a field that is mostly empty or the same in many places.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::{fmt, slice};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ordered::{self, OrderedMap};

/// An empty one takes no further memory, and clones share their content until one of them is changed.
#[derive(Clone)]
pub struct Thin<C>(Option<Arc<C>>);

pub trait Collection: Clone {
    fn empty<'c>() -> &'c Self;
    fn is_empty(&self) -> bool;
}

impl<T: Clone> Collection for Vec<T> {
    fn empty<'c>() -> &'c Self {
        const { &Vec::new() }
    }

    fn is_empty(&self) -> bool {
        self.is_empty()
    }
}

impl<K: Clone, V: Clone> Collection for OrderedMap<K, V> {
    fn empty<'c>() -> &'c Self {
        const { &OrderedMap::new() }
    }

    fn is_empty(&self) -> bool {
        self.is_empty()
    }
}

impl<C> Thin<C> {
    /// Its content, unless that is empty or shared.
    pub fn own_mut(&mut self) -> Option<&mut C> {
        Arc::get_mut(self.0.as_mut()?)
    }

    /// Whether both are clones of one.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl<C> Default for Thin<C> {
    fn default() -> Self {
        Self(None)
    }
}

impl<C: Collection> From<C> for Thin<C> {
    fn from(content: C) -> Self {
        Self((!content.is_empty()).then(|| Arc::new(content)))
    }
}

impl<T, C: Collection + FromIterator<T>> FromIterator<T> for Thin<C> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        C::from_iter(items).into()
    }
}

impl<C: Collection> Deref for Thin<C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.0.as_deref().unwrap_or(C::empty())
    }
}

impl<C: Collection> DerefMut for Thin<C> {
    fn deref_mut(&mut self) -> &mut C {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(C::empty().clone())))
    }
}

impl<'t, T: Clone> IntoIterator for &'t Thin<Vec<T>> {
    type Item = &'t T;
    type IntoIter = slice::Iter<'t, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'t, K: Clone, V: Clone> IntoIterator for &'t Thin<OrderedMap<K, V>> {
    type Item = (&'t K, &'t V);
    type IntoIter = ordered::Iter<'t, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<C: Collection + PartialEq> PartialEq for Thin<C> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<C: Collection + fmt::Debug> fmt::Debug for Thin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

impl<C: Collection + Serialize> Serialize for Thin<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.deref().serialize(serializer)
    }
}

impl<'de, C: Collection + Deserialize<'de>> Deserialize<'de> for Thin<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        C::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(test)]
impl<C: schemars::JsonSchema> schemars::JsonSchema for Thin<C> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        C::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        C::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::Thin;

    #[test]
    fn a_change_reaches_no_clone() {
        let mut list = Thin::<Vec<u8>>::default();
        let empty = list.clone();
        list.push(1);
        let short = list.clone();
        list.push(2);
        assert_eq!([&empty[..], &short, &list], [&[][..], &[1], &[1, 2]]);
    }
}

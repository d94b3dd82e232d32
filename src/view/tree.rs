//! JSON whose parts can be shared, and compared in constant time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::base::value::{Text, Value};

pub const UNKNOWN: &str = "$unknown";

/// Clones in constant time.
#[derive(Clone)]
pub enum Tree {
    /// A known value that is no list or map.
    Scalar(Value),
    /// With the names of what it waits for.
    Unknown(Arc<[Text]>),
    List(Arc<Branch<Tree>>),
    Map(Arc<Branch<(Text, Tree)>>),
}

pub struct Branch<T> {
    pub parts: Vec<T>,
    digest: OnceLock<u64>,
}

impl<T> Branch<T> {
    fn new(parts: impl IntoIterator<Item = T>) -> Arc<Self> {
        Arc::new(Self { parts: Vec::from_iter(parts), digest: OnceLock::new() })
    }
}

impl Tree {
    pub fn text(text: impl Into<Text>) -> Self {
        Self::Scalar(Value::Str(text.into()))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Branch::new(items))
    }

    pub fn map<K: Into<Text>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Map(Branch::new(entries.into_iter().map(|(key, value)| (key.into(), value))))
    }

    /// Empty for all but a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(list) = self { &list.parts } else { &[] }
    }

    /// Empty for all but a map.
    pub fn entries(&self) -> &[(Text, Self)] {
        if let Self::Map(map) = self { &map.parts } else { &[] }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Scalar(value) = self { value.as_str() } else { None }
    }

    /// An empty list or map is a leaf too.
    pub fn is_leaf(&self) -> bool {
        self.items().is_empty() && self.entries().is_empty()
    }

    /// Equal for trees that differ at most in the order of keys, and for others with a chance of one in 2⁶⁴.
    pub fn digest(&self) -> u64 {
        match self {
            Self::Scalar(Value::Quantity(quantity)) => {
                hash(("scalar", Value::from(quantity.magnitude), &quantity.unit))
            }
            Self::Scalar(value) => value.as_str().map_or_else(|| hash((value.kind(), value)), |text| hash(("", text))),
            Self::Unknown(names) => hash((UNKNOWN, names)),
            Self::List(list) => {
                *list.digest.get_or_init(|| hash(("list", Vec::from_iter(list.parts.iter().map(Self::digest)))))
            }
            Self::Map(map) => *map.digest.get_or_init(|| {
                let entries = map.parts.iter().map(|(key, value)| hash((key, value.digest())));
                hash(("map", entries.fold(0, u64::wrapping_add)))
            }),
        }
    }
}

pub fn hash(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

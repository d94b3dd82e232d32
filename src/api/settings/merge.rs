//! How a setting keeps its values, and how those of an upper layer meet those of a lower one.

pub trait Holder<T> {
    const KEEPS_ALL: bool;

    fn put(&mut self, value: T);
}

impl<T> Holder<T> for Option<T> {
    const KEEPS_ALL: bool = false;

    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T> Holder<T> for Vec<T> {
    const KEEPS_ALL: bool = true;

    fn put(&mut self, value: T) {
        self.push(value);
    }
}

pub fn replace<T>(upper: Option<T>, lower: Option<T>) -> Option<T> {
    upper.or(lower)
}

/// For a list in which the last item wins, or all count alike.
pub fn append<T>(upper: Vec<T>, mut lower: Vec<T>) -> Vec<T> {
    lower.extend(upper);
    lower
}

/// For a list in which the first item wins.
pub fn prepend<T>(mut upper: Vec<T>, lower: Vec<T>) -> Vec<T> {
    upper.extend(lower);
    upper
}

/// An upper entry takes the place of the lower ones with its name.
pub fn by_name<T>(upper: Vec<(String, T)>, mut lower: Vec<(String, T)>) -> Vec<(String, T)> {
    lower.retain(|(name, _)| upper.iter().all(|(other, _)| other != name));
    append(upper, lower)
}

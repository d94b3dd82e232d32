//! Counts the bytes of JSON that is yet to be written, for the limit `output-size`.
//!
//! It goes by the same `Serialize` as the writer, so no field can be missed. But it reads no text, and a value only tells
//! its size, so the cost does not grow with the bytes. Escapes are not counted.

use std::fmt;

use serde::{Serialize, Serializer, ser};

use crate::base::limits::{Exceeded, Limit, Limits};

/// What a number or a keyword counts for.
const WORD: usize = 4;

/// The size of all that was added so far.
#[derive(Clone)]
pub struct Tally {
    bytes: u64,
    added: Added,
    most: u64,
}

/// What something consists of, outside its values.
#[derive(Clone, Copy, Default)]
pub struct Added {
    /// Such as nodes, inputs and steps.
    pub records: u64,
    /// Fields, keys and items.
    pub parts: u64,
}

impl Tally {
    pub fn new(limits: &Limits) -> Self {
        Self { bytes: 0, added: Added::default(), most: limits.get(Limit::OutputSize) }
    }

    /// It stops at the limit.
    pub fn add(&mut self, part: &impl Serialize) -> Result<Added, Exceeded> {
        self.added = Added::default();
        part.serialize(&mut *self).map_err(|_| Exceeded { limit: Limit::OutputSize, bound: self.most })?;
        Ok(self.added)
    }

    fn count(&mut self, bytes: usize) -> fmt::Result {
        self.bytes = self.bytes.saturating_add(bytes as u64);
        if self.bytes <= self.most { Ok(()) } else { Err(fmt::Error) }
    }

    /// With the sign after it.
    fn part(&mut self, part: &(impl Serialize + ?Sized)) -> fmt::Result {
        self.added.parts += 1;
        part.serialize(&mut *self)?;
        self.count(1)
    }

    fn field(&mut self, name: &str, part: &(impl Serialize + ?Sized)) -> fmt::Result {
        self.count(name.len() + r#""":"#.len())?;
        self.part(part)
    }

    /// The closing bracket stands in the place of the last part's comma.
    fn open(&mut self, tag: &str) -> Result<&mut Self, fmt::Error> {
        self.count(tag.len() + 1).map(|()| self)
    }
}

macro_rules! words {
    ($($method:ident($($argument:ty)?))*) => {
        $(fn $method(self $(, _: $argument)?) -> fmt::Result {
            self.count(WORD)
        })*
    };
}

impl Serializer for &mut Tally {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    /// This is how a value knows to give only its size.
    fn is_human_readable(&self) -> bool {
        false
    }

    /// The size of a value. Nothing else in the model has this type.
    fn serialize_u128(self, size: u128) -> fmt::Result {
        self.count(size.try_into().unwrap_or(usize::MAX))
    }

    words! {
        serialize_bool(bool) serialize_char(char) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_none() serialize_unit() serialize_unit_struct(&'static str)
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        self.count(text.len() + 2)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.count(WORD * bytes.len())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, part: &T) -> fmt::Result {
        part.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, part: &T) -> fmt::Result {
        part.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, tag: &str) -> fmt::Result {
        self.serialize_str(tag)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, tag: &str, part: &T) -> fmt::Result {
        self.field(tag, part)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open("")
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.open("")
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.open("")
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, tag: &str, _: usize) -> Result<Self, fmt::Error> {
        self.open(tag)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open("")
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.added.records += 1;
        self.open("")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, tag: &str, _: usize) -> Result<Self, fmt::Error> {
        self.open(tag)
    }
}

/// Each method of one of serde's traits for the parts of a whole, with the method of [`Tally`] that it comes to.
macro_rules! wholes {
    ($($whole:ident { $($method:ident($($name:ident)?) => $count:ident),* })*) => {
        $(impl ser::$whole for &mut Tally {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? part: &T) -> fmt::Result {
                self.$count($($name,)? part)
            })*

            fn end(self) -> fmt::Result {
                Ok(())
            }
        })*
    };
}

wholes! {
    SerializeSeq { serialize_element() => part }
    SerializeTuple { serialize_element() => part }
    SerializeTupleStruct { serialize_field() => part }
    SerializeTupleVariant { serialize_field() => part }
    SerializeMap { serialize_key() => part, serialize_value() => part }
    SerializeStruct { serialize_field(name) => field }
    SerializeStructVariant { serialize_field(name) => field }
}

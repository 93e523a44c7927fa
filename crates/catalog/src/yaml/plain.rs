//! A second reading of YAML, by another parser, that checks what an edit wrote.
//!
//! `serde_yaml::Value` will not do, since it refuses the duplicate keys that real catalogs have.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{
    Deserialize, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// A value with its aliases expanded and its merges applied. The last of duplicate keys wins.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Plain {
    #[default]
    Null,
    Text(String),
    List(Vec<Plain>),
    Map(BTreeMap<String, Plain>),
}

impl Plain {
    /// Removes a key's value from a map.
    pub fn take(&mut self, key: &str) -> Plain {
        match self {
            Self::Map(map) => map.remove(key).unwrap_or_default(),
            _ => Self::Null,
        }
    }

    pub fn into_map(self) -> BTreeMap<String, Plain> {
        match self {
            Self::Map(map) => map,
            _ => BTreeMap::new(),
        }
    }

    /// The items of a list. Any other value counts as a list of itself, and null as an empty one.
    pub fn into_items(self) -> Vec<Plain> {
        match self {
            Self::List(items) => items,
            Self::Null => Vec::new(),
            other => vec![other],
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            _ => String::new(),
        }
    }
}

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PlainVisitor)
    }
}

struct PlainVisitor;

macro_rules! visit_as_text {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Plain, E> {
            Ok(Plain::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for PlainVisitor {
    type Value = Plain;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_as_text!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Plain, E> {
        Ok(Plain::Null)
    }

    fn visit_none<E>(self) -> Result<Plain, E> {
        Ok(Plain::Null)
    }

    /// A tagged value, whose tag means nothing here.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Plain, A::Error> {
        tagged.variant::<String>()?.1.newtype_variant()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Plain, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Plain::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Plain, A::Error> {
        let (mut merged, mut own) = (BTreeMap::new(), BTreeMap::new());
        while let Some((key, value)) = pairs.next_entry::<String, Plain>()? {
            if key == "<<" {
                merged.extend(value.into_items().into_iter().rev().flat_map(Plain::into_map));
            } else {
                own.insert(key, value);
            }
        }
        merged.append(&mut own);
        Ok(Plain::Map(merged))
    }
}

//! Arguments that people typed into a form.

use serde::{Deserialize, Deserializer, de::Error};

/// A value whose refusal names the field, of the many that a form has.
pub struct Typed<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Typed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_path_to_error::deserialize(deserializer).map(Self).map_err(D::Error::custom)
    }
}

//! Refuses thresholds that make no sense while settings are read, so that the error names their key.

use std::fmt;

use serde::{
    Deserializer,
    de::{Error, Unexpected, Visitor},
};

pub(crate) fn chance<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let allows = |value| value > 0.0 && value < 1.0;
    from.deserialize_f64(Number { what: "a number above 0 and below 1 (95% is 0.95)", allows })
}

pub(crate) fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let allows = |value| (0.0..=1.0).contains(&value);
    from.deserialize_f64(Number { what: "a number from 0 to 1 (50% is 0.5)", allows })
}

pub(crate) fn factor<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let allows = |value| (0.0..f64::INFINITY).contains(&value);
    from.deserialize_f64(Number { what: "a number from 0 up", allows })
}

pub(crate) fn count<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let allows = |value: f64| (1.0..=1e6).contains(&value) && value.fract() == 0.0;
    let number = Number { what: "a whole number from 1 to 1,000,000", allows };
    from.deserialize_f64(number).map(|value| value as u32)
}

struct Number {
    what: &'static str,
    allows: fn(f64) -> bool,
}

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.what)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f64, E> {
        if (self.allows)(value) {
            return Ok(value);
        }
        Err(E::invalid_value(Unexpected::Other(&value.to_string()), &self))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }
}

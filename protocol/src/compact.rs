//! For `#[serde(with)]`: a value that only Rust reads crosses as one array of bytes. That is quicker than an object for
//! each of its parts, and takes far less code in the wasm.

use crate::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&postcard::to_allocvec(value).map_err(ser::Error::custom)?)
}

pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    postcard::from_bytes(&Bytes::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// The same, for a view that only the second part of the page asks for.
pub mod later {
    use super::*;

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        crate::later(|| super::serialize(value, serializer))
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        crate::later(|| super::deserialize(deserializer))
    }
}

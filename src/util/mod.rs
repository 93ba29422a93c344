//! Utilities that depend on no other module.

pub(crate) mod simd;
mod string_enum;

pub(crate) use self::string_enum::{NameVisitor, string_enum};

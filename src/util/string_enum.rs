//! Enums whose variants have fixed names in markup, JSON and on the command line.

/// Declares a field-less enum with `ALL`, `name` and `from_name`.
macro_rules! string_enum {
    ($(#[$meta:meta])* $vis:vis enum $enum:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $enum {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $enum {
            /// All variants, in declaration order.
            $vis const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name used in JSON and on the command line.
            $vis const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            const NAMES: &[&str] = &[$($name,)*];

            #[inline]
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::from_name(name).ok_or_else(|| $crate::Error::UnknownName {
                    name: name.to_owned(),
                    expected: Self::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(", "),
                })
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str($crate::util::NameVisitor(std::marker::PhantomData))
            }
        }
    };
}

pub(crate) use string_enum;

/// Deserializes a variant from its name, without allocating.
pub(crate) struct NameVisitor<T>(pub std::marker::PhantomData<T>);

impl<T: std::str::FromStr<Err = crate::Error>> serde::de::Visitor<'_> for NameVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<T, E> {
        name.parse().map_err(E::custom)
    }
}

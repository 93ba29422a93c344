//! Changes to individual fields of a page type's policy.

use serde::Serialize;
use serde_json::Value;

use super::value::{OptionValue, Problem, Scalar, merge_fields};
use crate::{GroupRepeats, MainContentConfig};

/// Declares the two structs from the fields of [`MainContentConfig`].
macro_rules! config_overrides {
    (always { $($field:ident: $type:ty,)* } without_model { $($density_field:ident: $density_type:ty,)* }) => {
        /// The fields of [`MainContentConfig`] to override. A field that is `None` keeps the value
        /// from the [policy](crate::policy_for) of each page's type. In JSON, it is one flat object.
        ///
        /// ```
        /// let mut options = pagepith::ExtractOptions::default();
        /// options.config.strip_comments = Some(false);
        /// options.config.without_model.heading_bonus = Some(8.0);
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct ConfigOverrides {
            $(
                #[doc = concat!("Overrides [`MainContentConfig::", stringify!($field), "`].")]
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
            /// The fields that have no effect while a block model is used.
            #[serde(flatten)]
            pub without_model: DensityOverrides,
        }

        /// The part of [`ConfigOverrides`] that applies only without a block model, when blocks are
        /// scored by text density.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct DensityOverrides {
            $(
                #[doc = concat!("Overrides [`MainContentConfig::", stringify!($density_field), "`].")]
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $density_field: Option<$density_type>,
            )*
        }

        impl ConfigOverrides {
            /// Returns `policy` with these fields replaced.
            pub fn apply(&self, policy: MainContentConfig) -> MainContentConfig {
                let density = &self.without_model;
                MainContentConfig {
                    $($field: self.$field.unwrap_or(policy.$field),)*
                    $($density_field: density.$density_field.unwrap_or(policy.$density_field),)*
                }
            }
        }

        /// Overrides the fields in which `config` differs from the default.
        impl From<MainContentConfig> for ConfigOverrides {
            fn from(config: MainContentConfig) -> Self {
                let default = MainContentConfig::default();
                let without_model = DensityOverrides {
                    $($density_field: find_change(config.$density_field, default.$density_field),)*
                };
                Self { $($field: find_change(config.$field, default.$field),)* without_model }
            }
        }

        impl OptionValue for ConfigOverrides {
            fn merge_value(&mut self, value: Value) -> Result<(), Problem> {
                merge_fields(value, |name, value| {
                    match name {
                        $(stringify!($field) => self.$field = Some(Scalar::from_value(value)?),)*
                        $(stringify!($density_field) => {
                            self.without_model.$density_field = Some(Scalar::from_value(value)?)
                        })*
                        _ => {
                            let names = [$(stringify!($field),)* $(stringify!($density_field),)*];
                            return Err(Problem::from_unknown_key(&names));
                        }
                    }
                    Ok(())
                })
            }
        }
    };
}

config_overrides! {
    always {
        strip_comments: bool,
        comments_max_share: f32,
        keep_replies: bool,
        weigh_asides: bool,
        scope_main: bool,
        scope_article: bool,
    }
    without_model {
        scope_min_share: f32,
        min_run_share: f32,
        block_cost_factor: f32,
        min_block_cost: f32,
        max_block_cost: f32,
        heading_bonus: f32,
        run_cost: Option<f32>,
        group_repeats: GroupRepeats,
        group_min_members: u32,
        group_min_share: f32,
        product_keep_all: bool,
    }
}

fn find_change<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

//! Maps feature values to the integer levels `0..LEVEL_COUNT`.

use super::table::LEVEL_COUNT;

const MAX_LEVEL: f32 = (LEVEL_COUNT - 1) as f32;

/// Quantizes `count` logarithmically, with four levels per doubling.
#[inline]
pub(super) fn quantize_log(count: f32) -> i8 {
    // The exponent and the two high mantissa bits approximate `4 * log2`.
    (((count + 1.0).to_bits() >> 21) as i32 - (127 << 2)).clamp(0, MAX_LEVEL as i32) as i8
}

/// Quantizes a signed `distance` logarithmically, with 0 at level 32.
#[inline]
pub(super) fn quantize_signed_log(distance: f32) -> i8 {
    let magnitude = (quantize_log(distance.abs()) / 2).min(31);
    32 + if distance < 0.0 { -magnitude } else { magnitude }
}

/// Quantizes `numerator / denominator` over 0..=1. Returns 0 if both are 0.
#[inline]
pub(super) fn quantize_ratio(numerator: f32, denominator: f32) -> i8 {
    quantize_linear(numerator / (denominator + 1e-6) * (MAX_LEVEL + 0.5))
}

/// Like [`quantize_ratio`], with a higher resolution near 0.
#[inline]
pub(super) fn quantize_sqrt_ratio(numerator: f32, denominator: f32) -> i8 {
    quantize_linear((numerator / (denominator + 1e-6)).sqrt() * (MAX_LEVEL + 0.5))
}

/// Quantizes `logit` over -5..=5.
#[inline]
pub(super) fn quantize_logit(logit: f32) -> i8 {
    quantize_linear(logit * 6.4 + 32.5)
}

#[inline]
pub(super) fn quantize_flag(is_set: bool) -> i8 {
    is_set.into()
}

#[inline]
pub(super) fn quantize_linear(value: f32) -> i8 {
    // Adding 1.5 * 2^23 leaves the rounded integer in the low mantissa bits, which is faster than a
    // cast.
    const ROUNDING_BIAS: f32 = 12_582_912.0;
    let lower_bounded = if value > 0.5 { value } else { 0.5 };
    let clamped =
        if lower_bounded < MAX_LEVEL + 0.5 { lower_bounded } else { MAX_LEVEL + 0.5 } - 0.5;
    (clamped + ROUNDING_BIAS).to_bits() as i8
}

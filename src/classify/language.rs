//! Detects the language of blocks with whatlang, and compares language codes.

use crate::Block;

/// Each language that whatlang knows: its ISO 639-3 code, and its BCP 47 code.
#[rustfmt::skip]
const LANGUAGE_CODES: &[(&str, &str)] = &[
    ("afr", "af"), ("aka", "ak"), ("amh", "am"), ("ara", "ar"), ("aze", "az"), ("bel", "be"),
    ("ben", "bn"), ("bul", "bg"), ("cat", "ca"), ("ces", "cs"), ("cmn", "zh"), ("cym", "cy"),
    ("dan", "da"), ("deu", "de"), ("ell", "el"), ("eng", "en"), ("epo", "eo"), ("est", "et"),
    ("fin", "fi"), ("fra", "fr"), ("guj", "gu"), ("heb", "he"), ("hin", "hi"), ("hrv", "hr"),
    ("hun", "hu"), ("hye", "hy"), ("ind", "id"), ("ita", "it"), ("jav", "jv"), ("jpn", "ja"),
    ("kan", "kn"), ("kat", "ka"), ("khm", "km"), ("kor", "ko"), ("lat", "la"), ("lav", "lv"),
    ("lit", "lt"), ("mal", "ml"), ("mar", "mr"), ("mkd", "mk"), ("mya", "my"), ("nep", "ne"),
    ("nld", "nl"), ("nob", "nb"), ("ori", "or"), ("pan", "pa"), ("pes", "fa"), ("pol", "pl"),
    ("por", "pt"), ("ron", "ro"), ("rus", "ru"), ("sin", "si"), ("slk", "sk"), ("slv", "sl"),
    ("sna", "sn"), ("spa", "es"), ("srp", "sr"), ("swe", "sv"), ("tam", "ta"), ("tel", "te"),
    ("tgl", "tl"), ("tha", "th"), ("tuk", "tk"), ("tur", "tr"), ("ukr", "uk"), ("urd", "ur"),
    ("uzb", "uz"), ("vie", "vi"), ("yid", "yi"), ("zul", "zu"),
];

/// The BCP 47 code of the language of `blocks`, or `None` if the result is unreliable.
#[cfg(feature = "language")]
pub(crate) fn detect_language(blocks: &[Block]) -> Option<&'static str> {
    /// The approximate size of the sample, which is taken evenly from all blocks.
    const SAMPLE_BYTES: usize = 4096;
    const MIN_LETTER_COUNT: usize = 20;

    let prose = blocks.iter().filter(|block| block.kind() != crate::BlockKind::Code);
    let texts = prose.map(Block::text);
    let total_bytes: usize = texts.clone().map(str::len).sum();
    let chunks = texts.flat_map(|text| text.split_inclusive([' ', '\n', '\t', '。', '，']));
    let sampled = chunks.step_by(total_bytes / SAMPLE_BYTES + 1);
    let sample: String = sampled.flat_map(|chunk| [chunk, " "]).collect();
    sample.chars().filter(|character| character.is_alphabetic()).nth(MIN_LETTER_COUNT - 1)?;
    let info = whatlang::detect(&sample).filter(whatlang::Info::is_reliable)?;
    find_short_code(info.lang().code())
}

#[cfg(not(feature = "language"))]
pub(crate) fn detect_language(_: &[Block]) -> Option<&'static str> {
    None
}

/// The language by which a page is filtered: the detected one, or else the declared one. A declared
/// language that whatlang does not know takes precedence, because it is detected as a related one.
pub(crate) fn choose_language<'a>(
    detected: Option<&'a str>,
    declared: Option<&'a str>,
) -> Option<&'a str> {
    let is_undetectable = |tag: &&str| {
        let is_two_letter_code = tag.find('-').unwrap_or(tag.len()) == 2;
        is_two_letter_code && !LANGUAGE_CODES.iter().any(|(_, code)| is_same_language(code, tag))
    };
    declared.filter(is_undetectable).or(detected).or(declared)
}

/// Whether two BCP 47 tags have the same primary language.
pub(crate) fn is_same_language(left: &str, right: &str) -> bool {
    normalize_language(left) == normalize_language(right)
}

fn normalize_language(tag: &str) -> String {
    let primary = tag.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    match primary.as_str() {
        "no" => "nb".into(),
        "fil" => "tl".into(),
        "iw" => "he".into(),
        "in" => "id".into(),
        _ => find_short_code(&primary).map_or(primary.clone(), Into::into),
    }
}

fn find_short_code(iso_639_3: &str) -> Option<&'static str> {
    LANGUAGE_CODES.iter().find(|(long, _)| *long == iso_639_3).map(|(_, short)| *short)
}

pub(crate) fn validate_language_code(code: &str) -> Result<(), String> {
    let is_valid = matches!(normalize_language(code).len(), 2 | 3)
        && normalize_language(code).bytes().all(|byte| byte.is_ascii_alphabetic())
        && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    match is_valid {
        true => Ok(()),
        false => Err(format!("expected a BCP 47 code such as de, got {code:?}")),
    }
}

#[cfg(all(test, feature = "language"))]
mod tests {
    use super::*;

    #[test]
    fn every_whatlang_language_has_a_code() {
        let lacks_code = |language: &&whatlang::Lang| find_short_code(language.code()).is_none();
        assert_eq!(whatlang::Lang::all().iter().find(lacks_code), None);
    }
}

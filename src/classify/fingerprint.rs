//! Hashes of a text. Callers store them, so their definitions must never change.

use twox_hash::{XxHash3_64, XxHash3_128};

/// The XXH3-128 of `text`, with each run of whitespace as one space and none at the ends.
pub(crate) fn compute_content_hash(text: &str) -> u128 {
    XxHash3_128::oneshot(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes())
}

/// Charikar's SimHash over the distinct pairs of consecutive words in `text`.
pub(crate) fn compute_simhash(text: &str) -> u64 {
    let text = text.to_lowercase();
    let words: Vec<&str> = split_words(&text).collect();
    let shingles = words.windows(words.len().clamp(1, 2));
    let mut hashes: Vec<u64> =
        shingles.map(|shingle| XxHash3_64::oneshot(shingle.join(" ").as_bytes())).collect();
    hashes.sort_unstable();
    hashes.dedup();
    let is_majority =
        |bit: &u32| hashes.iter().filter(|&hash| hash >> bit & 1 == 1).count() * 2 > hashes.len();
    (0..u64::BITS).filter(is_majority).fold(0, |simhash, bit| simhash | 1 << bit)
}

/// Yields runs of letters and digits. In a script without spaces, each character is a word.
fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let is_unspaced = |character: char| {
        matches!(
            character,
            '\u{E00}'..='\u{109F}'
                | '\u{1780}'..='\u{17FF}'
                | '\u{3040}'..='\u{30FF}'
                | '\u{3400}'..='\u{9FFF}'
                | '\u{F900}'..='\u{FAFF}'
                | '\u{20000}'..='\u{3FFFF}'
        )
    };
    let runs = text.split(|character: char| !character.is_alphanumeric());
    let pieces = runs.flat_map(move |run| run.split_inclusive(is_unspaced));
    let words = pieces.flat_map(move |piece| {
        <[&str; 2]>::from(piece.split_at(piece.find(is_unspaced).unwrap_or(0)))
    });
    words.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_of_unspaced_scripts_are_words() {
        let words: Vec<_> = split_words("low-tide ab潮水12, über").collect();
        assert_eq!(words, ["low", "tide", "ab", "潮", "水", "12", "über"]);
    }
}

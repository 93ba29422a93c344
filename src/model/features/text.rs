//! Features of each block's text.

use std::hash::BuildHasher;

use foldhash::HashMap;
use multiversion::multiversion;

use super::Input;
use super::aggregate::Aggregate;
use super::quantize::{quantize_flag, quantize_log, quantize_ratio, quantize_sqrt_ratio};
use super::scores::{TypeCoefficients, WEIGHTS_PER_TOKEN, compute_token_scale};
use super::tokens::{TokenizationMode, hash_bigrams, hash_sequence};
use crate::document::SpanKind;
use crate::document::text::{ends_sentence, has_price, is_question};
use crate::document::words::hash_words;
use crate::model::bloom_filter::BloomFilter;
use crate::model::lexicon::Lexicon;
use crate::util::simd::Chunk;
use crate::{Block, BlockKind};

/// The length of the text prefix in which digits and capitals are counted.
const MAX_PREFIX_BYTES: usize = 128;

/// The number of leading words of the title and of the description that are used.
const MAX_TOPIC_WORDS: usize = 64;

pub(super) const COLUMN_NAMES: [&str; 13] = [
    "kind",
    "level",
    "word-length",
    "ending",
    "opening",
    "digits",
    "capitals",
    "link-target",
    "italic",
    "in-title",
    "in-description",
    "price",
    "is-repeat",
];

/// The text features of all rows.
pub(super) struct TextFeatures {
    /// For each row, its aggregate and the values of the features in [`COLUMN_NAMES`].
    pub aggregates: Vec<Aggregate>,
    pub columns: Vec<[i8; COLUMN_NAMES.len()]>,
    /// For each row, the quantized number of rows with the same text.
    pub occurrence_levels: Vec<i8>,
    /// The sum over rows of the fraction of tokens that are in the lexicon. It is low for a
    /// language that was not in the training data.
    pub known_token_sum: f32,
}

fn build_topic_filter(hashes: impl Iterator<Item = u32>) -> BloomFilter {
    let mut filter = BloomFilter::with_capacity(MAX_TOPIC_WORDS);
    filter.insert_all(hashes.take(MAX_TOPIC_WORDS));
    filter
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn compute_text_features(
    input: &Input<'_>,
    lexicon: &Lexicon<WEIGHTS_PER_TOKEN>,
) -> TextFeatures {
    let headline =
        input.title.map_or(input.title_text, |title| input.block_tree.blocks[title].text());
    let title = build_topic_filter(hash_words(headline));
    let mut tokens = Vec::with_capacity(MAX_TOPIC_WORDS);
    tokens.extend(hash_words(input.description).take(MAX_TOPIC_WORDS));
    let description = build_topic_filter(hash_bigrams(&tokens));
    let row_count = input.scored_blocks.len();
    let (mode, coefficients) = (
        TokenizationMode::from_type_probabilities(input.type_probabilities),
        TypeCoefficients::for_words(input.type_probabilities),
    );
    let mut seen_trigrams = BloomFilter::with_capacity(row_count * mode.max_words() / 2);
    let mut occurrence_counts: HashMap<u64, f32> =
        HashMap::with_capacity_and_hasher(row_count, Default::default());
    let (mut hashes, mut known_token_sum) = (Vec::with_capacity(row_count), 0.0);
    let (mut aggregates, mut columns) =
        (Vec::with_capacity(row_count), Vec::with_capacity(row_count));
    for row in 0..row_count {
        let block = input.block(row);
        let word_count = mode.tokenize(block, &mut tokens);
        let (words, (weights, known_count)) = (&tokens[..word_count], lexicon.sum_weights(&tokens));
        known_token_sum += known_count as f32 / tokens.len() as f32;
        let hash = occurrence_counts.hasher().hash_one(block.text());
        let occurrence_count =
            occurrence_counts.entry(hash).and_modify(|count| *count += 1.0).or_insert(1.0);
        hashes.push(hash);
        let statistics = TokenStatistics {
            score: coefficients.combine_weights(&weights) * compute_token_scale(&tokens),
            title_overlap: title.count_matches(words.iter().copied()) / word_count.max(1) as f32,
            description_overlap: description.count_matches(hash_bigrams(words))
                / (word_count.max(4) - 1) as f32,
            repeated_fraction: match word_count {
                0 => 0.0,
                1..3 => f32::from(seen_trigrams.insert(hash_sequence(words))),
                _ => {
                    seen_trigrams.insert_all(words.windows(3).map(hash_sequence))
                        / (word_count - 2) as f32
                }
            },
            is_repeat: *occurrence_count > 1.0,
        };
        let (aggregate, values) = compute_row_features(block, statistics);
        aggregates.push(aggregate);
        columns.push(values);
    }
    let occurrence_levels =
        hashes.iter().map(|hash| quantize_log(occurrence_counts[hash])).collect();
    TextFeatures { aggregates, columns, occurrence_levels, known_token_sum }
}

/// The statistics of one block's tokens.
struct TokenStatistics {
    score: f32,
    title_overlap: f32,
    description_overlap: f32,
    /// The fraction of its trigrams that occurred earlier, as in a quoted post or a repeated card.
    repeated_fraction: f32,
    /// Whether an earlier row has identical text.
    is_repeat: bool,
}

#[inline(always)]
fn compute_row_features(
    block: &Block,
    statistics: TokenStatistics,
) -> (Aggregate, [i8; COLUMN_NAMES.len()]) {
    let TokenStatistics { score, title_overlap, description_overlap, repeated_fraction, is_repeat } =
        statistics;
    let (text, record) = (block.text(), block.record());
    let prefix = &text.as_bytes()[..text.len().min(MAX_PREFIX_BYTES)];
    let (mut digit_count, mut capital_count) = (0, 0);
    for chunk in prefix.chunks(Chunk::LEN).map(Chunk::load) {
        digit_count += chunk.range_mask(b'0', b'9').count_ones();
        capital_count += chunk.range_mask(b'A', b'Z').count_ones();
    }
    let (mut last_link, mut italic_bytes) = (None, 0);
    for span in block.span_records() {
        match span.mark {
            SpanKind::Link => last_link = Some(span.url),
            SpanKind::Emphasis => italic_bytes += span.text.range().len(),
            _ => {}
        }
    }
    let target =
        last_link.map_or(0, |url| encode_link_target(block, &block.store.strings[url.range()]));
    let (word_count, byte_count, is_sentence) =
        (record.words as f32, text.len() as f32, ends_sentence(text));
    let [digit_fraction, capital_fraction] = [digit_count, capital_count]
        .map(|count| quantize_sqrt_ratio(count as f32, prefix.len() as f32));
    let linked_words = record.linked_words as f32;
    let has_price = digit_count > 0 && has_price(text);
    let aggregate = Aggregate {
        row_count: 1.0,
        word_count,
        linked_words,
        sentence_words: if is_sentence { word_count - linked_words } else { 0.0 },
        repeated_words: word_count * repeated_fraction,
        word_score: score,
        heading_count: f32::from(record.kind == BlockKind::Heading),
        question_count: f32::from(is_question(text)),
        price_count: f32::from(has_price),
        topic_overlap: (title_overlap + description_overlap) / 2.0,
        ..Aggregate::default()
    };
    let columns = [
        encode_kind(record.kind),
        record.level.min(6) as i8,
        quantize_log(byte_count * 4.0 / word_count),
        encode_ending(text, is_sentence),
        encode_opening(text),
        digit_fraction,
        capital_fraction,
        target,
        quantize_ratio(italic_bytes as f32, byte_count),
        quantize_ratio(title_overlap, 1.0),
        quantize_ratio(description_overlap, 1.0),
        quantize_flag(has_price),
        quantize_flag(is_repeat),
    ];
    (aggregate, columns)
}

/// Maps `kind` to an ordinal, ordered so that a single threshold separates similar kinds.
pub(super) fn encode_kind(kind: BlockKind) -> i8 {
    match kind {
        BlockKind::Image | BlockKind::Media | BlockKind::Rule => 0,
        BlockKind::Caption => 1,
        BlockKind::Heading => 2,
        BlockKind::Paragraph => 3,
        BlockKind::ListItem => 4,
        BlockKind::Quote => 5,
        BlockKind::Table => 6,
        BlockKind::Code => 7,
    }
}

fn encode_ending(text: &str, is_sentence: bool) -> i8 {
    let trimmed = text.trim_end_matches([']', ')']);
    match text.chars().next_back() {
        _ if trimmed.ends_with('…') || trimmed.ends_with("...") => 0,
        Some('»' | '›' | '>' | '→') if !is_sentence => 1,
        Some('0'..='9') => 2,
        Some('!' | '！') => 4,
        Some(':' | '：') => 5,
        Some('?' | '？') => 6,
        _ if is_sentence => 7,
        _ => 3,
    }
}

fn encode_opening(text: &str) -> i8 {
    match text.chars().next() {
        Some('©') => 0,
        Some('0'..='9') => 3,
        Some('"' | '“' | '„' | '«' | '‘') => 5,
        Some(character) if character.is_lowercase() => 2,
        Some(character) if character.is_alphabetic() => 4,
        _ => 1,
    }
}

/// Classifies `url`: 1 for a placeholder or script, 2 for a fragment, 3 for the same host and 4 for
/// another host.
fn encode_link_target(block: &Block, url: &str) -> i8 {
    match url {
        _ if url.len() <= 1 || url.starts_with("javascript") => 1,
        _ if url.starts_with('#') => 2,
        _ if block.store.is_on_page_host(url) => 3,
        _ => 4,
    }
}

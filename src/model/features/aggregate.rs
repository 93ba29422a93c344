//! Additive statistics of a set of rows.

use std::ops::AddAssign;

use crate::model::sigmoid;

/// The limit on the magnitude of a row's path score.
const MAX_PATH_SCORE: f32 = 7.5;

/// The factor on the sum of the word and path scores, below 1 because the two are correlated.
const SCORE_SHRINKAGE: f32 = 0.7;

#[derive(Clone, Copy, Default)]
pub(super) struct Aggregate {
    pub row_count: f32,
    pub word_count: f32,
    pub linked_words: f32,
    /// The unlinked words of blocks that end with sentence punctuation.
    pub sentence_words: f32,
    /// The words in trigrams that occurred earlier on the page.
    pub repeated_words: f32,
    /// The content word count as estimated from `word_score` and `path_score` alone.
    pub estimated_content: f32,
    /// The lexicon logits of the text and of the ancestors' names.
    pub word_score: f32,
    pub path_score: f32,
    pub heading_count: f32,
    pub question_count: f32,
    pub price_count: f32,
    /// The overlap with the title and the description.
    pub topic_overlap: f32,
}

impl Aggregate {
    /// Sets the path score of a single row, and the estimate that depends on it.
    #[inline]
    pub fn set_path_score(&mut self, score: f32) {
        self.path_score = score.clamp(-MAX_PATH_SCORE, MAX_PATH_SCORE);
        self.estimated_content =
            self.word_count * sigmoid(SCORE_SHRINKAGE * (self.word_score + self.path_score));
    }
}

impl AddAssign for Aggregate {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.row_count += other.row_count;
        self.word_count += other.word_count;
        self.linked_words += other.linked_words;
        self.sentence_words += other.sentence_words;
        self.repeated_words += other.repeated_words;
        self.estimated_content += other.estimated_content;
        self.word_score += other.word_score;
        self.path_score += other.path_score;
        self.heading_count += other.heading_count;
        self.question_count += other.question_count;
        self.price_count += other.price_count;
        self.topic_overlap += other.topic_overlap;
    }
}

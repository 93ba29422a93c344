//! The router's features: a set of hashed tokens for each source.

use std::ops::Range;

use multiversion::multiversion;

use super::bloom_filter::BloomFilter;
use crate::document::text::{ends_sentence, has_price};
use crate::document::words::hash_words;
use crate::document::{AttributeKind, Hints, ROOT, Symbol, Tag};
use crate::util::simd::mix_hash;
use crate::{Block, BlockKind, Document, Widget};

/// The capacity of the Bloom filter that deduplicates tokens.
const FILTER_CAPACITY: usize = 2048;

/// The number of leading blocks whose text is tokenized.
const MAX_TEXT_BLOCKS: usize = 250;

/// The number of characters of a value that a description quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// The origin of a token. The discriminant is hashed into the token, so the order must not change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenSource {
    Url,
    MetaTags,
    Title,
    Structure,
    Names,
    Labels,
    BodyText,
}

impl TokenSource {
    pub const ALL: &[Self] = &[
        Self::Url,
        Self::MetaTags,
        Self::Title,
        Self::Structure,
        Self::Names,
        Self::Labels,
        Self::BodyText,
    ];

    /// The approximate L2 norm of the source's vector, independent of its token count.
    fn norm(self) -> f32 {
        match self {
            Self::Url => 0.7,
            Self::MetaTags | Self::Title => 0.6,
            Self::Structure | Self::Names | Self::Labels | Self::BodyText => 1.0,
        }
    }
}

/// A property of the page that is meaningful to a reader, with the tokens that it added.
pub(crate) struct Evidence {
    pub source: TokenSource,
    /// A range of the tokens of `source`.
    pub token_range: Range<usize>,
    pub description: String,
}

pub(crate) struct RouterFeatures {
    tokens: [Vec<u32>; TokenSource::ALL.len()],
    /// `None` unless it was requested.
    evidence: Option<Vec<Evidence>>,
    seen_tokens: BloomFilter,
}

impl RouterFeatures {
    pub fn from_document(document: &Document, with_evidence: bool) -> Self {
        let mut features = Self {
            tokens: std::array::from_fn(|_| Vec::with_capacity(500)),
            evidence: with_evidence.then(Vec::new),
            seen_tokens: BloomFilter::with_capacity(FILTER_CAPACITY),
        };
        features.add_metadata_tokens(document);
        add_block_tokens(&mut features, document.blocks());
        features
    }

    pub fn tokens(&self, source: TokenSource) -> &[u32] {
        &self.tokens[source as usize]
    }

    pub fn evidence(&self) -> &[Evidence] {
        self.evidence.as_deref().unwrap_or_default()
    }

    /// Returns the input value of each token of `source`.
    pub fn compute_scale(&self, source: TokenSource) -> f32 {
        source.norm() / (self.tokens(source).len() as f32 + 1.0).sqrt()
    }

    /// Adds a token for each of `hashes` that `source` does not have yet. If evidence was requested
    /// and `describe` returns a description, the new tokens are recorded as one [`Evidence`].
    #[inline(always)]
    fn add_tokens(
        &mut self,
        source: TokenSource,
        hashes: impl IntoIterator<Item = u32>,
        describe: impl FnOnce() -> Option<String>,
    ) {
        let tokens = &mut self.tokens[source as usize];
        let start = tokens.len();
        for hash in hashes {
            let token = mix_hash(u64::from(hash) << 8 | source as u64);
            let is_seen = self.seen_tokens.insert(token);
            // Push and truncate, because a branch on `is_seen` is unpredictable.
            tokens.push(token);
            tokens.truncate(tokens.len() - usize::from(is_seen));
        }
        if let Some(evidence) = &mut self.evidence
            && tokens.len() > start
            && let Some(description) = describe()
        {
            evidence.push(Evidence { source, token_range: start..tokens.len(), description });
        }
    }

    /// Adds the first `max_words` words of free text, which is not cited as evidence.
    fn add_words(&mut self, source: TokenSource, text: &str, max_words: usize) {
        self.add_tokens(source, hash_words(text).take(max_words), || None);
    }

    /// Adds `value` in a thermometer encoding: for each of `exponents`, one token for whether it is
    /// at least that power of two. `name` is hashed into the tokens, so stored routers depend on
    /// it.
    fn add_count(&mut self, name: &str, value: u32, exponents: Range<u32>) {
        let name_hash = hash_words(name)
            .fold(0, |combined, hash| mix_hash(u64::from(combined) << 32 | u64::from(hash)));
        let hashes = exponents
            .map(|exponent| name_hash ^ (exponent * 2 + u32::from(value >= 1 << exponent)));
        self.add_tokens(TokenSource::Structure, hashes, || Some(format!("{name}: {value}")));
    }

    fn add_url_tokens(&mut self, url: &str) {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        let (authority, path) =
            url.split_once("//").map_or(url, |(_, rest)| rest).split_once('/').unwrap_or((url, ""));
        let path = path.trim_end_matches('/');
        let (directories, last_segment) = path.rsplit_once('/').unwrap_or(("", path));
        let subdomain = authority.split('.').next().unwrap_or(authority);
        self.add_tokens(TokenSource::Url, hash_words(subdomain).take(2), || {
            // Omit the scheme and any credentials.
            Some(format!("the host is {}", quote_value(authority.rsplit(['/', '@']).next()?)))
        });
        self.add_tokens(TokenSource::Url, hash_words(directories).take(8), || {
            Some(format!("the URL's path starts with {}", quote_value(&format!("/{directories}/"))))
        });
        self.add_tokens(TokenSource::Title, hash_words(last_segment).take(12), || {
            Some(format!("the URL's path ends with {}", quote_value(&format!("/{last_segment}"))))
        });
        self.add_count("folders in the address", path.split_terminator('/').count() as u32, 0..3);
        self.add_count(
            "words at the end of the address",
            hash_words(last_segment).count() as u32,
            1..4,
        );
    }

    fn add_metadata_tokens(&mut self, document: &Document) {
        let metadata = document.metadata();
        if let Some(url) = document.url().or(metadata.canonical_url.as_deref()) {
            self.add_url_tokens(url);
        }
        for declared_type in &document.declared_types {
            self.add_tokens(TokenSource::MetaTags, hash_words(declared_type).take(2), || {
                Some(format!("the page declares the type {}", quote_value(declared_type)))
            });
        }
        let title = metadata.title.as_deref().unwrap_or_default();
        self.add_words(TokenSource::Title, title, 16);
        self.add_words(
            TokenSource::BodyText,
            metadata.description.as_deref().unwrap_or_default(),
            24,
        );
        self.add_count("words in the title", hash_words(title).count() as u32, 1..4);
        for (name, value) in [
            ("an author", &metadata.author),
            ("a date", &metadata.date),
            ("a next page", &metadata.next_page),
        ] {
            let prefix = if value.is_some() { "the page has" } else { "the page lacks" };
            let hash = mix_hash(name.len() as u64 * 2 + u64::from(value.is_some()));
            self.add_tokens(TokenSource::MetaTags, [hash], || Some(format!("{prefix} {name}")));
        }
    }

    #[inline(always)]
    fn add_name_tokens(&mut self, blocks: &[Block]) {
        let Some(Block { store, .. }) = blocks.first() else { return };
        let mut is_symbol_visited = vec![false; store.attributes.len()];
        let mut is_container_visited = vec![false; store.containers.len()];
        let container_ids = blocks
            .iter()
            .filter(|block| block.region().is_none())
            .map(|block| block.record().container);
        for mut id in container_ids {
            while id != ROOT && !std::mem::replace(&mut is_container_visited[id as usize], true) {
                let container = &store.containers[id as usize];
                id = container.parent;
                for kind in [
                    AttributeKind::Class,
                    AttributeKind::Id,
                    AttributeKind::Itemprop,
                    AttributeKind::CustomTag,
                ] {
                    let symbol = container.attribute(kind);
                    if symbol != Symbol::NONE
                        && !std::mem::replace(&mut is_symbol_visited[symbol.0 as usize], true)
                    {
                        let hashes = store.attributes.tokens(symbol).iter().copied();
                        self.add_tokens(TokenSource::Names, hashes, || {
                            let value = quote_value(store.attributes.text(symbol));
                            Some(format!("an element has the {kind} {value}"))
                        });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_text_tokens(&mut self, blocks: &[Block]) {
        let mut paragraph_count = 0;
        for block in blocks.iter().filter(|block| block.region().is_none()).take(MAX_TEXT_BLOCKS) {
            if block.words() <= 6 || block.kind() == BlockKind::Heading {
                self.add_tokens(TokenSource::Labels, hash_words(block.text()).take(6), || {
                    describe_label(block)
                });
            } else if block.words() > 14 && paragraph_count < 6 {
                paragraph_count += 1;
                self.add_words(TokenSource::BodyText, block.text(), 12);
            }
        }
    }

    #[inline(always)]
    fn add_structure_tokens(&mut self, blocks: &[Block]) {
        let mut counts = [0u32; 14];
        let [
            word_count,
            linked_words,
            sentence_words,
            long_blocks,
            headings,
            linked_headings,
            code_blocks,
            images,
            prices,
            buttons,
            dates,
            bylines,
            filter_blocks,
            comment_blocks,
        ] = &mut counts;
        // `run` is the parent and word count of the current run of long sibling blocks.
        let (mut run, mut max_run_words, mut comment_words) = ((0, 0), 0, 0);
        for block in blocks.iter().filter(|block| block.region().is_none()) {
            let (record, container) = (block.record(), block.container());
            let hints = container.hints | block.store.attributes.hints(record.inline_class);
            *word_count += record.words;
            *linked_words += record.linked_words;
            *sentence_words +=
                if record.words > 8 && ends_sentence(block.text()) { record.words } else { 0 };
            *long_blocks += u32::from(record.words > 40);
            *headings += u32::from(record.kind == BlockKind::Heading);
            *linked_headings +=
                u32::from(record.kind == BlockKind::Heading && record.linked_words > 0);
            *code_blocks += u32::from(record.kind == BlockKind::Code);
            *images += u32::from(record.kind == BlockKind::Image);
            *prices += u32::from(record.words < 10 && has_price(block.text()));
            *buttons += u32::from(container.tag == Tag::Button);
            *dates += u32::from(hints.intersects(Hints::DATE));
            *bylines += u32::from(hints.intersects(Hints::AUTHOR));
            *filter_blocks += u32::from(container.widget == Some(Widget::Filter));
            if container.widget == Some(Widget::Comments) {
                *comment_blocks += 1;
                comment_words += record.words;
            }
            if record.words > 14 {
                run = (
                    container.parent,
                    record.words + if run.0 == container.parent { run.1 } else { 0 },
                );
                max_run_words = max_run_words.max(run.1);
            }
        }
        let to_percent =
            |count: u32| (u64::from(count) * 100 / u64::from((*word_count).max(1))) as u32;
        self.add_count("words", *word_count, 7..13);
        self.add_count(
            "percent of the words outside comments",
            to_percent(*word_count - comment_words),
            3..7,
        );
        self.add_count("words in the longest stretch of paragraphs", max_run_words, 5..12);
        self.add_count("percent of the words in that stretch", to_percent(max_run_words), 2..7);
        self.add_count("percent of the words in links", to_percent(*linked_words), 2..7);
        self.add_count(
            "percent of the words outside sentences",
            to_percent(*word_count - *sentence_words),
            3..7,
        );
        for (name, count) in [
            ("long paragraphs", long_blocks),
            ("headings", headings),
            ("linked headings", linked_headings),
            ("code blocks", code_blocks),
            ("images", images),
            ("prices", prices),
            ("buttons", buttons),
            ("dates", dates),
            ("bylines", bylines),
            ("blocks in filters", filter_blocks),
            ("blocks in comments", comment_blocks),
        ] {
            self.add_count(name, *count, 0..6);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn add_block_tokens(features: &mut RouterFeatures, blocks: &[Block]) {
    features.add_name_tokens(blocks);
    features.add_text_tokens(blocks);
    features.add_structure_tokens(blocks);
}

/// Describes `block` if its markup makes it a self-contained label: a heading, a button or a link.
/// Other short blocks can be sentence fragments ("by", "or"), and a single character can be a drop
/// cap or an index letter.
fn describe_label(block: &Block) -> Option<String> {
    let role = match block.kind() {
        _ if block.text().chars().nth(1).is_none() => return None,
        BlockKind::Heading => "heading",
        _ if block.container().tag == Tag::Button => "button",
        _ if block.linked_words() == block.words() => "link",
        _ => return None,
    };
    Some(format!("the page has the {role} {}", quote_value(block.text())))
}

/// Quotes and escapes `value`, truncated to [`MAX_QUOTED_CHARS`].
fn quote_value(value: &str) -> String {
    match value.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}", format!("{}…", &value[..end])),
        None => format!("{value:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_quotes_only_whole_url_parts_types_names_and_labels() {
        let html = "<title>The tides</title><meta property=og:type content=product>\
            <link rel=canonical href=https://user:secret@forum.example.org/t/how-to-sail?page=2>\
            <h2>Der Hafen</h2><div class=post-body>by</div><button>Add to cart</button>\
            <p><a href=/reply>Reply</a><p><a href=#i>I</a><pre>one()</pre><pre>two()</pre>";
        let features = RouterFeatures::from_document(&Document::parse(html).unwrap(), true);
        let descriptions = features.evidence().iter().map(|evidence| &*evidence.description);
        let (quotations, counts): (Vec<_>, Vec<_>) =
            descriptions.partition(|description| description.contains('"'));
        assert_eq!(
            quotations,
            [
                r#"the host is "forum.example.org""#,
                r#"the URL's path starts with "/t/""#,
                r#"the URL's path ends with "/how-to-sail""#,
                r#"the page declares the type "product""#,
                r#"an element has the class "post-body""#,
                r#"the page has the heading "Der Hafen""#,
                r#"the page has the button "Add to cart""#,
                r#"the page has the link "Reply""#,
            ]
        );
        assert!(counts.contains(&"code blocks: 2"), "{counts:?}");
    }
}

//! Reads the content of a client-rendered page from its framework's state.
//!
//! `state` parses scripts and attributes, `search` finds the page's own record, and `writer`
//! converts it to HTML. The ordinary parser and block builder then read that HTML.

mod insertion;
mod keys;
mod page;
mod search;
mod state;
mod writer;

use url::Url;

use self::page::PageIdentity;
use self::state::State;
use super::block_builder::{self, BuildOutput};
use super::parser::{self, Tree};
use super::{Reader, finish_blocks, outlinks};
use crate::Error;
use crate::document::{
    AttributeKind, Container, ContentSource, Hints, Outlink, Record, Store, Tag,
};

/// The state is read only if the markup has fewer content words.
const MIN_MARKUP_WORDS: u32 = 80;
/// Markup with this many words in sentences is not a shell, wherever they are.
const MAX_SHELL_WORDS: u32 = 400;
/// Markup with fewer content words has only a placeholder, such as "Loading".
const MAX_PLACEHOLDER_WORDS: u32 = 20;
/// Fewer words in the state are a description or a notice.
const MIN_STATE_WORDS: u32 = 20;
/// A block with fewer unlinked words is a label or a link.
const MIN_SENTENCE_WORDS: u32 = 8;

/// If the markup of `tree` has no content, adds the blocks and links of the content in its state.
///
/// # Errors
///
/// If that content exceeds a limit of `reader`.
pub(super) fn add_state_content(
    tree: &Tree<'_>,
    output: &mut BuildOutput<'_>,
    page_outlinks: &mut Vec<Outlink>,
    page_url: Option<&Url>,
    reader: &Reader,
) -> Result<(), Error> {
    let Some(markup_word_count) = count_shell_words(&output.store) else { return Ok(()) };
    // A keep selector drops the scripts with everything else, but may match inside the content.
    let state = State::read(tree, !reader.selectors.keep.is_empty());
    if state.roots.is_empty() {
        return Ok(());
    }
    let page = PageIdentity::new(&output.metadata_nodes, &output.store, page_url);
    let accepts_unmatched = markup_word_count < MAX_PLACEHOLDER_WORDS || !page.has_headline;
    let content = search::find_content(&state, &page, accepts_unmatched);
    let min_word_count = MIN_STATE_WORDS.max(markup_word_count * 3 / 2);
    if content.word_count < min_word_count {
        return Ok(());
    }
    let html = format!("<!doctype html><main><article>{}</article></main>", content.html);
    let content_tree = parser::parse(&html, &reader.limits, &reader.selectors)?;
    let mut content = block_builder::build_blocks(&content_tree, reader.outlinks);
    content.store.base.clone_from(&output.store.base);
    finish_blocks(&mut content, None);
    content.store.records.iter_mut().for_each(|record| record.source = state.source_range);
    output.drop_repeated_text(&mut content.store);
    if count_content_words(&content.store) >= min_word_count {
        let content_outlinks = if reader.outlinks {
            outlinks::collect_outlinks(&content_tree, &content)
        } else {
            Vec::new()
        };
        insertion::insert_content(
            &mut output.store,
            page_outlinks,
            &content.store,
            content_outlinks,
        );
        output.store.content_source = ContentSource::FrameworkState;
    }
    Ok(())
}

/// Returns the number of content words in `store`, or `None` if it has enough to be a whole page.
fn count_shell_words(store: &Store) -> Option<u32> {
    if store.content_source == ContentSource::JsonLd {
        return None;
    }
    // Most pages end here, before any container is read.
    let mut sentence_word_count = 0;
    for record in store.records.iter().filter(|record| is_sentence(record)) {
        sentence_word_count += record.words;
        if sentence_word_count >= MAX_SHELL_WORDS {
            return None;
        }
    }
    Some(count_content_words(store)).filter(|word_count| *word_count < MIN_MARKUP_WORDS)
}

/// Counts the words outside navigation, footers and overlays, including those that selectors drop.
fn count_content_words(store: &Store) -> u32 {
    let mut is_boilerplate = vec![false; store.containers.len()];
    for (id, container) in store.containers.iter().enumerate().skip(1) {
        is_boilerplate[id] =
            is_boilerplate[container.parent as usize] || is_site_region(store, container);
    }
    let records = store.records.iter().filter(|record| !is_boilerplate[record.container as usize]);
    records.map(|record| record.words).sum()
}

fn is_sentence(record: &Record) -> bool {
    record.words - record.linked_words >= MIN_SENTENCE_WORDS
}

fn is_site_region(store: &Store, container: &Container) -> bool {
    let get_hints = |kind| store.attributes.hints(container.attribute(kind));
    match container.tag {
        Tag::Nav | Tag::Header | Tag::Footer | Tag::Aside => true,
        Tag::Html | Tag::Body | Tag::Main | Tag::Article => false,
        _ => (get_hints(AttributeKind::Class) | get_hints(AttributeKind::Id))
            .intersects(Hints::CONSENT | Hints::FOOTER | Hints::MENU),
    }
}

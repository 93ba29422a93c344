//! Lines within the content that only refer to another story, a control or other text of the page.

use crate::document::text::is_question;
use crate::document::{SpanKind, Tag, Totals};
use crate::select::SelectionState;
use crate::select::log::Proposal;
use crate::util::simd::Chunk;
use crate::{Block, BlockKind, Landmark, PageType};

/// The text before the colon, in lower case.
const TEASER_LABELS: &str = "read more|read next|read also|also read|related|related story|\
    related article|related reading|recommended|don't miss|lesen sie auch|auch interessant|\
    mehr zum thema|lire aussi|à lire aussi|lee también|lea también|leggi anche|leia também|\
    leia mais|lees ook|czytaj także|czytaj też|читайте также|\
    читайте також|διαβάστε επίσης|ayrıca okuyun|baca juga|läs också|les også|lue myös|\
    यह भी पढ़ें|ये भी पढ़ें|इसे भी पढ़ें|اقرأ أيضا|اقرأ أيضاً|相关阅读|延伸阅读|延伸閱讀|推荐阅读|\
    関連記事|あわせて読みたい|관련 기사|관련기사|อ่านเพิ่มเติม|xem thêm";

const MAX_LABEL_BYTES: usize = 48;
const MAX_LABEL_WORDS: u32 = 4;
const MIN_HEADLINE_WORDS: u32 = 6;

const MIN_PULL_QUOTE_WORDS: usize = 6;

/// Each candidate is searched for in the whole content, so their number is bounded.
const MAX_PULL_QUOTES: usize = 32;

const MAX_PROMPT_WORDS: usize = 10;
const MAX_ANSWER_WORDS: usize = 3;

/// What forums put before the subject of a reply, in several languages.
const REPLY_PREFIXES: [&str; 6] = ["re", "aw", "sv", "vs", "odp", "res"];

pub(in crate::select) fn find_teaser_links(state: &SelectionState<'_>) -> Proposal {
    let is_article = state.is_likely(PageType::Article);
    state.propose_blocks(|block| {
        is_teaser_link(block, is_article).then_some("a pointer to another story")
    })
}

/// Proposes the blocks of asides that quote a part of a paragraph of the content.
pub(in crate::select) fn find_pull_quotes(state: &SelectionState<'_>) -> Proposal {
    let is_aside = |block: &Block| block.region() == Some(Landmark::Aside);
    let asides = state
        .iterate_remaining()
        .filter(|(_, block)| is_aside(block) && block.words() >= MIN_PULL_QUOTE_WORDS);
    let quotes = asides.take(MAX_PULL_QUOTES).filter(|(_, aside)| {
        let excerpt = aside.text().trim_matches(|c: char| !c.is_alphanumeric());
        state.iterate_remaining().any(|(index, block)| {
            block.words() > aside.words()
                && !is_aside(block)
                && state.is_likely_content(index)
                && block.text().contains(excerpt)
        })
    });
    quotes.map(|(index, _)| (index, "a pull quote")).collect()
}

pub(in crate::select) fn find_feedback_prompts(state: &SelectionState<'_>) -> Proposal {
    let is_answer =
        |block: &&Block| block.container().tag == Tag::Button && block.words() <= MAX_ANSWER_WORDS;
    let precedes_buttons = |index: usize| {
        (2..=3)
            .contains(&state.tree.blocks[index + 1..].iter().take(4).take_while(is_answer).count())
    };
    // Buttons on the line of the question are in no block. Documentation does not end on a question.
    let mut content =
        state.remaining.iter().copied().filter(|&index| state.is_likely_content(index));
    let last = content.next_back().filter(|_| state.is_likely(PageType::Documentation));
    let prompts = state.iterate_remaining().filter(|&(index, block)| {
        block.words() <= MAX_PROMPT_WORDS
            && is_question(block.text())
            && state.title_block != Some(index)
            && (precedes_buttons(index)
                || (last == Some(index) && block.container().tag == Tag::Div))
    });
    let proposal: Proposal = prompts.map(|(index, _)| (index, "a prompt for feedback")).collect();
    // Several different questions are a quiz.
    let get_text = |&(index, _): &(usize, _)| state.tree.blocks[index].text();
    if proposal.iter().all(|prompt| get_text(prompt) == get_text(&proposal[0])) {
        proposal
    } else {
        Proposal::new()
    }
}

pub(in crate::select) fn find_repeated_subjects(state: &SelectionState<'_>) -> Proposal {
    let Some(title) = state.options.title else { return Proposal::new() };
    state.propose_blocks(|block| {
        repeats_subject(block, title).then_some("the thread's subject again")
    })
}

/// Whether a block is a label such as "Read more:" followed by a link. In an article, any bold
/// label counts if the link is a headline on the same site.
fn is_teaser_link(block: &Block, is_article: bool) -> bool {
    let record = block.record();
    let unlinked_words = Totals::from_record(record).unlinked_words;
    if record.linked_words <= 1
        || unlinked_words > MAX_LABEL_WORDS
        || record.kind == BlockKind::Table
    {
        return false;
    }
    let text = block.text();
    let prefix = &text.as_bytes()[..text.len().min(MAX_LABEL_BYTES)];
    // 0xEF starts the full-width colon.
    let colon = Chunk::position(prefix, |chunk| chunk.any_mask([b':', 0xEF]));
    let Some(colon) = colon.filter(|&colon| text[colon..].starts_with([':', '：'])) else {
        return false;
    };
    let label = text[..colon].trim().to_lowercase();
    let is_site_headline = || {
        let mut links = block.span_records().iter().filter(|span| span.mark == SpanKind::Link);
        links.next().is_some_and(|link| {
            let url = &block.store.strings[link.url.range()];
            let is_page = !url.starts_with('#')
                && url.rsplit_once('.').is_none_or(|(_, suffix)| {
                    suffix.len() != 3 || ["htm", "php", "asp"].contains(&suffix)
                });
            block.store.is_on_page_host(url)
                && is_page
                && link.text.range().start > colon
                && link.text.range().end + 1 >= text.len()
        })
    };
    TEASER_LABELS.split('|').any(|known| known == label)
        || (is_article
            && record.kind == BlockKind::Paragraph
            && record.linked_words >= MIN_HEADLINE_WORDS
            && block.span_records().iter().any(|span| span.mark == SpanKind::Strong)
            && is_site_headline())
}

/// Whether a block is a line such as "Re: Tides" on a page whose `title` contains "Tides".
fn repeats_subject(block: &Block, title: &str) -> bool {
    let is_prefix =
        |word: &str| REPLY_PREFIXES.iter().any(|prefix| prefix.eq_ignore_ascii_case(word));
    block
        .text()
        .split_once(": ")
        .is_some_and(|(prefix, subject)| is_prefix(prefix.trim_end()) && title.contains(subject))
}

//! Chooses the author, date and permalink of each post. A candidate gains from the candidates at
//! the same position in the template of the other posts.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::date_text::DateText;
use super::evidence::{Evidence, MAX_BYLINE_WORDS};
use super::layout::PostLayout;
use super::name::{
    find_plain_name, is_author_label, is_author_suffix, is_count, remove_counts, strip_count,
    trim_name,
};
use super::roles::{Roles, is_other_event_label, is_profile_url};
use crate::Block;
use crate::document::text::{count_words, ends_sentence};
use crate::document::{SpanKind, SpanRecord, Tag};

const MAX_NAME_WORDS: u32 = 6;
const MAX_NAME_BYTES: usize = 64;

/// A name without any markup or label is among this many first lines of its post.
const MAX_UNNAMED_AUTHOR_LINE: usize = 4;

/// The minimum of a candidate's score plus the mean score of its slot.
const MIN_AUTHOR_SCORE: f32 = 1.5;
const MIN_DATE_SCORE: f32 = 0.5;

/// A part of a block's text.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub block_index: usize,
    pub block: &'a Block,
    pub range: Range<usize>,
    /// The link around it.
    pub link: Option<&'a SpanRecord>,
}

impl<'a> Field<'a> {
    pub fn text(&self) -> &'a str {
        &self.block.text()[self.range.clone()]
    }

    fn href(&self) -> Option<&'a str> {
        self.link.map(|link| &self.block.store.strings[link.url.range()])
    }

    pub fn resolve_url(&self) -> Option<String> {
        self.block.store.resolve_span_url(self.link.filter(|_| self.href() != Some("#"))?)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Fields<'a> {
    pub author: Option<Field<'a>>,
    pub date: Option<Field<'a>>,
}

impl Fields<'_> {
    /// Whether the author's name links to a profile.
    pub fn has_profile(&self) -> bool {
        self.author.as_ref().and_then(Field::href).is_some_and(is_profile_url)
    }
}

/// A position in the template: the markup of the block, and the position within it.
type Slot = (u32, u32, u32);

struct Candidate<'a> {
    post: usize,
    slot: Slot,
    field: Field<'a>,
    score: f32,
}

/// One line, or table cell, of a block near a post's body.
struct Line<'a, 'e> {
    post: usize,
    /// The whole line, without a link.
    field: Field<'a>,
    slot: Slot,
    /// The dates of the line, with ranges in the block's text.
    dates: &'e [DateText],
    own_roles: Roles,
    is_in_panel: bool,
    /// The text of the previous block, if it may be the label of this line.
    label: &'a str,
    /// The number of lines of the post before it.
    index: usize,
    is_below_body: bool,
}

pub(super) fn find_fields<'a>(evidence: &Evidence<'a>, posts: &[PostLayout]) -> Vec<Fields<'a>> {
    let (mut authors, mut dates) = (Vec::new(), Vec::new());
    for (index, post) in posts.iter().enumerate() {
        for_each_line(evidence, index, post, |line| {
            if line.may_have_author() {
                line.collect_authors(&mut authors);
            }
            line.collect_dates(&mut dates);
        });
    }
    penalize_labels(&mut authors);
    promote_first_varying_slot(&mut authors, posts);
    let mut authors = choose_fields(authors, posts.len(), MIN_AUTHOR_SCORE);
    remove_counts(&mut authors);
    promote_varying_dates(&mut dates, &authors);
    let dates = choose_fields(dates, posts.len(), MIN_DATE_SCORE);
    authors.into_iter().zip(dates).map(|(author, date)| Fields { author, date }).collect()
}

fn for_each_line<'a>(
    evidence: &Evidence<'a>,
    post_index: usize,
    post: &PostLayout,
    mut visit: impl FnMut(&Line<'a, '_>),
) {
    let (tree, mut index, mut label) = (evidence.tree, 0, "");
    for block_index in post.iterate_surrounding_blocks(tree) {
        let block = &tree.blocks[block_index];
        let inherited = evidence.get_inherited_roles(block);
        if !(1..=2 * MAX_BYLINE_WORDS).contains(&block.record().words)
            || block.record().dropped
            || inherited.contains(Roles::QUOTE)
        {
            continue;
        }
        let (container, is_below_body) = (block.container(), block_index >= post.body.end);
        let own_roles = evidence.get_own_roles(block) | inherited & Roles::APPENDIX;
        let get_name = |container| evidence.names.get_primary(container).first_hash;
        let parent_name = get_name(&tree.containers()[container.parent as usize]);
        let markup = get_name(container) ^ container.tag as u32 ^ u32::from(is_below_body) << 8;
        let (mut start, dates) = (0, evidence.get_dates(block_index));
        for (line_index, text) in block.text().split(['\n', '\t']).enumerate() {
            let range = start..start + text.len();
            start = range.end + 1;
            if text.is_empty() {
                continue;
            }
            let later =
                dates.split_at(dates.partition_point(|date| date.range.start < range.start)).1;
            let line_dates = &later[..later.partition_point(|date| date.range.end <= range.end)];
            visit(&Line {
                post: post_index,
                field: Field { block_index, block, range, link: None },
                slot: (parent_name, markup, (line_index as u32) << 8),
                dates: line_dates,
                own_roles,
                is_in_panel: inherited.contains(Roles::USER),
                label,
                index,
                is_below_body,
            });
            let is_label = container.tag == Tag::Dt || text.ends_with([':', '：']) || is_below_body;
            (label, index) = (if is_label && text.len() < 40 { text } else { "" }, index + 1);
        }
    }
}

impl<'a> Line<'a, '_> {
    fn iterate_spans(&self, kind: SpanKind) -> impl Iterator<Item = &'a SpanRecord> + use<'a> {
        let Range { start, end } = self.field.range;
        // A byline has few spans, and a table must not be scanned once for each cell.
        self.field.block.span_records().iter().take(32).filter(move |span| {
            let range = span.text.range();
            span.mark == kind && range.start < end && start < range.end
        })
    }

    /// `range` is relative to the line. `position` distinguishes the candidates of one line.
    fn build_candidate(&self, range: Range<usize>, position: u32, score: f32) -> Candidate<'a> {
        let range = self.field.range.start + range.start..self.field.range.start + range.end;
        let link = self.iterate_spans(SpanKind::Link).find(|link| {
            link.text.range().start < range.end && range.start < link.text.range().end
        });
        let slot = (self.slot.0, self.slot.1, self.slot.2 + position);
        Candidate {
            post: self.post,
            slot,
            field: Field { range, link, ..self.field.clone() },
            score,
        }
    }

    /// The ranges of the dates, relative to the line.
    fn iterate_date_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let start = self.field.range.start;
        self.dates.iter().map(move |date| date.range.start - start..date.range.end - start)
    }

    /// The last three words before `offset`, or else the label in the previous block.
    fn get_label(&self, offset: usize) -> &'a str {
        let before = self.field.text()[..offset].trim_end();
        let start = before.rmatch_indices(' ').nth(2).map_or(0, |(start, _)| start);
        if before.is_empty() { self.label } else { &before[start..] }
    }

    fn collect_dates(&self, candidates: &mut Vec<Candidate<'a>>) {
        for (position, (date, range)) in
            self.dates.iter().zip(self.iterate_date_ranges()).enumerate()
        {
            let mut candidate = self.build_candidate(range.clone(), position as u32, 1.0);
            let is_after_name = self.iterate_spans(SpanKind::Link).any(|link| {
                link.text.range().end <= candidate.field.range.start
                    && is_profile_url(&self.field.block.store.strings[link.url.range()])
            });
            let label = if is_after_name { self.get_label(0) } else { self.get_label(range.start) };
            let is_edit = is_other_event_label(label)
                || self.is_below_body && is_other_event_label(&self.field.text()[..range.start]);
            candidate.score += sum_scores([
                (date.is_precise, 1.0),
                (candidate.field.link.is_some(), 1.0),
                (self.own_roles.contains(Roles::DATE), 0.5),
                (is_after_name, 0.5),
                (is_edit, -4.0),
                (self.own_roles.intersects(Roles::APPENDIX), -1.0),
                (self.own_roles.intersects(Roles::DETAIL), -0.5),
                (self.field.block.container().tag == Tag::Dd, -0.7),
                (self.is_in_panel, -0.2),
                (self.is_below_body, -0.4),
                (ends_sentence(self.field.text()), -0.5),
                (position > 0, -0.3),
            ]);
            // The nearer of two headers belongs to the post.
            candidate.score += self.index as f32 * if self.is_below_body { -0.001 } else { 0.001 };
            candidates.push(candidate);
        }
    }

    /// A prefilter that skips most details of a profile, and the controls below a post.
    fn may_have_author(&self) -> bool {
        let is_profile =
            |link: &SpanRecord| is_profile_url(&self.field.block.store.strings[link.url.range()]);
        let is_named = self.own_roles.contains(Roles::NAME)
            || self.own_roles.contains(Roles::USER) && !self.own_roles.contains(Roles::DETAIL);
        is_named
            || self.index < MAX_UNNAMED_AUTHOR_LINE && !self.is_below_body
            || !self.dates.is_empty()
            || self.field.text().split([' ', ':', '：']).take(2).any(is_author_label)
            || self
                .field
                .text()
                .strip_suffix(':')
                .is_some_and(|text| text.rsplit(' ').take(1).any(is_author_suffix))
            || self.iterate_spans(SpanKind::Link).any(is_profile)
    }

    fn collect_authors(&self, candidates: &mut Vec<Candidate<'a>>) {
        let (text, line_start) = (self.field.text(), self.field.range.start);
        let to_line_range = |span: &SpanRecord| {
            let range = span.text.range();
            range.start.saturating_sub(line_start)..(range.end - line_start).min(text.len())
        };
        let links = self.iterate_spans(SpanKind::Link).take(4).map(to_line_range);
        let bold = self.iterate_spans(SpanKind::Strong).take(2).map(to_line_range);
        let first_date = self.iterate_date_ranges().next().unwrap_or(text.len()..text.len());
        let plain = [0..first_date.start, first_date.end..text.len()];
        let parts = (links.zip(0..).chain(bold.zip(4..))).chain(plain.into_iter().zip(6..));
        for (range, position) in parts {
            let is_plain = position >= 6;
            // The text of a whole link has been read as that link.
            if range.is_empty()
                || is_plain && self.field.block.linked_words() == self.field.block.words()
            {
                continue;
            }
            let name =
                if position < 4 { trim_name(text, range) } else { find_plain_name(text, range) };
            let Some(range) = name.filter(|range| self.is_name(range)) else { continue };
            let mut candidate = self.build_candidate(range.clone(), position, 0.0);
            if position >= 4 && candidate.field.link.is_some() {
                continue;
            }
            let label = self.get_label(range.start);
            let last_word = label.rsplit(' ').next().unwrap_or("").trim_end_matches([':', '：']);
            let next_word = text[range.end..].split([' ', ':', '：']).find(|word| !word.is_empty());
            let is_profile = candidate.field.href().is_some_and(is_profile_url);
            // In a profile, "From:" introduces a location.
            let is_labelled = is_author_label(last_word)
                && self.field.block.container().tag != Tag::Dd
                || next_word.is_some_and(is_author_suffix);
            let is_first = range.start == 0 || is_labelled;
            let is_detail =
                self.own_roles.contains(Roles::DETAIL) && !self.own_roles.contains(Roles::NAME);
            candidate.score = sum_scores([
                (is_profile, 2.5),
                (is_labelled, 1.5),
                (is_first && self.own_roles.contains(Roles::USER), 1.0),
                (is_first && self.own_roles.contains(Roles::NAME), 1.0),
                (self.is_in_panel, 0.5),
                (!is_plain, 0.4),
                (!self.dates.is_empty(), 0.5),
                (!self.dates.is_empty() && range.start == 0 && !self.is_below_body, 0.4),
                (self.index == 0, 0.5),
                (is_detail && !is_profile, -1.5),
                (!is_labelled && label.ends_with([':', '：']) && range.start > 0, -1.5),
                (text[range.end..].starts_with([':', '：']) && !is_profile, -0.7),
                (is_other_event_label(label), -3.0),
                (self.own_roles.contains(Roles::APPENDIX), -0.5),
                (self.is_below_body, -0.6),
                (text[range].chars().nth(1).is_none(), -2.0),
            ]);
            candidate.score -= 0.02 * (self.index.min(20) as f32 + position.min(4) as f32);
            candidates.push(candidate);
        }
    }

    fn is_name(&self, range: &Range<usize>) -> bool {
        let name = &self.field.text()[range.clone()];
        name.len() <= MAX_NAME_BYTES
            && count_words(name) <= MAX_NAME_WORDS + if name.is_ascii() { 0 } else { 4 }
            && name.contains(char::is_alphabetic)
            && !name.starts_with('#')
            && !name.split_once(' ').is_some_and(|(word, _)| is_count(word))
            && !name.contains(": ")
            && self
                .iterate_date_ranges()
                .all(|date| date.end <= range.start || range.end <= date.start)
    }
}

fn sum_scores<const N: usize>(terms: [(bool, f32); N]) -> f32 {
    terms.into_iter().filter(|(applies, _)| *applies).map(|(_, score)| score).sum()
}

/// Lowers the candidates that are labels of the template: a link text with several targets, such
/// as "View profile", or the only text of a slot in many posts.
fn penalize_labels(candidates: &mut [Candidate<'_>]) {
    #[derive(Default)]
    struct Usage<'a> {
        count: usize,
        href: Option<&'a str>,
        has_several_targets: bool,
    }
    let mut usages: HashMap<(Slot, &str), Usage<'_>> = HashMap::default();
    let mut slot_counts: HashMap<Slot, usize> = HashMap::default();
    for Candidate { slot, field, .. } in candidates.iter() {
        let usage = usages.entry((*slot, field.text())).or_default();
        usage.has_several_targets |= usage.count > 0 && usage.href != field.href();
        (usage.count, usage.href) = (usage.count + 1, field.href());
        *slot_counts.entry(*slot).or_default() += 1;
    }
    for Candidate { slot, field, score, .. } in candidates {
        let usage = &usages[&(*slot, field.text())];
        let is_constant = usage.count > 1 && usage.count == slot_counts[slot];
        *score -= sum_scores([(usage.has_several_targets, 3.0), (is_constant, 0.6)]);
    }
}

/// Raises the first slot above the body that most posts have, and whose text varies. Templates put
/// the name before the rank and the location.
fn promote_first_varying_slot(candidates: &mut [Candidate<'_>], posts: &[PostLayout]) {
    let is_eligible =
        |it: &&Candidate<'_>| it.score > -0.5 && it.field.block_index < posts[it.post].body.start;
    // For each slot, its number of candidates, its first text, and whether another text differs.
    let mut slots: HashMap<Slot, (usize, &str, bool)> = HashMap::default();
    for Candidate { slot, field, .. } in candidates.iter().filter(is_eligible) {
        let text = strip_count(field.text());
        let (count, first_text, varies) = slots.entry(*slot).or_insert((0, text, false));
        (*count, *varies) = (*count + 1, *varies || *first_text != text);
    }
    // The first post may have other blocks before its byline.
    let mut later_slots =
        candidates.iter().filter(is_eligible).filter(|it| it.post > 0).map(|it| it.slot);
    let first = later_slots.find(|slot| {
        let (count, _, varies) = slots[slot];
        varies && count * 3 >= posts.len() * 2 && count <= posts.len()
    });
    candidates.iter_mut().filter(|it| Some(it.slot) == first).for_each(|it| it.score += 1.1);
}

/// Raises the slots whose date differs between the posts of an author, unlike a date of registration.
fn promote_varying_dates(candidates: &mut [Candidate<'_>], authors: &[Option<Field<'_>>]) {
    let mut first_dates: HashMap<(Slot, &str), &str> = HashMap::default();
    let mut varying_slots: HashSet<Slot> = HashSet::default();
    for Candidate { post, slot, field, .. } in candidates.iter() {
        let Some(author) = &authors[*post] else { continue };
        if *first_dates.entry((*slot, author.text())).or_insert(field.text()) != field.text() {
            varying_slots.insert(*slot);
        }
    }
    for candidate in candidates.iter_mut().filter(|it| varying_slots.contains(&it.slot)) {
        candidate.score += 1.0;
    }
}

/// Chooses the best of `candidates`, which are ordered by post, for each of `post_count` posts.
fn choose_fields(
    candidates: Vec<Candidate<'_>>,
    post_count: usize,
    min_score: f32,
) -> Vec<Option<Field<'_>>> {
    // For each slot, the last post that has it, its best score there, and the sum over all posts.
    let mut slots: HashMap<Slot, (usize, f32, f32)> = HashMap::default();
    for candidate in &candidates {
        let (post, best, sum) = slots.entry(candidate.slot).or_insert((candidate.post, 0.0, 0.0));
        if std::mem::replace(post, candidate.post) != candidate.post {
            *best = 0.0;
        }
        *sum += (candidate.score - *best).max(0.0);
        *best = best.max(candidate.score);
    }
    let mut chosen = vec![(min_score, None); post_count];
    for candidate in candidates.into_iter().filter(|candidate| candidate.score > 0.0) {
        let score = candidate.score + slots[&candidate.slot].2 / post_count as f32;
        if score > chosen[candidate.post].0 {
            chosen[candidate.post] = (score, Some(candidate.field));
        }
    }
    chosen.into_iter().map(|(_, field)| field).collect()
}

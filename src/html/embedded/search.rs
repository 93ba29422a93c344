//! Finds the record of the state that is the page's own content.

use foldhash::HashSet;

use super::keys::{Role, classify_key};
use super::page::PageIdentity;
use super::state::{NULL, State, Value, ValueId};
use super::writer::{Content, Writer, is_react_element};

/// The number of records that match the page and are compared, for each kind of match.
const MAX_MATCH_COUNT: usize = 6;
/// A matching record with this many words is the content, however long any other record is.
const MIN_FULL_BODY_WORDS: u32 = 100;
/// An unmatched record must have this many times the words of a matching one to replace it.
const UNMATCHED_WORD_FACTOR: u32 = 4;
/// A shorter string does not make its record a candidate.
const MIN_BODY_BYTES: usize = 100;

/// A value to visit, and its context.
#[derive(Clone, Copy, Default)]
struct Visit {
    id: ValueId,
    /// The two nearest enclosing objects, innermost first.
    ancestors: [ValueId; 2],
    /// The enclosing array, if it has several items.
    list: Option<ValueId>,
    /// Whether an enclosing value is already an unmatched candidate, or cannot be one.
    is_covered: bool,
}

/// The values that may be the content, by descending strength of the evidence.
#[derive(Default)]
struct Candidates {
    title_matches: Vec<Visit>,
    url_matches: Vec<Visit>,
    /// The outermost React elements, which are what the page would render.
    element_trees: Vec<ValueId>,
    /// The outermost records with a body, and lists of posts.
    unmatched: Vec<ValueId>,
}

/// Returns the page's content as HTML. A record that matches neither the page's title nor its URL
/// is considered only if `accepts_unmatched` is set.
pub(super) fn find_content(state: &State, page: &PageIdentity, accepts_unmatched: bool) -> Content {
    let Candidates { title_matches, url_matches, element_trees, unmatched } =
        collect_candidates(state, page);
    let (mut writer, mut written_ids) = (Writer::new(state, page), HashSet::default());
    // Matches may contain each other. Other candidates are unlimited in number, so among them each
    // value is written once.
    let mut write_longest = |ids: Vec<ValueId>, may_overlap: bool| {
        let mut longest = Content::default();
        for (index, id) in ids.into_iter().filter(|id| written_ids.insert(*id)).enumerate() {
            if may_overlap || index == 0 {
                writer.clear_visited();
            }
            longest = select_longer(longest, writer.write_content(id), 1);
        }
        longest
    };
    // A title and its body may be in sibling objects, so the ancestors of a match are candidates.
    let collect_ancestors = |level: usize| {
        let matches = title_matches.iter().chain(&url_matches).filter(|it| it.list.is_none());
        matches.map(|visit| visit.ancestors[level]).collect()
    };
    let collect_ids = |visits: &[Visit]| visits.iter().map(|visit| visit.id).collect();
    let mut best = write_longest(collect_ids(&title_matches), true);
    for ids in [collect_ids(&url_matches), collect_ancestors(0), collect_ancestors(1)] {
        if best.word_count < MIN_FULL_BODY_WORDS {
            best = select_longer(best, write_longest(ids, true), 2);
        }
    }
    if accepts_unmatched && best.word_count < MIN_FULL_BODY_WORDS {
        best = select_longer(best, write_longest(unmatched, false), UNMATCHED_WORD_FACTOR);
    }
    if accepts_unmatched {
        best = select_longer(best, write_longest(element_trees, false), UNMATCHED_WORD_FACTOR);
    }
    best
}

/// Returns `challenger` if it has more than `factor` times the words of `best`, and otherwise `best`.
fn select_longer(best: Content, challenger: Content, factor: u32) -> Content {
    if challenger.word_count > best.word_count * factor { challenger } else { best }
}

fn collect_candidates(state: &State, page: &PageIdentity) -> Candidates {
    let (mut candidates, mut visited) = (Candidates::default(), HashSet::default());
    let mut stack: Vec<_> =
        state.roots.iter().rev().map(|&id| Visit { id, ..Visit::default() }).collect();
    let is_container = |id| matches!(state.get_value(id), Value::Array(_) | Value::Object(_));
    while let Some(mut visit) = stack.pop() {
        let id = state.decode(visit.id);
        if !is_container(id) || !visited.insert(id) {
            continue;
        }
        visit.id = id;
        if let Value::Array(items) = state.get_value(id) {
            if is_react_element(state, id) && !visit.is_covered {
                candidates.element_trees.push(id);
                visit.is_covered = true;
            }
            let list =
                (items.len() > 1 && !is_react_element(state, id)).then_some(id).or(visit.list);
            stack.extend(items.iter().rev().map(|&id| Visit { id, list, ..visit }));
        } else if let Some(id) = page.select_translation(state, id) {
            stack.push(Visit { id, ..visit });
        } else {
            candidates.add_record(state, page, &mut visit);
            let members =
                state.iterate_members(id).rev().filter(|it| is_container(state.decode(it.1)));
            let ancestors = [id, visit.ancestors[0]];
            stack.extend(members.filter_map(|(key, id)| {
                let role = classify_key(key);
                let is_covered = visit.is_covered || role >= Role::Comments;
                // In GraphQL, `node` wraps each item of a list.
                let list = visit.list.filter(|_| matches!(key, "node" | "attributes" | "fields"));
                (role != Role::Unrelated).then_some(Visit { id, ancestors, list, is_covered })
            }));
        }
    }
    candidates
}

impl Candidates {
    fn add_record(&mut self, state: &State, page: &PageIdentity, visit: &mut Visit) {
        let title = page.find_title(state, visit.id);
        let matches = if title.is_some_and(|title| page.matches_title(title)) {
            Some(&mut self.title_matches)
        } else if title.is_some() && page.matches_url(state, visit.id) {
            (!page.has_other_language(state, visit.id)).then_some(&mut self.url_matches)
        } else {
            None
        };
        let is_body = |(key, value): (&str, ValueId)| {
            let is_long = match state.get_text(value) {
                Some(text) => text.len() >= MIN_BODY_BYTES,
                None => value != NULL,
            };
            is_long && classify_key(key) == Role::Body
        };
        let has_body = || state.iterate_members(visit.id).any(is_body);
        if let Some(matches) = matches {
            // Breadcrumbs and tracking data repeat the title, and must not displace the record.
            if matches.len() < MAX_MATCH_COUNT
                || (matches.len() < 2 * MAX_MATCH_COUNT && has_body())
            {
                matches.push(*visit);
            }
        } else if title.is_some()
            && (visit.list.is_some() || (page.has_url() && page.is_other_page(state, visit.id)))
        {
            visit.is_covered = true;
        } else if !visit.is_covered && has_body() {
            // Untitled records in a list are the posts of a thread, or the parts of a body.
            self.unmatched.push(visit.list.unwrap_or(visit.id));
            visit.is_covered = true;
        }
    }
}

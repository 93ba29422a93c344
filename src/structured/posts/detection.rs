//! Decides whether a page is a thread or has comments.

use foldhash::HashSet;

use crate::document::BlockTree;
use crate::select::{COMMENT_WEIGHT, REMOVED_WEIGHT, find_thread};
use crate::thread::{PostLayout, Thread};
use crate::{Block, BlockKind, Extraction, Method, PageType, Widget};

/// On a page that is not routed as a forum, posts hold at least this share of the kept words.
const MIN_THREAD_SHARE: f32 = 0.7;

/// Finds the posts that make up the content of `page`.
pub(super) fn find_in_content(page: &Extraction) -> Option<Thread<'_>> {
    let tree = BlockTree::new(page.document.blocks())?;
    if page.page_type() == PageType::Product {
        return None;
    }
    let mut removing_passes = vec![None; tree.blocks.len()];
    for removal in &page.selection.removals {
        removing_passes[removal.block] = Some(removal.method);
    }
    let is_forum = page.page_type() == PageType::Forum;
    find_thread(tree, &removing_passes, page.selection.title_block, is_forum)
        .filter(|thread| is_forum || is_whole_content(thread, page))
}

/// Finds the posts among the readers' comments of `page`.
pub(super) fn find_in_comments(page: &Extraction) -> Option<Thread<'_>> {
    if page.selection.comments.is_empty() {
        return None;
    }
    let tree = BlockTree::new(page.document.blocks())?;
    let mut weights = vec![0.0; tree.blocks.len()];
    for removal in &page.selection.removals {
        weights[removal.block] = match removal.method {
            Method::Comments => COMMENT_WEIGHT,
            // The `header` or `footer` of a comment is removed before the comments are separated.
            Method::Landmarks if tree.blocks[removal.block].widget() == Some(Widget::Comments) => {
                REMOVED_WEIGHT
            }
            _ => 0.0,
        };
    }
    let is_included = |weight: &f32| *weight > 0.0;
    let scope = weights.iter().position(is_included)?..weights.iter().rposition(is_included)? + 1;
    let thread = Thread::find(tree, &weights, scope, None)?;
    let counts = [thread.count_posts(|fields| fields.author.is_some()), thread.count_prose_posts()];
    let is_signed_prose = counts.iter().all(|count| count * 2 > thread.posts.len());
    (is_signed_prose && (thread.posts.len() > 1 || thread.fields[0].date.is_some()))
        .then_some(thread)
}

/// Whether the posts of `thread` are signed and dated, and hold the page's content.
fn is_whole_content(thread: &Thread<'_>, page: &Extraction) -> bool {
    let selection = &page.selection;
    let sum_words = |blocks: &[Block]| blocks.iter().map(|block| block.words()).sum::<usize>();
    let count_kept_words = |post: &PostLayout| {
        let [start, end] = [post.blocks.start, post.blocks.end]
            .map(|bound| selection.indices.partition_point(|&index| index < bound));
        sum_words(&selection.blocks[start..end])
    };
    let word_counts: Vec<usize> = thread.posts.iter().map(count_kept_words).collect();
    let authors: HashSet<_> =
        thread.fields.iter().filter_map(|fields| Some(fields.author.as_ref()?.text())).collect();
    let complete_count = thread.count_posts(|it| it.author.is_some() && it.date.is_some());
    let get_name = |post: &PostLayout| {
        let container = &thread.evidence.tree.containers()[post.container as usize];
        Some(thread.evidence.names.get_primary(container).first_hash).filter(|name| *name != 0)
    };
    let kept_words = sum_words(&selection.blocks) as f32;
    let is_thread = authors.len() > 1
        && thread.fields[0].author.is_some()
        && complete_count * 4 >= thread.posts.len() * 3
        && thread.count_prose_posts() * 3 >= thread.posts.len() * 2
        && word_counts.iter().sum::<usize>() as f32 >= MIN_THREAD_SHARE * kept_words
        && !thread.has_distinct_headlines(|block| block.kind() == BlockKind::Heading);
    // An article with comments differs from them in markup, and outweighs them.
    let is_article = || {
        let name = get_name(&thread.posts[0]);
        (name.is_none() || name != get_name(&thread.posts[1]))
            && (word_counts[0] as f32 >= kept_words / 2.0 || thread.posts.len() == 2)
    };
    // The entries of a listing have dates and names too, but few of them recur or have a profile.
    let has_members = authors.len() < thread.posts.len()
        || thread.count_posts(|fields| fields.has_profile()) * 2 > thread.posts.len();
    is_thread
        && !is_article()
        && (has_members || page.page_type() == PageType::Article && thread.posts.len() > 2)
}

//! The posts of a thread, and readers' comments.

mod date;
mod detection;
mod permalink;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::detection::{find_in_comments, find_in_content};
use self::permalink::{find_id, find_parent_id, find_permalink};
use crate::document::copy_excerpt;
use crate::thread::{Attribution, Field, Fields, PostLayout, Thread};
use crate::{Extraction, Method, PageType};

/// A post of a thread, or a reader's comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Post {
    /// The author's name.
    pub author: Option<String>,
    /// The URL of the author's profile.
    pub author_url: Option<String>,
    /// The date in ISO 8601, if the page gives the year, month and day.
    pub date: Option<String>,
    /// The date as the page shows it.
    pub date_text: Option<String>,
    /// The post's own URL.
    pub url: Option<String>,
    /// The body as plain text.
    pub text: String,
    /// The body as Markdown.
    pub markdown: String,
    /// For a nested reply, the index of the post that it answers.
    pub parent: Option<usize>,
    /// The indices of the body's blocks in the document.
    pub blocks: Vec<usize>,
}

/// The author and date that the Markdown of a thread shows above a post.
pub(crate) struct Byline {
    /// The document index of the rendered block that it precedes.
    pub block: usize,
    pub author: Option<String>,
    pub author_url: Option<String>,
    pub date_text: Option<String>,
}

pub(super) fn extract_posts(page: &Extraction) -> Vec<Post> {
    let Some(thread) = find_in_content(page).or_else(|| find_in_comments(page)) else {
        return Vec::new();
    };
    let mut posts: Vec<Post> = Vec::with_capacity(thread.posts.len());
    // For each post of the thread, its index in `posts`, or that of its parent if it is empty.
    let mut indices: Vec<Option<usize>> = Vec::with_capacity(thread.posts.len());
    let mut indices_by_id = HashMap::default();
    for (layout, fields) in thread.posts.iter().zip(&thread.fields) {
        let linked_parent =
            || indices_by_id.get(find_parent_id(&thread.evidence, layout)?).copied();
        let parent = layout.parent.and_then(|parent| indices[parent]).or_else(linked_parent);
        let post = Post { parent, ..build_post(page, &thread, layout, fields) };
        if post.blocks.iter().all(|&block| Some(block) == page.selection.title_block) {
            indices.push(parent);
            continue;
        }
        indices.push(Some(posts.len()));
        indices_by_id.extend(find_id(&thread.evidence, layout).map(|id| (id, posts.len())));
        posts.push(post);
    }
    date::assign_iso_dates(&mut posts, &page.document);
    posts
}

fn build_post(
    page: &Extraction,
    thread: &Thread<'_>,
    layout: &PostLayout,
    fields: &Fields<'_>,
) -> Post {
    let blocks: Vec<usize> =
        layout.body.clone().filter(|&index| is_body_text(page, thread, layout, index)).collect();
    let parts = blocks.iter().map(|&index| &page.document.blocks()[index]);
    let body = copy_excerpt(parts, layout.container);
    let date_text = fields.date.as_ref().map(Field::text);
    Post {
        author: fields.author.as_ref().map(|author| author.text().to_owned()),
        author_url: fields.author.as_ref().and_then(Field::resolve_url),
        date: None,
        date_text: date_text.map(str::to_owned),
        url: find_permalink(&thread.evidence, layout, fields, &page.document),
        text: page.settings.render.text(&body),
        markdown: page.settings.render.markdown(&body),
        parent: None,
        blocks,
    }
}

/// Whether the block at `index` of a body is neither a control or signature, nor removed by the caller.
fn is_body_text(page: &Extraction, thread: &Thread<'_>, layout: &PostLayout, index: usize) -> bool {
    let removals = &page.selection.removals;
    let Ok(position) = removals.binary_search_by_key(&index, |removal| removal.block) else {
        return true;
    };
    !(matches!(removals[position].method, Method::Selector | Method::Custom)
        || removals[position].rule == Method::Advert
        || thread.is_template(layout, index))
}

/// The bylines for `rendered`, the sorted document indices of the content's or the comments' blocks.
/// A byline lacks the author or date that the rendered blocks of its post show already.
pub(crate) fn find_bylines(page: &Extraction, rendered: &[usize]) -> Vec<Byline> {
    let build_bylines = |attributions: &[Attribution]| {
        attributions.iter().filter_map(|attribution| build_byline(attribution, rendered)).collect()
    };
    let thread = match (rendered.first(), &page.selection.attributions) {
        (Some(first), _) if page.selection.indices.binary_search(first).is_err() => {
            find_in_comments(page)
        }
        _ if page.page_type() != PageType::Forum => None,
        (_, Some(attributions)) => return build_bylines(attributions),
        (_, None) => find_in_content(page),
    };
    thread.map_or_else(Vec::new, |thread| build_bylines(&thread.list_attributions()))
}

fn build_byline(attribution: &Attribution, rendered: &[usize]) -> Option<Byline> {
    let is_rendered = |index: &usize| rendered.binary_search(index).is_ok();
    let block = attribution.body.clone().find(is_rendered)?;
    let [author, date_text] = [&attribution.author, &attribution.date].map(|field| {
        let missing = field.as_ref().filter(|(index, _)| *index > block || !is_rendered(index));
        missing.map(|(_, text)| text.clone())
    });
    let author_url = attribution.author_url.clone().filter(|_| author.is_some());
    (author.is_some() || date_text.is_some()).then_some(Byline {
        block,
        author,
        author_url,
        date_text,
    })
}

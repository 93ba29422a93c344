//! Converts HTML to a [`Document`]. The only module that depends on scraper and html5ever.

mod attr;
mod block_builder;
mod embedded;
mod metadata;
mod outlinks;
mod parser;
mod reader;
#[cfg(feature = "http")]
mod response;
mod status_signals;
mod structured_data;

use url::Url;

use self::attr::Attr;
use self::block_builder::{BuildOutput, MetadataNode};
use self::metadata::MetaTags;
pub(crate) use self::metadata::{parse_digit, parse_month, parse_visible_date};
pub use self::parser::Limits;
use self::parser::{Node, Tree};
pub(crate) use self::parser::{SelectorList, Selectors, match_containers};
pub(crate) use self::reader::Reader;
use crate::Error;
use crate::document::{Document, Hints, Tag, strip_credentials};
use crate::input::{PageUrl, has_base_scheme};

fn build_document(tree: &Tree<'_>, url: Option<&str>, reader: &Reader) -> Result<Document, Error> {
    let mut output = block_builder::build_blocks(tree, reader.outlinks);
    let PageUrl { text: url, parsed: page_url, warning } = PageUrl::parse(url);
    let base = resolve_base_url(&output.metadata_nodes, page_url.as_ref());
    output.store.base.clone_from(&base);
    let meta_tags = MetaTags::read(&output.metadata_nodes);
    finish_blocks(&mut output, meta_tags.article_body.as_deref());
    let mut outlinks =
        if reader.outlinks { outlinks::collect_outlinks(tree, &output) } else { Vec::new() };
    embedded::add_state_content(tree, &mut output, &mut outlinks, page_url.as_ref(), reader)?;
    let status_signals = status_signals::collect_status_signals(tree, &output);
    let structured_data = structured_data::collect_structured_data(tree, &output, &meta_tags);
    let document = output.store.into_document();
    let metadata = meta_tags.metadata(
        &output.metadata_nodes,
        document.blocks(),
        page_url.as_ref(),
        base.as_ref(),
    );
    Ok(Document {
        url,
        warnings: Vec::from_iter(warning),
        applied_selectors: reader.selectors.describe(),
        metadata,
        declared_types: meta_tags.types,
        outlinks,
        status_signals,
        structured_data,
        ..document
    })
}

/// Applies the steps that need all blocks of a tree. `article_body` is the JSON-LD `articleBody`.
fn finish_blocks(output: &mut BuildOutput<'_>, article_body: Option<&str>) {
    block_builder::resolve_visibility(output, article_body);
    output.remove_duplicate_images();
    output.convert_delimited_formulas();
}

/// Returns the base URL: the first `base` element's `href` resolved against `page_url`, or else
/// `page_url`.
fn resolve_base_url(metadata_nodes: &[MetadataNode<'_>], page_url: Option<&Url>) -> Option<Url> {
    let mut base_elements =
        metadata_nodes.iter().filter(|candidate| candidate.node.tag() == Some(Tag::Base));
    let href = base_elements.find_map(|base| base.node.attr(Attr::Href));
    let base = href.and_then(|href| Url::options().base_url(page_url).parse(&href).ok());
    base.filter(has_base_scheme)
        .map(strip_credentials)
        .or_else(|| page_url.cloned().filter(has_base_scheme))
}

/// Parses the class hints of `node` without interning. For lookahead, which visits few nodes.
fn parse_class_hints(node: Node<'_>) -> Hints {
    node.attr(Attr::Class).map_or(Hints::empty(), |class| Hints::from_names(&class))
}

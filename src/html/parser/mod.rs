//! Parses HTML text into a [`Tree`].
//!
//! The `lexer` finds token boundaries, and the `driver` passes the tokens to html5ever's
//! `tree_builder`, whose `sink` fills the tree. Markup that needs no error recovery takes the
//! `fast_path` instead. `scraper_adapter` is the second front end, for a tree that scraper built.

mod category;
mod complexity_limit;
mod doctype;
mod driver;
mod fast_path;
mod insertion_point;
mod lexer;
mod limits;
mod name_cache;
mod name_index;
mod noscript;
mod open_names;
mod prescan;
mod scraper_adapter;
mod selector_matching;
mod selectors;
mod sink;
mod source;
mod stored_selectors;
mod syntax;
mod tag_reader;
mod tags;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod tree_builder;
mod tree_mutation;
mod unclosed;

pub use limits::Limits;
pub(crate) use prescan::find_declared_encoding;
pub(crate) use selectors::{SelectorList, Selectors};
pub(crate) use stored_selectors::match_containers;
pub(crate) use tree::{Node, Tree};

use crate::{Error, input};
use driver::Parser;
use syntax::Syntax;
use tag_reader::Markup;
use tree::ROOT;
use tree_builder::ParseContext;

/// Parses a page. The content of `noscript` elements is parsed as markup.
pub(crate) fn parse<'a>(
    html: &'a str,
    limits: &Limits,
    selectors: &Selectors,
) -> Result<Tree<'a>, Error> {
    limits.check_size(html.len())?;
    let markup = strip_byte_order_marks(html);
    input::reject_non_html(markup.as_bytes())?;
    if prescan::is_svg_document(markup.as_bytes()) {
        return Err(Error::NotHtml { found: "an SVG image" });
    }
    parse_with_syntax(html, Syntax::detect(markup), limits, selectors)
}

fn strip_byte_order_marks(html: &str) -> &str {
    html.trim_start_matches('\u{FEFF}')
}

fn parse_with_syntax<'a>(
    html: &'a str,
    syntax: Syntax,
    limits: &Limits,
    selectors: &Selectors,
) -> Result<Tree<'a>, Error> {
    let mut tree = Tree::new(html);
    let mut parser = Parser::new(&tree, syntax, limits, selectors);
    let text = strip_byte_order_marks(html);
    let markup = Markup { text, offset: (html.len() - text.len()) as u32 };
    let html_element = parser.parse(&mut tree, markup, ParseContext::Document)?;
    tree.detach(html_element);
    tree.append(ROOT, html_element);
    finalize_tree(tree, parser, limits, selectors)
}

/// Converts a tree that the caller has already parsed with scraper.
pub(crate) fn convert_scraper_tree<'a>(
    html: &'a scraper::Html,
    limits: &Limits,
    selectors: &Selectors,
) -> Result<Tree<'a>, Error> {
    let tree = scraper_adapter::copy_tree(html, limits, selectors)?;
    let parser = Parser::new(&tree, Syntax::Html, limits, selectors);
    finalize_tree(tree, parser, limits, selectors)
}

fn finalize_tree<'a>(
    mut tree: Tree<'a>,
    mut parser: Parser,
    limits: &Limits,
    selectors: &Selectors,
) -> Result<Tree<'a>, Error> {
    noscript::parse_noscripts(&mut tree, &mut parser)?;
    tree.merge_adjacent_texts();
    limits.check_node_count(tree.len())?;
    limits.check_depth(&tree)?;
    selectors.apply(&mut tree);
    Ok(tree)
}

//! Checks that rendered Markdown, parsed by pulldown-cmark, reproduces the blocks.

use pagepith::{Block, BlockKind, RenderOptions};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A representation of a leaf block that is comparable between pagepith and pulldown-cmark.
#[derive(Debug, PartialEq)]
struct Leaf {
    /// A `-` for each enclosing list item and a `>` for each enclosing quote.
    nesting: String,
    kind: String,
    text: String,
}

fn build_leaf(nesting: &str, kind: &str, text: &str) -> Option<Leaf> {
    let collapse_whitespace = |cell: &str| cell.split_whitespace().collect::<Vec<_>>().join(" ");
    let normalize_row = |row: &str| {
        row.split('\t')
            .map(collapse_whitespace)
            .collect::<Vec<_>>()
            .join("\t")
            .trim_end()
            .to_owned()
    };
    let text = match kind {
        "code" => text.trim_end_matches('\n').to_owned(),
        "table" => text
            .split('\n')
            .map(normalize_row)
            .collect::<Vec<_>>()
            .join("\n")
            .trim_matches('\n')
            .to_owned(),
        _ => collapse_whitespace(text),
    };
    let leaf = Leaf { nesting: nesting.to_owned(), kind: kind.to_owned(), text };
    (kind == "rule" || !leaf.text.trim().is_empty()).then_some(leaf)
}

fn build_expected_leaf(block: &Block) -> Option<Leaf> {
    let get_nesting_marker = |segment: &str| match segment.split(':').next() {
        Some("li") => Some('-'),
        Some("blockquote") => Some('>'),
        _ => None,
    };
    let kind = match block.kind() {
        BlockKind::Heading => format!("h{}", block.level().unwrap()),
        kind @ (BlockKind::Code | BlockKind::Table | BlockKind::Rule) => kind.to_string(),
        _ => "text".to_owned(),
    };
    let mut nesting: String = block.path().split(" > ").filter_map(get_nesting_marker).collect();
    // A callout is a quote that the path does not show. The HTML renderer has its position.
    let html = RenderOptions::default().html(std::slice::from_ref(block));
    let tags = html.split('<').filter_map(|tag| tag.split([' ', '>']).next());
    let html_nesting: String = tags.filter_map(get_nesting_marker).collect();
    if html_nesting.matches('>').count() == nesting.matches('>').count() + 1 {
        nesting = html_nesting;
    }
    build_leaf(&nesting, &kind, block.text())
}

fn parse_leaves(markdown: &str) -> Vec<Leaf> {
    let (mut leaves, mut nesting, mut text, mut in_image) =
        (Vec::new(), String::new(), String::new(), false);
    for event in Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_MATH
            | Options::ENABLE_FOOTNOTES,
    ) {
        let mut finish_leaf =
            |kind: &str| leaves.extend(build_leaf(&nesting, kind, &std::mem::take(&mut text)));
        match &event {
            Event::End(TagEnd::Heading(level)) => finish_leaf(&level.to_string()),
            Event::End(TagEnd::CodeBlock) => finish_leaf("code"),
            Event::End(TagEnd::Table) => finish_leaf("table"),
            Event::End(TagEnd::Paragraph | TagEnd::Item) => finish_leaf("text"),
            Event::Start(
                Tag::List(_)
                | Tag::BlockQuote(_)
                | Tag::CodeBlock(_)
                | Tag::Heading { .. }
                | Tag::Table(_),
            ) => finish_leaf("text"),
            Event::Rule => ["text", "rule"].into_iter().for_each(finish_leaf),
            _ => {}
        }
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = &event {
            assert!(super::is_safe_url(dest_url), "{dest_url:?} in {markdown:?}");
        }
        match event {
            Event::Start(Tag::Item) => nesting.push('-'),
            Event::Start(Tag::BlockQuote(_)) => nesting.push('>'),
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => _ = nesting.pop(),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => in_image = !in_image,
            Event::Text(fragment) | Event::Code(fragment) if !in_image => text.push_str(&fragment),
            Event::HardBreak | Event::End(TagEnd::TableHead | TagEnd::TableRow) => text.push('\n'),
            Event::End(TagEnd::TableCell) => text.push('\t'),
            Event::InlineHtml(tag) if ["<del>", "</del>", "<!---->"].contains(&&*tag) => {}
            Event::InlineHtml(tag) if &*tag == "<br>" => text.push(' '),
            Event::Html(comment) if comment.trim() == "<!---->" => {}
            Event::InlineMath(_)
            | Event::DisplayMath(_)
            | Event::InlineHtml(_)
            | Event::Html(_)
            | Event::SoftBreak => {
                panic!("{event:?} in {markdown:?}")
            }
            _ => {}
        }
    }
    leaves
}

pub fn assert_round_trip(blocks: &[Block]) {
    let blocks = &super::remove_typed_markers(blocks);
    let expected: Vec<Leaf> = blocks.iter().filter_map(build_expected_leaf).collect();
    for options in [RenderOptions::default(), RenderOptions::default().links(false).images(false)] {
        let markdown = options.markdown(blocks);
        assert_eq!(parse_leaves(&markdown), expected, "{markdown:?}");
    }
}

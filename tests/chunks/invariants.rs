//! What holds for all chunks, with pulldown-cmark as the oracle.

use pagepith::Chunk;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn create_parser(markdown: &str) -> Parser<'_> {
    let extensions = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    Parser::new_ext(markdown, extensions | Options::ENABLE_FOOTNOTES)
}

/// The text that a reader of `markdown` sees, without whitespace, images and the bars that separate
/// the cells of a flattened table. `skips_header` omits the header of a table at its start.
pub fn parse_text(markdown: &str, mut skips_header: bool) -> String {
    let (mut text, mut in_image) = (String::new(), false);
    for event in create_parser(markdown) {
        match event {
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => in_image = !in_image,
            Event::End(TagEnd::TableHead) if skips_header => {
                (text, skips_header) = (String::new(), false)
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::CodeBlock,
            ) => skips_header = false,
            Event::Text(part)
            | Event::Code(part)
            | Event::InlineMath(part)
            | Event::DisplayMath(part)
                if !in_image =>
            {
                text.extend(part.chars().filter(|c| !c.is_whitespace() && *c != '|'))
            }
            _ => {}
        }
    }
    text
}

/// The text of `chunks` without repeated table headers.
pub fn join_text(chunks: &[Chunk]) -> String {
    let continues_block = |index: usize| {
        let first = chunks[index].blocks.first();
        index > 0 && first.is_some_and(|block| chunks[index - 1].blocks.contains(block))
    };
    (0..chunks.len())
        .map(|index| parse_text(&chunks[index].markdown, continues_block(index)))
        .collect()
}

#[track_caller]
pub fn assert_valid_chunks(chunks: &[Chunk], max_size: usize) {
    for Chunk { markdown, blocks, .. } in chunks {
        assert!((1..=max_size).contains(&markdown.chars().count()), "size of {markdown:?}");
        assert!(blocks.is_sorted_by(|a, b| a < b), "{blocks:?} of {markdown:?}");
        assert_valid_markdown(markdown);
    }
}

#[track_caller]
pub fn assert_valid_markdown(markdown: &str) {
    let (mut references, mut definitions, mut ends_with_heading) = (Vec::new(), Vec::new(), false);
    for (event, range) in create_parser(markdown).into_offset_iter() {
        match event {
            Event::End(TagEnd::Heading(_)) => ends_with_heading = true,
            Event::End(_) => {}
            _ => ends_with_heading = false,
        }
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                let source = markdown[range].trim_end();
                let fence = &source[..source.len() - source.trim_start_matches('`').len()];
                let is_closed =
                    source.rsplit_once('\n').is_some_and(|(_, line)| line.ends_with(fence));
                assert!(fence.len() >= 3 && is_closed, "unclosed fence in {markdown:?}");
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(
                    ["<del>", "</del>", "<br>", "<!---->"].contains(&html.trim()),
                    "{html} in {markdown:?}"
                )
            }
            // Table rows without a header would be the lines of a paragraph.
            Event::SoftBreak => panic!("soft break in {markdown:?}"),
            Event::FootnoteReference(name) => references.push(name.to_string()),
            Event::Start(Tag::FootnoteDefinition(name)) => definitions.push(name.to_string()),
            _ => {}
        }
    }
    assert!(!ends_with_heading, "trailing heading in {markdown:?}");
    references.sort();
    references.dedup();
    definitions.sort();
    assert_eq!(references, definitions, "footnotes of {markdown:?}");
}

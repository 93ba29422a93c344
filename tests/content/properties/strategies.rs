//! Proptest strategies for pages and blocks whose text resembles markup.

use pagepith::{Block, Style};
use proptest::prelude::*;
use proptest::sample::select;

#[rustfmt::skip]
const TEXT_FRAGMENTS: &[&str] = &[
    " ", " ", " ", "\n", "a", "tide", "Z", "1", "12.", "3)", "潮", "。", "“", "é", "\u{a0}", "\u{3000}",
    "*", "**", "_", "__", "`", "```", "~", "~~~", "#", "##", "-", "--", "+", "=", ">", "<", "|", ":",
    "[", "]", "(", ")", "](", "]:", "!", "\\", "&", ";", "amp;", "#35;", "$", ".", "\"", "'", "\t",
    "<b>", "<script>", "<!--", "<http://a.b>", "[a](javascript:b)", "| - |", "    ", "http://a.b/", "www.a.b", "[^",
];

#[rustfmt::skip]
const URLS: &[&str] = &[
    "/a", "b c", "(d", "e)`", "?f&copy;", "#g", "h\\", "<i>|", "\"onclick=\"x", "",
    "javascript:x", " JAVA\nscript:x", "javascript&colon;x", "data:text/html,x", "vbscript:x",
];

fn arbitrary_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(TEXT_FRAGMENTS), 0..6).prop_map(|fragments| fragments.concat())
}

fn escape_html(text: &str) -> String {
    htmlize::escape_attribute(text).into_owned()
}

fn concat_repeated(
    part: impl Strategy<Value = String>,
    max_count: usize,
) -> impl Strategy<Value = String> {
    prop::collection::vec(part, 1..=max_count).prop_map(|parts| parts.concat())
}

/// Wraps `content` in an element whose start tag is chosen from `tags`.
fn wrap_in_tag(
    tags: &'static [&'static str],
    content: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(tags), content)
        .prop_map(|(tag, content)| format!("<{tag}>{content}</{}>", tag.split(' ').next().unwrap()))
}

fn arbitrary_inline_html() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        12 => arbitrary_text().prop_map(|text| escape_html(&text)),
        1 => Just("<br>".to_owned()),
        1 => (select(URLS), arbitrary_text()).prop_map(|(url, alt)| {
            format!("<img src=\"{}\" alt=\"{}\" onerror=x>", escape_html(url), escape_html(&alt))
        }),
    ];
    let tags = &["b", "b", "i", "i", "code", "del", "sup", "sub", "span style=color:red onclick=x"];
    let inline_html = leaf.prop_recursive(3, 12, 3, |inner| {
        let link = (select(URLS), concat_repeated(inner.clone(), 2));
        prop_oneof![
            4 => wrap_in_tag(tags, concat_repeated(inner, 3)),
            1 => link.prop_map(|(url, text)| format!("<a href=\"{}\">{text}</a>", escape_html(url))),
        ]
    });
    concat_repeated(inline_html, 4).boxed()
}

pub fn arbitrary_page() -> impl Strategy<Value = String> {
    let row = wrap_in_tag(
        &["tr"],
        concat_repeated(
            wrap_in_tag(&["td", "th", "td colspan=2", "td rowspan=2"], arbitrary_inline_html()),
            3,
        ),
    );
    let leaf = prop_oneof![
        6 => wrap_in_tag(&["p", "p", "div", "h1", "h3", "figcaption"], arbitrary_inline_html()),
        2 => arbitrary_inline_html(),
        1 => wrap_in_tag(&["pre", "pre class=language-c"], arbitrary_text().prop_map(|code| escape_html(&code))),
        1 => wrap_in_tag(&["table"], concat_repeated(row, 3)),
        1 => select(&["<hr>", "<script>x</script>", "<p>The tide comes in twice a day, and later each day.</p>"])
            .prop_map(str::to_owned),
    ];
    #[rustfmt::skip]
    let wrappers = &[
        "blockquote", "blockquote", "div", "main", "article", "nav", "aside", "footer", "figure",
        "div id=comments", "div class=entry-content", "div class=share", "div hidden", "div class=cookie",
    ];
    let block = leaf.prop_recursive(4, 16, 3, |inner| {
        let items = concat_repeated(wrap_in_tag(&["li"], concat_repeated(inner.clone(), 2)), 3);
        prop_oneof![
            wrap_in_tag(wrappers, concat_repeated(inner, 3)),
            wrap_in_tag(&["ul", "ol", "ol start=9"], items)
        ]
    });
    concat_repeated(block, 5)
}

fn arbitrary_style() -> impl Strategy<Value = Style> {
    prop_oneof![
        select(vec![Style::Strong, Style::Emphasis, Style::Code, Style::Deleted, Style::Subscript]),
        select(URLS).prop_map(|url| Style::Link { url: url.to_owned() }),
    ]
}

pub fn arbitrary_blocks() -> impl Strategy<Value = Vec<Block>> {
    let rows = prop::collection::vec(prop::collection::vec(arbitrary_text(), 1..4), 1..4);
    let unstyled_block = prop_oneof![
        4 => arbitrary_text().prop_map(|text| Block::paragraph(&text)),
        1 => (0..8u8, arbitrary_text()).prop_map(|(level, text)| Block::heading(level, &text)),
        2 => (1..4u8, arbitrary_text()).prop_map(|(level, text)| Block::list_item(level, &text)),
        1 => arbitrary_text().prop_map(|text| Block::quote(&text)),
        1 => (arbitrary_text(), arbitrary_text()).prop_map(|(code, language)| Block::code(&code, Some(&language))),
        1 => rows.prop_map(Block::table),
        1 => (select(URLS), arbitrary_text()).prop_map(|(url, alt)| Block::image(url, &alt)),
        1 => Just(Block::rule()),
    ];
    let spans = prop::collection::vec((0..8usize, 0..8usize, arbitrary_style()), 0..4);
    let wrapper_tag = select(&["", "", "", "nav", "main", "article", "blockquote"]);
    let block = (unstyled_block, spans, wrapper_tag).prop_map(|(block, spans, wrapper_tag)| {
        let block = spans.into_iter().fold(block, |block, (start, length, style)| {
            block.clone().with_span(start..start + length, style).unwrap_or(block)
        });
        if wrapper_tag.is_empty() { block } else { block.inside(wrapper_tag, "") }
    });
    prop::collection::vec(block, 1..8)
}

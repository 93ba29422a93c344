//! Bylines in Markdown, and posts and items as the units of chunks.

use pagepith::{ChunkOptions, Extraction, Extractor, PageType, RenderOptions};

use crate::invariants::assert_valid_chunks;
use crate::{PAGE_URL, collect_markdown};

const POSTS: [(&str, &str); 3] = [
    (
        "ada",
        "<p>When does the tide turn at the harbour?</p><p>I want to launch the boat before noon.</p>",
    ),
    (
        "*bo*",
        "<blockquote>When does the tide turn?</blockquote><p>It turns at ten, and an hour later tomorrow.</p>",
    ),
    (
        "cy",
        "<p>The harbour office prints a table each month.</p><p>You can pick one up at the gate.</p>",
    ),
];

fn format_posts(tag: &str, class: &str) -> String {
    let posts = POSTS.iter().zip(1..).map(|((author, body), number)| {
        format!(
            "<{tag} class={class} id=p{number}><aside class=meta><a class=author href=/u/{number}>{author}</a> \
             <a href=#p{number}><time datetime=2026-03-0{number}>{number} March 2026</time></a></aside>\
             <div class=body>{body}</div></{tag}>"
        )
    });
    posts.collect()
}

fn extract_thread(options: RenderOptions) -> Extraction {
    let html = format!("<h1>Tide times</h1>{}", format_posts("div", "post"));
    let extractor = Extractor::new().page_type(PageType::Forum).main_content(false).render(options);
    extractor.extract(&html, Some(PAGE_URL)).unwrap()
}

#[test]
fn byline_precedes_each_post_outside_its_quote() {
    let page = extract_thread(RenderOptions::default());
    let expected =
        "before noon.\n\n**[\\*bo\\*](https://example.com/u/2)** · 2 March 2026\n\n> When does";
    assert!(page.markdown().contains(expected), "{}", page.markdown());
    assert!(!page.text().contains("March"), "{}", page.text());
    let markdown = extract_thread(RenderOptions::default().links(false)).markdown();
    assert!(
        markdown.starts_with("# Tide times\n\n**ada** · 1 March 2026\n\nWhen does"),
        "{markdown}"
    );
}

#[test]
fn byline_of_comment_is_inside_its_list_item() {
    let article =
        "<p>The tide comes in twice a day, a little later each time, as the moon moves on."
            .repeat(8);
    let html = format!(
        "<article><h1>Tides</h1>{article}</article><ol id=comments>{}</ol>",
        format_posts("li", "comment")
    );
    let extractor =
        Extractor::new().page_type(PageType::Article).render(RenderOptions::default().links(false));
    let markdown = extractor.extract(&html, None).unwrap().comments_markdown();
    assert!(
        markdown.starts_with("1. **ada** · 1 March 2026\n\n   When does the tide"),
        "{markdown}"
    );
    assert!(markdown.contains("\n2. **\\*bo\\*** · 2 March 2026\n\n   > When does"), "{markdown}");
}

#[test]
fn post_that_fits_is_one_chunk_with_its_byline_and_url() {
    let page = extract_thread(RenderOptions::default().links(false));
    let chunks = page.chunks(&ChunkOptions::new(190)).unwrap();
    assert_eq!(collect_markdown(&chunks).join("\n\n"), page.markdown());
    assert!(chunks[1].markdown.starts_with("**\\*bo\\*** · 2 March 2026\n\n> When"), "{chunks:#?}");
    assert_eq!((&chunks[1].blocks, chunks.len()), (&page.posts()[1].blocks, 3));
    assert_eq!(chunks[1].url, Some(format!("{PAGE_URL}#p2")));
}

#[test]
fn bylines_fit_every_size() {
    let page = extract_thread(RenderOptions::default());
    for max_size in 2..160 {
        let chunks = page.chunks(&ChunkOptions::new(max_size)).unwrap();
        assert_valid_chunks(&chunks, max_size);
        assert!(
            max_size < 80 || chunks.iter().all(|chunk| !chunk.markdown.ends_with("2026")),
            "{chunks:#?}"
        );
    }
}

#[test]
fn item_that_fits_is_not_split() {
    let cards = (1..=6).map(|number| {
        format!(
            "<div class=card><p>Route number {number} of the coast</p><h3><a href=/r/{number}>Walk {number}</a></h3>\
             <p>Follow the shore at low tide, and return by the cliff.</p></div>"
        )
    });
    let html = format!("<h1>Walks</h1><div>{}</div>", cards.collect::<String>());
    let page = Extractor::new()
        .page_type(PageType::Listing)
        .main_content(false)
        .extract(&html, None)
        .unwrap();
    let chunks = page.chunks(&ChunkOptions::new(160)).unwrap();
    assert_eq!((chunks.len(), page.items().len()), (6, 6));
    assert!(
        chunks.iter().zip(page.items()).all(|(chunk, item)| chunk.blocks.ends_with(&item.blocks)),
        "{chunks:#?}"
    );
    assert_eq!(chunks[1].headings, ["Walks"]);
}

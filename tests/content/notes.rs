//! Footnotes and callouts.

use pagepith::{Document, Extraction, RenderOptions};

use crate::{assert_markdown, assert_output, assert_text, build_unfiltered_extractor};

#[test]
fn footnotes_of_common_generators_are_gfm_footnotes() {
    let pages = [
        // Pandoc, kramdown, MediaWiki, Sphinx, older Sphinx, Word, Substack, Org, handwritten
        "<p>Tide.<a href=#fn1 role=doc-noteref><sup>1</sup></a></p><section class=footnotes><ol><li id=fn1><p>Note.<a href=#r role=doc-backlink>↩︎</a>",
        "<p>Tide.<sup id=fnref:a><a href=#fn:a class=footnote>1</a></sup></p><ol><li id=fn:a><p>Note. <a href=#fnref:a>↩</a>",
        "<p>Tide.<sup class=reference><a href=#cite_note-1><span>[</span>1<span>]</span></a></sup></p><ol><li id=cite_note-1><span class=mw-cite-backlink>^</span> <span>Note.</span>",
        "<p>Tide.<a href=#f1 role=doc-noteref><span>[</span>1<span>]</span></a></p><aside class=footnote id=f1><span class=label><span>[</span><a role=doc-backlink href=#r>1</a><span>]</span></span><p>Note.</aside>",
        "<p>Tide.<a class=footnote-reference href=#f1>1</a></p><dl><dt id=f1><a href=#r>1</a><dd><p>Note.</dl>",
        "<p>Tide.<a href=#_ftn1 name=_ftnref1>[1]</a></p><div id=ftn1><p><a href=#_ftnref1 name=_ftn1>[1]</a> Note.</div>",
        "<p>Tide.<a class=footnote-anchor href=https://example.com/a/b#footnote-1>1</a></p><div class=footnote><a id=footnote-1 href=#r>1</a><div><p>Note.</div></div>",
        "<p>Tide.<sup><a href=#fn.1>1</a></sup></p><div class=footdef><sup><a id=fn.1 href=#r role=doc-backlink>1</a></sup> <div><p>Note.</div></div>",
        "<div>Tide.[<a href=#n>1</a>]<br><br>[<a name=n>1</a>] Note.</div>",
    ];
    assert_markdown(&pages.map(|page| (page, "Tide.[^1]\n\n[^1]: Note.")));
}

#[test]
fn footnote_contains_exactly_its_own_blocks() {
    assert_markdown(&[
        (
            "<p>a<sup><a href=#n>1</a></sup>: b</p><ol><li id=n><p>1 in 5<p>c<ul><li>d</ul><li>e</ol><p>f",
            "a[^1]\\: b\n\n[^1]: 1 in 5\n\n    c\n\n    - d\n\n2. e\n\nf",
        ),
        (
            "<p>a<sup><a href=#m>*</a></sup></p><p id=m>* b</p><p>c<sup><a href=#m>*</a></sup></p><p id=m>* d",
            "a[^note-1]\n\n[^note-1]: b\n\nc[^note-2]\n\n[^note-2]: d",
        ),
        ("<p>See <a href=#s>2</a></p><p id=s>b", "See [2](https://example.com/a/b#s)\n\nb"),
        ("<p>a [^1] b", r"a \[^1] b"),
    ]);
}

#[test]
fn reference_or_note_without_its_counterpart_stays_text() {
    let document =
        Document::parse("<p>Tide.<sup><a href=#n>1</a></sup></p><p id=n>[1] Note.").unwrap();
    let (options, blocks) = (RenderOptions::default().links(false), document.blocks());
    assert_eq!(options.markdown(blocks), "Tide.[^1]\n\n[^1]: Note.");
    assert_eq!(options.markdown(&blocks[..1]), "Tide.[1]");
    assert_eq!(options.markdown(&blocks[1..]), r"\[1] Note.");
    assert_eq!(options.text(blocks), "Tide.[1]\n\n[1] Note.");
    assert_eq!(
        options.html(blocks),
        "<p>Tide.<a href=\"#fn-1\">[1]</a></p>\n<p><a id=\"fn-1\"></a>[1] Note.</p>"
    );
}

#[test]
fn callout_is_a_quote() {
    let page = "<div class='admonition tip'><p class=admonition-title>Tip<p>a</div><p>b";
    assert_markdown(&[
        (page, "> Tip\n>\n> a\n\nb"),
        ("<ol><li>a<aside role=note>b</aside></ol>", "1. a\n\n   > b"),
        ("<blockquote class=callout>a</blockquote>", "> a"),
        (
            "<div class=note><table><tr><td rowspan=2><td>Note<tr><td>a</table></div>",
            "> Note\n>\n> a",
        ),
    ]);
    assert_text(&[(page, "Tip\n\na\n\nb")]);
    let expected = "<blockquote>\n<p>Tip</p>\n<p>a</p>\n</blockquote>\n<p>b</p>";
    assert_output(&build_unfiltered_extractor(), Extraction::html, &[(page, expected)]);
}

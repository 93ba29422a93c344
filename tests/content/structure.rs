//! Headings, lists, block quotes, figures and footnotes.

use pagepith::{Extraction, RenderOptions};

use crate::{assert_markdown, assert_output, assert_text, build_unfiltered_extractor};

#[test]
fn heading_permalinks_are_removed() {
    let pages = [
        "<h2>Tides<a class=headerlink href=#t>¶</a></h2>",
        "<h2><a class=header-anchor href=#t>#</a> Tides</h2>",
        "<h2>Tides<a class=hash-link href=#t>&#8203;</a></h2>",
        "<h2><a class=headerlink href=#t>Tides</a></h2>",
        "<h2><a href=#t><svg></svg></a>Tides</h2>",
        "<h2>Tides <a href='/a/b#t'>🔗</a></h2>",
        "<h2>Tides<a href=#t>Link to this heading</a></h2>",
        "<h2>Tides<span class=anchor-icon>§</span></h2>",
        "<h2>Tides<button aria-label=Copy>#</button></h2>",
        "<h2><span>Tides</span><span class=mw-editsection>[<a href=e>edit</a>]</span></h2>",
        "<div><h2>Tides</h2><a href=#t>#</a></div>",
        "<h2><div hidden>x</div><strong>Tides</strong></h2>",
        "<h2><div><p>Tides</p></div></h2>",
        "<div role=heading aria-level=2>Tides</div>",
    ];
    assert_markdown(&pages.map(|page| (page, "## Tides")));
    assert_markdown(&[
        ("<h3>C<span>#</span> in<br>depth</h3>", "### C# in depth"),
        ("<h1><a href=/x>Tides</a></h1><h2> </h2>", "# [Tides](https://example.com/x)"),
        ("<h2>Tides<p>The heading was left open.", "## Tides\n\nThe heading was left open."),
    ]);
}

#[test]
fn list_nesting_and_numbering_are_preserved() {
    assert_markdown(&[
        ("<ol><li>a<ul><li>b<li>c</ul><li>d</ol>", "1. a\n   - b\n   - c\n2. d"),
        ("<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>", "- a\n  - b\n- c"),
        ("<ul><li>a<ul><li>b</ul>c<li>d</ul>", "- a\n  - b\n\n  c\n- d"),
        ("<ul><li><ul><li>a</ul></ul>", "- - a"),
        ("<ol><li>a</ol><p>b</p><ol start=2><li>c</ol>", "1. a\n\nb\n\n2. c"),
        ("<ol><li>a</ol><ol start=2><li>b</ol>", "1. a\n2. b"),
        ("<ol><li>a<li>b</ol><ol><li>c<li>d</ol>", "1. a\n2. b\n\n1) c\n2) d"),
        ("<ul><li>a</ul><ul><li>b</ul>", "- a\n- b"),
        ("<ol start=9><li>a<li><p>b<p>c</ol>", "9. a\n10. b\n\n    c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n<!---->\n1. b"),
        ("<ol><li value=5>a<li>b</ol>", "5. a\n6. b"),
        ("<ol><li>a<li hidden>x<li>b</ol>", "1. a\n2. b"),
        ("<ul><li><p>a</p><li><div>b</div><li></ul>", "- a\n- b"),
        (
            "<ol><li>Run:<pre>a\n\n b</pre><li>c</ol>",
            "1. Run:\n\n   ```\n   a\n\n    b\n   ```\n\n2. c",
        ),
        ("<ul><li><h3>a</h3>b<blockquote>c</blockquote></ul>", "- ### a\n\n  b\n\n  > c"),
        ("<ul><li>a<br>b</ul>", "- a  \n  b"),
        ("<li>a<li>b", "- a\n- b"),
    ]);
}

#[test]
fn block_quotes_contain_multiple_blocks() {
    assert_markdown(&[
        ("<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"),
        ("<blockquote>a<blockquote>b</blockquote>c</blockquote>", "> a\n>\n> > b\n>\n> c"),
        ("<blockquote>a</blockquote><blockquote>b</blockquote>", "> a\n\n> b"),
        (
            "<blockquote><ul><li>a<li>b</ul><pre>c</pre></blockquote>",
            "> - a\n> - b\n>\n> ```\n> c\n> ```",
        ),
        (
            "<blockquote class=twitter-tweet><p>Afloat!</p>— Ann <a href=/s>May 3</a></blockquote>",
            "> Afloat!\n>\n> — Ann [May 3](https://example.com/s)",
        ),
    ]);
}

#[test]
fn definitions_captions_and_footnotes_are_separated() {
    assert_text(&[
        (
            "<dl><dt>Ebb<dd>Out<dd>Away<div><dt>Flood<dd><p>In</div></dl>",
            "Ebb\n\nOut\n\nAway\n\nFlood\n\nIn",
        ),
        (
            "<figure><img src=a.png><figcaption>A quay.<cite class=block>Ann</cite></figure>",
            "A quay. Ann",
        ),
        ("<ol><li><p>A note. <a href=#r role=doc-backlink>Back</a></ol>", "1. A note."),
        ("<ol><li>A note.&nbsp;<a href=#r>↩︎</a></ol>", "1. A note."),
        (
            "<ol><li><span class=mw-cite-backlink>^ <a href=#a>a</a></span> A note.</ol>",
            "1. A note.",
        ),
        (
            "<p>It turns<span class=sidenote>As a rule.</span> twice.</p>",
            "It turns (As a rule.) twice.",
        ),
        ("<blockquote><cite>Ann wrote:</cite>It turns.</blockquote>", "Ann wrote: It turns."),
        ("<p>Press <button>Save</button> now.</p>", "Press Save now."),
    ]);
}

#[test]
fn html_output_preserves_structure_and_strips_other_attributes() {
    assert_output(
        &build_unfiltered_extractor(),
        Extraction::html,
        &[
            (
                "<p class=a style=color:red onclick=x()>a &lt;b&gt;<sup>c</sup></p>",
                "<p>a &lt;b&gt;<sup>c</sup></p>",
            ),
            (
                "<ol start=3><li>a<li value=7>b</ol>",
                "<ol start=\"3\">\n<li>a</li>\n<li value=\"7\">b</li>\n</ol>",
            ),
            ("<dl><dt>a<dd>b</dl>", "<dl>\n<dt>a</dt>\n<dd>b</dd>\n</dl>"),
            (
                "<figure><img src=/a alt='\"'><figcaption>b</figure>",
                "<figure>\n<p><img src=\"https://example.com/a\" alt=\"&quot;\"></p>\n<figcaption>b</figcaption>\n</figure>",
            ),
            (
                "<pre class=language-c>a<b>&lt;</b></pre>",
                "<pre><code class=\"language-c\">a&lt;</code></pre>",
            ),
            (
                "<iframe src=/v title=Film></iframe>",
                "<p><a href=\"https://example.com/v\">Film</a></p>",
            ),
        ],
    );
}

#[test]
fn captions_option_omits_captions_of_any_markup() {
    let options = RenderOptions::default().captions(false);
    assert_output(
        &build_unfiltered_extractor().render(options),
        Extraction::text,
        &[
            ("<figure><img src=a.png><figcaption>x</figure><p>a", "a"),
            ("<div class=wp-caption><img src=a.png><p class=wp-caption-text>x</div><p>a", "a"),
            ("<p><img src=a.png><span class=caption>x</span><p>a", "a"),
            ("<figure><span class=captions><p>x</p></span></figure><p>a", "a"),
            ("<p>a</p><div class=caption>b</div>", "a\n\nb"),
            ("<img src=a.png><div class=credit-card>a</div>", "a"),
            ("<img src=a.png><div class=caption><h3>a</h3><p>b</div>", "a\n\nb"),
        ],
    );
}

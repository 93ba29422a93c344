//! Hidden elements are removed, and collapsed content is kept.

use pagepith::Document;

use crate::{assert_text, build_unfiltered_extractor};

#[test]
fn hidden_text_is_removed() {
    let attributes = [
        "hidden",
        "hidden=hidden",
        "style='DISPLAY : None !important'",
        "style='color:red;visibility:hidden'",
        "style='display:block;display:none'",
        "style='position:absolute;left:-9999px'",
        "style='position:absolute;clip:rect(0,0,0,0)'",
        "class=sr-only",
        "class=a11y-hidden",
        "class='note d-none'",
        "class=screen-reader-text",
        "class=govuk-visually-hidden",
        "class=css-1f39-VisuallyHidden",
        "class='hidden group-hover:block'",
        "class=material-symbols-sharp",
        "role=tooltip",
        "popover",
    ];
    for attribute in attributes {
        let inline = format!("<p>one <span {attribute}>x</span>two</p>");
        let block = format!("<p>one</p><div {attribute}><p>x</p></div>");
        let cell = format!("<table><tr><td>a<i {attribute}>x</i><td>b<tr><td>c<td>d</table>");
        assert_text(&[(&inline, "one two"), (&block, "one"), (&cell, "a\tb\nc\td")]);
    }
}

#[test]
fn attributes_that_do_not_hide_text_are_ignored() {
    let attributes = [
        "style='overflow:hidden'",
        "style='backface-visibility:hidden;border:none'",
        "style='display:none;display:block'",
        "style='opacity:0'",
        "class=overflow-hidden",
        "class='variant hidden-12t0irv'",
        "class=hidden-480",
        "class=gutter-10",
        "class='hidden md:block'",
        "class='d-none d-lg-flex'",
        "class=not-sr-only",
        "class=field--label-visually_hidden",
        "class=body-copy",
        "class=md:hidden",
        "hidden=until-found",
        "aria-hidden=true",
        "aria-hidden=false",
    ];
    for attribute in attributes {
        assert_text(&[(&format!("<p>one</p><div {attribute}>two</div>"), "one\n\ntwo")]);
    }
}

#[test]
fn content_of_non_text_elements_is_removed() {
    assert_text(&[
        ("a <script>x</script><style>x</style><template><p>x</template>b", "a b"),
        ("a <svg><title>x</title><text>x</text></svg><canvas>x</canvas>b", "a b"),
        ("<p>a</p><video src=v.mp4>x</video><iframe src=f>x</iframe><dialog>x</dialog>", "a"),
        ("<p>a</p><textarea>x</textarea><select><option>x</select>", "a"),
        ("<my-card><template shadowrootmode=open><p>a</p></template></my-card>", "a"),
    ]);
}

#[test]
fn icons_and_hover_cards_are_removed_without_splitting_blocks() {
    assert_text(&[
        ("<p><i class='material-icons'>check</i> Done</p>", "Done"),
        ("<p><i class=icon>arrow_back</i>Back <span class=icon>&#xe901;</span></p>", "Back"),
        ("<p><span aria-hidden=true>chevron_right</span> Next</p>", "Next"),
        ("<p>Rated <span aria-hidden=true>★★★</span> well</p>", "Rated well"),
        ("<p><span class=icon-text>Free delivery</span></p>", "Free delivery"),
        ("<p><span class=sr-only>The</span><span aria-hidden=true>T</span>he end</p>", "The end"),
        (
            "<p>A <span class=tooltip>neap<span class=tooltiptext>x</span></span> tide</p>",
            "A neap tide",
        ),
        (
            "<p>Ask <span class=rollover-people><a href=a>Ann</a><span class=rollover-people-block>\
             <a href=a>Ann</a> x</span></span> today</p>",
            "Ask Ann today",
        ),
        (
            "<p>Ask <span class=hovercard><a href=a>Ann</a><span class=hovercard-body>x</span></span> today</p>",
            "Ask Ann today",
        ),
        (
            "<p>Ask <a href=a>Ann</a><span class=hover-card><img src=a.png><b>Ann</b> x</span> today</p>",
            "Ask Ann today",
        ),
        (
            "<p>Ask <a href=a>Ann</a><span class=hovercard><a href=a>x</a></span> today</p>",
            "Ask Ann today",
        ),
        ("<p>Ask Ann<span class=tooltip aria-hidden=true>x y</span> today</p>", "Ask Ann today"),
        ("<div>Ask Ann<div class=popover-content>x</div> today</div>", "Ask Ann today"),
    ]);
}

#[test]
fn collapsed_content_is_kept() {
    let pages = [
        "<details><summary>Why?</summary>Tides.</details>",
        "<p>Why?</p><div role=tabpanel hidden>Tides.</div>",
        "<p>Why?</p><div class=tab-pane style=display:none>Tides.</div>",
        "<div class=accordion-item><button>Why?</button><div hidden>Tides.</div></div>",
        "<div><h3><button>Why?</button></h3><div class=css-1x hidden>Tides.</div></div>",
        "<div><b>Why?</b></div><div aria-labelledby=q hidden>Tides.</div>",
        "<div><div>Why?</div><div class='mt-2 hidden'>Tides.</div></div>",
        "<dl><dt><button>Why?</button><dd class=faq-answer hidden>Tides.</dl>",
        "<p>Why?</p><div hidden id=S:1><p>Tides.</div>",
    ];
    assert_text(&pages.map(|page| (page, "Why?\n\nTides.")));
    assert_text(&[
        (
            "<p>It rises<span id=more style=display:none> and falls</span>.</p>",
            "It rises and falls.",
        ),
        ("<div class=tabs><p>a</p><div class=form-error hidden>x</div></div>", "a"),
        ("<p>a</p><ul class='dropdown-menu collapse' hidden aria-labelledby=m><li>x</ul>", "a"),
        ("<p>a</p><div role=dialog aria-labelledby=t hidden>x</div>", "a"),
        (
            "<div class=answer><p>a<span hidden>x</span></p><div itemprop=position hidden>1</div></div>",
            "a",
        ),
    ]);
}

#[test]
fn responsive_and_decorative_duplicates_are_removed() {
    assert_text(&[
        ("<p class=md:hidden>Tides</p><p class='hidden md:block'>Tides</p>", "Tides"),
        ("<h1>Tides</h1><div class=mobile-only><h1>Tides</h1></div>", "Tides"),
        (
            "<span class=d-md-none>Feb</span><span class='d-none d-md-inline'>February</span>",
            "February",
        ),
        ("<div class='slick-slide slick-cloned'>b</div><div>a</div><div>b</div>", "a\n\nb"),
        ("<div>a</div><div class=swiper-slide-duplicate>a</div>", "a"),
        ("<p>It turns.</p><blockquote aria-hidden=true>It turns.</blockquote>", "It turns."),
        ("<span class=a-offscreen>$5</span><span aria-hidden=true>$5</span>", "$5"),
        ("<a href=a><span>Read on</span><span aria-hidden=true>Read on</span></a>", "Read on"),
        ("<h2><a href=a><span>Read on</span></a>Read on</h2>", "Read on"),
        ("<p>Yes</p><p>Yes</p>", "Yes\n\nYes"),
    ]);
}

#[test]
fn answers_without_wrappers_are_kept() {
    assert_text(&[
        (
            "<p>a</p><h3>Why?</h3><div hidden>b</div><h3>How? +</h3><p hidden>c",
            "a\n\nWhy?\n\nb\n\nHow? +\n\nc",
        ),
        (
            "<p>a</p><p>Why?</p><div hidden>b</div><p>How?</p><div hidden>c</div>",
            "a\n\nWhy?\n\nb\n\nHow?\n\nc",
        ),
        ("<b>Why?</b><div hidden>b</div><b>How?</b><div hidden>c</div>", "Why?\n\nb\n\nHow?\n\nc"),
        ("<p>a</p><p>Was this helpful?</p><div hidden>x</div>", "a\n\nWas this helpful?"),
    ]);
}

#[test]
fn slots_show_their_assigned_nodes() {
    let attach = |shadow: &str, light: &str| {
        format!("<my-card><template shadowrootmode=open>{shadow}</template>{light}</my-card>")
    };
    let inner = attach("c <slot></slot> e", "<slot name=n></slot>");
    assert_text(&[
        (
            &attach("<slot name=n>x</slot> b <slot>x</slot> d", "c<i slot=n>a</i><i slot=m>x</i>"),
            "a b c d",
        ),
        (&(attach("<slot name=n>a</slot>", "x") + " b"), "a b"),
        (&attach(&format!("<slot></slot> b {inner}"), "<i slot=n>d</i>a"), "a b c d e"),
    ]);
    let page = attach(
        "<p><slot name=n></slot></p><slot></slot>",
        "<p><a href=/b>b</a></p><a href=/a slot=n>a</a>",
    );
    let page = build_unfiltered_extractor().outlinks(true).extract(&page, None).unwrap();
    assert_eq!(
        page.outlinks().iter().map(|link| link.block).collect::<Vec<_>>(),
        [Some(1), Some(0)]
    );
}

#[test]
fn hidden_text_is_listed_with_reason_and_position() {
    let page = "<div hidden><p>Saved</div><p>a <i class=sr-only>new tab</i></p><noscript>Enable it</noscript>\
        <p>b<span role=tooltip>Tip</span></p><p class=mobile-only>b</p>";
    let document = Document::parse(page).unwrap();
    let hidden = document.hidden_text().iter();
    assert_eq!(
        hidden
            .map(|hidden| (&*hidden.text, hidden.reason.name(), hidden.block))
            .collect::<Vec<_>>(),
        [
            ("Saved", "hidden", 0),
            ("new tab", "offscreen", 0),
            ("Enable it", "noscript", 1),
            ("Tip", "tooltip", 1),
            ("b", "duplicate", 2)
        ]
    );
    let restored: Document =
        serde_json::from_value(serde_json::to_value(&document).unwrap()).unwrap();
    assert_eq!(restored.hidden_text(), document.hidden_text());
}

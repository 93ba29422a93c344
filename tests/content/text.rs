//! Whitespace handling, inline markup and Markdown escaping.

use crate::{assert_markdown, assert_text};

#[test]
fn whitespace_collapses_as_in_browsers() {
    assert_text(&[
        ("<p>  one\n\t two  </p>", "one two"),
        ("<p>one\r\ntwo&nbsp;&nbsp;three</p>", "one two three"),
        ("<p>un<b>believ</b><i>able</i></p>", "unbelievable"),
        ("<p><b>one</b> <i>two</i><span> </span>three</p>", "one two three"),
        ("<p><span class=dropcap>T</span>he tide</p>", "The tide"),
        ("<p><span class=c1>ti</span><span class=c2>de</span></p>", "tide"),
        ("<p><span>Java</span><span>Script</span></p>", "JavaScript"),
        ("<p>har&shy;bour<wbr>master&#8203;s<!-- -->!</p>", "harbourmasters!"),
        ("<p>one<br>two<br> <br>three</p>", "one\ntwo\n\nthree"),
        ("<p>&nbsp;</p><p><br></p><p>one</p>", "one"),
        ("<div>one<div>two</div>three<hr>four</div>", "one\n\ntwo\n\nthree\n\nfour"),
        ("<a href=x><div>one</div><div>two</div></a>", "one\n\ntwo"),
        ("<div>by <div style='display: inline'>Ann</div>, today</div>", "by Ann, today"),
        ("<div style='white-space:pre-wrap'>one\ntwo\n\nthree</div>", "one\ntwo\n\nthree"),
        ("<p class=whitespace-pre-line>one\ntwo</p>", "one\ntwo"),
        ("<p>She said <q>no</q>.</p>", "She said “no”."),
        ("<p>a\u{1b}[31m b\u{7}</p>", "a[31m b"),
    ]);
}

#[test]
fn adjacent_inline_elements_are_separated_at_word_boundaries() {
    assert_text(&[
        ("<a href=1>tides</a><a href=2>boats</a>", "tides boats"),
        ("<s>$20</s><ins>$10</ins>", "~~$20~~ $10"),
        ("<span role=cell>one</span><span role=cell>two</span>", "one two"),
        ("<h2><span class=no>3</span>Tides<small>An outline</small></h2>", "3 Tides An outline"),
        ("<a href=1>ti</a><a href=1>des</a>", "tides"),
        ("<span class=label>Price</span><span class=value>$10</span>", "Price $10"),
        ("<span><span class=name>Ann Lee</span></span><time>May 3</time>", "Ann Lee May 3"),
        ("<span class=a>GPS</span><span class=b>Waterproof</span>", "GPS Waterproof"),
        (
            "<span style=display:block>one</span><span class=d-block>two</span>three",
            "one two three",
        ),
        ("one<img src=a.png>two<svg></svg>three<input>four", "one two three four"),
        ("<p>May 3<span aria-hidden=true> · </span>5 min</p>", "May 3 5 min"),
        ("<p>See the chart<svg></svg>.</p>", "See the chart."),
        ("<label>Size<select><option>S</select>Colour</label>", "Size Colour"),
    ]);
}

#[test]
fn spacing_follows_the_writing_system() {
    assert_text(&[
        ("<p>潮水每天\n涨落两次。 \n  渔船<b>进出</b>\n港口</p>", "潮水每天涨落两次。渔船进出港口"),
        ("<p>使用\nRust\n编写</p>", "使用 Rust 编写"),
        ("<p>바다\n물결</p>", "바다 물결"),
        ("<p>\u{3000}\u{3000}春\u{3000}夏</p>", "春\u{3000}夏"),
        ("<p><a href=1>東京</a><a href=2>大阪</a></p>", "東京大阪"),
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を", "漢字を"),
        ("<ruby>\n<rb>東</rb>\n<rb>京</rb>\n<rtc><rt>とうきょう</rt></rtc></ruby>へ", "東京へ"),
        ("<p>می\u{200C}خواهم</p>", "می\u{200C}خواهم"),
    ]);
}

#[test]
fn numeric_superscripts_and_subscripts_are_delimited() {
    assert_text(&[
        ("10<sup>3</sup> and 10<sup>−6</sup>", "10^3 and 10^−6"),
        (
            "as it turned.<sup>2</sup> Its height<sup>3</sup> in m<sup>2</sup>",
            "as it turned.[2] Its height[3] in m²",
        ),
        ("It turned.<a href=#n>4</a> See <a href=#n>4</a>.", "It turned.[4] See 4."),
        ("101<sub>2</sub>", "101_2"),
        ("$19<sup>99</sup>", "$19.99"),
        ("the 4<sup>th</sup> of H<sub>2</sub>O", "the 4th of H2O"),
        ("in 1998<sup><a href=#n>2</a></sup>, and", "in 1998[2], and"),
        ("in 1998<a href=#n><sup>2</sup></a>.", "in 1998[2]."),
        ("so.<sup class=reference><a href=#n><span>[</span>7<span>]</span></a></sup>", "so.[7]"),
    ]);
}

#[test]
fn emphasis_is_emitted_only_where_markdown_parses_it() {
    assert_markdown(&[
        ("a<b> b </b>c", "a **b** c"),
        ("<b>a</b><b>b</b> <i></i><b> </b>c", "**ab** c"),
        ("<b><strong>a</strong></b> <i><b>b</b></i>", "**a** ***b***"),
        ("<b>Note:</b>text", "Note:text"),
        ("<b>Note:</b> text", "**Note:** text"),
        ("<b>one<br></b>two", "**one**  \ntwo"),
        ("<b><p>one</p><p>two</p></b>", "**one**\n\n**two**"),
        ("<b style='font-weight:normal'><p>pasted</p></b>", "pasted"),
        ("<del>$20</del> $10", "<del>$20</del> $10"),
        ("<p>Press <kbd>Ctrl</kbd>+<kbd>C</kbd></p>", "Press `Ctrl`+`C`"),
        ("<p>Use <code>a`b</code> or <code>*<b>x</b>*</code></p>", "Use ``a`b`` or `*x*`"),
    ]);
}

#[test]
fn only_markdown_syntax_is_escaped() {
    assert_markdown(&[
        ("snake_case, 3 < 4, [sic] AT&amp;T is #1", "snake_case, 3 < 4, [sic] AT&T is #1"),
        ("*a* _b_ `c` ~d~ \\", r"\*a\* \_b\_ \`c\` \~d\~ \\"),
        ("&lt;script&gt; &amp;copy;", r"\<script> \&copy;"),
        ("<p>- a<br>+ b<br>&gt; c<br>===</p>", "\\- a  \n\\+ b  \n\\> c  \n\\==="),
        ("<p>1998. A year</p><p>3.5 metres</p>", "1998\\. A year\n\n3.5 metres"),
        ("<p>[a]: b</p>", r"\[a\]: b"),
        ("<h2>Issue #</h2>", r"## Issue \#"),
        ("Look!<a href=/x>here</a>", r"Look\![here](https://example.com/x)"),
    ]);
}

//! List markers and task lists.

use pagepith::Extraction;

use crate::{assert_markdown, assert_output, assert_text, build_unfiltered_extractor};

#[test]
fn items_keep_the_marker_that_the_page_shows() {
    assert_text(&[
        ("<ol type=a start=26><li>x<li>y</ol>", "z. x\naa. y"),
        ("<ol type=I reversed start=4><li>x<li value=9>y</ol>", "IV. x\nIX. y"),
        ("<ol style='list-style-type: lower-roman'><li><p>x<p>y<li type=A>z</ol>", "i. x\ny\nB. z"),
        ("<ul><li>x<ol><li>y</ol></ul>", "x\n1. y"),
    ]);
    assert_markdown(&[
        ("<ol type=a><li>x<li>y</ol>", "- a. x\n- b. y"),
        ("<ol type=A><li><h2>x</h2></ol>", "- A.\n\n  ## x"),
        ("<ol><li>x<li value=5>y</ol>", "1. x\n<!---->\n5. y"),
    ]);
    let cases = [("<ol type=a><li>a. x</ol>", "<ol>\n<li type=\"a\">x</li>\n</ol>")];
    assert_output(&build_unfiltered_extractor(), Extraction::html, &cases);
}

#[test]
fn typed_marker_appears_once() {
    assert_markdown(&[
        ("<ol><li><b>1. x</b><li>2) y<li>(3) z</ol>", "1. **x**\n2. y\n3. z"),
        ("<ol><li><span class=step-number>1</span> x</ol>", "1. x"),
        ("<ol style=list-style:none><li>(a) x<li>2.1 y</ol>", "- (a) x\n- 2.1 y"),
        ("<ul style='list-style-type: none'><li>3. x</ul>", "3. x"),
        ("<ul><li>• x<li>- y<li>- 5 °C</ul>", "- x\n- y\n- \\- 5 °C"),
        ("<ol><li>1.5 kg<li>2 eggs<li>4. x</ol>", "1. 1.5 kg\n2. 2 eggs\n3. 4\\. x"),
    ]);
    assert_text(&[("<ol><li>1. x<li>2) y</ol>", "1. x\n2) y")]);
}

#[test]
fn tasks_keep_their_state() {
    let page = "<ul><li><input type=checkbox checked disabled> x<li><p><label><input type=checkbox>y</label></ul>";
    assert_markdown(&[
        (page, "- [x] x\n- [ ] y"),
        ("<ul><li><input type=checkbox name=size> x<li>y <input type=checkbox></ul>", "- x\n- y"),
    ]);
    assert_text(&[(page, "[x] x\n[ ] y")]);
}

#[test]
fn css_toggle_is_not_a_task() {
    assert_markdown(&[
        ("<ul><li><input type=checkbox checked><label>x</label><div>y</div></ul>", "- x\n\n  y"),
        ("<ul><li><label><input type=checkbox hidden>x</label></ul>", "- x"),
        ("<ul><li><label><input type=checkbox style='display:none'>x</label></ul>", "- x"),
        ("<ul><li><input type=checkbox aria-controls=panel>x</ul>", "- x"),
        ("<ul><li><input type=checkbox class=nav-toggle disabled><label>x</label></ul>", "- x"),
        ("<ul><li class=task><input type=checkbox hidden checked><label>x</label></ul>", "- [x] x"),
    ]);
}

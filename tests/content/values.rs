//! Numbers, struck text, URLs and dollar signs keep their meaning.

use pagepith::{Block, RenderOptions, Style};

use crate::{assert_markdown, assert_text};

#[test]
fn scripts_do_not_merge_with_their_base() {
    assert_text(&[
        (
            "2<sup>n</sup>k and 3<sup><i>k</i></sup> and 2<sup>n−1</sup>.",
            "2^n k and 3^k and 2^(n−1).",
        ),
        (
            "x<sup>2</sup>, s<sup>−1</sup>, e<sup>x</sup>, (a+b)<sup>2</sup>",
            "x², s⁻¹, e^x, (a+b)^2",
        ),
        ("log<sub>2</sub>8, x<sub>i</sub><sup>2</sup>, a<sub>n+1</sub>", "log_2 8, x_i², a_(n+1)"),
        ("Fe<sub>2</sub>O<sub>3</sub>, Ca<sup>2+</sup>", "Fe2O3, Ca²⁺"),
        ("1<sup>er</sup>, 2<sup>o</sup>, n<sup>th</sup>, Acme<sup>®</sup>", "1er, 2º, nth, Acme®"),
        ("total<sup>a</sup>", "total[a]"),
        ("<sup>2</sup>5 loaves", "2 5 loaves"),
    ]);
}

#[test]
fn raised_cents_are_told_from_exponents() {
    assert_text(&[
        ("$10<sup>6</sup>, $10<sup>12</sup>, $10<sup>99</sup>", "$10^6, $10^12, $10.99"),
        ("$19.<sup>99</sup>, 19<sup>99</sup> €", "$19.99, 19.99 €"),
        ("$19.99<sup>1</sup>", "$19.99[1]"),
        ("<span class=whole>19</span><span class=price-cents>99</span>", "19.99"),
    ]);
}

#[test]
fn adjacent_numbers_do_not_merge() {
    assert_text(&[
        ("<span>2026</span><span>1h 54m</span>", "2026 1h 54m"),
        ("<span class=rank>1</span>25 votes", "1 25 votes"),
        ("2<sup>1</sup>/<sub>2</sub>", "2 1/2"),
        ("2<span class=frac><span class=num>3</span>⁄<span class=den>4</span></span>", "2 3⁄4"),
        ("<span class=num>3</span><span class=sr-only>/</span><span class=den>4</span>", "3/4"),
        ("<span style=color:red>20</span><span style=color:red>19</span>, 1<b>0</b>0", "2019, 100"),
    ]);
}

#[test]
fn struck_text_is_marked() {
    assert_text(&[
        ("It is <s>not</s> safe", "It is ~~not~~ safe"),
        ("<span style='text-decoration: line-through'>$20</span> $10", "~~$20~~ $10"),
        ("a<div class=line-through>b</div>c", "a\n\n~~b~~\n\nc"),
    ]);
}

#[test]
fn bare_urls_contain_no_escapes() {
    assert_markdown(&[
        ("See http://a.example/b_c.", "See http://a.example/b_c."),
        ("(http://a.example/~b/C_(d)_e).", "(<http://a.example/~b/C_(d)_e>)."),
        ("*http://a.example/b*", r"\*<http://a.example/b>\*"),
        ("www.a.example/~b", r"[www.a.example/\~b](http://www.a.example/~b)"),
    ]);
}

#[test]
fn dollar_signs_are_escaped_where_they_could_delimit_a_formula() {
    assert_markdown(&[
        ("$5 or $10", "$5 or $10"),
        ("$5-$10", r"\$5-\$10"),
        ("5$ or 10$", r"5\$ or 10\$"),
        ("$5 or <b>$10</b>", r"\$5 or **\$10**"),
        ("$5 for <math><mi>x</mi></math>", r"\$5 for $x$"),
    ]);
}

#[test]
fn tex_is_unchanged_unless_it_would_be_active_markup() {
    let render = |tex: &str| {
        let block = Block::list_item(1, tex).with_span(0..tex.len(), Style::Math).unwrap();
        RenderOptions::default().markdown(&[block])
    };
    for tex in [r"\begin{align*}a&=b_{1}*c\end{align*}", r"\ce{A <=> B}", "0<x<1", "f[x](y)"] {
        assert_eq!(render(tex), format!("- ${tex}$"));
    }
    assert_eq!(render("<img src=x>"), "- $< img src=x>$");
    assert_eq!(render("[a](javascript:b)"), "- $[a] (javascript:b)$");
    assert_eq!(render(r"\text{if $x$}"), r"- $\text{if \(x\)}$");
}

#[test]
fn display_math_stays_display_in_any_container() {
    let (display, inline) = ("<math display=block><mi>x</mi></math>", "<math><mi>x</mi></math>");
    assert_markdown(&[
        (&format!("<ul><li>{display}<li>{inline}</ul>"), "- $$x$$\n- $x$"),
        (&format!("<blockquote>{display}</blockquote>"), "> $$x$$"),
        (&format!("<table><tr><th>a<tr><td>{display}</table>"), "| a |\n| --- |\n| $$x$$ |"),
    ]);
}

//! Formulas: TeX from the page, and MathML converted to TeX.

use pagepith::{Document, Extraction, Style};

use crate::{assert_output, assert_text, build_unfiltered_extractor};

/// Writes each block on a line, with its formulas between `«` and `»`.
fn mark_formulas(page: &Extraction) -> String {
    let lines = page.document().blocks().iter().map(|block| {
        let mut text = block.text().to_owned();
        let formulas: Vec<_> = block.spans().filter(|span| span.style == Style::Math).collect();
        for span in formulas.iter().rev() {
            text.insert(span.range.end, '»');
            text.insert(span.range.start, '«');
        }
        text
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_formulas(cases: &[(&str, &str)]) {
    assert_output(&build_unfiltered_extractor(), mark_formulas, cases);
}

fn annotate(tex: &str) -> String {
    format!(
        "<math><semantics><mi>z</mi><annotation encoding=application/x-tex>{tex}</annotation></semantics></math>"
    )
}

#[test]
fn mathml_is_converted_to_equivalent_tex() {
    let lines = include_str!("../../fixtures/math/formulas.tsv").lines().skip(1);
    let cases: Vec<_> = lines
        .map(|line| line.split_once('\t').unwrap())
        .map(|(mathml, tex)| (format!("<math>{mathml}</math>"), format!("«{tex}»")))
        .collect();
    assert_formulas(&cases.iter().map(|(html, tex)| (&**html, &**tex)).collect::<Vec<_>>());
}

#[test]
fn deep_mathml_keeps_its_tokens() {
    let fenced_table = "<mo>(</mo><mtable><mtr><mtd>";
    for (open, close) in [("<mrow>", ""), (fenced_table, "</mtd></mtr></mtable><mo>)</mo>")] {
        let page = format!("<math>{}<mn>42</mn>{}</math>", open.repeat(2000), close.repeat(2000));
        assert!(build_unfiltered_extractor().extract(&page, None).unwrap().text().contains("42"));
    }
}

#[test]
fn tex_source_is_unchanged_except_for_wrappers_and_comments() {
    assert_formulas(&[
        (
            &annotate(r"\begin{align*} a &amp;&lt; b_* \end{align*}"),
            r"«\begin{align*} a &< b_* \end{align*}»",
        ),
        (&annotate("a % first\n+ 5\\% \\\\% second\n+ b"), r"«a + 5\% \\ + b»"),
        (&annotate(r"{\displaystyle a+b}"), "«a+b»"),
        (&annotate(r"{\displaystyle a}+{b}"), r"«{\displaystyle a}+{b}»"),
        (&annotate(r"\documentclass{minimal}\begin{document}$$a$$\end{document}"), "«a»"),
        (&annotate(r"a\ "), "«a»"),
        (&annotate(" "), "«z»"),
        ("<script type=math/tex>% <![CDATA[\na < b %]]></script>", "«a < b»"),
        ("<script type=math/mml><math><msqrt><mi>a</mi></msqrt></math></script>", r"«\sqrt{a}»"),
        ("<div class=math>\\[a % note<br>+ b\\]</div>", "«a + b»"),
    ]);
}

#[test]
fn alttext_is_used_only_if_it_is_tex() {
    let cases = [
        (r"\tfrac ab", r"«\tfrac ab»"),
        ("", r"«\frac{a}{b}»"),
        ("a over b", r"«\frac{a}{b}»"),
        ("eq_1.gif", r"«\frac{a}{b}»"),
    ];
    for (alt_text, expected) in cases {
        let page = format!("<math alttext='{alt_text}'><mfrac><mi>a</mi><mi>b</mi></mfrac></math>");
        assert_formulas(&[(&page, expected)]);
    }
    assert_formulas(&[("<math alttext='x^2'></math>", "«x^2»")]);
}

#[test]
fn display_math_is_a_separate_block() {
    let formula = annotate("x");
    let display_formulas = [
        format!("<span class=katex-display><span class=katex>{formula}</span></span>"),
        format!("<mjx-container class=MathJax display=true>{formula}</mjx-container>"),
        format!("<span class='mwe-math-element mwe-math-element-block'>{formula}</span>"),
        "<span class='math display'>x_{}</span>".to_owned(),
        "<img class=latex alt='\\[x\\]' src=x.png>".to_owned(),
    ];
    for formula in display_formulas {
        let tex = if formula.contains("x_") { "x_{}" } else { "x" };
        assert_formulas(&[(&format!("a {formula} b"), &format!("a\n«{tex}»\nb"))]);
    }
    assert_formulas(&[
        (
            &format!("a <mjx-container class=MathJax display=false>{formula}</mjx-container>"),
            "a «x»",
        ),
        (&format!("<div class=math>{formula} <span>(3)</span></div>"), "«x» (3)"),
    ]);
}

#[test]
fn rendered_formulas_use_their_tex_attribute_or_url() {
    let formulas = [
        r"<span class=ztext-math data-tex='a+\pi'>a+π</span>",
        r"<span class=math data-latex='a+\pi'><svg></svg></span>",
        r"<img src=/f.png alt='$a+\pi$' width=20 height=12>",
        "<img src='https://example.org/latex.php?latex=a%2B%5Cpi&bg=fff'>",
        "<img src='https://example.org/equation?tex=a%2B%5Cpi' alt='[formula]'>",
        r"<img src='https://latex.example.org/svg.image?a+\pi'>",
    ];
    for formula in formulas {
        assert_formulas(&[(&format!("So {formula}."), r"So «a+\pi».")]);
    }
    assert_text(&[(
        "a <img src='/equation?id=3'> <span class=math data-math=true>b</span>",
        "a b",
    )]);
}

#[test]
fn formula_needs_no_class() {
    assert_formulas(&[
        ("a <span data-formula='r=2'><svg></svg></span> b", "a «r=2» b"),
        ("a<section data-formula='r=2'><svg></svg></section>b", "a\n«r=2»\nb"),
        ("a <svg data-tex='r=2'></svg> <img data-latex=s src=/s.png>", "a «r=2» «s»"),
        ("<svg aria-labelledby=MathJax-SVG-1-Title><title>r=2</title></svg>", "«r=2»"),
        ("<span data-formula='=SUM(A1:A3)'>42</span>", "42"),
        (
            "<m:math><m:mmultiscripts><m:mi>C</m:mi><m:mprescripts/><m:none/><m:mn>14</m:mn></m:mmultiscripts></m:math>",
            "«{}^{14}C»",
        ),
    ]);
}

#[test]
fn delimited_tex_is_math_only_if_the_page_loads_a_renderer() {
    let loader = "<script src=/mathjax/tex-chtml.js></script>";
    let configuration = "<script>MathJax = {tex: {inlineMath: [['$', '$']]}}</script>";
    assert_formulas(&[
        (r"<p>So \(a_1\) and $$b$$", r"So \(a_1\) and $$b$$"),
        (&format!(r"{loader}<p>So \(a_1\), $b$ and \[c\] hold."), "So «a_1», $b$ and\n«c»\nhold."),
        (&format!(r"{loader}<p>$$a \\<br>b$$</p><p>\(open"), "«a \\\\ b»\n\\(open"),
        (&format!(r"{loader}<p><code>\(a\)</code><pre>\(b\)</pre>"), "\\(a\\)\n\\(b\\)"),
        (&format!(r"{configuration}<p>If $x$ costs $5 or $6"), "If «x» costs $5 or $6"),
        (&format!(r"{loader}<p class=math>\(a\) or \(b\)"), "«a» or «b»"),
    ]);
    let document = Document::parse(&format!(r"{loader}<h2>\(a\) \[b\]</h2>")).unwrap();
    let styles: Vec<_> = document.blocks()[0].spans().map(|span| span.style).collect();
    assert_eq!(styles, [Style::Math, Style::Display, Style::Math]);
    let page = format!(r"{loader}<p>\(a\) is <a href=/c>b \[c\] d</a> <b>e</b>");
    let html = build_unfiltered_extractor().extract(&page, None).unwrap().html();
    assert!(html.contains(r#"\(a\) is <a href="/c">b</a></p>"#), "{html}");
    assert!(html.contains(r#"<p><a href="/c">d</a> <strong>e</strong></p>"#), "{html}");
}

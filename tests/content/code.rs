//! Code blocks from syntax highlighters, and formulas from math renderers.

use crate::assert_markdown;

#[test]
fn code_blocks_preserve_lines_and_omit_line_numbers() {
    let pages = [
        "<pre>\nif a:\n\n  b\n</pre>",
        "<pre>if a:\r\n\r\n  b</pre>",
        "<pre>if a:<br><br>&nbsp;&nbsp;b</pre>",
        "<pre><span class=k>if</span> <a href=a>a</a>:\n\n<span>  </span>b</pre>",
        "<pre><span class=line>if a:</span>\n<span class=line></span>\n<span class=line>  b</span></pre>",
        "<pre><span class=line>if a:</span><span class=line></span><span class=line>  b</span></pre>",
        "<pre><span class=token-line>if a:<br></span><span class=token-line><br></span><span class=token-line>  b<br></span></pre>",
        "<pre><div class=token-line>if a:</div><div class=token-line><span></span></div><div class=token-line>  b</div></pre>",
        "<pre><div>if a:</div>\n<div><br></div>\n<div>  b</div></pre>",
        "<pre><ol class=linenums><li>if a:<li>&nbsp;<li>  b</ol></pre>",
        "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>\n<span class=linenos>3</span>  b</pre>",
        "<pre><span class=line><span class=ln>1</span><span class=cl>if a:\n</span></span><span class=line>\
         <span class=ln>2</span><span class=cl>\n</span></span><span class=line><span class=ln>3</span>  b</span></pre>",
        "<pre><span style='user-select:none'>1</span>if a:\n\n<span style='-webkit-user-select:none'>3</span>  b</pre>",
        "<pre class=line-numbers><code>if a:\n\n  b<span class=line-numbers-rows><span></span></span></code></pre>",
        "<table><tr><td class=linenos><pre>1\n2\n3</pre></td>\n<td class=code><pre>if a:\n\n  b</pre></table>",
        "<table class=lntable><tr><td class=lntd><pre><code>1\n2\n3</code></pre><td class=lntd><pre>if a:\n\n  b</pre></table>",
        "<pre><code><table><tr><td class=rouge-gutter><pre>1\n2</pre><td><pre>if a:\n\n  b</pre></table></code></pre>",
        "<table>\n <tr>\n  <td class='blob-num js-line-number'></td>\n  <td class=blob-code>if a:</td>\n </tr>\n \
         <tr><td class=blob-num></td><td class=blob-code>\n</td></tr>\n <tr><td class=blob-num></td><td class=blob-code>  b</td></tr></table>",
        "<table><tr><td class=gutter><div class='line number1'>1</div><td class=code><div><div class='line number1'>\
         <code>if</code> <code>a:</code></div><div class=line>&nbsp;</div><div class=line><code>&nbsp;&nbsp;b</code></div></div></table>",
        "<div style='font-family:monospace;white-space:pre'><div>if a:</div><br><div>  b</div></div>",
        "<div class=cm-content><div class=cm-line>if a:</div><div class=cm-line><br></div><div class=cm-line>  b</div></div>",
        "<div aria-hidden=true>1<br>2<br>3</div><pre>if a:\n\n  b</pre><div role=button>Copy</div>",
        "<table><tr><th class=lineno>1<td>if a:<tr><th class=lineno>2<td><tr><th class=lineno>3<td>  b</table>",
        "<p><code>if a:<br><br>&nbsp;&nbsp;b</code></p>",
        "<pre><button>Copy</button><code>if a:\n\n  b</code><span class=copy-code>Copied!</span></pre>",
        "<div><button><svg></svg>Copy code</button><pre>if a:\n\n  b</pre><a class=btn-clipboard>Copy</a></div>",
        "<pre><div><div>python<button>Copy</button></div><div><code>if a:\n\n  b</code></div></div></pre>",
    ];
    let expected_outputs = pages.map(|page| {
        let blank_line = if page.contains("&nbsp;<") { " " } else { "" };
        format!("```\nif a:\n{blank_line}\n  b\n```")
    });
    assert_markdown(
        &pages
            .iter()
            .zip(&expected_outputs)
            .map(|(page, expected)| (*page, &**expected))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn code_text_is_preserved_verbatim() {
    assert_markdown(&[
        ("<pre>  a\tb &lt;c&gt; *d*</pre>", "```\n  a\tb <c> *d*\n```"),
        ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
        (
            "<pre><span class='token number'>1</span>\n<span class=hljs-number>2</span></pre>",
            "```\n1\n2\n```",
        ),
        (
            "<pre><span class=a>x </span><span class='comment line'>// y</span></pre>",
            "```\nx // y\n```",
        ),
        (
            "<pre><span class=fn>copy</span>(<span class=tooltip>a</span>)</pre>",
            "```\ncopy(a)\n```",
        ),
        ("<p>a</p><pre> \n </pre>", "a"),
        ("<p><code>a\nb</code> <em>c</em></p>", "`a b` *c*"),
        ("<code><a href=/f>f()</a></code>", "[`f()`](https://example.com/f)"),
    ]);
}

#[test]
fn code_language_is_detected_from_highlighter_attributes() {
    let pages = [
        "<pre><code class='hljs language-Python'>a</code></pre>",
        "<pre><code class='hljs python'>a</code></pre>",
        "<pre class='prettyprint lang-python'>a</pre>",
        "<pre class='brush: python; gutter: false'>a</pre>",
        "<pre class='sourceCode python'>a</pre>",
        "<pre class='src src-python'>a</pre>",
        "<pre lang=python>a</pre>",
        "<pre data-language=python>a</pre>",
        "<div class='highlight-python notranslate'><div class=highlight><pre>a</pre></div></div>",
        "<div class='highlight highlight-source-python'><pre>a</pre></div>",
        "<div class='mw-highlight mw-highlight-lang-python'><pre>a</pre></div>",
        "<figure class='highlight python'><table><tr><td class=gutter><pre>1</pre><td><pre>a</pre></table></figure>",
        "<div class=language-python><button class=copy></button><span class=lang>python</span><pre>a</pre></div>",
    ];
    assert_markdown(&pages.map(|page| (page, "```python\na\n```")));
    let pages = [
        "<div class=lang-en><pre lang=de>a</pre></div>",
        "<div class=highlight-box><pre class=language-none>a</pre></div>",
        "<pre data-lang='a`b'>a</pre>",
    ];
    assert_markdown(&pages.map(|page| (page, "```\na\n```")));
}

#[test]
fn formulas_are_emitted_once_as_tex() {
    let annotated_mathml = "<semantics><mi>x</mi><annotation encoding=application/x-tex>x^{2}</annotation></semantics>";
    let mathml = "<math><msup><mi>x</mi><mn>2</mn></msup></math>";
    let formulas = [
        mathml,
        &format!("<math>{annotated_mathml}</math>"),
        &format!(
            "<span class=katex><span class=katex-mathml><math>{annotated_mathml}</math></span><span class=katex-html aria-hidden=true>x2</span></span>"
        ),
        &format!(
            "<mjx-container class=MathJax><mjx-math aria-hidden=true>x2</mjx-math><mjx-assistive-mml>{mathml}</mjx-assistive-mml></mjx-container>"
        ),
        "<mjx-container class=MathJax><mjx-math data-latex='x^{2}' aria-hidden=true><mjx-c></mjx-c></mjx-math></mjx-container>",
        "<span class=MathJax_Preview>x2</span><span class=MathJax><nobr>x2</nobr></span><script type=math/tex>x^{2}</script>",
        "<span class=mwe-math-element><span style=display:none><math alttext='{\\displaystyle x^{2}}'><mi>x</mi></math></span><img src=x.svg alt=x2></span>",
        "<span class='math inline'>\\(x^{2}\\)</span>",
        &format!("{mathml}<img class=mwe-math-fallback-image-inline src=x.svg alt=x^2>"),
        "<span class=math>x^{2}</span>",
        "<img class=latex src=latex.php alt='x^{2}'>",
    ];
    for formula in formulas {
        assert_markdown(&[(&format!("<p>So {formula}, then.</p>"), "So $x^{2}$, then.")]);
    }
    assert_markdown(&[
        (
            "<p>So <math display=block><mfrac><mn>1</mn><mn>2</mn></mfrac></math> then</p>",
            "So\n\n$$\\frac{1}{2}$$\n\nthen",
        ),
        ("<div class=math>\\[a_i &lt; b\\]</div>", "$$a_i < b$$"),
        ("<script type='math/tex; mode=display'>a+b</script>", "$$a+b$$"),
        (
            "<p>So <span class=katex><span class=katex-html aria-hidden=true>x</span></span></p>",
            "So x",
        ),
        ("So <math><mi>x</mi></math><math><mi>y</mi></math>", "So $x$ $y$"),
        ("<div class=math-lesson><p>Add <math><mi>x</mi></math>.</p></div>", "Add $x$."),
        ("<img class=latex-gloves src=/g.png alt=Gloves>", "![Gloves](https://example.com/g.png)"),
    ]);
}

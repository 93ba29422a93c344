//! The TeX equivalents of MathML's characters, accents, fonts and function names.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::tex::append_tex;

/// Whitespace-separated entries, each a character followed by its TeX in math mode.
const SYMBOLS: &str = r#"
    %\% #\# &\& $\$ _\_ {\{ }\} \\backslash ^\wedge ~\sim `\grave{} "''
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota
    κ\kappa ϰ\varkappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma
    ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta ∆\Delta Θ\Theta
    Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    −- ‐- –- ±\pm ∓\mp ×\times ÷\div ⋅\cdot ·\cdot ∗* ∘\circ ∙\bullet •\bullet ⋆\star ⁄/ ∕/
    ⊕\oplus ⊖\ominus ⊗\otimes ⊙\odot ∧\wedge ∨\vee ∩\cap ∪\cup ∖\setminus †\dagger ‡\ddagger
    ≤\leq ≥\geq ⩽\leqslant ⩾\geqslant ≠\neq ≈\approx ≡\equiv ∼\sim ≃\simeq ≅\cong ∝\propto ≪\ll
    ≫\gg ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≲\lesssim ≳\gtrsim ≐\doteq ≜\triangleq ≔:= ∶: ∈\in
    ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ⊊\subsetneq ⊥\perp ⟂\perp ⊤\top ∣\mid
    ∤\nmid ∥\parallel ⊢\vdash ⊨\models
    →\rightarrow ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto
    ⟶\longrightarrow ⟵\longleftarrow ⟷\longleftrightarrow ⟹\Longrightarrow ⟸\Longleftarrow
    ⟺\Longleftrightarrow ↑\uparrow ↓\downarrow ↪\hookrightarrow ⇌\rightleftharpoons
    ∑\sum ∏\prod ∐\coprod ∫\int ∬\iint ∭\iiint ∮\oint ⋃\bigcup ⋂\bigcap ⋁\bigvee ⋀\bigwedge
    ⨁\bigoplus ⨂\bigotimes
    ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ‖\|
    ∞\infty ∂\partial ∇\nabla ∀\forall ∃\exists ∄\nexists ¬\neg ∅\emptyset ∠\angle △\triangle
    □\square √\surd ∴\therefore ∵\because …\ldots ⋯\cdots ⋮\vdots ⋱\ddots ′' ’' ″'' ‴'''
    °{}^{\circ} ℏ\hbar ℓ\ell ℘\wp ℜ\Re ℑ\Im ℵ\aleph ı\imath ⅆ\mathrm{d} ⅇ\mathrm{e} ⅈ\mathrm{i}
    ℎh ℂ\mathbb{C} ℍ\mathbb{H} ℕ\mathbb{N} ℙ\mathbb{P} ℚ\mathbb{Q} ℝ\mathbb{R} ℤ\mathbb{Z}
    ℬ\mathcal{B} ℰ\mathcal{E} ℱ\mathcal{F} ℋ\mathcal{H} ℐ\mathcal{I} ℒ\mathcal{L} ℳ\mathcal{M}
    ℛ\mathcal{R}"#;

/// The functions that TeX has a command for.
const FUNCTION_NAMES: &str = "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd \
    hom inf ker lg lim liminf limsup ln log max min Pr sec sin sinh sup tan tanh";

/// The font command of each Latin alphabet in Unicode's Mathematical Alphanumeric Symbols.
const ALPHABET_COMMANDS: [&str; 13] = [
    "\\mathbf",
    "",
    "\\boldsymbol",
    "\\mathcal",
    "\\mathcal",
    "\\mathfrak",
    "\\mathbb",
    "\\mathfrak",
    "\\mathsf",
    "\\mathsf",
    "\\mathsf",
    "\\mathsf",
    "\\mathtt",
];

fn lookup_symbol(c: char) -> Option<&'static str> {
    static TABLE: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
        let entries = SYMBOLS.split_whitespace().map(str::chars);
        entries.filter_map(|mut chars| Some((chars.next()?, chars.as_str()))).collect()
    });
    TABLE.get(&c).copied()
}

/// Whether `c` is an invisible operator, such as function application.
pub(super) fn is_invisible_operator(c: char) -> bool {
    ('\u{2061}'..='\u{2064}').contains(&c)
}

/// Converts `text` to TeX for math mode.
pub(super) fn escape_math(text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars().filter(|c| !is_invisible_operator(*c)) {
        let alphabet_index = (c as usize).wrapping_sub(0x1D400);
        let symbol = match c {
            ' ' => "\\ ".to_owned(),
            '\u{2329}' | '\u{3008}' => "\\langle".to_owned(),
            '\u{232A}' | '\u{3009}' => "\\rangle".to_owned(),
            _ if alphabet_index < ALPHABET_COMMANDS.len() * 52 => {
                let letter = ('A'..='Z').chain('a'..='z').nth(alphabet_index % 52).unwrap_or(c);
                match ALPHABET_COMMANDS[alphabet_index / 52] {
                    "" => letter.to_string(),
                    command => format!("{command}{{{letter}}}"),
                }
            }
            _ => lookup_symbol(c).map_or_else(|| c.to_string(), str::to_owned),
        };
        append_tex(&mut tex, &symbol);
    }
    tex
}

/// Converts `text` to the argument of `\text`.
pub(super) fn escape_text(text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars().filter(|c| !is_invisible_operator(*c)) {
        match c {
            '%' | '#' | '&' | '$' | '_' | '{' | '}' => tex.extend(['\\', c]),
            '\\' => tex.push_str("\\textbackslash{}"),
            '^' => tex.push_str("\\textasciicircum{}"),
            '~' => tex.push_str("\\textasciitilde{}"),
            _ => tex.push(c),
        }
    }
    tex
}

pub(super) fn is_function_name(name: &str) -> bool {
    FUNCTION_NAMES.split(' ').any(|function| function == name)
}

/// Returns the font command for the `mathvariant` value `variant`.
pub(super) fn get_font_command(variant: &str) -> Option<&'static str> {
    Some(match variant {
        "normal" => "\\mathrm",
        "bold" => "\\mathbf",
        "bold-italic" => "\\boldsymbol",
        "double-struck" => "\\mathbb",
        "script" | "bold-script" => "\\mathcal",
        "fraktur" | "bold-fraktur" => "\\mathfrak",
        "monospace" => "\\mathtt",
        _ if variant.contains("sans-serif") => "\\mathsf",
        _ => return None,
    })
}

/// Returns the commands for `accent` above a single symbol, and above a wider base.
pub(super) fn get_over_accent(accent: &str) -> Option<(&'static str, &'static str)> {
    Some(match accent {
        "^" | "ˆ" | "\u{302}" => ("\\hat", "\\widehat"),
        "~" | "˜" | "∼" | "\u{303}" => ("\\tilde", "\\widetilde"),
        "¯" | "ˉ" | "‾" | "―" | "_" | "-" | "−" | "\u{304}" | "\u{305}" => {
            ("\\bar", "\\overline")
        }
        "→" | "⇀" | "\u{20D7}" => ("\\vec", "\\overrightarrow"),
        "←" | "\u{20D6}" => ("\\overleftarrow", "\\overleftarrow"),
        "↔" | "\u{20E1}" => ("\\overleftrightarrow", "\\overleftrightarrow"),
        "˙" | "." | "·" | "⋅" | "\u{307}" => ("\\dot", "\\dot"),
        "¨" | ".." | "\u{308}" => ("\\ddot", "\\ddot"),
        "\u{20DB}" | "..." => ("\\dddot", "\\dddot"),
        "ˇ" | "\u{30C}" => ("\\check", "\\check"),
        "˘" | "\u{306}" => ("\\breve", "\\breve"),
        "´" | "ˊ" | "\u{301}" => ("\\acute", "\\acute"),
        "`" | "ˋ" | "\u{300}" => ("\\grave", "\\grave"),
        "˚" | "\u{30A}" => ("\\mathring", "\\mathring"),
        "⏞" | "︷" => ("\\overbrace", "\\overbrace"),
        _ => return None,
    })
}

/// Returns the command for `accent` below a base.
pub(super) fn get_under_accent(accent: &str) -> Option<&'static str> {
    Some(match accent {
        "_" | "¯" | "‾" | "―" | "\u{332}" => "\\underline",
        "⏟" | "︸" => "\\underbrace",
        "→" => "\\underrightarrow",
        "←" => "\\underleftarrow",
        _ => return None,
    })
}

/// Returns the infix operator for the content MathML element `name`.
pub(super) fn get_content_operator(name: &str) -> Option<&'static str> {
    Some(match name {
        "plus" => "+",
        "minus" => "-",
        "times" => "\\cdot",
        "eq" => "=",
        "neq" => "\\neq",
        "lt" => "<",
        "gt" => ">",
        "leq" => "\\leq",
        "geq" => "\\geq",
        "approx" => "\\approx",
        "in" => "\\in",
        _ => return None,
    })
}

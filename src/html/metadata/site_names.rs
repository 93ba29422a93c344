//! Matches text against a site's names, ignoring case and punctuation.

/// The maximum number of characters compared.
const MAX_CHARS: usize = 400;

/// The comparison keys of a site's declared names and host labels.
pub(super) struct SiteNames(Vec<String>);

impl SiteNames {
    pub fn new(names: &[String], host: Option<&str>) -> Self {
        let host = host.map(|host| host.trim_start_matches("www."));
        let labels =
            host.into_iter().flat_map(|host| host.rsplit('.').skip(1).take(3).chain([host]));
        let names = names.iter().map(String::as_str).chain(labels.filter(|label| label.len() > 2));
        Self(names.map(to_comparison_key).filter(|name| !name.is_empty()).collect())
    }

    pub fn is_exact_match(&self, text: &str) -> bool {
        // Most texts differ from every name in their first letter.
        let first = text.bytes().next().filter(u8::is_ascii_alphanumeric);
        let may_match =
            |name: &String| first.is_none_or(|it| name.as_bytes()[0] == it.to_ascii_lowercase());
        self.0.iter().any(may_match) && self.matches_any(text, |text, name| text == name)
    }

    /// Whether `text` equals a site name, apart from a short affix such as "blog".
    pub fn is_fuzzy_match(&self, text: &str) -> bool {
        self.matches_any(text, |text, name| {
            let (short, long) = if name.len() < text.len() { (name, text) } else { (text, name) };
            short == long
                || short.len() >= 4 && long.len() <= short.len() + 14 && long.contains(short)
        })
    }

    /// Whether `text` is a prefix of a site name, or a site name with a short suffix.
    pub fn is_prefix_match(&self, text: &str) -> bool {
        self.matches_any(text, |text, name| {
            (4..=20).contains(&text.len()) && name.starts_with(text)
                || text.strip_prefix(name).is_some_and(|suffix| suffix.len() <= 4)
        })
    }

    fn matches_any(&self, text: &str, matches: impl Fn(&str, &str) -> bool) -> bool {
        let text = to_comparison_key(text);
        self.0.iter().any(|name| matches(&text, name))
    }
}

/// Returns the letters and digits of `text` in lower case.
pub(super) fn to_comparison_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len().min(MAX_CHARS));
    for c in text.chars().take(MAX_CHARS) {
        if c.is_ascii_alphanumeric() {
            key.push(c.to_ascii_lowercase());
        } else if matches!(c, '\u{4E00}'..='\u{9FFF}') {
            // Han characters have no case, and the Unicode lookups are slow.
            key.push(c);
        } else if !c.is_ascii() && c.is_alphanumeric() {
            key.extend(c.to_lowercase());
        }
    }
    key
}

//! Classifies the members of an object by the words of their keys.

/// Only this prefix of a key is classified. GraphQL caches append the arguments of a field.
const MAX_KEY_BYTES: usize = 64;

/// What a member contributes to the content, in the order in which members are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Title,
    /// Text that precedes the body, such as a standfirst.
    Summary,
    Body,
    /// An array whose strings are list items.
    List,
    /// Content only if it is long prose, or has content among its descendants.
    Unknown,
    Comments,
    /// Data about the content, or a shortened copy of it.
    Metadata,
    /// Other pages, other languages or the user interface. Never searched for the content.
    Unrelated,
}

pub(super) fn classify_key(key: &str) -> Role {
    // In any other position, `next` is the name of the framework.
    if key.starts_with("next") {
        return Role::Unrelated;
    }
    let mut buffer = [0; 2 * MAX_KEY_BYTES];
    let (mut role, mut has_metadata_word) = (Role::Unknown, false);
    for word in split_key(key, &mut buffer) {
        match classify_word(word) {
            Role::Unrelated => return Role::Unrelated,
            Role::Metadata => has_metadata_word = true,
            // In `titleHtml` and `commentsList`, the last word names only the format.
            Role::Body | Role::List
                if matches!(role, Role::Title | Role::Summary | Role::Comments) => {}
            Role::Unknown if is_format_word(word) => {}
            word_role => role = word_role,
        }
    }
    if has_metadata_word { Role::Metadata } else { role }
}

/// Yields the lower-case words of a key in camel case, snake case or kebab case.
fn split_key<'b>(
    key: &str,
    buffer: &'b mut [u8; 2 * MAX_KEY_BYTES],
) -> impl Iterator<Item = &'b [u8]> {
    let (mut length, mut follows_lowercase) = (0, false);
    // A colon separates the type from the ID in a cache key, and a slash starts a path.
    for byte in
        key.bytes().take(MAX_KEY_BYTES).take_while(|byte| !matches!(byte, b'(' | b':' | b'/'))
    {
        length += usize::from(follows_lowercase && byte.is_ascii_uppercase());
        buffer[length] = if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { 0 };
        (length, follows_lowercase) = (length + 1, byte.is_ascii_lowercase());
    }
    // A key with more words is a slug or a sentence, not a field name.
    let words = buffer[..length].split(|byte| *byte == 0).filter(|word| !word.is_empty());
    let word_count = if words.clone().count() <= 4 { 4 } else { 0 };
    words.take(word_count)
}

fn is_format_word(word: &[u8]) -> bool {
    matches!(word, b"json" | b"data" | b"source" | b"string" | b"formatted" | b"full" | b"long")
}

fn classify_word(word: &[u8]) -> Role {
    match word {
        b"title" | b"headline" | b"headlines" | b"heading" | b"subheading" | b"subhead"
        | b"subject" | b"hed" => Role::Title,
        b"description" | b"summary" | b"lead" | b"lede" | b"intro" | b"introduction"
        | b"standfirst" | b"dek" | b"subtitle" | b"abstract" | b"question" => Role::Summary,
        b"body" | b"content" | b"contents" | b"html" | b"text" | b"richtext" | b"cooked"
        | b"markdown" | b"md" | b"markup" | b"rendered" | b"raw" | b"blocks" | b"paragraph"
        | b"paragraphs" | b"sections" | b"chapters" | b"slides" | b"elements" | b"copy"
        | b"answer" | b"message" | b"quote" | b"processed" => Role::Body,
        b"ingredients" | b"instructions" | b"steps" | b"directions" | b"features" | b"bullets"
        | b"highlights" => Role::List,
        b"comments" => Role::Comments,
        b"seo" | b"meta" | b"metadata" | b"og" | b"twitter" | b"social" | b"share" | b"schema"
        | b"ld" | b"jsonld" | b"structured" | b"excerpt" | b"teaser" | b"snippet" | b"blurb"
        | b"preview" | b"author" | b"authors" | b"byline" | b"bio" | b"user" | b"users"
        | b"creator" | b"contributors" | b"participants" | b"signature" | b"category"
        | b"categories" | b"tags" | b"taxonomy" | b"keywords" | b"image" | b"images"
        | b"thumbnail" | b"alt" | b"caption" | b"credit" | b"css" | b"style" | b"styles"
        | b"script" | b"scripts" | b"compiled" | b"toc" | b"head" | b"breadcrumb"
        | b"breadcrumbs" | b"settings" | b"config" | b"site" | b"label" | b"button" | b"cta"
        | b"link" | b"links" | b"parent" | b"revisions" | b"tracking" | b"analytics" | b"error"
        | b"loading" | b"found" | b"forbidden" | b"unauthorized" | b"fallback" => Role::Metadata,
        b"related" | b"recommended" | b"recommendations" | b"recommend" | b"suggested"
        | b"similar" | b"popular" | b"trending" | b"latest" | b"recent" | b"more" | b"most"
        | b"other" | b"previous" | b"prev" | b"recirc" | b"teasers" | b"translations"
        | b"localizations" | b"alternates" | b"i18n" | b"i18next" | b"intl" | b"locales"
        | b"dictionary" | b"strings" | b"labels" | b"menu" | b"menus" | b"nav" | b"navigation"
        | b"footer" | b"sidebar" | b"consent" | b"cookie" | b"cookies" | b"gdpr" | b"privacy"
        | b"terms" | b"legal" | b"newsletter" | b"paywall" | b"promo" | b"banner" | b"modal"
        | b"popup" | b"ad" | b"ads" | b"advert" | b"emoji" => Role::Unrelated,
        _ => Role::Unknown,
    }
}

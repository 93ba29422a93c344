//! The part of a page's source that its content was read from.

use crate::util::string_enum;

string_enum! {
    /// Where a page's content was read from. In an HTML page, every source but the first is a
    /// fallback for visible markup that lacks the content.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum ContentSource {
        /// Visible markup, including collapsed panels.
        #[default]
        Markup = "markup",
        /// Markup that is hidden until a script has run.
        HiddenMarkup = "hidden-markup",
        /// A `noscript` element.
        Noscript = "noscript",
        /// The `articleBody` of a JSON-LD item.
        JsonLd = "json-ld",
        /// JSON from which a JavaScript framework renders the page.
        FrameworkState = "framework-state",
        /// An input without markup.
        PlainText = "plain-text",
    }
}

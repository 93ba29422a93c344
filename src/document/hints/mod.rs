//! Semantic hints derived from class names and ids, based on common naming conventions.

mod keywords;
mod parser;

pub(super) use self::parser::parse_names;

bitflags::bitflags! {
    /// Hints from an element's class names and id, excluding those of its ancestors.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Hints: u64 {
        const HIDDEN = 1 << 0;
        /// Never visible: screen reader labels, icon ligatures, edit links.
        const OFFSCREEN = 1 << 1;
        const ICON = 1 << 2;
        const HOVER_CARD = 1 << 3;
        /// Tabs, accordions and other content that expands on click.
        const COLLAPSED = 1 << 4;
        const GUTTER = 1 << 5;
        const FORMULA = 1 << 6;
        const COMMENTS = 1 << 7;
        const CONSENT = 1 << 8;
        const FILTER = 1 << 9;
        const SIDEBAR = 1 << 10;
        const BOILERPLATE = 1 << 11;
        const RELATED = 1 << 12;
        const ADVERT = 1 << 13;
        /// An article body.
        const BODY = 1 << 14;
        const AUTHOR = 1 << 15;
        const DATE = 1 << 16;
        const CAPTION = 1 << 17;
        const PURCHASE = 1 << 18;
        const MENU = 1 << 19;
        const PROMOTION = 1 << 20;
        const FOOTER = 1 << 21;
        /// One line of highlighted code.
        const LINE = 1 << 22;
        /// A "show more" control, or the content that it expands.
        const MORE = 1 << 23;
        /// `display: block`, regardless of the tag.
        const BLOCK = 1 << 24;
        /// `display: inline`, regardless of the tag.
        const INLINE = 1 << 25;
        /// Newlines in the source are rendered as line breaks.
        const PRESERVES_NEWLINES = 1 << 26;
        /// Visible only on narrow viewports.
        const NARROW_ONLY = 1 << 27;
        /// A status message that a script displays on an event.
        const NOTICE = 1 << 28;
        const COPY = 1 << 29;
        const PERMALINK = 1 << 30;
        /// A note that is inline in the source and rendered in the margin.
        const SIDE_NOTE = 1 << 31;
        const EMOJI = 1 << 32;
        const POPUP = 1 << 33;
        /// The name denotes a control for a component, not the component: `comment-count`.
        const TRIGGER = 1 << 34;
        /// The lines of a code editor, which are not in a `pre`.
        const EDITOR = 1 << 35;
        /// A modal or popup.
        const OVERLAY = 1 << 36;
        const DISCLAIMER = 1 << 37;
        const SIGNATURE = 1 << 38;
        /// A comment thread or its form. The singular `comment` may denote a source code comment.
        const THREAD = 1 << 39;
        /// A navigation menu. Unlike `MENU`, it never matches a restaurant's menu.
        const NAVIGATION = 1 << 40;
        const FOOTNOTE = 1 << 41;
        /// An admonition, or a box of key facts.
        const CALLOUT = 1 << 50;
        /// The ingredients or instructions of a recipe.
        const INGREDIENTS = 1 << 51;
        /// Unlike `CAPTION`, it never matches `credit-card`.
        const IMAGE_CAPTION = 1 << 52;
        /// `text-decoration: line-through`.
        const STRUCK = 1 << 57;
        /// `visibility: hidden`: the element is hidden but keeps its box.
        const KEEPS_BOX = 1 << 58;

        // These flags apply only in combination with another word of the same name.
        const IMAGE = 1 << 42;
        const NUMBER = 1 << 43;
        const ARTICLE = 1 << 44;
        const CONTENT = 1 << 45;
        const PANEL = 1 << 46;
        /// As the first word, it marks the name as a state modifier: `has-sidebar`.
        const STATE = 1 << 47;
        /// The word may be the second word of an entry in `OFFSCREEN_PAIRS`.
        const PAIR_SUFFIX = 1 << 48;
        /// The name is an entry in `OFFSCREEN_PAIRS`.
        const OFFSCREEN_PAIR = 1 << 49;
        /// The type of an admonition, such as `tip`.
        const ADMONITION_TYPE = 1 << 53;
        const BOX = 1 << 54;
        const RECIPE = 1 << 55;
        const STEPS = 1 << 56;
    }
}

impl Hints {
    /// Parses a whitespace-separated list of names, such as a `class` attribute.
    pub fn from_names(names: &str) -> Self {
        parse_names(names, |_| ())
    }
}

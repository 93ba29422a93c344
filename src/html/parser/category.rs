//! Categories of elements by their behavior in tree construction.

use crate::document::Tag;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Category {
    /// A block that also ends a list item's search for an open list item.
    Section,
    /// Closes an open paragraph.
    Block,
    Paragraph,
    Heading,
    /// Closes an open paragraph and the previous list item.
    Item,
    /// Closes an open paragraph, unless it is ignored inside another form.
    Form,
    /// Closes an open paragraph, and has no content.
    Rule,
    /// Has no special rule: its tags open and close it.
    Inline,
    /// Is reconstructed in later blocks until its end tag.
    Formatting,
    /// A formatting element that closes the previous link.
    Link,
    NoBreak,
    Button,
    /// Inserts a marker, so that outer formatting elements are not reconstructed inside it.
    Object,
    /// Has no content.
    Void,
    /// Contains raw text up to its end tag.
    Raw,
    Svg,
    Head,
    /// Its content uses the "in body" insertion mode.
    Flow,
    Table,
    Select,
    /// Contains table rows.
    TableSection,
    /// Contains table cells.
    TableRow,
    /// Its content uses another insertion mode, or is foreign content.
    SpecialMode,
    #[default]
    Other,
}

impl Category {
    pub fn from_tag(tag: Tag, name: &str) -> Self {
        use Tag::*;
        match tag {
            Article | Aside | Blockquote | Center | Details | Dir | Dl | Fieldset | Figcaption
            | Figure | Footer | Header | Hgroup | Main | Menu | Nav | Ol | Section | Summary
            | Ul => Self::Section,
            Address | Dialog | Div => Self::Block,
            Form => Self::Form,
            Hr => Self::Rule,
            P => Self::Paragraph,
            H1 | H2 | H3 | H4 | H5 | H6 => Self::Heading,
            Li | Dd | Dt => Self::Item,
            Abbr | Bdi | Cite | Del | Ins | Kbd | Label | Mark | Picture | Q | Span | Sub | Sup
            | Time | Var | Video | Audio | Bdo | Canvas | Data | Dfn | Legend | Map | Meter
            | Progress | Samp => Self::Inline,
            B | Big | Code | Em | Font | I | S | Small | Strike | Strong | Tt | U => {
                Self::Formatting
            }
            A => Self::Link,
            Nobr => Self::NoBreak,
            Button => Self::Button,
            Marquee | Object => Self::Object,
            Other if name == "applet" => Self::Object,
            Base | Br | Embed | Img | Input | Link | Meta | Source | Wbr => Self::Void,
            Iframe | Noscript | Script | Style => Self::Raw,
            Svg => Self::Svg,
            Head => Self::Head,
            Body | Caption | Td | Th => Self::Flow,
            Tbody | Tfoot | Thead => Self::TableSection,
            Tr => Self::TableRow,
            Table => Self::Table,
            Select => Self::Select,
            Colgroup | Frameset | Option | Template => Self::SpecialMode,
            Other if name.contains(['-', ':']) => Self::Inline,
            _ => Self::Other,
        }
    }

    #[inline]
    pub fn is_formatting(self) -> bool {
        matches!(self, Self::Formatting | Self::Link | Self::NoBreak)
    }

    /// Whether the tree builder handles the tokens inside the element.
    #[inline]
    pub fn has_special_mode(self) -> bool {
        matches!(self, Self::Select | Self::SpecialMode)
    }

    /// False for void elements, and for `svg`, where `<tag/>` is standard syntax.
    #[inline]
    pub fn has_html_content(self) -> bool {
        !matches!(self, Self::Void | Self::Rule | Self::Svg)
    }

    /// The greatest category that ends this element's search for an open paragraph.
    #[inline]
    pub fn paragraph_scope_boundary(self) -> Option<Self> {
        match self {
            Self::Section | Self::Block | Self::Paragraph | Self::Heading => Some(Self::Block),
            Self::Item => Some(Self::Section),
            _ => None,
        }
    }
}

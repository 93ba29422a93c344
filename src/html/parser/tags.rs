//! Tag names and proxy attributes for html5ever's tree builder, created without allocation.

use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, QualName, local_name, ns};

use super::category::Category;
use super::insertion_point::{InsertionPoint, Precondition, Transition};
use super::text;
use super::tree::{ElementName, NamespaceKind, Tree};
use crate::document::Tag;

/// Common SVG elements that have no special rule, with the capitals that the standard restores.
#[rustfmt::skip]
const SVG_NAMES: &[&str] = &[
    "path", "g", "use", "circle", "ellipse", "rect", "line", "polygon", "polyline", "defs", "stop",
    "symbol", "mask", "text", "tspan", "filter", "pattern", "image", "style", "animate", "clipPath",
    "linearGradient", "radialGradient", "feBlend", "feColorMatrix", "feComposite", "feFlood",
    "feGaussianBlur", "feOffset", "title", "desc",
];

/// What follows a start tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Markup,
    Void,
    /// SVG markup, unless the tag is self-closing.
    Foreign,
    /// Raw text, or markup whose leading newline is dropped.
    Special,
}

/// What the fast path needs to open an element.
#[derive(Clone, Copy)]
pub(super) struct ElementType {
    pub name: ElementName,
    pub content: Content,
    pub transition: Transition,
}

impl ElementType {
    pub fn from_tag(tag: Tag) -> Self {
        Self::new(ElementName::html(tag), Category::from_tag(tag, tag.name()))
    }

    fn new(mut name: ElementName, category: Category) -> Self {
        let content = match category {
            Category::Void | Category::Rule => Content::Void,
            Category::Svg => {
                name.namespace_kind = NamespaceKind::Svg;
                Content::Foreign
            }
            Category::Raw => Content::Special,
            _ if matches!(name.tag, Tag::Title | Tag::Pre) => Content::Special,
            _ => Content::Markup,
        };
        Self { name, content, transition: Transition::from_category(category) }
    }

    fn from_svg_name(name: &str, tree: &mut Tree) -> Option<Self> {
        let name = *SVG_NAMES.iter().find(|known| known.eq_ignore_ascii_case(name))?;
        // The children of `title` and `desc` are HTML.
        let category =
            if matches!(name, "title" | "desc") { Category::SpecialMode } else { Category::Svg };
        let (name, transition) =
            (tree.resolve_name(name, NamespaceKind::Svg), Transition::from_category(category));
        Some(Self { name, content: Content::Foreign, transition })
    }
}

/// Everything that is derived from a tag name.
#[derive(Clone)]
pub(super) struct TagInfo {
    pub atom: LocalName,
    pub name: ElementName,
    pub category: Category,
    precondition: Precondition,
    element_type: ElementType,
    /// The type inside `svg`.
    svg_type: Option<ElementType>,
}

impl Default for TagInfo {
    #[inline]
    fn default() -> Self {
        Self {
            atom: local_name!(""),
            name: ElementName::html(Tag::Other),
            category: Category::Other,
            precondition: Precondition::default(),
            element_type: ElementType {
                name: ElementName::html(Tag::Other),
                content: Content::Markup,
                transition: Transition::default(),
            },
            svg_type: None,
        }
    }
}

/// The maximum length of a name that an atom stores inline.
const MAX_INLINE_ATOM_BYTES: usize = 7;

impl TagInfo {
    /// If `reconstruct` is false, objects and formatting tags other than `a` are parsed like
    /// `span`.
    #[inline(never)]
    pub fn resolve(source: &str, tree: &mut Tree, reconstruct: bool) -> Self {
        let text = text::normalize_name(source);
        let name = tree.resolve_name(&text, NamespaceKind::Html);
        let mut category = Category::from_tag(name.tag, &text);
        let atom = if !reconstruct
            && matches!(category, Category::Formatting | Category::NoBreak | Category::Object)
        {
            category = Category::Inline;
            None
        } else if text.len() <= MAX_INLINE_ATOM_BYTES {
            Some(LocalName::from(&*text))
        } else {
            LocalName::try_static(&text)
        };
        // Any other atom would be interned in a global table, under a lock.
        let atom = atom
            .unwrap_or_else(|| LocalName::from(EncodedId::new(tree.intern_name(&text)).as_str()));
        let may_be_svg = matches!(name.tag, Tag::Other | Tag::Title | Tag::Style);
        Self {
            atom,
            name,
            category,
            precondition: Precondition::from_tag(name.tag, category),
            element_type: ElementType::new(name, category),
            svg_type: may_be_svg.then(|| ElementType::from_svg_name(&text, tree)).flatten(),
        }
    }

    /// Returns the element that the start tag opens at `point`, if it has no other effect there.
    #[inline(always)]
    pub fn find_type(&self, point: InsertionPoint) -> Option<ElementType> {
        if point.satisfies(self.precondition) {
            Some(self.element_type)
        } else {
            self.svg_type.filter(|_| point.is_in_svg())
        }
    }
}

/// An integer encoded so that it fits inline in an atom or a tendril and is not an element name.
struct EncodedId([u8; MAX_INLINE_ATOM_BYTES]);

impl EncodedId {
    const BITS: usize = 5;
    const ZERO: u8 = b'!';

    fn new(number: u32) -> Self {
        Self(std::array::from_fn(|index| Self::ZERO + (number >> (Self::BITS * index) & 31) as u8))
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    fn decode(digits: &str) -> usize {
        let values = digits.bytes().rev().map(|digit| usize::from(digit - Self::ZERO));
        values.fold(0, |number, value| number << Self::BITS | value)
    }
}

pub(super) fn create_attribute(name: LocalName, value: &str) -> Attribute {
    Attribute { name: QualName::new(None, ns!(), name), value: StrTendril::from_slice(value) }
}

/// Creates the proxy attribute that identifies a formatting tag's attribute list.
pub(super) fn encode_attr_list_id(number: u32) -> Attribute {
    create_attribute(local_name!("id"), EncodedId::new(number).as_str())
}

#[inline]
pub(super) fn decode_attr_list_id(attrs: &[Attribute]) -> Option<usize> {
    let attribute = attrs.first().filter(|attr| attr.name.local == local_name!("id"))?;
    Some(EncodedId::decode(&attribute.value))
}

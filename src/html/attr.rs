//! The attributes that extraction reads. All others are skipped while parsing.

use crate::util::string_enum;

string_enum! {
    /// An attribute that extraction reads.
    pub(crate) enum Attr {
        Class = "class",
        Id = "id",
        Role = "role",
        Href = "href",
        Src = "src",
        Srcset = "srcset",
        Alt = "alt",
        Title = "title",
        Style = "style",
        Hidden = "hidden",
        AriaHidden = "aria-hidden",
        AriaLabel = "aria-label",
        AriaLevel = "aria-level",
        AriaLabelledby = "aria-labelledby",
        AriaModal = "aria-modal",
        Itemprop = "itemprop",
        Itemtype = "itemtype",
        Itemscope = "itemscope",
        Itemref = "itemref",
        Itemid = "itemid",
        Rel = "rel",
        Name = "name",
        Property = "property",
        Content = "content",
        Lang = "lang",
        XmlLang = "xml:lang",
        Type = "type",
        Datetime = "datetime",
        Colspan = "colspan",
        Rowspan = "rowspan",
        Start = "start",
        Value = "value",
        Reversed = "reversed",
        Width = "width",
        Height = "height",
        DataSrc = "data-src",
        DataSrcset = "data-srcset",
        DataLazy = "data-lazy",
        DataLazySrc = "data-lazy-src",
        DataLazySrcset = "data-lazy-srcset",
        DataOriginal = "data-original",
        DataOrigSrc = "data-orig-src",
        DataActualsrc = "data-actualsrc",
        DataCfsrc = "data-cfsrc",
        LazySrc = "lazy-src",
        NitroLazySrc = "nitro-lazy-src",
        DataLang = "data-lang",
        DataLanguage = "data-language",
        DataTestid = "data-testid",
        DataLatex = "data-latex",
        DataTex = "data-tex",
        DataFormula = "data-formula",
        DataMath = "data-math",
        Encoding = "encoding",
        Display = "display",
        Alttext = "alttext",
        HttpEquiv = "http-equiv",
        Checked = "checked",
        Shadowrootmode = "shadowrootmode",
        Popover = "popover",
        Media = "media",
        Data = "data",
        Slot = "slot",
        Disabled = "disabled",
    }
}

impl Attr {
    /// Length in bytes of the longest attribute name.
    pub const MAX_NAME_BYTES: usize = {
        let (mut max_length, mut index) = (0, 0);
        while index < Self::NAMES.len() {
            if Self::NAMES[index].len() > max_length {
                max_length = Self::NAMES[index].len();
            }
            index += 1;
        }
        max_length
    };
}

/// A set of attributes, with one bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct AttrSet(u64);

// A rarely read attribute needs no variant: `Node::all_attributes` finds it.
const _: () = assert!(Attr::ALL.len() <= u64::BITS as usize);

impl AttrSet {
    #[inline(always)]
    pub const fn from_attrs(attrs: &[Attr]) -> Self {
        let (mut set, mut index) = (Self(0), 0);
        while index < attrs.len() {
            set.insert(attrs[index] as usize);
            index += 1;
        }
        set
    }

    /// Adds the attribute at `index` of `Attr::ALL`, and returns whether it is new.
    #[inline(always)]
    pub const fn insert(&mut self, index: usize) -> bool {
        let is_new = self.0 & 1 << index == 0;
        self.0 |= 1 << index;
        is_new
    }

    #[inline(always)]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

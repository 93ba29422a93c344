//! The keyword lists for [`Hints`], and their compile-time hash table.

use super::Hints;
use crate::util::simd::{Chunk, mix_hash, pack_word};

/// Keywords that match any word of a name.
const WORD_KEYWORDS: &[(Hints, &str)] = &[
    (Hints::ICON, "icon icons glyphicon dashicons fa"),
    (Hints::HOVER_CARD, "hovercard tooltiptext"),
    (
        Hints::COLLAPSED,
        "accordion accordian collapse collapsed collapsible collapsable tab tabs tabpanel tabbed tabcontent \
         faq faqs answer toggle expand expandable expander spoiler more readmore disclosure panel pane",
    ),
    (Hints::MORE, "more readmore expand"),
    (Hints::GUTTER, "lineno linenos linenum linenumber linenumbers linenodiv"),
    (Hints::LINE, "line blob ln"),
    (Hints::NUMBER, "number numbers num nums"),
    (Hints::FORMULA, "katex mathjax math arithmatex latex tex"),
    (Hints::COMMENTS, "comment kommentar"),
    (
        Hints::COMMENTS.union(Hints::THREAD),
        "comments commentlist commentform disqus kommentare commentaires comentarios commenti \
         reacties komentarze",
    ),
    (
        Hints::CONSENT,
        "cookie cookies consent gdpr onetrust cookiebot cookiebanner didomi cmplz cky",
    ),
    (Hints::FILTER, "filter filters facet facets refinement refinements sort sorting"),
    (Hints::SIDEBAR, "sidebar rail aside sidenav sidecolumn"),
    (
        Hints::BOILERPLATE,
        "share sharing sharedaddy shariff social tags meta postmeta breadcrumb breadcrumbs pagination \
         pager signature bio print actions toolbar",
    ),
    (
        Hints::RELATED,
        "related relatedposts recommended recommendations similar popular trending upsell upsells \
         crosssell recirc outbrain taboola yarpp teaser",
    ),
    (
        Hints::ADVERT,
        "ad ads advert adverts advertisement advertising adsbygoogle sponsored dfp werbung anzeige",
    ),
    (
        Hints::AUTHOR,
        "author authors byline bylines autor autoren auteur autore writer creator contributor vcard",
    ),
    (
        Hints::DATE,
        "date dateline time timestamp published pubdate publish posted postdate updated modified created \
         datum fecha",
    ),
    (Hints::CAPTION, "caption figcaption credit credits bildunterschrift"),
    (Hints::PURCHASE, "cart basket buy buybox purchase warenkorb addtocart atc"),
    (Hints::MENU, "menu menus submenu megamenu dropdown toc masthead topbar"),
    (Hints::MENU.union(Hints::NAVIGATION), "nav navbar navigation navheader navfooter"),
    (
        Hints::PROMOTION,
        "newsletter subscribe subscription signup promo cta modal popup paywall donate login",
    ),
    (Hints::OVERLAY, "popup"),
    (Hints::DISCLAIMER, "disclaimer disclaimers fineprint smallprint"),
    (Hints::SIGNATURE, "signature signaturecontainer"),
    (Hints::FOOTER, "footer copyright colophon"),
    (
        Hints::NOTICE,
        "error errors success alert warning loading loader preloader splash spinner toast template",
    ),
    (Hints::COPY, "copy copied copybtn clipboard"),
    (Hints::PERMALINK, "anchor anchorjs permalink headerlink hash"),
    (Hints::SIDE_NOTE, "sidenote marginnote"),
    (
        Hints::FOOTNOTE,
        "footnote footnotes endnote endnotes sdfootnote sdendnote footdef fussnote fussnoten reflist",
    ),
    (
        Hints::CALLOUT,
        "admonition admonitionblock callout notecard notebox tipbox warningbox factbox infobox \
         keyfacts keypoints takeaways infokasten faktenbox faktaruta encadre recuadro",
    ),
    (
        Hints::ADMONITION_TYPE,
        "note tip warning caution danger important attention hint fact facts example hinweis tipp \
         achtung warnung remarque astuce nota",
    ),
    (Hints::BOX, "box aside alert kasten"),
    (
        Hints::INGREDIENTS,
        "ingredient ingredients ingredientes ingredienti ingredienten ingredienser zutaten skladniki",
    ),
    (Hints::RECIPE, "recipe recipes rezept recette receta ricetta recept"),
    (Hints::STEPS, "instruction instructions direction directions method step steps preparation"),
    (
        Hints::IMAGE_CAPTION,
        "caption captions figcaption cutline bildunterschrift didascalia legende",
    ),
    (Hints::EMOJI, "emoji emoticon smilie smiley smilies"),
    (Hints::OFFSCREEN, "visuallyhidden sronly backrefs"),
    (Hints::PAIR_SUFFIX, "only hidden text icons symbols cloned clone duplicate backlink"),
    (Hints::ARTICLE, "entry post article story blog"),
    (Hints::CONTENT, "content body text"),
    (Hints::POPUP, "tooltip popover popup rollover hover"),
    (Hints::IMAGE, "image images img photo gallery video zoom"),
    (Hints::PANEL, "card block box inner bubble"),
    (
        Hints::STATE,
        "has with no not is show hide without enable enabled category tag type format supports tone",
    ),
    (Hints::TRIGGER, "count counter link open closed enabled disabled trigger button btn"),
];

/// Keywords that match only a whole name.
const NAME_KEYWORDS: &[(Hints, &str)] = &[
    (Hints::HIDDEN, "hidden d-none is-hidden u-hidden display-none w-condition-invisible"),
    (
        Hints::NARROW_ONLY,
        "visible-xs visible-xs-block visible-xs-inline visible-phone show-for-small-only hide-for-large \
         hide-for-medium hidden-md-up hidden-lg-up mobile-only only-mobile show-on-mobile hide-desktop \
         hide-on-desktop hidden-desktop desktop-hidden is-hidden-desktop elementor-hidden-desktop \
         large-up-hide medium-up-hide",
    ),
    (
        Hints::OFFSCREEN,
        "is-sr-only is-visually-hidden screenreader screen-reader show-for-sr a-offscreen offscreen \
         element-invisible skip-link mw-editsection math-jax-preview cloned",
    ),
    (Hints::OFFSCREEN_PAIR, OFFSCREEN_PAIRS),
    (Hints::EDITOR, "cm-content code-mirror-code"),
    (Hints::BLOCK, "block d-block"),
    (Hints::PRESERVES_NEWLINES, "whitespace-pre whitespace-pre-line whitespace-pre-wrap"),
    (Hints::GUTTER, "gutter rouge-gutter ln lnt crayon-nums cm-gutters select-none"),
    (Hints::COMMENTS.union(Hints::THREAD), "respond"),
    (Hints::OVERLAY, "modal"),
    (Hints::DISCLAIMER, "fine-print small-print legal-copy copy-legal legal-note legal-notice"),
    (
        Hints::CALLOUT,
        "note tip warning caution danger important hinweis info-box alert-info note-block key-facts \
         key-point key-points at-a-glance custom-block markdown-alert starlight-aside inset-text \
         govuk-inset-text govuk-warning-text confluence-information-macro notices gdoc-hint book-hint",
    ),
    (Hints::FOOTNOTE, "cite-note mw-references-wrap side-note margin-note"),
    (
        Hints::STRUCK,
        "line-through text-decoration-line-through strikethrough strike-through strike",
    ),
    (Hints::BODY, "articlebody postbody entrytext"),
];

/// Word pairs that imply `OFFSCREEN`, regardless of a framework's prefix or suffix.
const OFFSCREEN_PAIRS: &str = "sr-only sr-text visually-hidden reader-only reader-text screenreader-only \
    screenreader-text assistive-text material-icons material-symbols google-symbols slick-cloned \
    slide-duplicate slide-clone cite-backlink";

const SLOT_COUNT: usize = 8192;
const MAX_ENTRIES: usize = 704;

/// A hash table of the keywords, built at compile time. Most lookups miss, so slots are 16 bits to
/// keep the probed array in the CPU cache.
struct KeywordTable {
    /// Open-addressed indices into `entries`. Index 0 marks an empty slot.
    slots: [u16; SLOT_COUNT],
    entries: [(u64, Hints); MAX_ENTRIES],
    entry_count: u16,
}

static KEYWORD_TABLE: KeywordTable = {
    let mut table = KeywordTable {
        slots: [0; SLOT_COUNT],
        entries: [(0, Hints::empty()); MAX_ENTRIES],
        entry_count: 0,
    };
    table.insert_keywords(WORD_KEYWORDS, false);
    table.insert_keywords(NAME_KEYWORDS, true);
    table
};

impl KeywordTable {
    const fn insert_keywords(&mut self, lists: &[(Hints, &str)], match_whole_names: bool) {
        let mut list_index = 0;
        while list_index < lists.len() {
            let (hints, text) = (lists[list_index].0, lists[list_index].1.as_bytes());
            let (mut offset, mut key) = (0, 0);
            while offset < text.len() {
                if !text[offset].is_ascii_alphabetic() {
                    offset += 1;
                    continue;
                }
                let (word, end) = pack_word_at(text, offset);
                (key, offset) =
                    (if match_whole_names { append_word_hash(key, word) } else { word }, end);
                if offset == text.len() || text[offset] == b' ' {
                    self.insert(key, hints);
                    key = 0;
                }
            }
            list_index += 1;
        }
    }

    const fn insert(&mut self, key: u64, hints: Hints) {
        let slot = self.find_slot(key);
        if self.slots[slot] == 0 {
            self.entry_count += 1;
            self.slots[slot] = self.entry_count;
        }
        let entry = &mut self.entries[self.slots[slot] as usize];
        *entry = (key, entry.1.union(hints));
    }

    #[inline]
    const fn find_slot(&self, key: u64) -> usize {
        let mut slot = mix_hash(key) as usize % SLOT_COUNT;
        // The multiplication tests for a match and an empty slot in one predictable branch.
        while self.slots[slot] as u64 * (self.entries[self.slots[slot] as usize].0 != key) as u64
            != 0
        {
            slot = (slot + 1) % SLOT_COUNT;
        }
        slot
    }
}

/// Returns the packed word of lowercase letters at `start`, and its end offset.
const fn pack_word_at(text: &[u8], start: usize) -> (u64, usize) {
    let (mut bytes, mut length) = ([0; Chunk::LEN], 0);
    while start + length < text.len() && text[start + length].is_ascii_lowercase() {
        if length < Chunk::LEN {
            bytes[length] = text[start + length];
        }
        length += 1;
    }
    (pack_word(bytes, length), start + length)
}

/// Extends `name_hash` with one packed `word`.
#[inline]
pub(super) const fn append_word_hash(name_hash: u64, word: u64) -> u64 {
    (name_hash.rotate_left(29) ^ word ^ 1 << 63).wrapping_mul(0x2545_F491_4F6C_DD1D)
}

#[inline]
pub(super) fn lookup_hints(hash: u64) -> Hints {
    KEYWORD_TABLE.entries[usize::from(KEYWORD_TABLE.slots[KEYWORD_TABLE.find_slot(hash)])].1
}

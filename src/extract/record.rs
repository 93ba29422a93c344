//! The serializable form of an [`Extraction`], which every interface shares.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Extraction;
use crate::classify::{compute_content_hash, compute_simhash};
use crate::{
    Chunk, ContentSource, ContentStatus, HiddenText, Item, Metadata, Method, Outlink, PageType,
    Post, Product, TocEntry,
};

/// One page's result as plain data: a row of the command's JSON output, without its `id`.
///
/// An [`Extraction`] serializes as its record, and a record can be deserialized.
///
/// ```
/// let page = pagepith::extract("<p>The tide comes in twice a day.</p>")?;
/// let record: pagepith::PageRecord = serde_json::from_str(&serde_json::to_string(&page)?)?;
/// assert_eq!(record, page.to_record());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageRecord {
    /// The page's URL.
    pub url: Option<String>,
    /// The metadata, whose fields are at the top level in JSON.
    #[serde(flatten)]
    pub metadata: Metadata,
    /// See [`Extraction::page_type`].
    pub page_type: PageType,
    /// See [`Extraction::content_status`].
    #[serde(default)]
    pub content_status: ContentStatus,
    /// See [`Extraction::redirect_url`]. Absent from JSON if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect_url: Option<String>,
    /// See [`Extraction::confidence`].
    pub confidence: Option<f32>,
    /// See [`Extraction::model_version`].
    pub model_version: Option<String>,
    /// See [`Extraction::encoding`].
    pub encoding: Option<String>,
    /// See [`Extraction::content_source`].
    #[serde(default)]
    pub content_source: ContentSource,
    /// With the option `detect_language`, the kept text's language, or `Some(None)` if uncertain.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "deserialize_some"
    )]
    pub detected_language: Option<Option<String>>,
    /// With the option `fingerprint`, [`Extraction::content_hash`] as 32 hexadecimal digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_hash: Option<String>,
    /// With the option `fingerprint`, [`Extraction::simhash`] as 16 hexadecimal digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simhash: Option<String>,
    /// See [`Extraction::warnings`]. Absent from JSON if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The content as plain text.
    pub text: String,
    /// The content as Markdown.
    pub markdown: String,
    /// Readers' comments as plain text.
    pub comments: String,
    /// Readers' comments as Markdown.
    #[serde(default)]
    pub comments_markdown: String,
    /// What each pass did.
    pub selection: SelectionRecord,
    /// With the option `removals`, the texts that are in the markup but in no block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_text: Option<Vec<HiddenText>>,
    /// With the option `outlinks`, all of the page's links.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlinks: Option<Vec<Outlink>>,
    /// With the option `structured`, [`Extraction::posts`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub posts: Option<Vec<Post>>,
    /// With the option `structured`, [`Extraction::product`].
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "deserialize_some"
    )]
    pub product: Option<Option<Product>>,
    /// With the option `structured`, [`Extraction::items`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<Item>>,
    /// With the option `structured`, [`Extraction::structured_data`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structured_data: Option<Vec<serde_json::Value>>,
    /// With the option `table_of_contents`, [`Extraction::table_of_contents`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_of_contents: Option<Vec<TocEntry>>,
    /// With the option `chunks`, [`Extraction::chunks`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks: Option<Vec<Chunk>>,
}

/// Distinguishes `null` from an absent key.
fn deserialize_some<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Declares [`SelectionRecord`] with the fields that it copies from the selection.
macro_rules! selection_record {
    ($($field:ident: $type:ty,)*) => {
        /// The counts and decisions of a [`ContentSelection`](crate::ContentSelection).
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct SelectionRecord {
            $(
                #[doc = concat!("See [`crate::ContentSelection::", stringify!($field), "`].")]
                pub $field: $type,
            )*
            /// Every block that a rule kept against a removal or the model's score.
            pub restorations: Vec<RestorationRecord>,
            /// With the option `removals`, every block that was not kept.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub removals: Option<Vec<RemovalRecord>>,
        }

        impl SelectionRecord {
            fn from_counts(selection: &crate::ContentSelection) -> Self {
                Self { $($field: selection.$field.clone(),)* ..Self::default() }
            }
        }
    };
}

selection_record! {
    kept: usize,
    total: usize,
    methods: Vec<Method>,
    title_restored: bool,
    selector_removed: usize,
    custom_removed: usize,
    landmarks_removed: usize,
    comments_removed: usize,
    scope_removed: usize,
    chrome_removed: usize,
    filters_removed: usize,
    boilerplate_removed: usize,
    duplicates_removed: usize,
    main_content_removed: usize,
    failed_open: Vec<Method>,
}

/// A [`Removal`](crate::Removal) with its block's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RemovalRecord {
    /// The block's index in the document.
    pub block: usize,
    /// The pass.
    pub method: Method,
    /// The name of the rule within that pass.
    pub rule: String,
    /// Why, in a few words for people.
    pub reason: String,
    /// The block's text.
    pub text: String,
}

/// A [`Restoration`](crate::Restoration) with its block's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RestorationRecord {
    /// The block's index in the document.
    pub block: usize,
    /// The name of the rule.
    pub rule: String,
    /// With the option `removals`, the block's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Extraction {
    /// Renders the result as plain data, with the optional fields that the extractor's options
    /// turn on.
    pub fn to_record(&self) -> PageRecord {
        let (settings, text) = (&self.settings, self.text());
        PageRecord {
            url: self.document.url.clone(),
            metadata: self.metadata().clone(),
            page_type: self.page_type,
            content_status: self.content_status(),
            redirect_url: self.redirect_url().map(Into::into),
            confidence: self.confidence(),
            model_version: self.model_version().map(Into::into),
            encoding: self.encoding().map(Into::into),
            content_source: self.content_source(),
            detected_language: settings
                .detect_language
                .then(|| self.detect_language().map(Into::into)),
            content_hash: settings
                .fingerprint
                .then(|| format!("{:032x}", compute_content_hash(&text))),
            simhash: settings.fingerprint.then(|| format!("{:016x}", compute_simhash(&text))),
            warnings: self.warnings().to_vec(),
            text,
            markdown: self.markdown(),
            comments: self.comments(),
            comments_markdown: self.comments_markdown(),
            selection: self.to_selection_record(settings.removals),
            hidden_text: settings.removals.then(|| self.document.hidden_text().to_vec()),
            outlinks: settings.reader.outlinks.then(|| self.outlinks().to_vec()),
            posts: settings.structured.then(|| self.posts().to_vec()),
            product: settings.structured.then(|| self.product().cloned()),
            items: settings.structured.then(|| self.items().to_vec()),
            structured_data: settings.structured.then(|| self.structured_data().to_vec()),
            table_of_contents: settings.table_of_contents.then(|| self.table_of_contents()),
            chunks: settings
                .chunks
                .as_ref()
                .map(|options| self.chunks(options).expect("the settings hold validated options")),
        }
    }

    /// The `selection` of the record. `with_removals` adds the removals and the blocks' texts.
    pub fn to_selection_record(&self, with_removals: bool) -> SelectionRecord {
        let get_text = |block: usize| self.document.blocks[block].text().to_owned();
        let restorations =
            self.selection.restorations.iter().map(|restoration| RestorationRecord {
                block: restoration.block,
                rule: restoration.rule_name().into(),
                text: with_removals.then(|| get_text(restoration.block)),
            });
        let removals = self.selection.removals.iter().map(|removal| RemovalRecord {
            block: removal.block,
            method: removal.method,
            rule: removal.rule_name().into(),
            reason: removal.reason.into(),
            text: get_text(removal.block),
        });
        SelectionRecord {
            restorations: restorations.collect(),
            removals: with_removals.then(|| removals.collect()),
            ..SelectionRecord::from_counts(&self.selection)
        }
    }
}

impl Serialize for Extraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_record().serialize(serializer)
    }
}

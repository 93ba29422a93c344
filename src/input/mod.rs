//! Converts the bytes of a file or response to the text of a page.

mod content_sniffing;
mod encoding;
#[cfg(feature = "http")]
pub(crate) mod media_type;
mod mhtml;
mod page_url;
mod plain_text;
#[cfg(feature = "http")]
mod response;
mod text_sniffing;

pub(crate) use content_sniffing::reject_non_html;
pub(crate) use encoding::{decode_page, map_lossy_offsets, parse_charset, parse_encoding_label};
pub(crate) use mhtml::{MhtmlPage, read_mhtml};
pub(crate) use page_url::{PageUrl, has_base_scheme};
pub(crate) use plain_text::PlainTextPage;
#[cfg(feature = "http")]
pub(crate) use response::ResponseHead;
pub(crate) use text_sniffing::{is_plain_text, reject_data_formats};

//! The records of a page: its posts, its product and its items. Each is computed on first use.

mod items;
mod posts;
mod product;

use std::sync::OnceLock;

use serde_json::Value;

pub use self::items::Item;
pub use self::posts::Post;
pub(crate) use self::posts::{Byline, find_bylines};
pub(crate) use self::product::BuyBox;
pub use self::product::{Availability, Product};
use crate::Extraction;

#[derive(Clone, Debug, Default)]
pub(crate) struct RecordCache {
    posts: OnceLock<Vec<Post>>,
    product: OnceLock<Option<Product>>,
    items: OnceLock<Vec<Item>>,
}

/// Records.
impl Extraction {
    /// The posts of a thread, or the readers' comments of another page, in reading order.
    pub fn posts(&self) -> &[Post] {
        self.records.posts.get_or_init(|| posts::extract_posts(self))
    }

    /// The product that the page offers. `None` for a page with no product or with several.
    pub fn product(&self) -> Option<&Product> {
        self.records.product.get_or_init(|| product::extract_product(self)).as_ref()
    }

    /// The cards or rows of a listing or collection, in reading order.
    pub fn items(&self) -> &[Item] {
        self.records.items.get_or_init(|| items::extract_items(self))
    }

    /// The page's JSON-LD and microdata. See [`Document::structured_data`](crate::Document::structured_data).
    pub fn structured_data(&self) -> &[Value] {
        self.document().structured_data()
    }
}

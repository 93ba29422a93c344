//! The page types, each of which has a selection policy.

use crate::util::string_enum;

string_enum! {
    /// The type of a page.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum PageType {
        /// A news story, blog post or other single text.
        Article = "article",
        /// A documentation or reference page.
        Documentation = "documentation",
        /// A page that presents a company or its services.
        Service = "service",
        /// A discussion or a question with its answers.
        Forum = "forum",
        /// A product category page.
        Collection = "collection",
        /// An index of articles, courses, places or the like.
        Listing = "listing",
        /// One product.
        Product = "product",
        /// Not classified, or classified with low confidence.
        #[default]
        Unknown = "unknown",
    }
}

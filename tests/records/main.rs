//! The records of a page: posts, product, items and structured data.

mod items;
mod posts;
mod product;
mod structured_data;

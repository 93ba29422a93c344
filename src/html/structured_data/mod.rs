//! Copies the sources of a page's structured data out of its tree, without parsing them.

mod microdata;

use super::block_builder::BuildOutput;
use super::metadata::MetaTags;
use super::parser::Tree;
use crate::document::structured_data::StructuredData;

pub(super) fn collect_structured_data(
    tree: &Tree<'_>,
    output: &BuildOutput<'_>,
    meta_tags: &MetaTags<'_>,
) -> StructuredData {
    let mut data = StructuredData {
        json_ld: meta_tags.json_ld_scripts.iter().map(|script| script.trim().to_owned()).collect(),
        product_tags: meta_tags.collect_product_tags(),
        ..StructuredData::default()
    };
    if meta_tags.markup.has_microdata {
        data.microdata = microdata::collect_microdata(tree.root());
        data.microdata.base.clone_from(&output.store.base);
    }
    data
}

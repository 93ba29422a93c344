//! Keeps the price of a product, which is short and lies among the controls of its buy box.

use crate::PageType;
use crate::select::SelectionState;
use crate::structured::BuyBox;

/// From this probability of a product page on, a prominent price is kept.
const MIN_PRODUCT_PROBABILITY: f32 = 0.1;

/// The blocks with the current and the regular price, unless the content has their text already.
pub(in crate::select) fn find_price_blocks(state: &SelectionState<'_>) -> Vec<usize> {
    if state.type_probability(PageType::Product) < MIN_PRODUCT_PROBABILITY {
        return Vec::new();
    }
    let blocks = state.tree.blocks;
    let prices = state.title_block.and_then(|title| BuyBox::new(blocks, title).find_price());
    let prices = prices.filter(|it| state.is_likely(PageType::Product) || it.0.is_prominent());
    let Some((current, regular)) = prices else { return Vec::new() };
    let mut indices = vec![current.block];
    indices.extend(regular.map(|it| it.block).filter(|index| *index != current.block));
    indices.sort_unstable();
    indices.retain(|&index| {
        let mut content = state.remaining.iter().filter(|&&block| state.is_content(block));
        !content.any(|&block| blocks[block].text() == blocks[index].text())
    });
    indices
}

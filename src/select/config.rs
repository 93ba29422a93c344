//! The settings of the passes, and the policy for each type of page.

use serde::{Deserialize, Serialize};

use crate::PageType;
use crate::util::string_enum;

string_enum! {
    /// Where repeated siblings, such as cards or posts, are valued as one unit.
    #[non_exhaustive]
    pub enum GroupRepeats {
        /// Nowhere.
        Off = "off",
        /// Inside the `main` landmark.
        Main = "main",
        /// Anywhere.
        All = "all",
    }
}

/// The settings of the passes. From `scope_min_share` on, they apply only without a model, as
/// [`DensityOverrides`](crate::DensityOverrides) lists.
///
/// Start from the default or from [`policy_for`], and change fields.
///
/// ```
/// let mut config = pagepith::policy_for(pagepith::PageType::Product);
/// config.product_keep_all = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MainContentConfig {
    /// Whether readers' comments are separated from the content.
    pub strip_comments: bool,
    /// A thread with more than this share of the page's unlinked words is kept.
    pub comments_max_share: f32,
    /// Whether one contiguous thread is kept, as the replies to the opening post. Comments that are
    /// interleaved with several posts are still separated.
    pub keep_replies: bool,
    /// Whether an `aside` within `main` is left to the boundary.
    pub weigh_asides: bool,
    /// Whether to scope to the `main` landmark.
    pub scope_main: bool,
    /// Whether to scope to a dominant `article` and to a declared body.
    pub scope_article: bool,
    /// The share of the page's unlinked words that an element must hold to be scoped to.
    /// No effect with a model.
    pub scope_min_share: f32,
    /// A run with less than this share of the unlinked words is rejected, and all is kept.
    /// No effect with a model.
    pub min_run_share: f32,
    /// The cost of a block, as a multiple of the page's mean words per block.
    /// No effect with a model.
    pub block_cost_factor: f32,
    /// The minimum cost of a block, in words.
    /// No effect with a model.
    pub min_block_cost: f32,
    /// The maximum cost of a block, in words.
    /// No effect with a model.
    pub max_block_cost: f32,
    /// The value added to a heading, in words.
    /// No effect with a model.
    pub heading_bonus: f32,
    /// The cost of each run after the first, in words. `None` allows only one.
    /// No effect with a model.
    pub run_cost: Option<f32>,
    /// Where repeated siblings are valued as one unit.
    /// No effect with a model.
    pub group_repeats: GroupRepeats,
    /// How many siblings make a group.
    /// No effect with a model.
    pub group_min_members: u32,
    /// The share of the page's words that a group must hold.
    /// No effect with a model.
    pub group_min_share: f32,
    /// On a page with a price and a buy box, apply no boundary.
    /// No effect with a model.
    pub product_keep_all: bool,
}

/// The values in the comments are word F1 on WCXB dev with no router and no model, one setting changed at a time
/// from a base of .851 (articles .948), which has a `min_run_share` of 0.25.
impl Default for MainContentConfig {
    fn default() -> Self {
        Self {
            strip_comments: true,
            // A long thread is still not the article.
            comments_max_share: 1.0,
            keep_replies: false,
            // In an article they are teasers.
            weigh_asides: false,
            // Without it .850, and articles .946.
            scope_main: true,
            // Without it .849, and articles .942.
            scope_article: true,
            // 0.3 gives .853, but lets an element remove two thirds of the text.
            scope_min_share: 0.5,
            // No effect up to 0.6. A low value lets a short text be selected among much boilerplate.
            min_run_share: 0.02,
            // 0.1 keeps boilerplate (articles .944); 0.8 removes lists and short paragraphs (.833).
            block_cost_factor: 0.45,
            // No effect up to 3. At 8, pages of short blocks lose them (.841).
            min_block_cost: 2.0,
            // No effect from 8 up.
            max_block_cost: 18.0,
            // 0 gives .849; 8 gives .852, and articles .947.
            heading_bonus: 4.0,
            // Further runs pick up teasers: .851 at a cost of 40, .849 at 10 and .845 at 0.
            run_cost: None,
            // .849 within `main` only, and .843 without.
            group_repeats: GroupRepeats::All,
            // Two similar siblings are often just two columns.
            group_min_members: 3,
            // 0.15 gives .852, but groups the teasers under articles (.946).
            group_min_share: 0.3,
            // With it .845: many pages that are no products have a price and a basket.
            product_keep_all: false,
        }
    }
}

/// The settings for a type of page. They differ from the default only where that measured better.
pub fn policy_for(page_type: PageType) -> MainContentConfig {
    let default = MainContentConfig::default();
    match page_type {
        // Replies are a forum's content, and each is an `article` or a body of its own.
        PageType::Forum => MainContentConfig {
            scope_article: false,
            comments_max_share: 0.5,
            keep_replies: true,
            group_repeats: GroupRepeats::Main,
            ..default
        },
        // One card or one introduction can hold a third of the text.
        PageType::Collection => MainContentConfig { scope_min_share: 0.7, ..default },
        // Their content is short and scattered, so no single run is better than all remaining blocks.
        PageType::Service | PageType::Listing => {
            MainContentConfig { min_run_share: 1.0, ..default }
        }
        // The buy box, the description and the specifications are not adjacent, and some are in
        // asides. Reviews and testimonials have the class names of comments, so the boundary decides.
        PageType::Product => MainContentConfig {
            run_cost: Some(10.0),
            strip_comments: false,
            weigh_asides: true,
            ..default
        },
        PageType::Article | PageType::Documentation | PageType::Unknown => default,
    }
}

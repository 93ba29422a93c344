//! The ordered table of passes and rules, and the driver that runs it.
//!
//! A new rule is a name in [`Method`], a row in [`PIPELINE`] and a function.

use super::Method::{self, *};
use super::log::Proposal;
use super::passes::{
    boilerplate, boundary, caller, comments, duplicates, filters, find_site_chrome, landmarks,
    link_boxes, overlays, pointers, price, recipe, scope, title,
};
use super::scoring::rules::{
    ScoredBlocks, asides, headings, introductions, items, page_types, posts, structure,
};
use super::scoring::{BlockProbabilities, density, model_scores};
use super::{Event, SelectionState};
use crate::PageType::{Documentation, Forum, Product, Service};
use crate::document::BlockTree;
use crate::{PageType, SelectOptions};

/// What a row does.
#[derive(Clone, Copy)]
enum Step {
    /// Removes the blocks that the function proposes.
    Remove(fn(&SelectionState<'_>) -> Proposal),
    /// Logs the caller's decisions, which no later row can override.
    Decide(fn(&SelectionState<'_>) -> Vec<(usize, Event)>),
    /// The point at which the model sees the page: with its site chrome, and before any scope.
    Score,
    /// Changes the model's probabilities of the remaining blocks.
    Adjust(fn(&mut ScoredBlocks<'_>, &SelectionState<'_>)),
    /// Removes the blocks outside the best runs.
    Boundary,
    /// Restores those of the returned blocks that are removed.
    Restore(fn(&SelectionState<'_>) -> Vec<usize>),
}

/// The pages on which a row runs.
#[derive(Clone, Copy)]
enum Condition {
    Always,
    WithoutModel,
    /// The router gives this type a probability of at least one half.
    On(PageType),
    NotOn(PageType),
}

/// A pass, the rule (the pass itself if it has only one), its condition and its step.
type Row = (Method, Method, Condition, Step);

use Condition::{Always, NotOn, On, WithoutModel};
use Step::{Adjust, Boundary, Decide, Remove, Restore, Score};

#[rustfmt::skip]
const PIPELINE: &[Row] = &[
    (Selector,        Selector,                Always,               Remove(caller::find_excluded)),
    (Protect,         Protect,                 Always,               Decide(caller::find_protected)),
    (Custom,          Custom,                  Always,               Decide(caller::apply_functions)),
    (Landmarks,       Landmarks,               Always,               Remove(landmarks::find_landmarks)),
    (Comments,        Comments,                Always,               Remove(comments::find_comments)),
    (LinkBoxes,       LinkBoxes,               Always,               Remove(link_boxes::find_link_boxes)),
    (BlockModel,      BlockModel,              Always,               Score),
    (MainLandmark,    MainLandmark,            Always,               Remove(scope::find_outside_main)),
    (ArticleElement,  ArticleElement,          Always,               Remove(scope::find_outside_article)),
    (ArticleBody,     ArticleBody,             Always,               Remove(scope::find_outside_body)),
    (OtherArticles,   OtherArticles,           NotOn(Forum),         Remove(scope::find_other_articles)),
    (SiteChrome,      SiteChrome,              Always,               Remove(find_site_chrome)),
    (LinkDensity,     LinkDensity,             Always,               Remove(filters::find_link_blocks)),
    (SentenceDensity, SentenceDensity,         Always,               Remove(filters::find_non_sentences)),
    (ShortFragments,  ShortFragments,          Always,               Remove(filters::find_short_labels)),
    (Boilerplate,     CookieNotice,            Always,               Remove(boilerplate::find_cookie_notices)),
    (Boilerplate,     DocumentationNavigation, On(Documentation),    Remove(boilerplate::find_named_navigation)),
    (Boilerplate,     Sidebar,                 Always,               Remove(boilerplate::find_sidebars)),
    // Shops put a product's details in dialogs.
    (Boilerplate,     Popup,                   NotOn(Product),       Remove(overlays::find_popups)),
    (Boilerplate,     Disclaimer,              Always,               Remove(overlays::find_disclaimers)),
    // On other pages a signature is that of a function or a letter.
    (Boilerplate,     Signature,               On(Forum),            Remove(overlays::find_signatures)),
    (Boilerplate,     Advert,                  Always,               Remove(boilerplate::find_adverts)),
    (Boilerplate,     FilterControls,          Always,               Remove(boilerplate::find_filter_controls)),
    (Boilerplate,     ActionLinks,             Always,               Remove(boilerplate::find_action_links)),
    (Boilerplate,     Button,                  Always,               Remove(boilerplate::find_buttons)),
    // A model has these names among its features.
    (Boilerplate,     PostWidget,              WithoutModel,         Remove(boilerplate::find_post_widgets)),
    (Boilerplate,     NamedMenu,               WithoutModel,         Remove(boilerplate::find_named_menus)),
    (Boilerplate,     Byline,                  WithoutModel,         Remove(boilerplate::find_bylines)),
    (Boilerplate,     PullQuote,               Always,               Remove(pointers::find_pull_quotes)),
    (Boilerplate,     FeedbackPrompt,          Always,               Remove(pointers::find_feedback_prompts)),
    (Boilerplate,     TeaserLink,              Always,               Remove(pointers::find_teaser_links)),
    (Boilerplate,     RepeatedSubject,         On(Forum),            Remove(pointers::find_repeated_subjects)),
    (Duplicates,      Duplicates,              Always,               Remove(duplicates::find_duplicates)),
    (BlockModel,      ThreadPosts,             On(Forum),            Adjust(posts::align_with_posts)),
    (BlockModel,      SimilarItems,            Always,               Adjust(items::keep_similar_items)),
    (BlockModel,      ServicePlans,            On(Service),          Adjust(page_types::keep_service_plans)),
    (BlockModel,      DocumentationText,       On(Documentation),    Adjust(page_types::keep_documentation_text)),
    (BlockModel,      WholeList,               Always,               Adjust(structure::average_lists)),
    (BlockModel,      EnclosedCode,            Always,               Adjust(structure::keep_enclosed_code)),
    (BlockModel,      EnclosedTable,           Always,               Adjust(structure::keep_enclosed_tables)),
    (BlockModel,      SourceList,              Always,               Adjust(structure::keep_source_lists)),
    (BlockModel,      AuthorAside,             Always,               Adjust(asides::keep_author_asides)),
    (BlockModel,      FigureCaption,           Always,               Adjust(asides::keep_captions)),
    (BlockModel,      Introduction,            Always,               Adjust(introductions::align_introductions)),
    (BlockModel,      DefinitionTerm,          Always,               Adjust(structure::keep_defined_terms)),
    (BlockModel,      SectionHeading,          Always,               Adjust(headings::align_headings_with_sections)),
    (BlockModel,      OrphanHeading,           Always,               Adjust(headings::remove_orphan_headings)),
    (BlockModel,      HeadingPrice,            Always,               Adjust(structure::keep_prices_under_headings)),
    (MainContent,     MainContent,             Always,               Boundary),
    (Duplicates,      LastCopy,                Always,               Restore(duplicates::find_last_copies)),
    (ProductPrice,    ProductPrice,            Always,               Restore(price::find_price_blocks)),
    (Recipe,          Recipe,                  Always,               Restore(recipe::find_recipe_blocks)),
    (Title,           Title,                   Always,               Restore(title::find_title_and_lead)),
];

/// The index of the [`Score`] row.
const SCORE_INDEX: usize = {
    let mut index = 0;
    while !matches!(PIPELINE[index].3, Score) {
        index += 1;
    }
    index
};

/// A hash of the rules' decisions on the fixtures. A test recomputes it, so an edit to a rule
/// changes it, and marks every model that was calibrated before the edit as stale.
#[cfg(any(test, feature = "train"))]
const DECISION_DIGEST: u32 = 0xbf02_c380;

/// Identifies the rules and their behaviour. A model records the value that it was calibrated with.
#[cfg(any(test, feature = "train"))]
pub(crate) fn describe_rule_set() -> String {
    // Training has no decisions of a caller.
    let row_count = PIPELINE.iter().filter(|row| !matches!(row.3, Decide(_))).count();
    format!("{row_count}-{DECISION_DIGEST:08x}")
}

impl Method {
    /// The pass that this rule belongs to. A pass returns itself.
    ///
    /// ```
    /// use pagepith::Method;
    ///
    /// assert_eq!(Method::CookieNotice.pass(), Method::Boilerplate);
    /// assert_eq!(Method::Landmarks.pass(), Method::Landmarks);
    /// ```
    pub fn pass(self) -> Self {
        const PASSES: [Method; Method::ALL.len()] = {
            let mut passes = *Method::ALL.first_chunk().expect("the lengths are equal");
            let mut index = 0;
            while index < PIPELINE.len() {
                passes[PIPELINE[index].1 as usize] = PIPELINE[index].0;
                index += 1;
            }
            passes
        };
        PASSES[self as usize]
    }

    /// Whether it can run on any page, given whether there is a model.
    #[cfg(feature = "eval")]
    pub(crate) fn can_run(self, has_model: bool) -> bool {
        let is_model_free =
            PIPELINE.iter().any(|row| row.1 == self && matches!(row.2, WithoutModel));
        if has_model { !is_model_free } else { self.pass() != BlockModel }
    }
}

impl<'a> SelectionState<'a> {
    /// Runs the rows that precede scoring.
    pub fn prepare(tree: BlockTree<'a>, options: &'a SelectOptions<'a>, uses_model: bool) -> Self {
        let mut state = Self::new(tree, options, uses_model);
        state.run_rows(&PIPELINE[..SCORE_INDEX]);
        state
    }

    /// Runs the rows that follow scoring. Extraction and calibration both decide through this.
    pub fn decide(mut self, probabilities: Option<BlockProbabilities>) -> Self {
        self.probabilities = probabilities;
        self.run_rows(&PIPELINE[SCORE_INDEX..]);
        self.restore_protected_blocks();
        self
    }

    fn run_rows(&mut self, rows: &[Row]) {
        let mut scored = None;
        for &(pass, rule, condition, step) in rows {
            // Restoration reads the boundary even if it is not applied, so that skipping it can
            // only keep more blocks.
            let is_required = pass == Selector || matches!(step, Boundary);
            let is_enabled = self.is_enabled(pass) && self.is_enabled(rule);
            if self.remaining.is_empty() || !(is_required || is_enabled && self.meets(condition)) {
                continue;
            }
            match step {
                Score => {}
                Decide(find_decisions) => self.apply_decisions(rule, find_decisions(self)),
                Remove(find_blocks) => self.apply_proposal(rule, find_blocks(self)),
                Adjust(adjust) => {
                    scored = scored.or_else(|| ScoredBlocks::from_state(self));
                    if let Some(scored) = &mut scored {
                        adjust(scored, self);
                        scored.log_changes(rule, &mut self.log);
                    }
                }
                Boundary => {
                    self.run_boundary(scored.take().or_else(|| ScoredBlocks::from_state(self)))
                }
                Restore(find_blocks) => self.restore_blocks(rule, find_blocks(self)),
            }
        }
    }

    fn meets(&self, condition: Condition) -> bool {
        match condition {
            Always => true,
            WithoutModel => !self.uses_model,
            On(page_type) => self.is_likely(page_type),
            NotOn(page_type) => !self.is_likely(page_type),
        }
    }

    /// Removes the proposed blocks, or fails open if that would leave no block or no text. What the
    /// caller's selectors exclude is always removed.
    fn apply_proposal(&mut self, rule: Method, proposal: Proposal) {
        if proposal.is_empty() {
            return;
        }
        if rule != Selector && self.would_remove_all(&proposal) {
            return self.log.failed_open.push(rule);
        }
        for (block, reason) in proposal {
            self.log.append(block, rule, Event::Removed(reason));
        }
        self.remaining.retain(|&block| !self.log.is_removed(block));
    }

    fn apply_decisions(&mut self, rule: Method, decisions: Vec<(usize, Event)>) {
        if decisions.is_empty() {
            return;
        }
        for (block, event) in decisions {
            self.log.append(block, rule, event);
            self.protected.extend(matches!(event, Event::Protected(_)).then_some((block, rule)));
        }
        self.remaining.retain(|&block| !self.log.is_removed(block));
    }

    /// Protected blocks go through the passes like any other, so that protecting one changes no
    /// other block's result.
    fn restore_protected_blocks(&mut self) {
        for run in std::mem::take(&mut self.protected).chunk_by(|left, right| left.1 == right.1) {
            self.restore_blocks(run[0].1, run.iter().map(|(block, _)| *block).collect());
        }
    }

    fn would_remove_all(&self, proposal: &Proposal) -> bool {
        let has_text = |block: &usize| self.tree.record(*block).words > 0;
        let text_count = proposal.iter().map(|(block, _)| *block).filter(has_text).count();
        let keeps_text =
            || self.remaining.iter().copied().filter(has_text).nth(text_count).is_some();
        proposal.len() == self.remaining.len() || (text_count > 0 && !keeps_text())
    }

    fn run_boundary(&mut self, scored: Option<ScoredBlocks<'_>>) {
        let (pass, values) = match &scored {
            Some(scored) => (BlockModel, model_scores::compute_values(scored)),
            None => (MainContent, density::compute_values(self)),
        };
        let proposal = boundary::find_outside_blocks(self, &values);
        self.is_outside_boundary = vec![false; self.tree.blocks.len()];
        proposal.iter().for_each(|(block, _)| self.is_outside_boundary[*block] = true);
        if self.applies_boundary() {
            self.values = values.blocks;
            self.apply_proposal(pass, proposal);
        }
    }

    fn restore_blocks(&mut self, rule: Method, mut blocks: Vec<usize>) {
        blocks.retain(|&block| {
            !matches!(self.log.removing_rule(block), None | Some(Selector | Custom))
        });
        for &block in &blocks {
            self.log.append(block, rule, Event::Restored);
        }
        if !blocks.is_empty() {
            self.remaining.extend(blocks);
            self.remaining.sort();
        }
    }
}

#[cfg(test)]
mod tests;

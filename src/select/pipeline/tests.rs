//! The table, and each score rule on given probabilities.

use twox_hash::XxHash3_64;

use super::*;
use crate::PageType::Article;
use crate::{ContentSelection, Document, policy_for};

/// Runs the pipeline with `probabilities` for the scored blocks, and a threshold of one half.
fn decide_with(options: &SelectOptions<'_>, html: &str, probabilities: &[f32]) -> ContentSelection {
    let document = Document::parse(html).unwrap();
    let state = SelectionState::prepare(BlockTree::new(document.blocks()).unwrap(), options, true);
    let input = state.build_model_input();
    assert_eq!(input.scored_blocks.len(), probabilities.len(), "{html}");
    let mut probabilities = BlockProbabilities::new(&input, probabilities.to_vec());
    probabilities.threshold = 0.5;
    ContentSelection::from_state(state.decide(Some(probabilities)))
}

/// Asserts the kept indices with `rule`, that it is logged, and that skipping it changes them.
#[track_caller]
fn assert_rule(
    rule: Method,
    page_type: PageType,
    html: &str,
    probabilities: &[f32],
    expected: &[usize],
) {
    let options = SelectOptions::default().page_type(page_type).title("Tide clock");
    let selection = decide_with(&options, html, probabilities);
    assert_eq!(selection.indices, expected, "{:#?}", selection.log);
    let removed = selection.removals.iter().map(|removal| removal.rule);
    let restored = selection.restorations.iter().map(|restoration| restoration.rule);
    assert!(removed.chain(restored).any(|logged| logged == rule), "{rule} is not logged");
    assert_ne!(decide_with(&options.skip(rule), html, probabilities).indices, expected);
}

#[test]
fn table_has_every_method_in_order() {
    let mut rules: Vec<_> = PIPELINE.iter().map(|row| row.1).collect();
    rules.push(Boilerplate);
    rules.sort_unstable();
    assert_eq!(rules, Method::ALL);
    let ordered =
        PIPELINE.iter().map(|row| row.1).filter(|rule| !matches!(rule, MainContent | BlockModel));
    assert!(ordered.is_sorted());
}

#[test]
fn docs_list_every_method() {
    let docs = include_str!("../../../docs/selection.md");
    let is_missing = |method: &&Method| !docs.contains(&format!("| `{method}` |"));
    assert_eq!(Method::ALL.iter().find(is_missing), None);
}

/// Decides on a page as every type, with pseudo-random probabilities.
fn decide_with_each_seed(html: &str, mut visit: impl FnMut(SelectionState<'_>)) {
    let document = Document::parse(html).unwrap();
    let tree = BlockTree::new(document.blocks()).unwrap();
    for (seed, &page_type) in (0..256).zip(PageType::ALL.iter().cycle()) {
        let mut options =
            SelectOptions::default().page_type(page_type).config(policy_for(page_type));
        options.title = document.metadata().title.as_deref();
        options.recipe_data = document.structured_data();
        let state = SelectionState::prepare(tree, &options, true);
        let input = state.build_model_input();
        let draw_probability = |&block: &usize| {
            let hash = XxHash3_64::oneshot_with_seed(seed, &(block as u32).to_le_bytes());
            f32::from(hash as u8) / 256.0
        };
        let probabilities = BlockProbabilities::new(
            &input,
            input.scored_blocks.iter().map(draw_probability).collect(),
        );
        visit(state.decide(Some(probabilities)));
    }
}

#[test]
fn decision_digest_is_current_and_covers_every_rule() {
    let (mut decisions, mut logged_rules) = (Vec::new(), Vec::new());
    for html in [
        include_str!("../../../fixtures/rules/every-rule.html"),
        include_str!("../../../fixtures/rules/scope.html"),
        include_str!("../../../fixtures/corpus/html/article-news.html"),
        include_str!("../../../fixtures/corpus/html/forum-thread.html"),
    ] {
        decide_with_each_seed(html, |state| {
            decisions
                .extend(state.remaining.iter().flat_map(|&block| (block as u32).to_le_bytes()));
            logged_rules.extend(state.log.entries.iter().map(|entry| entry.rule));
        });
    }
    let uncovered: Vec<_> = PIPELINE
        .iter()
        .filter(|row| !matches!(row.2, WithoutModel) && !logged_rules.contains(&row.1))
        .map(|row| row.1.name())
        .collect();
    // These need the caller's settings, except `main-content`, which is logged as `block-model`.
    assert_eq!(
        uncovered,
        [
            "selector",
            "protect",
            "custom",
            "site-chrome",
            "link-density",
            "sentence-density",
            "short-fragments",
            "main-content"
        ]
    );
    let digest = XxHash3_64::oneshot(&decisions) as u32;
    assert_eq!(digest, DECISION_DIGEST, "set DECISION_DIGEST to {digest:#010x}, and run .ci/train");
}

#[test]
fn shipped_model_is_calibrated_with_these_rules() {
    assert_eq!(crate::SHIPPED_MODEL.rule_set(), Some(&*describe_rule_set()), "run .ci/train");
}

#[test]
fn duplicate_is_restored_if_its_original_is_removed() {
    let text = "The tide comes in twice a day along this coast.";
    let html = format!(
        "<ul><li>{text}<li>Not {text}</ul><div><p>{text}</div><p>It ebbs again six hours later."
    );
    assert_rule(Duplicates, PageType::Article, &html, &[0.9; 4], &[0, 1, 3]);
    assert_rule(LastCopy, PageType::Article, &html, &[0.6, 0.1, 0.9, 0.9], &[2, 3]);
}

#[test]
fn plain_list_is_kept_or_removed_whole() {
    let html = "<p>Pack these things.<ul><li>Boots<li>Map<li>Rope</ul>";
    assert_rule(WholeList, PageType::Article, html, &[0.9, 0.8, 0.8, 0.3], &[0, 1, 2, 3]);
    assert_rule(WholeList, PageType::Article, html, &[0.9, 0.7, 0.2, 0.2], &[0]);
}

#[test]
fn code_is_kept_only_within_the_content() {
    let html = "<p>Call it.<p>Tabs<pre>tide()</pre><p>Panel<p>It returns.<pre>track()</pre>";
    assert_rule(EnclosedCode, PageType::Article, html, &[0.9, 0.1, 0.1, 0.1, 0.9, 0.1], &[0, 2, 4]);
}

#[test]
fn table_between_kept_blocks_is_kept() {
    let html = "<p>The times.<table><tr><th>Day<th>Hour<tr><td>1<td>2</table><p>They vary.";
    assert_rule(EnclosedTable, PageType::Article, html, &[0.9, 0.1, 0.9], &[0, 1, 2]);
}

#[test]
fn quote_is_kept_with_its_introduction() {
    let html = "<p>She wrote:<blockquote>It is late.</blockquote>";
    assert_rule(Introduction, PageType::Article, html, &[0.9, 0.1], &[0, 1]);
}

#[test]
fn attribution_is_kept_or_removed_with_its_quote() {
    let html = "<p>It is late.<div>Ann said:</div><blockquote>Is it?</blockquote><p>Yes.";
    assert_rule(Introduction, Forum, html, &[0.9, 0.1, 0.9, 0.9], &[0, 1, 2, 3]);
    let html = "<p>It is late.<div>Ann said:</div><div class=quote>Is it?</div>";
    assert_rule(Introduction, Forum, html, &[0.9, 0.9, 0.1], &[0]);
}

#[test]
fn heading_is_removed_with_its_section() {
    let html = "<p>It is late.<h2>More stories</h2><p><a href=/a>Storm warning</a>";
    assert_rule(OrphanHeading, Article, html, &[0.9, 0.9, 0.1], &[0]);
}

#[test]
fn list_of_sources_in_the_body_is_kept() {
    let list =
        "<ul><li><a href=https://a.example/>Tides</a><li><a href=https://b.example/>Moon</a></ul>";
    let html = format!("<p>It is late.<h2>Sources</h2>{list}<div><h2>Partners</h2>{list}</div>");
    assert_rule(SourceList, Article, &html, &[0.9, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1], &[0, 1, 2, 3]);
}

#[test]
fn note_and_caption_are_kept_only_beside_the_content() {
    let note = "<div role=note>Mind the step.</div>";
    let html = format!("<div><p>It is late.</p>{note}</div><div><p>Offer</p>{note}</div>");
    assert_rule(AuthorAside, Article, &html, &[0.9, 0.1, 0.1, 0.1], &[0, 1]);
    let figure = "<figure><figcaption>The quay at low water.</figcaption></figure>";
    assert_rule(
        FigureCaption,
        Article,
        &html.replace(note, figure),
        &[0.9, 0.1, 0.1, 0.1],
        &[0, 1],
    );
}

#[test]
fn term_is_kept_with_its_definition() {
    let html = "<dl><dt>Ebb<dd>It falls.<dt>Share<dd>Mail</dl>";
    assert_rule(DefinitionTerm, PageType::Article, html, &[0.1, 0.9, 0.1, 0.1], &[0, 1]);
}

#[test]
fn heading_and_price_are_kept_with_their_section() {
    let html = "<h2>Small</h2><p>$9 a month<p>One boat.<h2>Large</h2><p>$90<p>Ask us.";
    for rule in [SectionHeading, HeadingPrice] {
        assert_rule(rule, PageType::Article, html, &[0.3, 0.1, 0.9, 0.3, 0.1, 0.1], &[0, 1, 2]);
    }
}

#[test]
fn uncertain_post_is_kept_with_similar_posts() {
    let post = "tide ".repeat(50);
    let html = format!("<p class=post>{post}<p class=post>Ebb<p class=post>Like<p class=end>Bye");
    let probabilities = [0.9, 0.3, 0.1, 0.3];
    assert_rule(SimilarItems, Forum, &html, &probabilities, &[0, 1]);
    let options = SelectOptions::default().page_type(Forum);
    assert_eq!(
        decide_with(&options, &html.replace(" class=post", ""), &probabilities).indices,
        [0]
    );
}

#[test]
fn first_price_after_the_product_name_is_kept() {
    let html = "<h1>Tide clock</h1><p>In brass<p>$48<p>Others from $5";
    assert_rule(ProductPrice, Product, html, &[0.9, 0.9, 0.1, 0.1], &[0, 1, 2]);
}

#[test]
fn service_plan_needs_a_heading_a_price_and_a_list() {
    let html = "<h2>Small</h2><p>$9 a month<ul><li>One boat</ul><h2>Mug</h2><p>$5<p>Buy it";
    assert_rule(ServicePlans, Service, html, &[0.1; 6], &[0, 1, 2]);
}

#[test]
fn forum_keeps_every_post_and_drops_uncertain_text_after_the_last() {
    let build_post = |name: &str, text: &str| {
        format!(
            "<div class=post><p class=author>{name}<p class=date>3 May 2024<div class=body>{text}</div></div>"
        )
    };
    let posts = [
        ("Al", "Why is the tide late today?"),
        ("Bo", "The moon is late too."),
        ("Cy", "Thank you both."),
    ];
    let html = posts.map(|(name, text)| build_post(name, text)).concat() + "<p>Join our survey.";
    let probabilities = [0.1, 0.1, 0.9, 0.1, 0.1, 0.9, 0.1, 0.1, 0.1, 0.7];
    assert_rule(ThreadPosts, Forum, &html, &probabilities, &[2, 5, 8]);
}

#[test]
fn declared_ingredients_are_restored() {
    let data = [serde_json::json!({"recipeIngredient": ["50 g butter", "salt", "2 eggs"]})];
    let options = SelectOptions { recipe_data: &data, ..SelectOptions::default() };
    let html = "<p>Salt and pepper mills<p>50 g<p>Butter<p>Salt<p>Print<p>Beat 2 eggs.<p>2 eggs";
    let probabilities = [0.1, 0.1, 0.1, 0.1, 0.1, 0.9, 0.1];
    assert_eq!(decide_with(&options, html, &probabilities).indices, [1, 2, 3, 5]);
    assert_eq!(decide_with(&options.skip(Recipe), html, &probabilities).indices, [5]);
}

#[test]
fn documentation_keeps_uncertain_text_and_trailing_code() {
    let html =
        "<p>Menu<p>Call it.<p>Returns<p><a href=/s>Source</a><p>Helpful?<pre>ebb()</pre><p>End";
    let probabilities = [0.3, 0.9, 0.3, 0.3, 0.02, 0.1, 0.3];
    assert_rule(DocumentationText, Documentation, html, &probabilities, &[1, 2, 3, 5]);
}

#[test]
fn scope_with_a_model_keeps_a_lead_outside_the_element() {
    let body = "tide ".repeat(200);
    let html = format!(
        "<p>Offer<img src=a.png><p>Advert<p>The lead.</p><article><p>{body}</article><p>More"
    );
    let selection = decide_with(&SelectOptions::default(), &html, &[0.1, 0.1, 0.9, 0.9, 0.1]);
    assert_eq!((&selection.indices[..], selection.scope_removed), (&[2, 3][..], 3));
}

#[test]
fn sidebar_beside_the_paragraphs_is_left_to_the_model() {
    let (text, sidebar) = ("tide ".repeat(40), "<div class=sidebar>Mind the step.</div>");
    let html = format!("<div><p>{text}</div>{sidebar}");
    assert_rule(Sidebar, Article, &html, &[0.9, 0.9], &[0]);
    let html = format!("<div><p>{text}</p>{sidebar}</div>");
    assert_eq!(decide_with(&SelectOptions::default(), &html, &[0.9, 0.9]).indices, [0, 1]);
}

#[test]
fn documentation_keeps_signatures_and_headings_about_navigation() {
    let options = SelectOptions::default().page_type(Documentation);
    let html = "<h2 id=navigation>Navigation</h2><p>It has two.<h3>fn ebb()</h3><a href=s>source</a><h3>fn flow()</h3><p>Flows.";
    let selection = decide_with(&options, html, &[0.9, 0.9, 0.9, 0.01, 0.9, 0.9]);
    assert_eq!(selection.indices, [0, 1, 2, 4, 5]);
}

#[test]
fn title_without_a_heading_is_found_by_its_text_or_its_class() {
    let find_indices = |title: &str, line: &str| {
        let html = format!("<p>Home</p>{line}<p>Today<p>It is late.");
        decide_with(&SelectOptions::default().title(title), &html, &[0.1, 0.1, 0.1, 0.9]).indices
    };
    assert_eq!(find_indices("Manual: The tide clock", "<div>The tide clock</div>"), [1, 3]);
    assert_eq!(find_indices("Manual", "<div class=title>The tide clock</div>"), [1, 3]);
    assert_eq!(find_indices("Manual", "<div>The tide clock</div>"), [3]);
}

#[test]
fn link_that_is_styled_as_a_button_is_a_control() {
    let html = "<p>It is late.<p><a class=btn href=/q>Get a quote</a><p><a class=link href=/t>Tide tables</a>";
    assert_rule(Button, Article, html, &[0.9; 3], &[0, 2]);
}

//! Each pass and option of selection, without a model.

use pagepith::{
    Block, ContentSelection, Document, GroupRepeats, MainContentConfig, Method, PageType,
    SelectOptions, detect_site_chrome, policy_for, select_content,
};

/// Parses a page in which `{name}` stands for a paragraph of 30 words that starts with the name.
fn parse_blocks(page: &str) -> Vec<Block> {
    let rest = " and then the tide came in over the sands and the boats lifted from the mud one after \
        another until the whole harbour was afloat in the evening light.</p>";
    Document::parse(&page.replace('{', "<p>").replace('}', rest)).unwrap().blocks().to_vec()
}

/// The first word of each block.
fn join_first_words(blocks: &[Block]) -> String {
    let words = blocks.iter().map(|block| block.text().split_whitespace().next().unwrap_or("_"));
    words.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_kept(options: &SelectOptions<'_>, page: &str, expected: &str) -> ContentSelection {
    let selection = select_content(&parse_blocks(page), options);
    assert_eq!(join_first_words(&selection.blocks), expected, "{page}");
    selection
}

fn default_options() -> SelectOptions<'static> {
    SelectOptions::default()
}

fn without_boundary() -> SelectOptions<'static> {
    default_options().main_content(false)
}

fn build_config(change: impl FnOnce(&mut MainContentConfig)) -> MainContentConfig {
    let mut config = MainContentConfig::default();
    change(&mut config);
    config
}

#[test]
fn landmarks_are_removed_by_element_and_by_role() {
    let tags = ["nav", "header", "footer", "aside"].map(|tag| format!("<{tag}>x</{tag}>"));
    let roles = ["navigation", "banner", "contentinfo", "complementary"]
        .map(|role| format!("<div role={role}>x</div>"));
    let page = tags.concat() + "{a}" + &roles.concat();
    let selection = assert_kept(&without_boundary(), &page, "a");
    assert_eq!((selection.landmarks_removed, selection.methods), (8, vec![Method::Landmarks]));
    assert_kept(
        &without_boundary().skip(Method::Landmarks).skip(Method::NamedMenu),
        &page,
        "x x x x a x x x x",
    );
}

#[test]
fn landmarks_with_content_are_kept() {
    assert_kept(
        &without_boundary(),
        "<section><header>a</header>{b}<footer>c</footer></section>",
        "a b c",
    );
    assert_kept(&without_boundary(), "<nav>x</nav><p>a</p><aside>{b}{c}", "a b c");
    let buy_box = "<aside><h1>Kettle</h1>£20</aside>{a}<aside>x</aside>";
    assert_kept(&without_boundary().title("Kettle"), buy_box, "Kettle £20 a");
    assert_kept(&without_boundary(), buy_box, "a");
    let aside_in_main = "<main>{a}<aside>b</aside></main><aside>x</aside>";
    assert_kept(&without_boundary().config(policy_for(PageType::Product)), aside_in_main, "a b");
    assert_kept(&without_boundary(), aside_in_main, "a");
}

#[test]
fn comments_are_separated_unless_they_are_the_content() {
    let page = "{a}<div id=comments>{b}{c}{d}</div>";
    let selection = assert_kept(&default_options(), page, "a");
    assert_eq!(
        (join_first_words(&selection.comments), selection.comments_removed),
        ("b c d".into(), 3)
    );

    let forum = default_options().config(policy_for(PageType::Forum));
    assert!(assert_kept(&forum, page, "a b c d").comments.is_empty());
    assert_kept(&forum, "{a}{b}<div id=comments>{c}</div>", "a b c");
    let interleaved = "{a}{b}<div class=comments>{c}</div>{d}{e}<div class=comments>{f}</div>";
    assert_kept(&forum, interleaved, "a b d e");
    assert_kept(
        &without_boundary(),
        "<h1>Link</h1><div id=comments>{a}{b}{c}{d}</div>",
        "Link a b c d",
    );
    assert_kept(&without_boundary(), "<h1>Photo</h1><div id=comments>{a}</div>", "Photo");
    assert_kept(
        &default_options().config(build_config(|config| config.strip_comments = false)),
        page,
        "a b c d",
    );
    assert_kept(&default_options().skip(Method::Comments), page, "a b c d");
}

#[test]
fn scope_narrows_to_the_dominant_element() {
    let unscoped =
        build_config(|config| (config.scope_main, config.scope_article) = (false, false));
    for (element, method) in [
        ("main", Method::MainLandmark),
        ("section role=main", Method::MainLandmark),
        ("article", Method::ArticleElement),
        ("section itemprop=articleBody", Method::ArticleBody),
        ("section class=entry-content", Method::ArticleBody),
    ] {
        let page = format!("{{x}}<{element}>{{a}}{{b}}");
        let selection = assert_kept(&without_boundary(), &page, "a b");
        assert_eq!((selection.scope_removed, selection.methods), (1, vec![method]));
        assert_kept(&without_boundary().skip(method), &page, "x a b");
        assert_kept(&without_boundary().config(unscoped), &page, "x a b");
        assert_kept(
            &without_boundary().config(build_config(|config| config.scope_min_share = 0.9)),
            &page,
            "x a b",
        );
        assert_kept(&without_boundary(), &format!("{{a}}{{b}}<{element}>{{c}}"), "a b c");
    }
    assert_kept(
        &without_boundary(),
        "<article>{a}</article><article>{b}</article><article>{c}</article>",
        "a b c",
    );
}

#[test]
fn site_chrome_is_removed_once_enough_pages_repeat_it() {
    let page = |number: usize| {
        format!("<h1>Boat{number}</h1>{{a{number}}}{{b{number}}}<p>Slogan of the whole site")
    };
    let chrome = |pages| detect_site_chrome((0..pages).map(|number| parse_blocks(&page(number))));
    let (enough, too_few) = (chrome(6), chrome(5));
    let selection = assert_kept(&without_boundary().chrome(&enough), &page(9), "Boat9 a9 b9");
    assert_eq!((selection.chrome_removed, selection.methods), (1, vec![Method::SiteChrome]));
    assert_kept(&without_boundary().chrome(&too_few), &page(9), "Boat9 a9 b9 Slogan");
    assert_kept(
        &without_boundary().chrome(&enough).skip(Method::SiteChrome),
        &page(9),
        "Boat9 a9 b9 Slogan",
    );
}

#[test]
fn filters_are_opt_in() {
    let page = format!(
        "{{a}}<p><a href=x>links to five other pages.</a><p>{}<p>label",
        "words ".repeat(20)
    );
    assert_kept(&without_boundary(), &page, "a links words label");
    for (filter, expected) in [
        (Method::LinkDensity, "a words label"),
        (Method::SentenceDensity, "a links label"),
        (Method::ShortFragments, "a links words"),
    ] {
        let selection = assert_kept(&without_boundary().enable(filter), &page, expected);
        assert_eq!((selection.filters_removed, selection.methods), (1, vec![filter]));
    }
}

#[test]
fn boundary_keeps_the_best_run() {
    let page = "<p>x<p><a href=x>x x x x x x x x x x x x x x x x x x x x</a>{a}<p>b{c}<p>x";
    let selection = assert_kept(&default_options(), page, "a b c");
    assert_eq!((selection.main_content_removed, selection.methods), (3, vec![Method::MainContent]));
    assert!(selection.values[2] > Some(0.0) && selection.values[1] < Some(0.0));
    assert_kept(&default_options().main_content(false), page, "x x a b c x");
    assert_kept(&default_options().skip(Method::MainContent), page, "x x a b c x");
}

#[test]
fn tables_code_and_images_do_not_end_a_run() {
    let cells = "<table><tr><td>t<td>1<tr><td>2<td>3</table><pre>c</pre><img src=i.png>".repeat(6);
    assert_kept(
        &default_options(),
        &format!("<p>x{{a}}{cells}{{b}}<p>x"),
        &format!("a {}b", "t c _ ".repeat(6)),
    );
}

#[test]
fn text_without_spaces_is_counted_in_words() {
    for sentence in [
        "潮水每天涨落两次，渔船跟着进出港口。",
        "潮は一日に二回満ち引きします。",
        "น้ำทะเลขึ้นลงวันละสองครั้งเสมอ",
    ] {
        let text = sentence.repeat(4);
        assert_kept(
            &default_options(),
            &format!("<p>x<p>{text}<p>x<p>x<p>x<p>x<p>x<p>seven words of English in a box"),
            &text,
        );
    }
}

#[test]
fn block_and_run_costs_move_the_boundary() {
    let page = "<h2>Head of four words</h2>{a}<p>seven words stand here at the end";
    let with_costs = |cost, bonus| {
        default_options().config(build_config(|config| {
            (config.min_block_cost, config.max_block_cost, config.heading_bonus) =
                (cost, cost, bonus)
        }))
    };
    assert_kept(&with_costs(6.0, 4.0), page, "Head a seven");
    assert_kept(&with_costs(6.0, 0.0), page, "a seven");
    assert_kept(&with_costs(9.0, 4.0), page, "a");
    assert_kept(
        &default_options().config(build_config(|config| config.block_cost_factor = 0.1)),
        page,
        "Head a seven",
    );
    assert_kept(&default_options().lean(1.0), page, "Head a seven");
    assert_kept(&default_options().lean(-1.0), page, "a");

    let separated = format!("{{a}}{{b}}{}{{c}}", "<p>x".repeat(30));
    assert_kept(&default_options(), &separated, "a b");
    assert_kept(
        &default_options().config(build_config(|config| config.run_cost = Some(5.0))),
        &separated,
        "a b c",
    );
}

#[test]
fn boundary_rejects_a_run_below_min_run_share() {
    let page = parse_blocks(&format!("{{a}}{}", "<p>x".repeat(2000)));
    assert_eq!(select_content(&page, &default_options()).kept, 2001);
    assert_eq!(
        select_content(
            &page,
            &default_options().config(build_config(|config| config.min_run_share = 0.0))
        )
        .kept,
        1
    );
}

#[test]
fn repeated_siblings_are_scored_as_a_group() {
    let cards =
        "<div class=card><h3><a href=x>Brass tide clock</a></h3><p>£48 each</p></div>".repeat(4);
    let with_cards = format!("a{}", " Brass £48".repeat(4));
    let with_groups = |groups, members, share| {
        default_options().config(build_config(|config| {
            (config.group_repeats, config.group_min_members, config.group_min_share) =
                (groups, members, share);
            config.min_block_cost = 5.0;
        }))
    };
    let (bare, in_main) = (format!("{{a}}{cards}"), format!("<main>{{a}}{cards}"));
    assert_kept(&with_groups(GroupRepeats::Off, 3, 0.3), &in_main, "a");
    assert_kept(&with_groups(GroupRepeats::Main, 3, 0.3), &bare, "a");
    assert_kept(&with_groups(GroupRepeats::All, 5, 0.3), &bare, "a");
    assert_kept(&with_groups(GroupRepeats::All, 3, 0.6), &bare, "a");
    let longer = |page: &str| page.replace("each", "each and in stock");
    assert_kept(&with_groups(GroupRepeats::Main, 3, 0.3), &longer(&in_main), &with_cards);
    assert_kept(&with_groups(GroupRepeats::All, 3, 0.3), &longer(&bare), &with_cards);
}

#[test]
fn product_keep_all_disables_the_boundary() {
    let options = default_options().config(build_config(|config| config.product_keep_all = true));
    let page = "<nav>x</nav><p>£48</p><div><button>Add to basket</button></div>{a}<p>Brass";
    assert_kept(&options, page, "£48 a Brass");
    assert_kept(&options.clone().skip(Method::Boilerplate), page, "£48 Add a Brass");
    assert_kept(&default_options(), page, "a");
    assert_kept(&options, "<p>£48</p>{a}<p>Brass", "a");
}

#[test]
fn removed_title_is_restored_with_its_lead() {
    let page = "<h1>Spring tides</h1><p>x</p>{lead}<div class=entry-content>{a}{b}</div>";
    let titled = default_options().title("Spring tides | Gazette");
    let selection = assert_kept(&titled, page, "Spring lead a b");
    assert!(selection.title_restored);
    let restored: Vec<_> =
        selection.restorations.iter().map(|entry| (entry.block, entry.rule)).collect();
    assert_eq!(restored, [(0, Method::Title), (2, Method::Title)]);
    assert_eq!((selection.title_block, selection.scope_removed), (Some(0), 1));
    assert!(!assert_kept(&titled.clone().skip(Method::Title), page, "a b").title_restored);
    assert!(
        !assert_kept(&titled.main_content(false), "<h1>Spring tides</h1>{a}", "Spring a")
            .title_restored
    );
    assert_kept(&default_options(), page, "a b");
}

#[test]
fn pass_that_would_remove_all_text_fails_open() {
    for page in
        ["<nav>a</nav>", "<div id=comments>a</div>", "<a href=x>a</a>", "<div class=cookie>a</div>"]
    {
        assert!(
            assert_kept(&default_options().enable(Method::ShortFragments), page, "a")
                .methods
                .is_empty()
        );
    }
    let selection = assert_kept(&default_options(), "<nav>a</nav>", "a");
    assert_eq!(selection.failed_open, [Method::Landmarks]);
    assert_eq!(select_content(&[], &default_options()).total, 0);
}

#[test]
fn selection_serializes_as_its_counts_and_log() {
    let selection =
        assert_kept(&default_options(), "<nav>x</nav>{a}<p>x<div id=comments>{b}</div>", "a");
    let json = serde_json::to_value(&selection).unwrap();
    assert_eq!((&json["kept"], &json["total"]), (&1.into(), &4.into()));
    assert_eq!(json["methods"], serde_json::json!(["landmarks", "comments", "main-content"]));
    let comment = serde_json::json!({ "block": 3, "method": "comments", "rule": "comments", "reason": "in the thread of comments" });
    assert_eq!(json["removals"][2], comment);
}

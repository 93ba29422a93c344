//! Tests of `posts`, and of the bylines in a thread's Markdown.

use pagepith::{Document, Extraction, Extractor, PageType, Post};

const URL: &str = "https://forum.example/t/tides";

/// The author, day of March 2024 and text of each post.
const POSTS: [(&str, u32, &str); 4] = [
    (
        "ada",
        18,
        "Does anyone know why the tide at our harbour arrives an hour later than the printed table says it should?",
    ),
    (
        "Ben Okri",
        19,
        "The table is probably in standard time, so you have to add an hour once the clocks have gone forward.",
    ),
    (
        "ada",
        20,
        "That was exactly it, and I feel a little silly now. Thank you for answering so quickly.",
    ),
    (
        "cleo_7",
        21,
        "A strong wind from the west can also hold the water in the estuary for twenty minutes or more.",
    ),
];

fn wrap_page(content: &str) -> String {
    format!(
        "<html lang=en><title>Late tides</title><nav><a href=/>Home</a> <a href=/new>New posts</a></nav>\
         <h1>Late tides</h1>{content}<footer>Powered by volunteers</footer>"
    )
}

/// Fills `template` with each of `posts`, numbered from `first_number`.
fn fill_template(template: &str, posts: &[(&str, u32, &str)], first_number: usize) -> String {
    let fill = |(&(author, day, text), number): (&(&str, u32, &str), usize)| {
        (template.replace("AUTHOR", author).replace("SLUG", &author.replace(' ', "-")))
            .replace("DAY", &day.to_string())
            .replace("NUMBER", &number.to_string())
            .replace("TEXT", text)
    };
    posts.iter().zip(first_number..).map(fill).collect()
}

fn build_thread(template: &str) -> String {
    fill_template(template, &POSTS, 1)
}

fn extract_as(page_type: PageType, content: &str) -> Extraction {
    Extractor::new().page_type(page_type).extract(&wrap_page(content), Some(URL)).unwrap()
}

fn extract_forum(content: &str) -> Extraction {
    extract_as(PageType::Forum, content)
}

#[track_caller]
fn assert_posts(page: &Extraction, expected: &[(&str, u32, &str)]) {
    let describe = |post: &Post| (post.author.clone(), post.date.clone(), post.text.clone());
    let expected: Vec<_> = (expected.iter())
        .map(|&(author, day, text)| {
            (Some(author.into()), Some(format!("2024-03-{day}")), text.into())
        })
        .collect();
    assert_eq!(page.posts().iter().map(describe).collect::<Vec<_>>(), expected);
}

fn list_parents(page: &Extraction) -> Vec<Option<usize>> {
    page.posts().iter().map(|post| post.parent).collect()
}

const PANEL_TEMPLATE: &str = "<li id=post-NUMBER class=message><div class=userInfo>\
    <h3><a class=username href=/members/SLUG.7/>AUTHOR</a></h3><div class=userTitle>Regular</div>\
    <dl><dt>Joined:<dd>Jan 5, 2011<dt>Messages:<dd>412</dl></div>\
    <div class=messageInfo><div class=meta><a href=/t/tides/post-NUMBER>Mar DAY, 2024</a></div>\
    <blockquote class=messageText>TEXT</blockquote>\
    <div class=signature>Fair winds and following seas to everyone who reads this.</div>\
    <div class=controls><a href=/reply?p=NUMBER>Reply</a></div></div></li>";

fn build_panel_thread(posts: &[(&str, u32, &str)]) -> String {
    format!("<ol class=messageList>{}</ol>", fill_template(PANEL_TEMPLATE, posts, 1))
}

#[test]
fn post_has_all_fields() {
    let page = extract_forum(&build_panel_thread(&POSTS));
    assert_posts(&page, &POSTS);
    let post = &page.posts()[1];
    assert_eq!(post.author_url.as_deref(), Some("https://forum.example/members/Ben-Okri.7/"));
    assert_eq!(post.date_text.as_deref(), Some("Mar 19, 2024"));
    assert_eq!(post.url.as_deref(), Some("https://forum.example/t/tides/post-2"));
    assert_eq!(post.markdown, POSTS[1].2, "the list item and quote around the body add no marker");
    assert_eq!(page.document().blocks()[post.blocks[0]].text(), POSTS[1].2);
    assert_eq!(list_parents(&page), [None; 4]);
}

#[test]
fn threads_of_one_and_two_posts_are_found() {
    for count in [1, 2] {
        assert_posts(&extract_forum(&build_panel_thread(&POSTS[..count])), &POSTS[..count]);
    }
}

#[test]
fn byline_with_profile_after_the_body() {
    let thread = build_thread(
        "<div id=pNUMBER class='post bgNUMBER'><div class=postbody><h3><a href=#pNUMBER>Re: Late tides</a></h3>\
         <p class=author>by <b><a href='memberlist.php?mode=viewprofile&u=SLUG'>AUTHOR</a></b> » Mon Mar DAY, 2024 9:15 am</p>\
         <div class=content>TEXT</div></div><dl class=postprofile><dt>AUTHOR<dd>Joined: Tue Feb 02, 2010 1:00 pm</dl></div>",
    );
    let page = extract_forum(&thread);
    assert_posts(&page, &POSTS);
    assert_eq!(page.posts()[2].url.as_deref(), Some("https://forum.example/t/tides#p3"));
}

#[test]
fn table_rows_without_classes_or_links() {
    let rows = build_thread(
        "<tr><td><b>AUTHOR</b><br>Deckhand</td><td>DAY.03.2024, 09:15</td></tr>\
         <tr><td colspan=2>TEXT<hr></td></tr><tr><td colspan=2><a href=/reply?p=NUMBER>Antworten</a></td></tr>",
    );
    assert_posts(&extract_forum(&format!("<table>{rows}</table>")), &POSTS);
}

#[test]
fn plain_name_precedes_rank_and_registration_date() {
    let thread = build_thread(
        "<div class=blockpost><h2>#NUMBER 2024-03-DAY 15:14:37</h2><div class=left><dl><dt>AUTHOR\
         <dd>Member<dd>From: Port NUMBER<dd>Registered: 2016-07-02</dl></div>\
         <div class=right><div class=postmsg><p>TEXT</p></div></div></div>",
    );
    assert_posts(&extract_forum(&thread), &POSTS);
}

#[test]
fn chinese_table_layout() {
    let posts = [
        ("海风", 18, "请问为什么我们港口的潮水总是比潮汐表上写的时间晚一个小时左右？"),
        ("老船长", 19, "潮汐表用的可能是另一个港口的数据，你需要按照附录里的差值自己修正。"),
        ("小鱼", 20, "西风很大的时候，河口的水也会多停留二十分钟，我以前遇到过好几次。"),
    ];
    let template = "<div id=post_NUMBER><table class=plhin><tr><td class=pls><div class=authi>\
        <a href=space-uid-SLUG.html>AUTHOR</a></div><dl><dt>注册时间<dd>2015-1-2</dl></td>\
        <td class=plc><div class=authi>发表于 2024-3-DAY 23:20:45 | <a href=?authorid=NUMBER>只看该作者</a></div>\
        <table><tr><td class=t_f>TEXT</td></tr></table></td></tr></table></div>";
    assert_posts(&extract_forum(&fill_template(template, &posts, 1)), &posts);
}

#[test]
fn answers_are_signed_below_and_not_by_editors_or_commenters() {
    let thread = build_thread(
        "<div class=answer id=answer-NUMBER><div class=votes>12</div><div class=prose><p>TEXT</p></div>\
         <div class=card><div class=time>edited Apr 2, 2024 at 8:00</div><div class=user-details><a href=/users/1/ed>Ed</a></div></div>\
         <div class=card><div class=time>answered Mar DAY, 2024 at 9:15</div><div class=user-details><a href=/users/2/SLUG>AUTHOR</a></div></div>\
         <ul class=comments><li class=comment>Nice – <a href=/users/3/zed>Zed</a> <a href=#cNUMBER>Apr 9, 2024 at 7:00</a></ul></div>",
    );
    assert_posts(&extract_forum(&thread), &POSTS);
}

#[test]
fn opening_post_may_have_its_own_markup() {
    let opening = "<section class=topic><div class=starter><a href=/u/SLUG>AUTHOR</a> March DAY, 2024</div>\
        <div class=lead><p>TEXT</p></div></section><h2>Replies</h2>";
    let reply = "<div class=reply><div class=head><a href=/u/SLUG>AUTHOR</a> March DAY, 2024</div>\
        <div class=words><p>TEXT</p></div></div>";
    for count in [2, 4] {
        let replies = fill_template(reply, &POSTS[1..count], 2);
        let page = extract_forum(&format!(
            "{}<div>{replies}</div>",
            fill_template(opening, &POSTS[..1], 1)
        ));
        assert_posts(&page, &POSTS[..count]);
        assert_eq!(list_parents(&page), vec![None; count]);
    }
}

#[test]
fn mailing_list_archive() {
    let thread = build_thread(
        "<div class=mail><ul><li>From: AUTHOR &lt;SLUG@list.example&gt;<li>Date: Mon, DAY Mar 2024 09:15:00 +0000</ul><pre>TEXT</pre></div>",
    );
    assert_posts(&extract_forum(&thread), &POSTS);
}

#[test]
fn flat_list_of_paragraphs() {
    let thread = build_thread(
        "<p>Posted by <a href=/user/SLUG>AUTHOR</a> on March DAY, 2024</p><p>TEXT</p><hr>",
    );
    assert_posts(&extract_forum(&format!("<div>{thread}</div>")), &POSTS);
}

#[test]
fn nested_replies_know_their_parent() {
    let template = "<div class=thing><div class=entry><p class=tagline><a href=/user/SLUG>AUTHOR</a> March DAY, 2024</p>\
        <div class=md><p>TEXT</p></div></div><div class=child>";
    let [first, second, third, fourth] = POSTS.map(|post| fill_template(template, &[post], 1));
    let end = "</div></div>";
    let page =
        extract_forum(&format!("<div>{first}{second}{third}{end}{end}{end}{fourth}{end}</div>"));
    assert_posts(&page, &POSTS);
    assert_eq!(list_parents(&page), [None, Some(0), Some(1), None]);
}

#[test]
fn parent_link_nests_a_flat_table() {
    let rows = build_thread(
        "<tr class=item id=NUMBER><td><div class=head><a href='user?id=SLUG'>AUTHOR</a> <a href='item?id=NUMBER'>on March DAY, 2024</a> \
         | <a href=#2>parent</a></div><div class=commtext>TEXT</div><hr></td></tr>",
    );
    let page = extract_forum(&format!("<table>{rows}</table>"));
    assert_posts(&page, &POSTS);
    assert_eq!(list_parents(&page), [None, None, Some(1), Some(1)]);
}

#[test]
fn body_keeps_its_quotes_lists_and_code() {
    let quoting = format!(
        "<blockquote class=quote><div class=title><a href=/members/ada.7/>ada</a> wrote on Mar 18, 2024:</div>{}</blockquote>\
         <p>Check these:</p><ul><li>the time zone<li>the datum</ul><pre>tide --utc</pre>",
        POSTS[0].2
    );
    let page =
        extract_forum(&build_panel_thread(&[POSTS[0], ("Ben Okri", 19, &quoting), POSTS[2]]));
    let [_, post, _] = page.posts() else { panic!("expected 3 posts, got {:?}", page.posts()) };
    assert_eq!(
        (post.author.as_deref(), post.date.as_deref()),
        (Some("Ben Okri"), Some("2024-03-19"))
    );
    let expected = format!(
        "> {}\n\nCheck these:\n\n- the time zone\n- the datum\n\n```\ntide --utc\n```",
        POSTS[0].2
    );
    assert!(post.markdown.ends_with(&expected), "{}", post.markdown);
}

#[test]
fn relative_date_has_text_but_no_iso_date() {
    let page = extract_forum(&build_thread(
        "<div class=post><div class=head><a href=/u/SLUG>AUTHOR</a> vor NUMBER Tagen</div><div class=text>TEXT</div></div>",
    ));
    let post = &page.posts()[1];
    assert_eq!((post.date_text.as_deref(), post.date.as_deref()), (Some("vor 2 Tagen"), None));
}

#[test]
fn other_posts_decide_the_order_of_day_and_month() {
    let template = "<div class=post><div class=head><a href=/u/SLUG>AUTHOR</a> DAY/03/2024</div><div class=text>TEXT</div></div>";
    let get_first_date = |second_day| {
        let posts = [("ada", 4, POSTS[0].2), ("ben", second_day, POSTS[1].2)];
        extract_forum(&fill_template(template, &posts, 1)).posts()[0].date.clone()
    };
    assert_eq!(get_first_date(25).as_deref(), Some("2024-03-04"));
    assert_eq!(get_first_date(5), None);
}

#[test]
fn anonymous_posts_have_no_author() {
    let page = extract_forum(&build_thread(
        "<div class=post><div class=head><div>Post NUMBER</div><div>March DAY, 2024</div><a href=/q?NUMBER>Quote</a></div><div class=text>TEXT</div></div>",
    ));
    assert_eq!(
        page.posts().iter().map(|post| post.author.as_deref()).collect::<Vec<_>>(),
        [None; 4]
    );
}

#[test]
fn thread_is_found_when_routed_as_an_article() {
    assert_posts(&extract_as(PageType::Article, &build_panel_thread(&POSTS)), &POSTS);
}

#[test]
fn blocks_that_the_caller_drops_are_in_no_post() {
    let html = wrap_page(
        &build_panel_thread(&POSTS)
            .replace("</blockquote>", "<p class=private>Call 555 0100.</p></blockquote>"),
    );
    let extractor = Extractor::new().page_type(PageType::Forum).drop_matching(".private").unwrap();
    assert_posts(&extractor.extract(&html, Some(URL)).unwrap(), &POSTS);
}

#[test]
fn stored_document_gives_the_same_posts() {
    let page = extract_forum(&build_panel_thread(&POSTS));
    let stored: Document =
        serde_json::from_str(&serde_json::to_string(page.document()).unwrap()).unwrap();
    assert_eq!(
        Extractor::new().page_type(PageType::Forum).select(stored, None).posts(),
        page.posts()
    );
}

fn build_article() -> String {
    let build_paragraph = |number| {
        format!(
            "<p>In week {number} the gauge at the harbour mouth recorded every rise and fall of the water, and the \
             volunteers compared each reading with the printed table to see how far the wind had moved it.</p>"
        )
    };
    let paragraphs: String = (1..9).map(build_paragraph).collect();
    format!(
        "<article><p class=byline>By <a href=/author/dora>Dora Lind</a>, March 1, 2024</p>{paragraphs}</article>"
    )
}

fn build_comments(posts: &[(&str, u32, &str)]) -> String {
    let template = "<li class=comment id=comment-NUMBER><div class='comment-author vcard'><cite class=fn>AUTHOR</cite> says:</div>\
        <div class=comment-meta><a href=#comment-NUMBER>March DAY, 2024 at 9:15 am</a></div><p>TEXT</p>\
        <div class=reply><a href=?replytocom=NUMBER>Reply</a></div>";
    let mut items: Vec<_> = posts
        .iter()
        .zip(1..)
        .map(|(post, number)| fill_template(template, &[*post], number))
        .collect();
    if let Some(reply) = items.get_mut(1) {
        *reply = format!("<ul class=children>{reply}</li></ul>");
    }
    format!(
        "<div id=comments><ol class=commentlist>{}</ol><div id=respond class=comment-respond><h3>Leave a reply</h3>\
         <p>Your email address will not be published, and all the required fields are marked with a star.</p></div></div>",
        items.concat()
    )
}

#[test]
fn comments_of_an_article_are_its_posts() {
    let page = extract_as(PageType::Article, &(build_article() + &build_comments(&POSTS)));
    assert_posts(&page, &POSTS);
    assert_eq!(list_parents(&page), [None, Some(0), None, None]);
    assert_eq!(page.posts()[3].url.as_deref(), Some("https://forum.example/t/tides#comment-4"));
}

#[test]
fn single_comment_is_not_the_reply_form() {
    assert_posts(
        &extract_as(PageType::Article, &(build_article() + &build_comments(&POSTS[..1]))),
        &POSTS[..1],
    );
}

#[test]
fn article_and_empty_page_have_no_posts() {
    assert_eq!(extract_as(PageType::Article, &build_article()).posts(), []);
    assert_eq!(
        extract_as(PageType::Article, &(build_article() + &build_comments(&[]))).posts(),
        []
    );
    assert_eq!(Extractor::new().page_type(PageType::Forum).extract("", None).unwrap().posts(), []);
}

#[test]
fn signed_teasers_are_not_posts() {
    let teasers = build_thread(
        "<div class=teaser><h2><a href=/story/NUMBER>Notes from harbour NUMBER</a></h2>\
         <div class=byline><a href=/author/SLUG>AUTHOR</a> March DAY, 2024</div><p class=excerpt>TEXT</p></div>",
    );
    for page_type in [PageType::Listing, PageType::Article, PageType::Forum] {
        assert_eq!(extract_as(page_type, &teasers).posts(), [], "{page_type:?}");
    }
}

/// Asserts that each post's author and date occur once between the previous post's text and its own.
#[track_caller]
fn assert_bylines(mut markdown: &str) {
    for (author, day, text) in POSTS {
        let (above, rest) =
            markdown.split_once(text).unwrap_or_else(|| panic!("{text} is not in {markdown}"));
        let visible: String =
            above.split("](").map(|part| part.split_once(')').map_or(part, |it| it.1)).collect();
        let visible = visible.replace('\\', "");
        let counts = [author, &format!("{day}, 2024")].map(|field| visible.matches(field).count());
        assert_eq!(counts, [1, 1], "{above}");
        markdown = rest;
    }
}

#[test]
fn markdown_shows_each_post_under_its_byline() {
    assert_bylines(&extract_forum(&build_panel_thread(&POSTS)).markdown());
}

#[test]
fn markdown_does_not_repeat_a_kept_byline() {
    let extractor = Extractor::new().page_type(PageType::Forum).protect("h3, .meta").unwrap();
    assert_bylines(
        &extractor.extract(&wrap_page(&build_panel_thread(&POSTS)), Some(URL)).unwrap().markdown(),
    );
}

#[test]
fn comments_markdown_shows_each_byline_once() {
    assert_bylines(
        &extract_as(PageType::Article, &(build_article() + &build_comments(&POSTS)))
            .comments_markdown(),
    );
}

#[test]
fn unclosed_posts_do_not_overflow_or_panic() {
    let template = "<div class=post><div class=head><a href=/u/SLUG>AUTHOR</a> March DAY, 2024</div><div class=text>NUMBER. TEXT</div>";
    let page = extract_forum(&fill_template(template, &POSTS.repeat(50), 1));
    assert_eq!(page.posts().len(), 200);
}

//! The link to the next page.

use super::{PARAGRAPH, extract_article, parse_with_url};

#[test]
fn next_page_excludes_next_article() {
    for (link, next) in [
        ("<link rel='next' href='ferry-two'>", Some("ferry-two")),
        ("<link rel='next' title='Bridge opens' href='bridge'>", None),
        ("<a rel='next' href='ferry/2/'>2</a>", Some("ferry/2/")),
        ("<a href='?page=2'>Nächste Seite »</a>", Some("ferry?page=2")),
        ("<a rel='next' href='bridge-opens-2024'>Next</a>", None),
        ("<a href='?page=9'>Last</a>", None),
    ] {
        let next = next.map(|rest| format!("https://www.harbourpost.example/stories/{rest}"));
        assert_eq!(extract_article("", "<p>18 March 2024</p>", link).next_page, next, "{link}");
    }
}

/// Returns the path of the next page of the page at `path`, which has `links` below its text.
fn find_next_path(path: &str, dateline: &str, links: &str) -> Option<String> {
    let origin = "https://harbourpost.example";
    let html = format!("<h1>Ferry returns</h1>{dateline}{}{links}", PARAGRAPH.repeat(5));
    let next_page = parse_with_url(&format!("{origin}{path}"), &html).metadata().next_page.clone();
    next_page.map(|url| url.replace(origin, ""))
}

#[test]
fn article_or_thread_continues_on_its_own_url() {
    for (path, links, expected) in [
        (
            "/ferry.html",
            "<p>1 <a href='ferry_2.html'>2</a> <a href='ferry_3.html'>3</a></p>",
            "/ferry_2.html",
        ),
        (
            "/ferry/2/",
            "<ul><li><a href='/ferry/'>1</a><li>2<li><a href='/ferry/3/'>3</a></ul>",
            "/ferry/3/",
        ),
        ("/t/ferry/page-2", "<a href='page-9'>»</a> <a href='page-3'>›</a>", "/t/ferry/page-3"),
        (
            "/topic.php?t=7",
            "<a href='?t=8&start=20'>Next</a> <a href='?t=7&start=20'>Next</a>",
            "/topic.php?t=7&start=20",
        ),
        ("/ferry", "<a href='/ferry/page/2/'>Load more</a>", "/ferry/page/2/"),
        ("/a/123.shtml", "<a href='123_2.shtml'>下一页</a>", "/a/123_2.shtml"),
        ("/ferry-review", "<a rel='next' href='?page=2'></a>", "/ferry-review?page=2"),
    ] {
        assert_eq!(
            find_next_path(path, "<p>18 March 2024</p>", links).as_deref(),
            Some(expected),
            "{links}"
        );
    }
}

#[test]
fn comments_other_posts_and_indexes_are_not_next_page() {
    for links in [
        "<a href='/news/41/comment-page-2/'>Next</a>",
        "<link rel='next' href='/news/41/comment-page-2/'>",
        "<a rel='next' href='?cpage=2'>Next</a>",
        "<a href='?page=2#comments'>Next</a>",
        "<a href='?page=2'>Older comments</a>",
        "<div id='comments'><p>1 <a href='?page=2'>2</a> <a rel='next' href='?page=2'>Next</a></p></div>",
        "<h2>12 comments</h2><p>Good news.</p><a href='?page=2'>Next</a>",
        "<link rel='next' href='/news/bridge'>",
        "<a rel='next' href='/news/42'>Next</a>",
        "<a href='/news/page/2/'>Next</a>",
        "<a href='https://other.example/news/41?page=2'>Next</a>",
    ] {
        assert_eq!(find_next_path("/news/41", "<p>18 March 2024</p>", links), None, "{links}");
    }
}

#[test]
fn listing_and_manual_may_continue_on_another_url() {
    for (path, links, expected) in [
        ("/", "<a href='/blog/page/2/'>Older posts</a>", Some("/blog/page/2/")),
        ("/new", "<a href='?after=t3_x9'>next ›</a>", Some("/new?after=t3_x9")),
        (
            "/docs/install.html",
            "<link rel='next' title='Usage' href='usage.html'>",
            Some("/docs/usage.html"),
        ),
        ("/blog/page/3/", "<a href='/blog/page/2/'>Next »</a>", None),
        ("/forum", "<p><a href='/t/7?page=1'>1</a> <a href='/t/7?page=2'>2</a></p>", None),
    ] {
        assert_eq!(find_next_path(path, "", links).as_deref(), expected, "{links}");
    }
}

#[test]
fn thread_continues_in_a_container_named_comments() {
    let links = "<div class='comments'><p>1 <a rel='next' href='ferry/p2'>2</a></p></div>";
    let actual = find_next_path("/discussion/8/ferry", "<p>18 March 2024</p>", links);
    assert_eq!(actual.as_deref(), Some("/discussion/8/ferry/p2"));
}

#[test]
fn last_page_with_the_canonical_url_of_the_first_has_no_next_page() {
    let links = "<link rel='canonical' href='/blog/'>
        <p><a href='?page=1'>1</a> <a href='?page=2'>2</a> 3</p>";
    assert_eq!(find_next_path("/blog/?page=3", "", links), None);
}

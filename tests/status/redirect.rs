//! The target of a page that forwards.

use super::*;

#[test]
fn fixtures_name_their_absolute_target() {
    for name in ["meta-refresh", "script", "server-default"] {
        let page = extract(&read_fixture(&format!("redirect/{name}")));
        assert_eq!(page.redirect_url(), Some("https://example.com/tides/"), "{name}");
    }
    assert_eq!(extract(&read_fixture("not-found/forwards-to-home-page")).redirect_url(), None);
}

#[test]
fn refresh_is_parsed_as_browsers_do() {
    let target = Some("https://example.com/old/new?a=1");
    for (content, expected) in [
        ("0;url=new?a=1", target),
        (" 2.5 , URL = 'new?a=1' ", target),
        ("0; new?a=1", target),
        ("300; url=new?a=1", None),
        ("5", None),
        ("0; url=", None),
        ("url=new?a=1", None),
        ("0; url=page", None),
        ("0; url=javascript:go()", None),
    ] {
        let page = extract(&format!("<meta http-equiv=Refresh content=\"{content}\"><p>Tides"));
        assert_eq!(page.redirect_url(), expected, "{content}");
        assert_eq!(page.content_status() == ContentStatus::Redirect, expected.is_some());
    }
}

#[test]
fn script_forwards_only_without_a_condition() {
    let target = Some("https://example.com/new");
    for (script, expected) in [
        ("location = '/new'", target),
        (r#"top.location.href="\/new" + location.hash;"#, target),
        ("setTimeout(function () { document.location.assign('/new') }, 500)", target),
        ("if (screen.width < 600) location.href = '/new'", None),
        ("function leave() { location.href = '/new' }", None),
        ("location.href = '/new/' + language", None),
        ("var geolocation = '/new', location = 'quay'", None),
        ("report(location == '/new')", None),
    ] {
        let page = extract(&format!("<script>{script}</script>"));
        assert_eq!(page.redirect_url(), expected, "{script}");
    }
}

#[test]
fn page_with_content_or_a_noscript_refresh_is_not_a_redirect() {
    let refresh = "<meta http-equiv=refresh content='0;url=/new'>";
    let article = read_fixture("ok/paid-article-in-full");
    for html in [format!("{refresh}{article}"), format!("<noscript>{refresh}</noscript><p>Tides")] {
        let page = extract(&html);
        assert_eq!((page.content_status(), page.redirect_url()), (ContentStatus::Ok, None));
    }
}

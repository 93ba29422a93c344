//! The title.

use super::{extract_title, wrap_json_ld};

#[test]
fn site_name_is_stripped_from_title() {
    for title in [
        "Low-cost ferry returns | Harbour Post",
        "Low-cost ferry returns – Harbour Post",
        "Low-cost ferry returns :: harbourpost.example",
        "Harbour Post » Low-cost ferry returns",
        "Low-cost ferry returns | Transport | The Harbour Post",
        "Low-cost ferry returns - Island Times",
    ] {
        assert_eq!(
            extract_title(&format!("<title>{title}</title>")),
            "Low-cost ferry returns",
            "{title}"
        );
    }
}

#[test]
fn dash_inside_title_is_kept() {
    let title = "Ferry returns – at last";
    assert_eq!(extract_title(&format!("<title>{title} | Harbour Post</title>")), title);
    assert_eq!(extract_title(&format!("<title>{title}</title><h1>{title}</h1>")), title);
}

#[test]
fn logo_and_slogan_headings_are_ignored() {
    for heading in ["<a href='/'>Island Times</a>", "Island Times", "We get you there."] {
        let html = format!(
            "<title>Ferry timetable - Island Times</title><h1>{heading}</h1><h2>Ferry timetable</h2>"
        );
        assert_eq!(extract_title(&html), "Ferry timetable", "{heading}");
    }
}

#[test]
fn heading_overrides_seo_title() {
    let html = "<title>Ferry returns 2024: times, fares</title><h1>The ferry returns</h1>";
    assert_eq!(extract_title(html), "The ferry returns");
}

#[test]
fn kicker_is_stripped_from_title() {
    let html = "<title>Ferry returns after repairs</title>\
        <h1><span>Transport</span> <span>Ferry returns after repairs</span></h1>";
    assert_eq!(extract_title(html), "Ferry returns after repairs");
}

#[test]
fn kicker_and_subtitle_elements_are_stripped_from_heading() {
    for (title, heading) in [
        (
            "Boat news",
            "<span class='story__kicker'>Island travel</span> Ferry returns after repairs",
        ),
        (
            "Ferry returns after repairs",
            "<span>Costs keep rising</span> Ferry returns after repairs",
        ),
        ("Ferry returns after repairs", "Ferry returns after repairs <small>March 2024</small>"),
        ("Ferry returns", "Ferry returns after repairs | Harbour Post"),
    ] {
        let html = format!("<title>{title}</title><h1>{heading}</h1><p>18 March 2024</p>");
        assert_eq!(extract_title(&html), "Ferry returns after repairs", "{heading}");
    }
}

#[test]
fn inline_markup_does_not_shorten_heading() {
    let html =
        "<title>Ferry news</title><h1><em>Marigold</em> ferry returns</h1><p>18 March 2024</p>";
    assert_eq!(extract_title(html), "Marigold ferry returns");
}

#[test]
fn chinese_section_and_site_names_are_stripped_from_title() {
    for suffix in ["_新闻中心_海港网", "--本地--海港网", "-海港网"] {
        assert_eq!(
            extract_title(&format!("<title>渡轮检修后恢复通航{suffix}</title>")),
            "渡轮检修后恢复通航",
            "{suffix}"
        );
    }
}

#[test]
fn post_heading_overrides_blog_name_heading() {
    let html = "<title>Tide notes » Archive » The ferry returns after repairs</title>\
        <h1>Tide notes</h1><p>A blog</p><h2>The ferry returns after repairs</h2><p>18 March 2024</p>";
    assert_eq!(extract_title(html), "The ferry returns after repairs");
}

#[test]
fn tagline_after_recipe_name_is_stripped() {
    let recipe = wrap_json_ld(r#"{"@type":"Recipe","name":"Fish pie"}"#);
    assert_eq!(extract_title(&format!("{recipe}<h1>Fish pie – our best recipe</h1>")), "Fish pie");
    assert_eq!(
        extract_title(&format!("{recipe}<h1>Fish pie with leeks</h1>")),
        "Fish pie with leeks"
    );
}

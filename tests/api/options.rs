//! `ExtractOptions`: validation, merging, sites and `config`.

use pagepith::OptionErrorKind::{InvalidSelector, InvalidValue, UnknownKey, WrongType};
use pagepith::{Error, MainContentConfig, Method, ModelOption, SHIPPED_MODEL};

use super::*;

#[test]
fn options_survive_serialization() {
    let mut options: ExtractOptions = serde_json::from_value(json!({
        "router": "router.json", "page_type": "forum", "skip": "popup", "lean": 0.25,
        "config": {"run_cost": null, "keep_replies": false}, "sites": {"a.org": {"drop": ".b"}},
    }))
    .unwrap();
    assert_eq!(options.config.without_model.run_cost, Some(None));
    options.model = ModelOption::Loaded(SHIPPED_MODEL.clone());
    for options in [options, ExtractOptions::default()] {
        let json = serde_json::to_string(&options).unwrap();
        assert!(serde_json::from_str::<ExtractOptions>(&json).unwrap() == options);
    }
}

#[test]
fn invalid_option_is_named_with_its_value() {
    for (overrides, expected_kind, expected_message) in [
        (json!({"leen": 1}), UnknownKey, "leen: unknown key; expected one of: model, router"),
        (json!({"lean": 3}), InvalidValue, "lean: expected a number from -1 to 1, got 3"),
        (json!({"links": "no"}), WrongType, "links: expected a boolean, got \"no\""),
        (json!({"max_depth": -1}), InvalidValue, "max_depth: expected an integer from 0 to"),
        (json!({"skip": ["nav"]}), InvalidValue, "skip: unknown name `nav`"),
        (json!({"language": ["german"]}), InvalidValue, "language: expected a BCP 47 code"),
        (json!({"config": {"cost": 1}}), InvalidValue, "config: cost: unknown key"),
        (
            json!({"drop": "//div"}),
            InvalidSelector,
            "drop: invalid CSS selector `//div`: it is XPath",
        ),
        (json!({"sites": {"a.org": {"lean": 2}}}), InvalidValue, "sites: a.org: lean: expected"),
        (
            json!({"sites": {"https://a.org": {}}}),
            InvalidValue,
            "sites: https://a.org: expected a host",
        ),
        (json!({"sites": {"a.org": {"sites": {}}}}), InvalidValue, "sites: a.org: `sites` cannot"),
    ] {
        let mut options = ExtractOptions::default();
        let error = options.merge(overrides.clone()).unwrap_err();
        assert!(error.to_string().starts_with(expected_message), "{error}");
        assert!(
            matches!(error, Error::InvalidOption { kind, .. } if kind == expected_kind),
            "{error:?}"
        );
        assert_eq!(options, ExtractOptions::default());
        assert!(serde_json::from_value::<ExtractOptions>(overrides).is_err());
    }
}

#[test]
fn build_validates_assigned_fields() {
    let mut options = ExtractOptions::default();
    options.lean = f32::NAN;
    assert!(options.build().unwrap_err().to_string().starts_with("lean: "));
    (options.lean, options.model) = (0.0, ModelOption::File("missing.json".into()));
    assert!(
        options.build().unwrap_err().to_string().starts_with("model: cannot read missing.json")
    );
}

#[test]
fn selector_errors_are_sentences() {
    for (css, expected) in [
        ("", "expected a tag"),
        ("p >", "after the combinator"),
        ("p:hovering", "unsupported pseudo-class"),
        ("[a=]", "incomplete"),
        ("[a=1]", "[name=\"value\"]"),
        ("p)", "unexpected character"),
    ] {
        let message = Extractor::new().drop_matching(css).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn later_enable_overrides_earlier_skip() {
    let mut options = ExtractOptions::default();
    options.merge(json!({"skip": ["landmarks", "popup"]})).unwrap();
    options.merge(json!({"enable": "landmarks"})).unwrap();
    assert_eq!(options.skip, [Method::Popup]);
}

#[test]
fn longest_matching_host_adds_its_options() {
    let extractor = build_extractor(json!({
        "drop": "h1",
        "sites": {"Example.com": {"drop": ".promo"}, "shop.example.com": {"links": false}},
    }));
    let extractor = extractor.protect(".hours").unwrap();
    for (url, has_promo, has_link) in [
        ("https://example.com:8080/", false, true),
        ("https://www.example.com./", false, true),
        ("https://shop.example.com/", true, false),
        ("https://notexample.com/", true, true),
    ] {
        let markdown = extractor.extract(PAGE, Some(url)).unwrap().markdown();
        assert_eq!(
            (markdown.contains("members"), markdown.contains("](")),
            (has_promo, has_link),
            "{url}"
        );
        assert!(!markdown.contains("# Tides") && markdown.contains("Open daily"), "{url}");
    }
}

#[test]
fn config_overrides_single_fields_of_the_policy() {
    let count_comments =
        |extractor: Extractor| extractor.extract(PAGE, URL).unwrap().selection().comments_removed;
    let build_forum = |config| build_extractor(json!({"page_type": "forum", "config": config}));
    assert_eq!(count_comments(build_forum(json!({"heading_bonus": 4}))), 0);
    assert_eq!(count_comments(build_forum(json!({"keep_replies": false}))), 1);
    let mut config = MainContentConfig::default();
    config.heading_bonus = 8.0;
    assert_eq!(count_comments(build_forum(json!({})).config(config)), 0);
}

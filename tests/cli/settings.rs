//! The options of extraction.

use super::*;

fn run_with_options(options: &str) -> CommandOutput {
    let extra =
        "<figure><img src=hull.png alt=Hull><figcaption>Her hull</figure><table><tr><th>Length<th>Beam<tr><td>9<td>3</table>
        <p>She is out on the water every Sunday from May to September, if the weather allows it.</p>
        <div id=comments><p>My grandfather sailed on her as a boy, and often spoke of it.</div>";
    let directory = TestDirectory::new();
    directory.write("config.json", "\u{FEFF}{\r\n\"strip_comments\": false\r\n}");
    directory.run_with_stdin(
        format!("extract - --no-main-content {options}").trim_end(),
        build_page(1) + extra,
    )
}

#[test]
fn each_option_removes_its_content() {
    let baseline = run_with_options("").stdout;
    for (option, part) in [
        ("--no-title", "# Boat 1"),
        ("--no-links", "](log)"),
        ("--no-images", "hull.png"),
        ("--no-tables", "Beam"),
        ("--no-captions", "Her hull"),
        ("--drop table", "Beam"),
        ("--keep h1 --keep table", "larch"),
        ("--format text", "#"),
    ] {
        assert!(
            baseline.contains(part)
                && !run_with_options(option).assert_exit(0, "").stdout.contains(part),
            "{option}"
        );
    }
}

#[test]
fn passes_can_be_skipped_and_configured() {
    assert!(run_with_options("--skip landmarks,comments").stdout.contains("Home"));
    assert!(!run_with_options("").stdout.contains("grandfather"));
    assert!(run_with_options("--config config.json").stdout.contains("grandfather"));
    assert!(
        run_with_options(r#"--config {"strip_comments":false}"#).stdout.contains("grandfather")
    );
    assert_eq!(run_with_options("-f json --page-type forum").rows()[0]["page_type"], "forum");
}

#[test]
fn invalid_setting_is_named_in_the_error() {
    run_with_options("--skip landmark").assert_exit(2, "landmarks");
    run_with_options("--lean -3").assert_exit(2, "from -1 to 1");
    run_with_options("--url example.org").assert_exit(2, "https://");
    run_with_options("--drop p>").assert_exit(1, "invalid CSS selector `p>`");
    run_with_options(r#"--config {"min_run_share":"high"}"#)
        .assert_exit(1, "--config: min_run_share");
    run_with_options("--max-depth 2").assert_exit(1, "nesting limit of 2");
}

#[test]
fn model_and_router_can_be_replaced_or_disabled() {
    let directory = TestDirectory::new();
    directory.write("model.json", pagepith::SHIPPED_MODEL.to_json());
    directory.write("router.json", pagepith::default_router().to_json());
    let run_with_options = |options: &str| {
        directory.run_with_stdin(format!("extract - -f json {options}").trim_end(), build_page(1))
    };
    assert_eq!(run_with_options("").rows()[0]["model_version"], pagepith::SHIPPED_MODEL.version());
    assert_eq!(
        run_with_options("--model model.json --router router.json").stdout,
        run_with_options("").stdout
    );

    let disabled = &run_with_options("--no-model --no-router").rows()[0];
    assert!(disabled["model_version"].is_null() && disabled["confidence"].is_null());
    assert_eq!(disabled["page_type"], "unknown");
    run_with_options("--model router.json").assert_exit(1, "router.json: invalid");
    run_with_options("--router model.json").assert_exit(1, "model.json: invalid");
}

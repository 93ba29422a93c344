//! Floors from several seeds, and summaries as quality gates and snapshots.

use pagepith::default_router;

use super::*;

/// Out-of-fold reports on 100 pages, of which the first `failure_count` score 0 and the rest 1.
fn score_seeds<const N: usize>(failure_counts: [usize; N]) -> [Report; N] {
    let corpus = create_corpus((0..100).map(|_| text_page("article", "lighthouse")));
    failure_counts.map(|failure_count| {
        let get_text = |id| if id < failure_count { "" } else { "lighthouse" };
        score_predictions(&corpus, (0..100).map(|id| json!({"text": get_text(id)})).collect())
    })
}

fn summarize(reports: &[Report]) -> Summary {
    Summary::from_reports(reports, &SHIPPED_MODEL, default_router()).unwrap()
}

#[test]
fn floor_margins_follow_the_spread_between_seeds() {
    let assert_bounds = |reports: &[Report], f1: f64, lost: f64| {
        let floors = json!(Floors::from_reports(reports).unwrap());
        for (measure, expected) in [("f1", f1), ("lost", lost)] {
            // Bounds are rounded outwards to three decimals.
            let bound = floors["floors"]["all"][measure].as_f64().unwrap();
            assert!((bound - expected).abs() < 0.0011, "{measure}: {bound} is not {expected}");
        }
    };
    // The mean F1 is 0.9 and its standard deviation 0.01.
    assert_bounds(&score_seeds([9, 10, 11]), 0.86, 0.14);
    // With no spread, the margins are 0.003 and one page.
    assert_bounds(&score_seeds([10, 10]), 0.897, 0.11);
}

#[test]
fn floors_reject_too_few_or_inconsistent_reports() {
    let [report, mut in_sample] = score_seeds([1, 2]);
    in_sample.setup.training = Training::InSample;
    for (reports, cause) in [
        (vec![report.clone()], "at least 2 reports of a corpus, got 1"),
        (vec![report.clone(), score_two_types("a", "a")], "different pages"),
        (vec![report, in_sample], "in sample"),
    ] {
        let error = Floors::from_reports(&reports).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Summary::from_reports(&[], &SHIPPED_MODEL, default_router()).is_err());
}

#[test]
fn summary_round_trips_and_holds_no_page_data() {
    let summary = summarize(&score_seeds([9, 10, 14]));
    assert_near(summary.value(Group::All, Measure::F1), 0.89);
    let json = serde_json::to_string(&summary).unwrap();
    assert!(!json.contains("lighthouse") && !json.contains("example"), "{json}");
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("summary.json"), json).unwrap();
    assert_eq!(Summary::load(dir.path().join("summary.json")).unwrap(), summary);
}

#[test]
fn gate_fails_on_stale_versions_in_sample_reports_and_low_values() {
    let [reports @ .., regressed] = score_seeds([9, 10, 11, 15]);
    let floors = Floors::from_reports(&reports).unwrap();
    let check = |edit: &dyn Fn(&mut Summary)| {
        let mut summary = summarize(&reports);
        edit(&mut summary);
        summary.check_gate(&SHIPPED_MODEL, default_router(), &floors).join("\n")
    };
    assert_eq!(check(&|_| {}), "");
    assert!(check(&|it| it.model_version = "1-0".into()).contains("for block model 1-0"));
    assert!(check(&|it| it.router_version = "1-0".into()).contains("for router 1-0"));
    assert!(check(&|it| it.training = Training::InSample).contains("must be out of fold"));
    assert!(check(&|it| it.fingerprint = "0".into()).contains("not for \"0\""));
    let regressed = summarize(&[regressed]);
    assert!(check(&|it| *it = regressed.clone()).contains("all f1 0.8500 is under"));
}

#[test]
fn snapshot_detects_changes_in_both_directions() {
    let [better, stored, worse] = score_seeds([9, 10, 11]);
    let snapshot = summarize(std::slice::from_ref(&stored));
    assert_eq!(snapshot.check_snapshot(&stored, 0.0001), [""; 0]);
    assert_eq!(snapshot.check_snapshot(&worse, 0.2), [""; 0]);
    for (report, message) in [
        (better, "all f1 is 0.9100, expected 0.9000"),
        (worse, "all f1 is 0.8900, expected 0.9000"),
    ] {
        assert!(snapshot.check_snapshot(&report, 0.001).contains(&message.into()));
    }
    assert!(snapshot.check_snapshot(&score_two_types("a", "a"), 1.0)[0].contains("not for"));
}

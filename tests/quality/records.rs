//! The bounds for the content status and the records on the corpora.

use pagepith::Extractor;
use pagepith::eval::Measure::{self, *};
use pagepith::eval::{Corpus, Report};

/// For each corpus, bounds just beyond the values that `pagepith eval` gives. The bound of an error
/// rate is a ceiling.
const BOUNDS: &[(&str, &[(Measure, f64)])] = &[
    ("error-pages", &[(StatusDetected, 0.95), (StatusRight, 0.91)]),
    ("forums", &[(PostF1, 0.975), (PostAuthor, 0.975), (PostDate, 0.975), (Flagged, 0.0)]),
    (
        "products",
        &[(PriceF1, 0.9), (SkuF1, 0.92), (AvailabilityF1, 0.93), (SoldOut, 0.5), (Flagged, 0.0)],
    ),
    ("pagination", &[(NextPageF1, 0.76), (Flagged, 0.0)]),
    ("wcxb", &[(ItemTitles, 0.78), (ItemPages, 0.9), (Flagged, 0.006), (FalseError, 0.001)]),
    ("multilingual", &[(Flagged, 0.007), (FalseError, 0.0)]),
    ("news", &[(Flagged, 0.005), (FalseError, 0.0)]),
    ("manuals", &[(Flagged, 0.0)]),
    ("recipes", &[(Flagged, 0.0)]),
    ("dates", &[(Flagged, 0.011), (FalseError, 0.0)]),
];

#[test]
#[ignore = "needs ../shared/corpora"]
fn status_and_records_hold_their_bounds() {
    let mut failures = Vec::new();
    for &(name, bounds) in BOUNDS {
        let corpus = Corpus::load(format!("../shared/corpora/{name}/dev")).unwrap();
        let report = Report::of(&Extractor::new(), &corpus);
        for &(measure, bound) in bounds {
            let value = report.overall(measure);
            let is_within =
                |value| if measure.lower_is_better() { value <= bound } else { value >= bound };
            if !value.is_some_and(is_within) {
                failures
                    .push(format!("{name}: {measure} is {value:.4?}, and its bound is {bound}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

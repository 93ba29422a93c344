//! Allocated bytes, parser steps and executed instructions are linear in the size of a page.

use std::process::Command;
use std::{env, fs};

use pagepith::Extractor;

use super::allocator::ALLOCATED_BYTES;
use super::pages::{EXPENSIVE_SELECTORS, PAGE_GENERATORS};
use super::{create_limited_extractor, run_on_small_stack};

/// The ratio between the sizes of the large and the small page.
const SCALE: usize = 10;

/// Calls `measure` with each page at `size / SCALE`, then at `size`. Returns labels and results.
fn measure_all_pages<T>(size: usize, measure: fn(&Extractor, &str) -> T) -> Vec<(String, T, T)> {
    let extractor = create_limited_extractor(|limits| limits.max_nodes = usize::MAX);
    let with_selectors =
        extractor.clone().keep_only("body").unwrap().drop_matching(EXPENSIVE_SELECTORS).unwrap();
    // Loads the models, which would otherwise count toward the first page.
    extractor.extract("<p>end", None).unwrap();
    let mut results = Vec::new();
    for (extractor, suffix) in [(extractor, ""), (with_selectors, ", with selectors")] {
        for (name, generate) in PAGE_GENERATORS {
            let [small, large] =
                [size / SCALE, size].map(|size| measure(&extractor, &(generate(size) + "<p>end")));
            results.push((format!("{name}{suffix}"), small, large));
        }
    }
    results
}

/// Extracts `page` and renders it in every format. callgrind finds this function by its name.
#[inline(never)]
fn extract_and_render(extractor: &Extractor, page: &str) {
    let extraction = extractor.extract(page, None).unwrap();
    let last = extraction.document().blocks().last().unwrap();
    assert!(last.text().ends_with("end"), "{page:.80}");
    std::hint::black_box((extraction.markdown(), extraction.text(), extraction.html()));
    serde_json::to_writer(std::io::sink(), extraction.document()).unwrap();
}

/// Buffers grow by doubling, so linear growth may be up to twice `SCALE`. Quadratic growth is
/// `SCALE` times `SCALE`.
fn assert_linear(costs: Vec<(String, usize, usize)>) {
    let superlinear =
        Vec::from_iter(costs.iter().filter(|(_, small, large)| *large > 2 * SCALE * small));
    assert!(superlinear.is_empty(), "{superlinear:#?}");
}

fn count_allocated_bytes(extractor: &Extractor, page: &str) -> usize {
    run_on_small_stack(|| {
        extract_and_render(extractor, page);
        ALLOCATED_BYTES.get()
    })
}

#[test]
fn allocation_is_linear_in_page_size() {
    assert_linear(measure_all_pages(10_000, count_allocated_bytes));
}

#[test]
#[ignore = "slow without --release"]
fn allocation_is_linear_on_large_pages() {
    assert_linear(measure_all_pages(200_000, count_allocated_bytes));
}

#[test]
fn parser_steps_are_linear_in_page_size() {
    const MAX_STEPS_PER_BYTE: usize = 16;
    for (name, generate) in PAGE_GENERATORS {
        let page = generate(20_000);
        let extractor = create_limited_extractor(|limits| {
            limits.max_parser_steps = MAX_STEPS_PER_BYTE * page.len();
        });
        assert_eq!(
            extractor.parse(&page, None).err().map(|error| error.to_string()),
            None,
            "{name}"
        );
    }
}

/// Runs itself again under callgrind, which writes one file for each `extract_and_render` call.
#[test]
#[ignore = "needs valgrind, and is slow without --release"]
fn instruction_count_is_linear_in_page_size() {
    const CHILD_VARIABLE: &str = "PAGEPITH_UNDER_CALLGRIND";
    const SIZE: usize = 10_000;
    if env::var_os(CHILD_VARIABLE).is_some() {
        measure_all_pages(SIZE, extract_and_render);
        return;
    }
    let directory = tempfile::tempdir().unwrap();
    let function = "limits::linearity::extract_and_render";
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=counts"])
        .args([format!("--zero-before={function}"), format!("--dump-after={function}")])
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "instruction_count_is_linear_in_page_size"])
        .env(CHILD_VARIABLE, "1")
        .current_dir(&directory)
        .output()
        .expect("valgrind is not installed");
    assert!(output.status.success(), "{output:?}");

    let read_count = |call_number: usize| -> usize {
        let dump =
            fs::read_to_string(directory.path().join(format!("counts.{call_number}"))).unwrap();
        dump.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()
    };
    let labels = measure_all_pages(SIZE, |_, _| ()).into_iter().enumerate();
    let costs = labels
        .map(|(index, (label, ..))| (label, read_count(2 * index + 1), read_count(2 * index + 2)));
    assert_linear(costs.collect());
}

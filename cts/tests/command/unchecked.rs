//! The verdict on a test whose kernels did not run, and all that it must not excuse.

use std::fs;

use serde_json::json;

use crate::fixture::Fixture;

const ON_ONE_DEVICE: &str = "--adapter native-cpu --level nightly";
const ONE_OF_EACH: &str = "--exact planted::comes_last planted::loses_a_kernel";

#[test]
fn each_report_counts_it_apart_from_the_passes() {
    let fixture = Fixture::new();
    let run = fixture.run_over_stand_in(&format!(
        "{ON_ONE_DEVICE} {ONE_OF_EACH} --allow-unchecked --junit report.xml"
    ));
    run.ends(0, "1 passed, 0 failed, 0 skipped, 1 unchecked").prints("skipped  unchecked  seconds");
    assert_eq!(run.all("verdict"), ["passed", "unchecked"]);
    let totals = json!({ "passed": 1, "failed": 0, "skipped": 0, "unchecked": 1 });
    assert_eq!(run.report["totals"], totals);
    let junit = fs::read_to_string(fixture.path("report.xml")).unwrap();
    assert!(junit.contains(r#"tests="2" failures="0" skipped="1""#), "{junit}");
    assert!(
        junit.contains(r#"<skipped message="unchecked: cts/src/runner/planted.rs:"#),
        "{junit}"
    );
}

#[test]
fn it_excuses_only_marked_comparisons_after_a_skipped_kernel_of_their_own_case() {
    let run =
        Fixture::new().run_over_stand_in(&format!("{ON_ONE_DEVICE} ::loses_ --allow-unchecked"));
    run.ends(1, "0 passed, 4 failed, 0 skipped, 1 unchecked").prints("[0][0] is 0, not 2");
}

#[test]
fn a_kernel_that_an_earlier_test_lost_excuses_nothing() {
    let both = "--exact planted::loses_a_kernel planted::loses_no_kernel_but_data";
    let run =
        Fixture::new().run_over_stand_in(&format!("{ON_ONE_DEVICE} {both} --allow-unchecked"));
    assert_eq!(run.all("verdict"), ["unchecked", "failed"]);
}

#[test]
fn it_needs_both_the_flag_and_a_stand_in() {
    let fixture = Fixture::new();
    let arguments = format!("{ON_ONE_DEVICE} {ONE_OF_EACH}");
    fixture.run_over_stand_in(&arguments).ends(1, "1 passed, 1 failed, 0 skipped");
    fixture.run(&format!("{arguments} --allow-unchecked")).is_refused("needs a preloaded stand-in");
}

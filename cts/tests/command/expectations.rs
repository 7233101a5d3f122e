//! What an entry does to a result, and files that are malformed.

use std::fs;

use crate::fixture::{Fixture, Run};

const HEADING: &str = "unirt-cts expectations 1\n";

fn run_with(fixture: &Fixture, file: impl AsRef<[u8]>, arguments: &str) -> Run {
    fs::write(fixture.path("known.txt"), file).unwrap();
    fixture.run(&format!("--expectations known.txt {arguments}"))
}

#[test]
fn an_entry_excuses_only_the_ending_that_it_names() {
    let fixture = Fixture::new();
    for (kind, test, verdict) in [
        ("fails", "fails", "known-failure"),
        ("fails", "crashes", "known-failure"),
        ("fails", "comes_last", "failed"),
        ("fails", "is_skipped", "skipped"),
        ("unsupported", "is_unsupported", "unsupported"),
        ("unsupported", "fails", "failed"),
        ("unsupported", "crashes", "failed"),
        ("unsupported", "comes_last", "failed"),
    ] {
        let file = format!("{HEADING}{kind} planted::{test} os=linux -- A reason.");
        let run = run_with(&fixture, file, &format!("--device CPU --exact planted::{test}"));
        assert_eq!(run.all("verdict"), [verdict], "{kind} {test}");
        assert_eq!(run.code, Some((verdict == "failed").into()));
    }
}

#[test]
fn an_unexpected_pass_names_the_entry_to_remove() {
    let file = format!("{HEADING}\nfails planted::comes_last os=linux -- It \"broke.");
    let run = run_with(&Fixture::new(), file, "comes_last");
    run.prints("passed unexpectedly; known.txt:3 lists it as known to fail: It \"broke.");
}

#[test]
fn an_entry_applies_where_all_its_conditions_hold() {
    let fixture = Fixture::new();
    for (conditions, applies) in [
        ("adapter=level-zero", [true, true, false]),
        ("adapter=level-zero device=\"Second GPU\"", [false, true, false]),
        ("platform=Mock driver=1.2", [true; 3]),
        ("platform=Other driver=1.2", [false; 3]),
        ("platform=Mock driver=2.0", [false; 3]),
        ("os=windows", [false; 3]),
    ] {
        let file = format!("{HEADING}fails planted::fails {conditions} -- A reason.");
        let verdicts = applies.map(|applies| if applies { "known-failure" } else { "failed" });
        assert_eq!(run_with(&fixture, file, "::fails").all("verdict"), verdicts, "{conditions}");
    }
}

#[test]
fn a_bom_crlf_tabs_and_comments_change_nothing() {
    let file = "\u{feff}# Ours.\r\nunirt-cts expectations 1 \r\n\r\n \
                fails\tplanted::fails  os=linux\t--\tA reason.\r\n";
    run_with(&Fixture::new(), file, "::fails").ends(0, "0 passed, 0 failed, 3 skipped");
}

#[test]
fn a_malformed_entry_is_refused_with_its_line() {
    let fixture = Fixture::new();
    for (line, error) in [
        ("fails planted::hnags os=linux -- Why", r#"the nearest is "planted::hangs""#),
        ("fails planted::* os=linux -- Why", "there is no test"),
        ("skip planted::hangs os=linux -- Why", "`fails` or `unsupported`"),
        ("fails planted::hangs -- Why", "needs a condition"),
        ("fails planted::hangs os=linux", "and a reason"),
        ("fails planted::hangs os=linux --", "and a reason"),
        ("fails planted::hangs os=linux Why", "is not KEY=VALUE"),
        ("fails planted::hangs gpu=x -- Why", "a key is"),
        ("fails planted::hangs adapter=level_zero -- Why", "adapter is one of"),
        ("fails planted::hangs device=\"\" -- Why", "has no value"),
        ("fails planted::hangs device=\"A -- Why", "not closed"),
        ("fails planted::fails os=linux -- Again", "known.txt:2 has the same test"),
        (&"x".repeat(5000), "over 4096 bytes"),
    ] {
        let file = format!("{HEADING}fails planted::fails os=linux -- Why\n{line}\n");
        let run = run_with(&fixture, file, "comes_last");
        run.is_refused("known.txt:3: ");
        run.is_refused(error);
    }
}

#[test]
fn a_file_of_another_format_is_refused() {
    let fixture = Fixture::new();
    for (file, error) in [
        (&b""[..], "known.txt:1: the file must start with"),
        (b"#\nfails planted::fails os=linux -- Why", "known.txt:2: the file must start with"),
        (b"unirt-cts expectations 2", "this release reads only 1"),
        (b"\xff\xfeu\0", "not UTF-8"),
        (b"#\runirt-cts expectations 1\r", "LF or CRLF"),
    ] {
        run_with(&fixture, file, "comes_last").is_refused(error);
    }
    fixture.run("--expectations missing.txt").is_refused("cannot read missing.txt");
    fixture.run("--expectations /dev/zero").is_refused("has over");
}

#[test]
fn a_file_that_the_first_release_read_still_opens() {
    let fixture = Fixture::new();
    fs::write(fixture.path("known.txt"), include_str!("../stored/expectations-0.1.0.txt")).unwrap();
    let output = fixture.command("--expectations known.txt --list").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

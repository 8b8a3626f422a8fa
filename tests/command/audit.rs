//! An audit as a job like a count.

use serde_json::json;

use crate::forge::miscount;
use crate::shell::Shell;

#[test]
fn an_audit_in_shards_gives_a_second_total_and_a_whole_report() {
    let shell = Shell::new();
    shell.out("15 --journal j");
    for (shard, flags) in [(0, "--kernel portable"), (1, "--plain"), (2, "-t 40")] {
        let report = shell.out(&format!("audit j --all --shard {shard}/3 --journal a{shard} {flags}"));
        assert!(
            report.contains(&format!("shard {shard}/3: finished")) && !report.contains(": ok"),
            "{report}"
        );
    }
    shell.run("merge a0 a1").ends(3, "--array=2");
    assert_eq!([shell.out("merge a0 a1 a2 -o all"), shell.out("merge j a0 a1 a2")], ["2279184\n"; 2]);

    let report = shell.json("audit j --all --journal all");
    assert_eq!(
        json!([report["passed"], report["units_computed"], report["route"]]),
        json!([true, 0, "plain and swapped"])
    );
    let units = |sources: &str| {
        report[sources]
            .as_array()
            .unwrap()
            .iter()
            .map(|source| source["units"].as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!(
        json!([units("counted_by"), units("recounted_by")]),
        json!([report["units"], report["units"]])
    );
    let text = shell.out("audit j --all --journal rest --skip-done a0 a1 a2");
    assert!(
        ["(100%)", "portable kernel, swapped route", "none kernel, plain route"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn an_audit_stops_and_resumes() {
    let shell = Shell::new();
    shell.out("16 --journal j");
    let stopped = shell.run("audit j --all --journal a --time-limit 0s").ends(3, "finished no unit");
    assert!(stopped.out.contains("NOT finished"));
    shell.out("audit j --sample 30 --seed 1 --journal a");
    let report = shell.json("audit j --all --journal a");
    assert_eq!(report["units_computed"], report["units"].as_u64().unwrap() - 30);
    assert_eq!(shell.out("merge a"), "14772512\n");
}

#[test]
fn every_difference_is_named_however_often_the_audit_is_resumed() {
    let shell = Shell::new();
    shell.out("14 --journal j");
    shell.write(
        "j",
        &["40", "41", "77"].into_iter().fold(shell.read("j"), |journal, unit| miscount(&journal, unit)),
    );
    for _ in 0..2 {
        let report = shell.run("audit j --all --journal a --json").ends(1, "failed on 3 units").json();
        assert_eq!(report["differences"], json!([40, 41, 77]));
    }
    assert_eq!(shell.run("audit j --all").ends(1, "").out.matches("WRONG").count(), 3);
    shell.run("audit j --all --journal a --time-limit 0s").ends(1, "unit 40");
    assert_eq!(shell.out("merge a"), "365596\n");
    let merged =
        shell.run("merge j a -o both").ends(1, "unit 40: j").ends(1, "unit 41: j").ends(1, "unit 77: j");
    assert_eq!((merged.out.as_str(), shell.files()), ("", 2));
}

#[test]
fn a_count_never_passes_for_its_own_audit() {
    let shell = Shell::new();
    shell.out("12 --journal j");
    shell.write("copy", &shell.read("j"));
    shell.refuses("audit j --all --journal ./j", "is being audited");
    shell.refuses("audit j --all --journal copy", "copy holds units that no audit computed");
    shell.refuses("audit j --all --journal a --skip-done j", "j holds units that no audit computed");
    assert_eq!(shell.read("copy"), shell.read("j"));
    shell.refuses("audit j --journal b", "needs a seed");
    shell.refuses("audit j --all --shard 0/2", "--journal");
    shell.refuses("audit j --all --sample 3", "--sample");
}

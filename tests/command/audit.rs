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
        ["(100%)", "portable kernel, swapped route", concat!(env!("CARGO_PKG_VERSION"), ", plain route")]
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
    shell.out("audit j --journal b");
    shell.refuses("12 --journal b", "b is an audit's journal");
    shell.refuses("audit j --all --shard 0/2", "--journal");
    shell.refuses("audit j --all --sample 3", "--sample");
}

#[test]
fn merge_says_how_many_units_were_counted_twice_and_by_which_routes() {
    let shell = Shell::new();
    shell.out("14 --journal j");
    shell.out("audit j --unit 1 --unit 2 --unit 3 --journal a");
    shell.out("audit j --unit 3 --unit 4 --plain --journal p");
    for files in ["j", "j j", "a a"] {
        assert_eq!(shell.run(&format!("merge {files} --json")).json()["units_audited"], 0);
    }
    shell.run("merge j").ends(0, "these journals show no audit");
    shell.run("merge j a").ends(0, "N=14: 3 of the ");
    let ran =
        shell.run("merge p j a --json").ends(0, "agree: 3 by the swapped route, and 2 by the plain route");
    assert_eq!(ran.json()["units_audited"], 4);
}

#[test]
fn the_report_is_a_whole_statement_and_its_sample_follows_from_the_journal() {
    let shell = Shell::new();
    // As `sha256sum` gives it.
    let digest = "2d1eee377a16c06432687e0b3ccdf3613a8133ecbe7db110947696c2e685b6a0";
    shell.write("j", include_str!("../data/format-1-n15.journal"));
    let report = shell.json("audit j");
    let seed = u64::from_str_radix(&digest[..16], 16).unwrap().to_string();
    assert_eq!(
        json!([
            report["question"],
            report["count"],
            report["journals"],
            report["seed"],
            report["seed_from"],
            report["units_audited"]
        ]),
        json!(["N=15, the total", "2279184", [{ "file": "j", "sha256": digest }], seed, "sha256", 10])
    );
    assert_eq!(report["counted_by"][0]["units"], report["units"]);
    assert_eq!(shell.json(&format!("audit j --seed {seed}"))["checks"], report["checks"]);
    let text = shell.out("audit j");
    let today = &report["date"].as_str().unwrap()[..4];
    let processor = report["machine"]["processor"].as_str().unwrap();
    for part in [
        "N=15, the total",
        "2279184, which matches",
        digest,
        "10 of 311 recorded",
        today,
        processor,
        "of thread time",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }

    shell.write("part", &String::from_iter(shell.read("j").split_inclusive('\n').take(20)));
    assert!(shell.out("audit part").contains("none yet: the journals hold 19 of"));
    assert!(shell.json("audit part")["count"].is_null());
}

#[test]
fn a_sample_that_misses_the_wrong_unit_does_not_pass_a_wrong_total() {
    let shell = Shell::new();
    shell.out("14 --journal j");
    shell.write("j", &miscount(&shell.read("j"), "40"));
    let report = shell
        .run("audit j --sample 1 --seed 1 --json")
        .ends(1, "units agree, but N=14: the units add up")
        .json();
    assert_eq!(json!([report["passed"], report["differences"]]), json!([false, []]));
    assert!(shell.out("audit j --unit 41").contains("FAILS its check"));
}

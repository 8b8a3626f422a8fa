//! `merge` as the view of a run on several hosts.

use std::time::SystemTime;

use serde_json::json;

use crate::forge::with_checksum;
use crate::shell::Shell;

/// Writes the first `units` of a shard of N=16, as if a `host` had finished one every ten seconds until so many `seconds_ago`.
fn stage(shell: &Shell, shard: &str, host: &str, units: usize, seconds_ago: u64) {
    let name = format!("{}.journal", shard.replace('/', "-of-"));
    shell.out(&format!("16 --shard {shard} --journal {name}"));
    let (journal, now) = (shell.read(&name), SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let mut text = journal.lines().next().unwrap().to_owned() + "\n";
    for (place, line) in (0..).zip(journal.lines().skip(1).take(units)) {
        let (words, finished) = (Vec::from_iter(line.split(' ')), now - seconds_ago - 10 * place);
        let record = format!("{} {} 10000 {finished} avx2 0.2.0 {host}", words[0], words[1]);
        text += &(with_checksum(&journal, &record) + "\n");
    }
    shell.write(&name, &text);
}

fn four_states() -> Shell {
    let shell = Shell::new();
    stage(&shell, "0/5", "early", 999, 9000);
    stage(&shell, "1/5", "live", 20, 0);
    stage(&shell, "2/5", "dead", 10, 3600);
    stage(&shell, "4/5", "starting", 0, 0);
    shell
}

const FILES: &str = "0-of-5.journal 1-of-5.journal 2-of-5.journal 4-of-5.journal";

#[test]
fn only_shards_that_are_stalled_or_not_begun_are_to_be_restarted() {
    let shell = four_states();
    let ran = shell.run(&format!("merge {FILES} --json"));
    let report =
        ran.ends(3, "sbatch --array=2-3 cluster/slurm-array.sh 16 5 .\n").ends(3, "1 stalled: 2").json();
    assert_eq!(
        report["shard_states"],
        json!([{ "shards": 5, "finished": "0", "running": "1,4", "stalled": "2", "not_begun": "3" }])
    );
    assert_eq!(json!([report["unfinished"][0]["array"], report["restart"]["array"]]), json!(["1-4", "2-3"]));
    assert_eq!(report["restart"]["commands"][0], "cluster/parallel.sh --shards 2-3 16 5 .");
}

#[test]
fn the_pace_is_that_of_late_and_each_host_has_its_own() {
    let report = four_states().run(&format!("merge {FILES} --json")).ends(3, "left").ends(3, "dead ").json();
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!((number(&report["pace"]["units_per_hour"]) - 360.0).abs() < 1e-6, "{report}");
    let hours = (1.0 - number(&report["fraction"])) / number(&report["pace"]["fraction_per_hour"]);
    assert!((number(&report["seconds_left"]) / 3600.0 / hours - 1.0).abs() < 1e-3);
    let dead = &report["hosts"][0];
    assert_eq!(
        json!([dead["host"], dead["units"], number(&dead["pace"]["units_per_hour"]).round()]),
        json!(["dead", 10, 360.0])
    );
    assert!(number(&dead["silent_seconds"]) >= 3600.0);
}

#[test]
fn a_run_that_has_ended_has_no_pace() {
    let report =
        four_states().run("merge 0-of-5.journal 2-of-5.journal --json").ends(3, "--array=1-4").json();
    assert_eq!(json!([report["pace"], report["seconds_left"]]), json!([null, null]));
}

#[test]
fn advice_keeps_the_question_the_old_work_and_slurms_limit() {
    let shell = Shell::new();
    shell.out("20 --shard 7/4096 --journal 7-of-4096.journal");
    shell
        .run("merge 7-of-4096.journal")
        .ends(3, "--array=0-6,8-999 ")
        .ends(3, "slurm-array.sh --offset 1000 20 4096 .");

    stage(&shell, "0/2", "old", 5, 9000);
    stage(&shell, "0/3", "new", 5, 0);
    let ran = shell
        .run("merge 0-of-2.journal 0-of-3.journal")
        .ends(3, "--array=1-2 cluster/slurm-array.sh 16 3 . --skip-done ./*-of-2.journal");
    assert_eq!(ran.err.matches("sbatch --array").count(), 1);

    shell.out("12 --squares --block 0,1 --shard 0/2 --journal 'a half'");
    shell.run("merge 'a half'").ends(3, "--shards 1 12 2 . -- --squares --block=0,1");

    stage(&shell, "0/1", "alone", 5, 9000);
    std::fs::rename(shell.path("0-of-1.journal"), shell.path("my journal")).unwrap();
    let advice = shell.run("merge 'my journal'").ends(3, "").err;
    assert_eq!(shell.out(advice.split("  queencount ").nth(1).unwrap()), "14772512\n");
}

#[test]
fn an_audit_takes_what_one_host_did() {
    let shell = four_states();
    let report = shell.json(&format!("audit {FILES} --host DEAD"));
    assert_eq!(json!([report["units_picked"], report["counted_by"][0]["host"]]), json!([10, "dead"]));
    let sample = shell.json(&format!("audit {FILES} --host dead --host live --sample 3"));
    assert!(
        sample["units_picked"] == 3
            && sample["checks"].as_array().unwrap().iter().all(|check| check["host"] != "early")
    );
    shell.refuses(&format!("audit {FILES} --host typo"), "dead, early, live");
}

#[test]
fn a_shard_that_is_running_elsewhere_is_passed_over_only_if_asked() {
    let shell = four_states();
    let other_run = std::fs::File::open(shell.path("1-of-5.journal")).unwrap();
    other_run.lock().unwrap();
    shell.refuses("16 --shard 1/5 --journal 1-of-5.journal", "in use");
    assert_eq!(
        shell.run("16 --shard 1/5 --journal 1-of-5.journal --unless-running").ends(0, "passed over").out,
        ""
    );
    shell.refuses("15 --shard 2/5 --journal 2-of-5.journal --unless-running", "N=16");
}

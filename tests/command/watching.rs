//! `merge` as the view of a run on several hosts.

use std::time::SystemTime;

use serde_json::json;

use crate::forge::with_checksum;
use crate::shell::Shell;

/// Writes the first `units` of a shard of N=16, as if a `host` had finished one every ten seconds until so many `seconds_ago`.
fn stage(shell: &Shell, shard: &str, host: &str, units: usize, seconds_ago: u64) {
    let name = format!("{}.journal", shard.replace('/', "-of-"));
    shell.out(&format!("16 --shard {shard} --journal {name}"));
    let journal = shell.read(&name);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let mut text = journal.lines().next().unwrap().to_owned() + "\n";
    for (place, line) in (0..).zip(journal.lines().skip(1).take(units)) {
        let words = Vec::from_iter(line.split(' '));
        let finished = now - seconds_ago - 10 * place;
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
    let report = ran
        .ends(3, "sbatch --array=2-3 cluster/slurm-array.sh 16 5 .\n")
        .ends(3, "1 stalled: shard 2")
        .json();
    assert_eq!(
        report["shard_states"],
        json!([{ "shards": 5, "finished": "0", "running": "1,4", "stalled": "2", "not_begun": "3" }])
    );
    assert_eq!(json!([report["unfinished"][0]["array"], report["restart"]["array"]]), json!(["1-4", "2-3"]));
    assert_eq!(report["restart"]["with_parallel"], "cluster/parallel.sh --shards 2-3 16 5 .");
}

/// Runs the commands that `merge` advises for these files, with nothing but the binary on the PATH. Returns those commands.
#[cfg(unix)]
fn follow_advice(shell: &Shell, files: &str) -> String {
    let report = shell.run(&format!("merge {files} --json")).ends(3, "to start what").json();
    let commands = report["restart"]["commands"].as_array().unwrap().iter();
    let commands = Vec::from_iter(commands.map(|command| command.as_str().unwrap())).join("\n");
    let directory = std::path::Path::new(crate::shell::BINARY).parent().unwrap().display();
    let path = format!("{directory}:{}", std::env::var("PATH").unwrap());
    crate::shell::Ran::from(shell.program("sh").args(["-ec", &commands]).env("PATH", path).output().unwrap())
        .ends(0, "");
    commands
}

/// Makes a journal with no unit look stalled.
#[cfg(unix)]
fn age(shell: &Shell, name: &str) {
    std::fs::File::open(shell.path(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[cfg(unix)]
#[test]
fn the_advice_finishes_a_count_with_no_script() {
    let shell = Shell::new();
    shell.run("13 --squares --block 0,1 --shard 1/7 --journal 'my own' --time-limit 0s").ends(3, "");
    age(&shell, "my own");
    let commands = follow_advice(&shell, "'my own'");
    assert!(commands.contains("for i in 0 $(seq 2 6); do"), "{commands}");
    let others = String::from_iter([0, 2, 3, 4, 5, 6].map(|shard| format!(" {shard}-of-7.journal")));
    assert_eq!(shell.out(&format!("merge 'my own'{others}")), shell.out("13 --squares --block 0,1"));
}

#[cfg(unix)]
#[test]
fn the_advice_restarts_an_audit_as_it_was_asked_even_if_it_has_finished_no_unit() {
    let shell = Shell::new();
    shell.out("13 --journal 'the count'");
    shell
        .run("audit 'the count' --all --plain --shard 0/2 --journal 0-of-2.journal --time-limit 0s")
        .ends(3, "");
    age(&shell, "0-of-2.journal");
    shell.run("merge 0-of-2.journal").ends(3, "count' 2 . -- --plain\n").ends(3, "count' 2 . --plain\n");
    follow_advice(&shell, "0-of-2.journal");
    let report = shell.json("merge 'the count' 0-of-2.journal 1-of-2.journal");
    assert_eq!(report["units_audited_by"], json!({ "swapped": 0, "plain": report["units"] }));

    shell
        .run("audit 'the count' --sample 7 --seed 3 --kernel portable --journal some --time-limit 0s")
        .ends(3, "");
    age(&shell, "some");
    assert!(follow_advice(&shell, "some").contains("--kernel=portable --sample=7 --seed=3"));
    assert_eq!(shell.json("merge 'the count' some")["units_audited"], 7);
}

#[test]
fn an_audit_that_left_no_note_is_restarted_by_the_route_of_its_units() {
    let shell = Shell::new();
    shell.out("13 --journal j");
    shell.out("audit j --all --plain --shard 0/2 --journal 0-of-2.journal");
    let journal = shell.read("0-of-2.journal");
    shell.write(
        "0-of-2.journal",
        &String::from_iter(journal.split_inclusive('\n').filter(|line| !line.starts_with("audit"))),
    );
    shell.run("merge 0-of-2.journal").ends(3, "queencount audit JOURNAL --plain --all --shard 1/2");
}

#[test]
fn the_command_writes_the_scripts_but_replaces_no_other_file() {
    let shell = Shell::new();
    for _ in 0..2 {
        shell.out("scripts new/cluster");
    }
    assert_eq!(shell.read("new/cluster/parallel.sh"), include_str!("../../cluster/parallel.sh"));
    shell.write("new/cluster/slurm-array.sh", "my own");
    shell.refuses("scripts new/cluster", "slurm-array.sh differs");
    assert_eq!(shell.read("new/cluster/slurm-array.sh"), "my own");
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

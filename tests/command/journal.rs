use std::ops::Range;

use serde_json::json;

use crate::forge::{forge, header_field, miscount, with_checksum};
use crate::shell::Shell;

#[test]
fn shards_merge_only_when_all_are_there() {
    let shell = Shell::new();
    for index in [0, 3] {
        let line = shell.out(&format!("13 --journal {index} --shard {index}/4"));
        assert!(line.contains("merge") && line.trim().parse::<u128>().is_err());
    }
    assert_eq!(shell.run("merge 0 3").ends(3, "--array=1-2").out, "");
    let report = shell.run("merge 0 3 --json").ends(3, "no total").json();
    assert_eq!(
        json!([report["count"], report["unfinished"]]),
        json!([null, [{ "shards": 4, "array": "1-2" }]])
    );

    assert_eq!(shell.json("13 --journal a --shard 0/2 --skip-done 0 3")["count"], json!(null));
    shell.out("13 --journal b --shard 1/2");
    assert_eq!(shell.run("merge 0 3 a b -o all").ends(0, "matches").out, "73712\n");
    let units = Vec::from_iter(
        shell
            .read("all")
            .lines()
            .skip(1)
            .map(|line| line.split(' ').next().unwrap().parse::<usize>().unwrap()),
    );
    assert_eq!(units, Vec::from_iter(0..units.len()));
    assert_eq!(shell.feed("merge -", shell.read("all")).ends(0, "matches").out, "73712\n");
    assert_eq!(shell.json("13 --journal all")["units_computed"], 0);
    shell.refuses("merge 0 3 -o 3", "one of the inputs");
    shell.refuses("merge 0 3 -o all", "holds work");
}

#[test]
fn files_that_are_not_this_runs_journal_are_refused_and_untouched() {
    let shell = Shell::new();
    shell.out("9 --journal nine");
    shell.out("8 --journal half --shard 0/2");
    shell.write("notes", "my notes\n");
    shell.write("newer", "queencount-journal 3 anything\n");
    let header = "queencount-journal 1 n=8 shard=0/1 plan=00000000 units=5";
    shell.write("plan", &format!("{header} {:08x}\n", crc32fast::hash(header.as_bytes())));
    for (file, cause) in [
        ("nine", "N=9"),
        ("half", "shard 0/2"),
        ("notes", "not a queencount journal"),
        ("newer", "format 3"),
        ("plan", "work plan"),
    ] {
        let before = shell.read(file);
        assert!(shell.run(&format!("8 --journal {file}")).ends(2, cause).err.contains(file));
        assert_eq!(shell.read(file), before);
    }
    shell.refuses("merge nine half", "half is a journal of N=8");
    shell.refuses("merge .", "name the journals in it");
    shell.run("merge half -o partial").ends(3, "partial now has");
}

#[test]
fn what_a_journal_cannot_cover_is_refused_before_a_file_is_made() {
    let shell = Shell::new();
    for flags in ["--engine backtrack", "--unique", "--split-rows 2"] {
        shell.refuses(&format!("8 --journal j {flags}"), "journal");
    }
    for arguments in ["4..6 --journal j", "8 --journal -", "8 --shard 0/2", "8 --unique --shard 0/2"] {
        shell.refuses(arguments, "journal");
    }
    shell.refuses("8 --journal j --shard 2/2", "I from 0");
    assert_eq!(shell.files(), 0);
}

#[test]
fn a_damaged_line_is_reported_and_redone() {
    let shell = Shell::new();
    shell.out("12 --journal j");
    shell.write("j", &shell.read("j").replace("\n7 ", "\n7 1"));
    shell.run("merge j").ends(3, "is damaged");
    let report = shell.run("12 --journal j --json").ends(0, "is damaged").json();
    assert_eq!(json!([report["count"], report["units_computed"]]), json!(["14200", 1]));
}

#[test]
fn a_wrong_subtotal_with_a_valid_checksum_is_caught() {
    let shell = Shell::new();
    shell.out("14 --journal good");
    shell.write("bad", &miscount(&shell.read("good"), "40"));
    assert!(shell.out("audit good --sample 9999").contains("(100%)"));
    for choice in ["--unit 40", "--unit 40 --plain", "--sample 9999"] {
        assert!(shell.run(&format!("audit bad {choice}")).ends(1, "unit 40 in bad").out.contains("WRONG"));
    }
    assert_eq!(shell.run("merge good bad").ends(1, "unit 40: good has").ends(1, "bad has").out, "");
    for arguments in ["merge bad -o out", "14 --journal bad"] {
        assert_eq!(
            shell.run(arguments).ends(1, "365604, which differs from the published count 365596").out,
            ""
        );
    }
    assert_eq!(
        (shell.run("merge bad --json").ends(1, "").json()["verdict"].clone(), shell.files()),
        (json!("mismatch"), 2)
    );
}

#[test]
fn a_sample_covers_every_host_and_repeats_with_its_seed() {
    let shell = Shell::new();
    shell.out("14 --journal j");
    shell.write("j", &forge(&shell.read("j"), "33", |words| words[6] = "rare-host".to_owned()));
    assert!(shell.out("audit j --sample 1").contains("unit 33 in j (rare-host"));
    let first = shell.json("audit j --sample 5");
    assert_eq!(json!([first["sources_covered"], first["units_picked"]]), json!([2, 5]));
    assert_eq!(
        shell.json(&format!("audit j --sample 5 --seed {}", first["seed"]))["checks"],
        first["checks"]
    );
    shell.refuses("audit j --unit 99999", "do not hold");
}

#[test]
fn a_time_limit_saves_and_says_how_to_resume() {
    let shell = Shell::new();
    // Nothing tells how fast this machine is, so the limit doubles until a unit is finished.
    let command = |attempt: u32| format!("23 --journal 'my journal' --time-limit {}ms", 200 << attempt);
    assert!((0..8).map(command).any(|command| {
        let ran = shell.run(&command).ends(3, "stopped with");
        ran.out.is_empty() && ran.err.contains("saved in my journal") && ran.err.contains(&command)
    }));
}

#[test]
fn a_time_limit_that_no_unit_fits_in_is_not_advised_again() {
    for limit in ["0s", "300ms"] {
        let ran = Shell::new().run(&format!("28 --journal j --time-limit {limit}"));
        let ran =
            ran.ends(3, "finished no unit").ends(3, "a unit takes about").ends(3, "give a longer limit");
        assert!(!ran.err.contains("saved") && !ran.err.contains("To resume"), "{ran:?}");
    }
    Shell::new().refuses("8 --journal j --time-limit '18446744073709551615s 1000ms'", "too long");
    assert_eq!(Shell::new().out("8 --journal j --time-limit 18446744073709551615s"), "92\n");
}

#[test]
fn a_merge_gives_the_unique_count_that_a_count_does() {
    let shell = Shell::new();
    for n in [0, 1, 2, 3, 4, 5, 12, 13] {
        shell.out(&format!("{n} --journal {n}"));
        assert_eq!(shell.out(&format!("merge {n} --unique")), shell.out(&format!("{n} --unique")));
        let [merged, counted] =
            [format!("merge {n} --unique"), format!("{n} --unique")].map(|command| shell.json(&command));
        for field in ["count", "solutions", "classes", "verdict", "published"] {
            assert!(merged[field] == counted[field] && !merged[field].is_null(), "{field} of N={n}");
        }
    }
    assert_eq!(shell.run("merge 13 --unique").ends(0, "unique count").out, "9233\n");
    shell.out("13 --journal half --shard 0/2");
    assert_eq!(shell.run("merge half --unique").ends(3, "no total yet").out, "");
}

/// Resumes a journal that lacks only the `missing` units, which hold `their_thirds`. The other units are made up.
fn finish_count(n: u32, format: u32, total: u64, missing: Range<u32>, their_thirds: u64) {
    let shell = Shell::new();
    shell.run(&format!("{n} --journal j --journal-format {format} --time-limit 0s")).ends(3, "");
    let mut journal = shell.read("j");
    let mut thirds = 3 * total - their_thirds;
    for unit in (0..header_field(&journal, "units=").parse().unwrap()).filter(|unit| !missing.contains(unit))
    {
        let record = format!("{unit} {} 1 1 avx2 0.1.0 made-up", std::mem::take(&mut thirds));
        journal += &(with_checksum(&journal, &record) + "\n");
    }
    shell.write("j", &journal);
    for flags in ["--journal rest --skip-done j", "--journal j"] {
        let report = shell.json(&format!("{n} {flags}"));
        assert_eq!(
            json!([report["count"], report["units_computed"]]),
            json!([total.to_string(), missing.len()])
        );
    }
}

/// The cheapest tasks, which are those of the splits with no solution, run last, where no sample meets them.
#[test]
fn the_cheapest_units_of_a_long_count_are_finished() {
    finish_count(23, 1, 24_233_937_684_440, 43_331..43_491, 850_104);
    finish_count(24, 1, 227_514_171_973_736, 0..115, 0);
    finish_count(24, 2, 227_514_171_973_736, 0..81, 0);
}

#[test]
#[ignore = "slow tier"]
fn the_last_600_units_of_the_23_board_are_finished() {
    finish_count(23, 1, 24_233_937_684_440, 42_891..43_491, 10_884_240);
}

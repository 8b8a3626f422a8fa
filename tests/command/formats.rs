//! The plain total from N=21, which has two journal formats.

use crate::shell::Shell;

/// A stored journal of format 1: one short unit, and a header that names its shard.
const STORED: &str = include_str!("../data/format-1-pieces/n25.journal");
const SHARD: &str = "--shard 35259/100000000";

fn format_of(shell: &Shell, name: &str) -> String {
    shell.read(name).split(' ').nth(1).unwrap().to_owned()
}

fn first_unit(journal: &str) -> Vec<&str> {
    journal.lines().nth(1).unwrap().split(' ').take(2).collect()
}

#[test]
fn a_journal_of_format_1_resumes_in_it_to_the_same_subtotal() {
    let shell = Shell::new();
    let header = STORED.split_inclusive('\n').next().unwrap();
    for start in [header, &header[..30]] {
        shell.write("old", start);
        shell.out(&format!("25 --journal old {SHARD}"));
        assert!(shell.read("old").starts_with(header));
        assert_eq!(first_unit(&shell.read("old")), first_unit(STORED));
    }
}

#[test]
fn a_new_shard_joins_format_1_by_skipping_or_by_the_flag() {
    let shell = Shell::new();
    shell.write("old", STORED);
    shell.write("empty", "");
    shell.out("25 --journal skips --shard 35260/100000000 --skip-done empty old");
    shell.out("25 --journal told --shard 35261/100000000 --journal-format 1");
    assert_eq!(["skips", "told"].map(|name| format_of(&shell, name)), ["1", "1"]);
    assert_eq!(shell.run("merge old skips told --json").ends(3, "no total").json()["units_done"], 3);
    shell.out("audit old --all --journal audit");
    assert_eq!(format_of(&shell, "audit"), "1");
}

#[test]
fn the_smallest_board_with_two_formats_takes_the_second_unless_it_was_begun_in_the_first() {
    let shell = Shell::new();
    let stored = include_str!("../data/format-1-pieces/n21.journal");
    shell.write("old", stored);
    shell.out("21 --journal joins --shard 3000/100000000 --skip-done old");
    shell.out("21 --journal new --shard 150/100000000");
    assert_eq!(["joins", "new"].map(|name| format_of(&shell, name)), ["1", "2"]);
    shell.run("merge old joins").ends(3, "no total");
    shell.out("audit old joins --all");
    shell.refuses("merge old new", "new is in journal format 2, not 1");
}

#[test]
fn formats_are_never_mixed() {
    let shell = Shell::new();
    shell.write("old", STORED);
    shell.out(&format!("25 --journal new {SHARD}"));
    let new = shell.read("new");
    assert!(new.starts_with("queencount-journal 2 n=25 count=total queens=- blocked=- shard="));
    shell.refuses("merge old new", "new is in journal format 2, not 1");
    shell.refuses("merge new old", "--journal-format");
    shell.refuses("merge new -o old", "old");
    shell.refuses(&format!("25 --journal old {SHARD} --journal-format 2"), "old is in journal format 1");
    shell.refuses(&format!("25 --journal new {SHARD} --skip-done old"), "old is in journal format 1");
    shell.refuses("25 --journal third --skip-done old new", "new is in journal format 2");
    assert_eq!([shell.read("old"), shell.read("new")], [STORED, &new]);

    shell.refuses("25 --journal third --journal-format 3", "give 1 or 2");
    shell.refuses("12 --journal third --journal-format 2", "no journal format 2: give 1");
    shell.refuses("12 --squares --journal third --journal-format 1", "give 2");
    shell.refuses("12 --journal-format 1", "--journal");
    assert_eq!(shell.files(), 2);
}

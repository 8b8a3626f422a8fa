//! Counts by branch and by square, and constrained ones.

use serde_json::json;

use crate::forge::forge;
use crate::shell::Shell;

const QUESTIONS: [&str; 8] = [
    "11 --squares",
    "12 --branches 1",
    "10 --branches 2",
    "12 --block 1,4",
    "11 --queen 3,4 --squares",
    "9 --block 4,4 --branches 2",
    "2 --branches 2",
    "0 --squares",
];

#[test]
fn the_squares_are_printed_and_exported() {
    let shell = Shell::new();
    let printed = shell.out("4 --squares --export-csv a.csv --export-svg a.svg");
    assert_eq!(printed, "0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\ntotal 2\n");
    assert!(
        shell.read("a.csv").starts_with("row,column,count\n0,0,0\n0,1,1\n")
            && shell.read("a.csv").lines().count() == 17
    );
    assert_eq!(shell.out("4 --squares --export-csv -"), shell.read("a.csv"));
    assert!(
        shell.read("a.svg").contains("<title>1,3: 1</title>") && shell.read("a.svg").contains("1 (50.0%)")
    );
    assert_eq!(shell.json("4 --squares --block 0,1")["squares"][0], json!(["0", "0", "1", "0"]));
}

#[test]
fn both_engines_a_journal_and_merged_shards_print_the_same() {
    for question in QUESTIONS {
        let shell = Shell::new();
        let expected = shell.out(&format!("{question} --engine backtrack"));
        for flags in ["--engine checkerboard", "--journal whole", "--journal whole"] {
            assert_eq!(shell.out(&format!("{question} {flags}")), expected, "{question} {flags}");
        }
        for shard in 0..3 {
            shell.out(&format!("{question} --journal {shard} --shard {shard}/3"));
        }
        assert_eq!(shell.out("merge 0 1 2 -o all"), expected, "{question}");
        let [merged, counted] = ["merge all", question].map(|command| shell.json(command));
        assert!(
            ["count", "branches", "squares", "queens", "blocked"]
                .iter()
                .all(|field| merged[field] == counted[field])
        );
        shell.out("audit all --all --plain");
        shell.out("audit whole --all --journal audit");
        assert_eq!(shell.out("merge audit"), expected, "{question}");
        assert!(shell.json(&format!("estimate {question} --sample-for 1ms"))["units"] == merged["units"]);
    }
}

#[test]
fn merge_names_the_shards_that_lack_units_of_a_lot() {
    let shell = Shell::new();
    for shard in [0, 2, 4] {
        shell.out(&format!("14 --block 1,4 --journal {shard} --shard {shard}/5"));
    }
    shell.run("merge 0 2 4").ends(3, "--array=1,3");
}

#[test]
fn a_journal_of_another_question_is_refused_by_name() {
    let shell = Shell::new();
    shell.out("8 --squares --block 2,3 --block 0,1 --journal squares");
    shell.out("8 --journal total");
    let before = shell.read("squares");
    shell.out("8 --squares --block b8 --block 2,3 --block 2,3 --journal squares");
    shell.refuses(
        "8 --journal squares",
        "squares is a journal of the squares (blocked: 0,1 2,3), not of the total",
    );
    shell.refuses("8 --squares --block 2,3 --journal squares", "not of the squares (blocked: 2,3)");
    shell.refuses(
        "8 --branches 2 --queen a1 --journal total",
        "of the total, not of the branches of 2 rows (queens: 7,0)",
    );
    shell.refuses("merge total squares", "not of the total");
    shell.refuses("merge total -o squares", "holds work");
    shell.refuses("merge squares --unique", "plain total");
    shell.refuses("merge total --export-svg heat.svg", "--squares");
    assert_eq!(shell.read("squares"), before);
}

#[test]
fn a_wrong_subtotal_in_a_list_fails_the_merge_and_the_audit() {
    let shell = Shell::new();
    shell.out("13 --squares --journal good");
    let miscount = |words: &mut Vec<String>| {
        let (rest, last) = words[1].rsplit_once(',').unwrap();
        words[1] = format!("{rest},{}", last.parse::<u128>().unwrap() + 24);
    };
    shell.write("bad", &forge(&shell.read("good"), "30", miscount));
    assert_eq!(shell.run("merge bad").ends(1, "in row 6, and the total is 73712").out, "");
    shell.run("merge good bad").ends(1, "unit 30");
    shell.run("audit bad --all").ends(1, "unit 30 in bad");
}

#[test]
fn a_stopped_count_of_squares_says_how_to_resume() {
    let shell = Shell::new();
    shell.run("22 --squares --journal j --time-limit 200ms --export-csv a.csv").ends(3, "stopped with");
    shell.run("merge j").ends(3, "no total yet");
    assert_eq!(shell.files(), 1);
}

/// Where `auto` must compare measured paces, the unit tests of the choice give it the paces.
#[test]
fn auto_takes_a_fixed_engine_where_it_measures_nothing() {
    let shell = Shell::new();
    assert_eq!(shell.json("17")["engine"], "checkerboard");
    assert_eq!(shell.json("12 --branches 1")["engine"], "backtrack");
    assert_eq!(shell.json("14 --branches 1 --split-rows 2")["engine"], "backtrack");
}

#[test]
fn auto_counts_right_on_whichever_engine_it_measures_to_be_faster() {
    assert_eq!(Shell::new().json("17 --branches 1")["count"], "95815104");
}

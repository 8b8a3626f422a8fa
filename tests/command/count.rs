use serde_json::json;

use crate::shell::{Ran, Shell};

#[test]
fn counts_print_in_their_fixed_forms() {
    for (arguments, expected) in [
        ("8", "92\n"),
        ("0", "1\n"),
        ("-t 2 --engine checkerboard 8", "92\n"),
        ("count 4..6", "4 2\n5 10\n6 4\n"),
        ("5..5", "5 10\n"),
        ("0..4 --split-rows 3", "0 1\n1 1\n2 0\n3 0\n4 2\n"),
        ("count 4 --branches 1", "0 0\n1 1\n2 1\n3 0\ntotal 2\n"),
        ("count 4 --branches 2", "0 2 0\n0 3 0\n1 3 1\n2 0 1\n3 0 0\n3 1 0\ntotal 2\n"),
        ("count 8 --unique", "12\n"),
        ("count 8 --queen b4 --queen 3,3", "2\n"),
        ("count 4 --block 0,1", "1\n"),
        ("term 15 0x76c --kernel portable -t 3", "720\n"),
    ] {
        let ran = Shell::new().run(&format!("{arguments} -q")).ends(0, "");
        assert_eq!((&*ran.out, &*ran.err), (expected, ""), "{arguments}");
    }
}

#[test]
fn json_says_what_really_ran() {
    let shell = Shell::new();
    let report = shell.json("13 -t 3 --kernel portable");
    let fields = ["n", "count", "engine", "kernel", "threads", "verdict"].map(|field| &report[field]);
    assert_eq!(json!(fields), json!([13, "73712", "checkerboard", "portable", 3, "match"]));
    assert!(report["seconds"].is_f64());
    assert_eq!(shell.json("4 --branches 1")["branches"][1], json!({ "columns": [1], "count": "1" }));
    assert_eq!(shell.json("8 --unique")["classes"], json!({ "1": "0", "2": "0", "4": "1", "8": "11" }));
    assert_eq!(shell.json("8 --queen a1")["verdict"], "unpublished");
    assert_eq!(shell.json("4..6")[2]["count"], "4");
    assert_eq!(shell.json("term 12 879")["count"], "35");
    assert!(shell.json("estimate 18 --sample-for 1ms")["seconds"].is_f64());
}

#[test]
fn the_flag_beats_the_rayon_variable() {
    let threads = |arguments| {
        let output = Shell::new().command(arguments).env("RAYON_NUM_THREADS", "5").output();
        Ran::from(output.unwrap()).json()["threads"].clone()
    };
    assert_eq!([threads("14 --json"), threads("14 --json -t 1")], [5, 1]);
}

#[test]
fn bad_input_names_its_cause() {
    let missing_kernel = if cfg!(target_arch = "aarch64") { "8 --kernel avx2" } else { "8 --kernel neon" };
    for (arguments, cause) in [
        ("-3", "negative"),
        ("count 3..-4", "negative"),
        ("8.5", "whole number"),
        ("33", "too large"),
        ("99999999999999999999999", "too large"),
        ("6..4", "backward"),
        ("4..", "both its ends"),
        ("8 -t 0", "from 1"),
        ("8 -t 1000000", "1 to 4096"),
        ("8 --thread 2", "--threads"),
        ("cuont 8", "'count'"),
        (missing_kernel, "lacks"),
        ("8 --engine checkerboard --split-rows 2", "cannot be combined"),
        ("8 --squares --branches 1", "cannot be used with"),
        ("8 --squares --unique", "--unique"),
        ("4..6 --squares --export-csv out", "range"),
        ("8 --export-svg heat.svg", "--squares"),
        ("8 --squares --json --export-csv -", "stdout"),
        ("8 --branches 3", "1 or 2"),
        ("4,1 --branches 2", "no more than N"),
        ("8 --profile", "--branches"),
        ("8 --branches 1 --profile --shard 0/2", "--shard needs --journal"),
        ("8 --branches 2 --split-rows 1 --profile", "give 2 to 8"),
        ("8 --branches 1 --engine checkerboard --profile", "checkerboard"),
        ("8 --unique --branches 1", "--unique"),
        ("8 --unique --block a1", "--unique"),
        ("8 --queen i1", "i1 is off"),
        ("8 --queen a1 --queen c3", "7,0 (a1) and 5,2 (c3) attack"),
        ("8 --queen a1 --block a1", "blocked too"),
        ("term 8 0x100", "wider"),
        ("term 32 0x100000000", "wider"),
        ("term 8 xyz", "hex"),
        ("estimate 20 --sample-for 5", "unit"),
    ] {
        Shell::new().refuses(arguments, cause);
    }
}

#[test]
fn the_helper_commands_report() {
    let shell = Shell::new();
    assert!(shell.out("info").contains("portable"));
    assert_eq!(shell.json("info")["version"], env!("CARGO_PKG_VERSION"));
    assert!(shell.out("completions bash").contains("--split-rows"));
    let selftest = shell.json("selftest");
    assert!(selftest["passed"] == true && selftest["checks"].as_array().unwrap().len() > 30);
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    for arguments in
        ["4..9", "8 --json", "list 24", "trace 20", "info", "completions zsh", "check 0", "--help"]
    {
        let shell = Shell::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shell.command(arguments).stdout(writer).output().unwrap();
        assert_eq!(Ran::from(output).ends(0, "").err, "", "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["8", "list 8", "list 8 -o /dev/full", "trace 4", "completions bash"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Ran::from(Shell::new().command(arguments).stdout(full).output().unwrap()).ends(1, "No space left");
    }
}

#[test]
fn a_split_that_is_too_deep_is_refused_with_one_that_works() {
    let shell = Shell::new();
    for arguments in [
        "28 --split-rows 28",
        "28 --split-rows 6",
        "28 --block a2 --split-rows 27",
        "scale 28 --split-rows 28",
    ] {
        shell.run(arguments).ends(2, "more than 2000000 tasks").ends(2, "such as --split-rows 4");
    }
    assert_eq!(shell.out("13 --split-rows 13"), "73712\n");
}

#[test]
fn a_breakdown_with_nothing_in_it_is_still_in_the_json() {
    let shell = Shell::new();
    assert_eq!(shell.json("2 --branches 2")["branches"], json!([]));
    assert_eq!(shell.json("0 --squares")["squares"], json!([]));
}

#[test]
fn several_boards_take_a_list_and_branches() {
    let shell = Shell::new();
    assert_eq!(shell.out("count 8,10,4..5"), "8 92\n10 724\n4 2\n5 10\n");
    assert_eq!(
        shell.out("count 1,4 --branches 1"),
        "1 0 1\n1 total 1\n4 0 0\n4 1 1\n4 2 1\n4 3 0\n4 total 2\n"
    );
    assert_eq!(shell.json("count 4..8 --branches 1")[4]["branches"][3]["count"], "18");
}

#[test]
fn a_profile_has_each_branchs_cost_and_the_speedup_that_they_allow() {
    let shell = Shell::new();
    let report = shell.json("count 11 --split-rows 1 --branches 1 --profile -t 16");
    let branches = report["branches"].as_array().unwrap();
    let nodes = Vec::from_iter(branches.iter().map(|branch| branch["nodes"].as_f64().unwrap()));
    let speedup = nodes.iter().sum::<f64>() / nodes.iter().copied().fold(0.0, f64::max);
    assert!(
        branches[..6]
            .iter()
            .all(|branch| branch["worker"].is_u64() && branch["seconds"].as_f64() > Some(0.0))
    );
    assert!(branches[10]["mirror_of"][0] == 0 && branches[10]["count"] == "96" && nodes[6..] == [0.0; 5]);
    for (field, expected) in [("speedup", speedup), ("most_speedup", speedup), ("imbalance", 16.0 / speedup)]
    {
        assert!((report["profile"][field].as_f64().unwrap() - expected).abs() < 1e-9, "{field}");
    }
    let deeper = shell.json("count 11 --split-rows 2 --branches 1 --profile -t 16");
    assert!(deeper["count"] == "2680" && deeper["profile"]["speedup"].as_f64().unwrap() > 2.0 * speedup);
    assert!(
        shell
            .out("count 11 --branches 1 --profile -t 16")
            .ends_with(&format!("{speedup:.2} on any number\n"))
    );
}

use serde_json::{Value, json};

#[cfg(target_os = "linux")]
use crate::running::{Running, wait_until};
use crate::shell::Shell;

#[test]
fn a_study_writes_every_export() {
    let shell = Shell::new();
    let exports = "--export-csv a.csv --export-json a.json --export-markdown a.md --export-svg a.svg";
    let ran = shell
        .run(&format!("scale 6 -t 2..3,600 --repeat 2 --split-rows 2 --project 16 {exports}"))
        .ends(0, "will take about");
    for expected in ["Karp-Flatt", "600*", "Projection, not a measurement", "physical cores"] {
        assert!(ran.out.contains(expected) && shell.read("a.md").contains(expected), "{expected}: {ran:?}");
    }
    let csv = shell.read("a.csv");
    assert!(csv.starts_with("n,engine,kernel,threads,seconds") && csv.lines().count() == 1 + 2 * 4, "{csv}");
    let report: Value = shell.read("a.json").parse().unwrap();
    assert_eq!(
        json!([report["engine"], report["split_rows"], report["rows"][0]["speedup"]]),
        json!(["backtrack", 2, 1.0])
    );
    assert!(shell.read("a.svg").contains("efficiency") && shell.files() == 4);
}

#[test]
fn an_export_to_stdout_is_all_that_goes_there() {
    assert_eq!(Shell::new().out("scale 8 -t 1 --repeat 3 --export-csv -").lines().count(), 4);
    assert_eq!(Shell::new().json("scale 8 -t 1 --repeat 3")["rows"][0]["runs"], 3);
}

#[test]
fn bad_studies_are_refused_before_any_timing() {
    let shell = Shell::new();
    for list in ["0", "1,,2", "4..2", "1..", "two", "-1", "1..999999999999", "5000"] {
        shell.refuses(&format!("scale 30 --threads {list}"), "thread");
    }
    shell.refuses("scale 30 --repeat 0", "rounds");
    shell.refuses("scale 30 --export-csv same --export-svg ./same", "both");
    shell.run("scale 30 --export-csv good --export-svg no/such.svg").ends(1, "no/such.svg");
    assert_eq!(shell.files(), 0);
}

#[test]
fn each_combination_is_a_series_and_the_rounds_are_interleaved() {
    let shell = Shell::new();
    let study =
        "scale 8..9 --engine backtrack,checkerboard --kernel portable --split-rows 1,2 -t 2 --repeat 2";
    let ran = shell
        .run(&format!("{study} --export-csv a.csv --export-json a.json --export-svg a.svg"))
        .ends(0, "24 runs will take");
    assert_eq!((ran.out.matches("Karp-Flatt").count(), ran.out.matches("portable").count() >= 12), (1, true));
    let csv = shell.read("a.csv");
    let rounds = Vec::from_iter(csv.lines().skip(1).map(|line| line.split(',').nth(5).unwrap()));
    assert_eq!(rounds, [["1"; 12], ["2"; 12]].concat());
    let report: Value = shell.read("a.json").parse().unwrap();
    let names = Vec::from_iter(
        report["series"].as_array().unwrap().iter().map(|series| series["name"].as_str().unwrap()),
    );
    assert_eq!(
        names[3..],
        [
            "N=9, backtrack split at 1 row, portable",
            "N=9, backtrack split at 2 rows, portable",
            "N=9, checkerboard, portable"
        ]
    );
    assert!(names.iter().all(|name| shell.read("a.svg").contains(name)));
}

#[test]
fn each_row_is_cut_as_a_count_on_its_threads_is() {
    let shell = Shell::new();
    let runs = shell.json("scale 13 --engine backtrack -t 64 --repeat 1 --project 4096")["runs"].clone();
    for (run, threads) in [(0, 1), (1, 64)] {
        assert_eq!(
            runs[run]["split_rows"],
            shell.json(&format!("13 --engine backtrack -t {threads}"))["split_rows"]
        );
    }
    assert!(runs[0]["tasks"].as_u64() < runs[1]["tasks"].as_u64());
}

#[test]
fn a_sample_is_the_same_on_all_threads_or_grows_with_them() {
    check_samples(&["0", "3", "16", "21", "26 --engine backtrack", "3 --engine checkerboard"]);
    let shell = Shell::new();
    let ran = shell.run("scale 21 --sample-for 1ms -t 64 --repeat 1").ends(0, "allow a speedup of only");
    assert!(ran.out.contains("a sample, not a whole count") && ran.out.contains("cells/s"), "{ran:?}");
    shell.refuses("scale 20 --weak", "--sample-for");
}

#[test]
#[ignore = "slow tier"]
fn a_sample_of_a_large_board_is_the_same_on_all_threads_or_grows_with_them() {
    check_samples(&["23", "25", "26"]);
}

fn check_samples(boards: &[&str]) {
    let shell = Shell::new();
    for board in boards {
        for (flag, growth) in [("", 1.0), ("--weak", 3.0)] {
            let report = shell.json(&format!("scale {board} --sample-for 20ms -t 3 --repeat 1 {flag}"));
            let [alone, together] = [0, 1].map(|run| report["runs"][run]["work"].as_f64().unwrap());
            assert!(alone > 0.0 && together == growth * alone && report["sample"].is_object(), "{report}");
        }
    }
}

#[test]
fn a_timeline_has_each_workers_stints_in_order() {
    let shell = Shell::new();
    let trace: Value = shell.out("scale 16 -t 2,3 --repeat 1 --export-timeline -").parse().unwrap();
    let mut ends = [0.0; 3];
    let mut kinds = std::collections::BTreeSet::new();
    for event in trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X") {
        let [worker, start, length] = ["tid", "ts", "dur"].map(|field| event[field].as_f64().unwrap());
        let last_end = &mut ends[worker as usize - 1];
        assert!(start + 1e-3 >= *last_end, "{event}");
        *last_end = start + length;
        kinds.insert(event["cat"].as_str().unwrap());
    }
    assert_eq!(Vec::from_iter(kinds), ["make lanes", "open", "sum"]);
}

#[test]
#[cfg(target_os = "linux")]
fn pinned_workers_stay_within_the_cores_of_the_process() {
    use std::fs::read_to_string;

    let shell = Shell::new();
    let study = Running::start(&shell, "scale 20 --pin -t 1 --repeat 1000 -q");
    let allowed = |status: &str| {
        status.lines().find_map(|line| Some(line.strip_prefix("Cpus_allowed_list:")?.trim().to_owned()))
    };
    let own_cores = allowed(&read_to_string("/proc/self/status").unwrap()).unwrap();
    let first_core = own_cores.split([',', '-']).next().unwrap();
    let is_pinned_worker = |thread: &std::path::PathBuf| {
        let status = read_to_string(thread.join("status")).unwrap_or_default();
        status.contains("queencount-0") && allowed(&status).unwrap() == first_core
    };
    wait_until(|| study.other_threads().iter().any(is_pinned_worker));
}

#[test]
fn a_label_stays_text_in_every_format() {
    let shell = Shell::new();
    let label = "=cmd|<b>*x*\u{1b}[2J\n#";
    let exports = "--export-csv a.csv --export-markdown a.md --export-svg a.svg";
    for command in [
        format!("scale 6 -t 1 --repeat 1 --label '{label}' --export-json a.json"),
        "compare a.json a.json".to_owned(),
    ] {
        assert!(shell.out(&format!("{command} {exports}")).contains(r"=cmd|<b>*x*\u{1b}[2J\n#"));
        assert!(shell.read("a.csv").contains(&format!("\"'{label}\"")));
        assert!(shell.read("a.md").contains(r"=cmd\|\<b\>\*x\*"));
        assert!(shell.read("a.svg").contains("&lt;b&gt;") && !shell.read("a.svg").contains('\u{1b}'));
    }
    assert_eq!(shell.json("compare a.json")["studies"][0]["label"], label);
}

#[test]
fn the_standard_study_ends_with_a_score_and_records_the_machine() {
    let shell = Shell::new();
    let out =
        shell.out("scale -t 1 --repeat 1 --export-json a.json --export-markdown a.md --export-csv a.csv");
    let report: Value = shell.read("a.json").parse().unwrap();
    let score = &report["score"];
    let seconds = report["runs"][0]["seconds"].as_f64().unwrap();
    assert!(
        (score["one_thread"].as_f64().unwrap() * seconds - 1000.0).abs() < 1e-6
            && score["one_thread_spread"].is_null()
    );
    assert!(out.lines().last().unwrap().starts_with("Score: ") && out.contains("(spread -)"), "{out}");
    let compiler = report["machine"]["compiler"].as_str().unwrap();
    for text in [compiler, report["date"].as_str().unwrap()] {
        assert!(!text.is_empty() && shell.read("a.md").contains(text) && shell.read("a.csv").contains(text));
    }
    assert_eq!(shell.json("compare a.json a.json")["studies"][1]["rows"][0]["ratio"], 1.0);
    shell.refuses("scale --engine backtrack", "<N>");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_was_suspended_is_named_and_timed_again() {
    /// Far longer than a run, and long enough for the study to judge.
    const SUSPENSION: std::time::Duration = std::time::Duration::from_millis(200);

    let shell = Shell::new();
    let study = Running::start(&shell, "scale 16 -t 1 --repeat 10000 --export-json a.json");
    // The first run that is seen may be the warm-up, which is not timed.
    let mut run = study.wait_for_run_after(None);
    // A run's thread lives some microseconds longer than its tasks, and only time in a task is judged. So several runs are held.
    let mut runs_held = 0;
    while runs_held < 3 {
        run = study.wait_for_run_after(Some(&run));
        study.suspend();
        if study.other_threads().contains(&run) {
            std::thread::sleep(SUSPENSION);
            runs_held += 1;
        }
        study.resume();
    }
    study.wait_for_run_after(Some(&run));
    study.signal("TERM").ends(3, "stopped");

    let report: Value = shell.read("a.json").parse().unwrap();
    for (round, run) in (1..).zip(report["runs"].as_array().unwrap()) {
        assert_eq!(run["round"], round, "a run that is timed again must be kept only once");
    }
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("timed again") && warnings.contains("on 1 thread"), "{warnings}");
}

#[test]
fn a_timeline_names_a_subtree_by_its_columns() {
    let timeline = Shell::new().out("scale 9 --split-rows 1 -t 2 --repeat 1 --export-timeline -");
    assert!(
        timeline.contains(r#""columns 0, for its mirror image too""#) && timeline.contains(r#""columns 4""#)
    );
}

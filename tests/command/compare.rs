use serde_json::{Value, json};

use crate::shell::Shell;

/// A stored study, which must always open.
const STORED: &str = include_str!("../data/study-0.1.0.json");

/// The stored study, with these seconds on one thread and on two in each round.
fn with_times(times: [[f64; 2]; 3]) -> Value {
    let mut study: Value = STORED.parse().unwrap();
    let runs = study["runs"].as_array_mut().unwrap();
    for (run, &seconds) in runs.iter_mut().zip(times.as_flattened()) {
        run["seconds"] = seconds.into();
    }
    study
}

/// The stored study with these `times`, where the runs of each round got these `shares` of the processor time that they wanted.
fn with_cores(times: [[f64; 2]; 3], shares: [f64; 3]) -> String {
    let mut study = with_times(times);
    for (run, share) in
        study["runs"].as_array_mut().unwrap().iter_mut().zip(shares.map(|share| [share; 2]).as_flattened())
    {
        run["busy"] = 1.into();
        run["processor_seconds"] =
            (share * run["seconds"].as_f64().unwrap() * run["threads"].as_f64().unwrap()).into();
    }
    study.to_string()
}

fn on_both(seconds: [f64; 3]) -> [[f64; 2]; 3] {
    seconds.map(|seconds| [seconds, seconds / 2.0])
}

#[test]
fn the_gate_compares_the_fastest_runs_that_had_their_cores() {
    let shell = Shell::new();
    shell.write("old", &with_cores(on_both([1.0, 1.01, 1.2]), [1.0; 3]));
    for (seconds, shares, code, words) in [
        ([10.0, 10.1, 20.0], [1.0; 3], 1, "900.0% longer than old, on 1 thread"),
        ([1.04, 3.0, 20.0], [1.0; 3], 0, "passed: in each of 2 rows"),
        ([1.1, 1.3, 1.4], [1.0; 3], 2, "noise could explain"),
        ([2.0, 2.0, 2.0], [0.5; 3], 2, "other programs took the cores from 3 of the 3 runs of new"),
        ([1.0, 2.0, 2.0], [1.0, 0.5, 0.5], 2, "from 2 of the 3 runs of new"),
        ([2.0, 2.0, 0.5], [1.0, 1.0, 0.5], 1, "100.0% longer"),
        ([0.02, 0.02, 0.02], [0.5; 3], 2, "took the cores"),
    ] {
        shell.write("new", &with_cores(on_both(seconds), shares));
        shell.run("compare old new --fail-above 5%").ends(code, words);
    }
    shell.write("busy", &with_cores(on_both([9.0; 3]), [0.1; 3]));
    shell.run("compare busy old --fail-above 5%").ends(2, "3 runs of busy");
}

#[test]
fn the_gate_passes_only_a_finished_study_that_has_every_row() {
    let shell = Shell::new();
    let old = with_times(on_both([1.0; 3]));
    shell.write("old", &old.to_string());
    let on_one_core = |mut study: Value| {
        study["runs"].as_array_mut().unwrap().retain(|run| run["threads"] == 1);
        study["machine"]["usable_cores"] = 1.into();
        study.to_string()
    };
    shell.write("halved", &on_one_core(old.clone()));
    let ran = shell.run("compare old halved --fail-above 5%").ends(2, "on 2 threads: halved has no such row");
    ran.ends(2, "--threads 1,2").ends(2, "machines of old and halved differ (usable cores: 2 and 1)");
    shell.write("halved-and-slow", &on_one_core(with_times(on_both([2.0; 3]))));
    shell.run("compare old halved-and-slow --fail-above 5%").ends(1, "on 1 thread").ends(1, "no such row");

    let mut stopped = old.clone();
    stopped["finished"] = false.into();
    shell.write("stopped", &stopped.to_string());
    for files in ["old stopped", "stopped old"] {
        shell
            .run(&format!("compare {files} --fail-above 5%"))
            .ends(2, "stopped was stopped before its last run");
    }

    let mut portable = old.clone();
    portable["kernel"] = "portable".into();
    shell.write("two", &json!({ "series": [portable, old] }).to_string());
    shell.run("compare two old --fail-above 5%").ends(2, "portable, on 1 thread: it and old have no work");
}

#[test]
fn standard_studies_show_their_scores() {
    let shell = Shell::new();
    for (name, score) in [("a", 400), ("b", 500)] {
        let mut study = with_times(on_both([1.0; 3]));
        study["score"] = json!({ "version": 1, "one_thread": score, "threads": 2, "all_threads": 800 });
        shell.write(name, &study.to_string());
    }
    let text = shell.out("compare a b");
    assert!(
        text.contains("#1 Score: 400 on one thread") && text.contains("or 1.25 and 1.00 times that of #1"),
        "{text}"
    );
}

#[test]
fn ratios_are_of_medians_and_say_whether_they_are_beyond_the_noise() {
    let shell = Shell::new();
    shell.write("a", &with_times([[4.0, 2.0], [4.1, 2.5], [3.9, 1.9]]).to_string());
    shell.write("b", &format!("\u{feff}{}", with_times([[2.0, 2.1], [2.1, 2.2], [1.9, 1.0]])));
    let rows = shell.json("compare a b")["studies"][1]["rows"].clone();
    let findings = [0, 1].map(|row| json!([rows[row]["ratio"], rows[row]["beyond_noise"]]));
    assert_eq!(json!(findings), json!([[0.5, true], [1.05, false]]));
    let text = shell.out("compare a b");
    assert!(
        text.contains("0.500           yes") && text.contains("Study #2: b (N=15, checkerboard"),
        "{text}"
    );
}

#[test]
fn a_series_is_compared_with_its_like() {
    let shell = Shell::new();
    shell.write("old", STORED);
    shell.out(
        "scale 14..15 --engine backtrack,checkerboard -t 2 --repeat 1 --kernel portable --export-json new",
    );
    let baselines = |files| {
        Vec::from_iter(
            shell.json(&format!("compare {files}"))["studies"]
                .as_array()
                .unwrap()
                .iter()
                .map(|study| study["baseline"].clone()),
        )
    };
    assert_eq!(json!(baselines("new old")), json!([null, 1, null, 3, 4]));
    assert!(shell.out("compare old new").contains("#2: no earlier study did the same work"));
}

#[test]
fn a_file_that_is_no_study_is_refused_by_name() {
    let shell = Shell::new();
    shell.write("good", STORED);
    let mut empty = with_times([[1.0; 2]; 3]);
    let count = shell.out("8 --json");
    empty["runs"] = json!([]);
    for text in [
        "",
        "n,engine\n",
        "[]",
        "7",
        &count,
        &STORED[..200],
        &with_times([[0.0; 2]; 3]).to_string(),
        &empty.to_string(),
    ] {
        shell.write("bad", text);
        shell.refuses("compare good bad --export-csv out", "bad is no study");
    }
    shell.refuses("compare good good --export-json ./good", "one of the studies");
    shell.run("compare good missing").ends(1, "missing");
    assert_eq!((shell.files(), shell.read("good").as_str()), (2, STORED));
}

#[test]
fn the_gate_fails_only_what_is_slower_by_so_much() {
    let shell = Shell::new();
    let scaled = |factor: f64| {
        with_times([[4.0, 2.0], [4.01, 2.01], [3.99, 1.99]].map(|round| round.map(|time| factor * time)))
    };
    for (name, factor) in [("old", 1.0), ("faster", 0.5), ("a-little", 1.04), ("slower", 1.1)] {
        shell.write(name, &scaled(factor).to_string());
    }
    shell.write("noisy", &with_times([[4.4, 2.2], [3.9, 1.9], [5.0, 2.5]]).to_string());
    for new in ["old", "faster", "a-little", "noisy"] {
        shell.out(&format!("compare old {new} --fail-above 5%"));
    }
    shell.out("compare old slower");
    assert!(
        shell
            .run("compare old slower --fail-above 5%")
            .ends(1, "10.0% longer than old, on 2 threads")
            .out
            .contains("1.10")
    );

    let mut one_round = scaled(2.0);
    one_round["runs"].as_array_mut().unwrap().truncate(2);
    shell.write("once", &one_round.to_string());
    shell.run("compare old once --fail-above 5%").ends(2, "one round cannot tell");
    shell.out("scale 8 --engine backtrack,checkerboard --export-json other");
    shell
        .run("compare old other --fail-above 5%")
        .ends(2, "work in common: one is of N=15, and the other of N=8");
    shell.run("compare other --fail-above 5%").ends(2, "work in common");
    for share in ["0.05", "-5%", "nan%"] {
        shell.refuses(&format!("compare old old --fail-above {share}"), "such as 5%");
    }
}

#[test]
fn an_engine_that_the_later_study_adds_does_not_fail_the_gate() {
    let shell = Shell::new();
    let old = with_times([[4.0, 2.0]; 3]);
    let mut added = with_times([[40.0, 20.0]; 3]);
    added["engine"] = "backtrack".into();
    shell.write("old", &old.to_string());
    shell.write("both", &json!({ "series": [added, old] }).to_string());
    shell.write("instead", &added.to_string());
    shell.out("compare old both --fail-above 5%");
    shell.run("compare old instead --fail-above 5%").ends(1, "backtrack");
}

/// The study's first piece is half its cells, but takes nine tenths of its time.
#[test]
fn samples_of_two_lengths_are_compared_on_the_pieces_that_both_have() {
    let shell = Shell::new();
    let sampled = |name: &str, seconds: f64, work: f64, starts: Value| {
        let mut study = with_times([[seconds, seconds / 2.0]; 3]);
        for run in study["runs"].as_array_mut().unwrap() {
            run["work"] = work.into();
        }
        study["sample"] = json!({ "scaling": "strong", "unit": "cells", "starts": starts });
        shell.write(name, &study.to_string());
    };
    let start = |pieces: u32, identity: u32, share: f64| json!({ "pieces": pieces, "identity": identity, "share": share });
    sampled("long", 10.0, 200.0, json!([start(1, 7, 0.9), start(2, 8, 1.0)]));
    sampled("short", 9.0, 100.0, json!([start(1, 7, 1.0)]));
    sampled("other", 9.0, 100.0, json!([start(1, 9, 1.0)]));
    for files in ["long short", "short long"] {
        let studies = shell
            .run(&format!("compare {files} --fail-above 1% --json"))
            .ends(2, "too few pieces")
            .json()["studies"]
            .clone();
        let found = json!([
            studies[1]["rows"][0]["ratio"],
            studies[0]["rows"][0]["throughput"],
            studies[1]["rows"][0]["throughput"]
        ]);
        assert_eq!(found, json!([1.0, 20.0, 20.0]));
        assert!(studies[1]["rows"][1]["ratio"].is_null());
    }
    assert!(shell.out("compare long short --export-svg plot").contains("20.0 cells/s"));
    assert!(shell.out("compare long short").contains("short has no ratios from 2 threads"));
    assert!(shell.read("plot").contains("throughput (cells/s)") && !shell.read("plot").contains("time (s)"));
    assert!(shell.out("compare long other").contains("Of long and other, their samples hold different work"));
}

#[test]
fn real_samples_start_alike_and_the_releases_open_but_compare_with_none() {
    let shell = Shell::new();
    for engine in ["backtrack", "checkerboard"] {
        for (name, length) in [("short", "1ms"), ("long", "300ms")] {
            shell.out(&format!(
                "scale 20 --engine {engine} --sample-for {length} -t 1 --repeat 1 --export-json {name}"
            ));
        }
        assert_eq!(shell.json("compare short long")["studies"][1]["baseline"], 1);
    }
    shell.write("released", include_str!("../data/study-0.1.0-sampled.json"));
    let studies = shell.json("compare released released long --export-svg plot")["studies"].clone();
    assert_eq!(
        json!([studies[1]["baseline"], studies[3]["baseline"], studies[4]["baseline"]]),
        json!([null, 2, null])
    );
    assert!(studies[4]["not_compared"].as_str().unwrap().contains("does not say which work"));
}

#[test]
fn studies_that_versions_from_0_2_0_saved_open_whole() {
    opens_whole(include_str!("../data/study-0.2.0.json"));
    opens_whole(include_str!("../data/study-0.3.0.json"));
}

fn opens_whole(study: &str) {
    let shell = Shell::new();
    shell.write("saved", study);
    let saved: serde_json::Value = serde_json::from_str(&shell.read("saved")).unwrap();
    let studies = shell.json("compare saved saved")["studies"].clone();
    assert_eq!(studies[1]["baseline"], 1);
    assert_eq!(studies[1]["date"], saved["date"]);
    assert_eq!(studies[1]["rows"][0]["runs"], 2);
    let median = |study: &serde_json::Value| study["rows"][1]["median_seconds"].as_f64().unwrap();
    assert!((median(&studies[1]) - median(&saved)).abs() < 1e-12);
}

use serde_json::{Value, json};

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

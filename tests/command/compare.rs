use serde_json::{Value, json};

use crate::shell::Shell;

/// As the first release saved it.
const RELEASED: &str = include_str!("../data/study-0.1.0.json");

/// The released study, with these seconds on one thread and on two in each round.
fn with_times(times: [[f64; 2]; 3]) -> Value {
    let mut study: Value = RELEASED.parse().unwrap();
    study["runs"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .zip(times.as_flattened())
        .for_each(|(run, &seconds)| run["seconds"] = seconds.into());
    study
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
    shell.write("old", RELEASED);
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
    shell.write("good", RELEASED);
    let (mut empty, count) = (with_times([[1.0; 2]; 3]), shell.out("8 --json"));
    empty["runs"] = json!([]);
    for text in [
        "",
        "n,engine\n",
        "[]",
        "7",
        &count,
        &RELEASED[..200],
        &with_times([[0.0; 2]; 3]).to_string(),
        &empty.to_string(),
    ] {
        shell.write("bad", text);
        shell.refuses("compare good bad --export-csv out", "bad is no study");
    }
    shell.refuses("compare good good --export-json ./good", "one of the studies");
    shell.run("compare good missing").ends(1, "missing");
    assert_eq!((shell.files(), shell.read("good").as_str()), (2, RELEASED));
}

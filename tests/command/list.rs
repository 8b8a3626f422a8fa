use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn each_format_prints_as_documented() {
    for (arguments, expected) in [
        ("4", "1 3 0 2\n2 0 3 1\n"),
        ("4 --one-based --format numbered", "1: 2 4 1 3\n2: 3 1 4 2\n"),
        ("4 --format board", ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n"),
        ("4 --json --limit 1", "[\n[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n]\n"),
        ("3 --json", "[]\n"),
        ("4 --format algebraic --unique", "b4 d3 a2 c1\n"),
        ("4 --queen 0,2 --one-based -o -", "3 1 4 2\n"),
        ("6 --limit 0", ""),
    ] {
        assert_eq!(Shell::new().out(&format!("list {arguments}")), expected, "{arguments}");
    }
    assert_eq!(Shell::new().out("list 8 --format svg").matches("<use ").count(), 92 * 8);
}

#[test]
fn a_file_is_replaced_only_by_a_finished_listing() {
    let shell = Shell::new();
    shell.write("old", "precious");
    for (arguments, cause) in [
        ("12 --format svg", "--limit"),
        ("30 --format svg", "--limit"),
        ("27 --format algebraic", "26 columns"),
    ] {
        shell.refuses(&format!("list {arguments} -o old"), cause);
    }
    shell.run("list 4 -o no/such/directory").ends(1, "no/such/directory");
    assert_eq!((shell.read("old"), shell.files()), ("precious".to_owned(), 1));
    assert_eq!(shell.out("list 4 -o old"), "");
    assert_eq!((shell.read("old"), shell.files()), (shell.out("list 4"), 1));
}

#[test]
fn check_takes_solutions_as_people_type_them() {
    let shell = Shell::new();
    for (arguments, valid) in
        [("1 3 0 2", 1), ("2, 4, 1, 3", 1), ("15863724", 1), ("B4 D3 A2 C1", 1), ("'[1,3,0,2]' 2413", 2)]
    {
        assert_eq!(shell.json(&format!("check {arguments}"))["valid"], valid, "{arguments}");
    }
    shell.out("list 7 --format board -o boards");
    assert_eq!(shell.out("check --file boards"), "40 solutions checked: 40 valid, 0 invalid; N=7\n");
    let from_powershell = Vec::from_iter("\u{feff}1 3 0 2\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    shell.feed("check -", from_powershell).ends(0, "");
}

#[test]
fn check_tells_a_wrong_solution_from_bad_input() {
    let shell = Shell::new();
    let wrong = "1 3 0 2\n\n1 3 2 0\n";
    let finding = "line 3: the queens on 1,3 (d3) and 2,2 (c2) attack each other";
    assert!(shell.feed("check", wrong).ends(1, finding).out.starts_with(finding));
    assert_eq!(
        shell.feed("check --json", wrong).ends(1, finding).json()["flaws"][0]["queens"],
        json!([[1, 3], [2, 2]])
    );
    shell.feed("check", "\nqueens").ends(2, "line 2: \"queens\"");
    shell.feed("check", "\n \n").ends(2, "empty");
    shell.run("check --file missing").ends(1, "missing");
}

#[test]
fn a_trace_shows_attack_counts_rise_and_fall() {
    let shell = Shell::new();
    let steps =
        Vec::from_iter(shell.out("trace 4 --json").lines().map(|line| line.parse::<Value>().unwrap()));
    let events = Vec::from_iter(steps[..4].iter().map(|step| json!([step["event"], step["attacks"][2][2]])));
    assert_eq!(json!(events), json!([["place", 1], ["place", 2], ["dead_end", 2], ["take_back", 1]]));
    assert_eq!(steps.iter().filter(|step| step["event"] == "solution").count(), 2);
    let first =
        "step 1: place a queen in row 0, column 0\nstack: 0,0\n  0 | Q 1 1\n  1 | 1 1 0\n  2 | 1 0 1\n\n";
    assert_eq!(shell.out("trace 3 --limit 1 --delay 1ms"), first);
}

#[test]
fn branches_have_their_solutions_and_counts_in_every_format() {
    let shell = Shell::new();
    let expected = "# branch 0\n# 0 solutions\n\n# branch 1\n1 3 0 2\n# 1 solution\n\n# branch 2\n2 0 3 1\n# 1 solution\n\n# branch 3\n# 0 solutions";
    assert_eq!(shell.out("list 4 --branches 1").trim_end(), expected);
    assert!(shell.out("list 4 --branches 2 --one-based").contains("# branch 2 4\n2 4 1 3\n"));
    assert_eq!(shell.json("list 2 --branches 2"), serde_json::json!([]));
    for rows in [1, 2] {
        let mut listed = shell.json(&format!("list 8 --branches {rows}"));
        let mut solutions = Vec::new();
        for branch in listed.as_array_mut().unwrap() {
            let own = branch.as_object_mut().unwrap().remove("solutions").unwrap();
            assert_eq!(branch["count"], own.as_array().unwrap().len().to_string());
            solutions.extend(own.as_array().unwrap().clone());
        }
        assert_eq!(listed, shell.json(&format!("count 8 --branches {rows}"))["branches"]);
        assert_eq!(serde_json::Value::from(solutions), shell.json("list 8"));
        for format in ["columns", "numbered", "board", "algebraic"] {
            shell.out(&format!("list 8 --branches {rows} --format {format} -o listed"));
            assert_eq!(shell.json("check --file listed --complete")["valid"], 92);
        }
    }
    let sheet = shell.out("list 6 --branches 1 --format svg");
    assert!(sheet.contains(">Branch 0: 0 solutions<") && sheet.contains(">Branch 4: 1 solution<"));
    assert_eq!(sheet.matches("<title>").count(), 4);
    shell.refuses("list 8 --branches 3", "give 1 or 2");
    shell.refuses("list 8 --branches 1 --limit 5", "cut a branch short");
    shell.refuses("list 8 --branches 1 --unique", "--unique");
}

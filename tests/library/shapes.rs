//! Solutions as programs print them: each shape, in each dress, valid and spoilt.

use std::collections::BTreeMap;

use queencount::{Board, Flaw, MAX_CHECKED_N, ParseError, Shape, SolutionChecker};

type Printer = Box<dyn Fn(&[u32]) -> String>;

fn joined(items: impl Iterator<Item = String>, between: &str) -> String {
    Vec::from_iter(items).join(between)
}

/// `dress` has a `{}` for the list.
fn list(dress: &'static str, between: &'static str, column: fn(usize, u32) -> String) -> Printer {
    Box::new(move |columns| {
        dress.replace("{}", &joined(columns.iter().enumerate().map(|(row, &own)| column(row, own)), between))
    })
}

/// The queen, the empty square, what parts squares, a row's dress, what parts rows, and the board's dress.
fn grid([queen, empty, between, row_dress, between_rows, dress]: [&'static str; 6]) -> Printer {
    Box::new(move |columns| {
        let row = |(row, &own): (usize, &u32)| {
            let squares =
                (0..columns.len() as u32).map(|column| if column == own { queen } else { empty }.to_owned());
            row_dress.replace("{}", &joined(squares, between)).replace("ROW", &row.to_string())
        };
        let ruler = joined((0..columns.len()).map(|column| column.to_string()), " ");
        let rule = "+---".repeat(columns.len()) + "+";
        dress
            .replace("{}", &joined(columns.iter().enumerate().map(row), between_rows))
            .replace("RULER", &ruler)
            .replace("RULE", &rule)
    })
}

fn printers() -> Vec<Printer> {
    let from_zero = |_, column: u32| column.to_string();
    let from_one = |_, column: u32| (column + 1).to_string();
    let mut all = Vec::new();
    for dress in [
        "{}",
        "[{}]",
        "queens = [{}];",
        "No. 1: {}",
        "Qs = [{}].",
        "{}.",
        "#3 ({})",
        "12) {}",
        "7. {}",
        "Answer {}",
        "{} # good",
        "| {} |",
        "array([{}], dtype=int64)",
        "{\"n\": 8, \"queens\": [{}]}",
        "[1] {}",
        "<{}>",
    ] {
        all.extend([list(dress, " ", from_zero), list(dress, ", ", from_one), list(dress, "\t", from_one)]);
    }
    all.extend([
        list("[\n  {}\n]", ",\n  ", from_zero),
        list("{}\n", "\n", |_, column| format!("{column}.000000000000000000e+00")),
        list("[{}]", " ", |_, column| format!("{column}.")),
        list("{}", ";", |_, column| format!("{column}.0")),
        list("[{}]", ", ", |_, column| format!("np.int64({column})")),
        list("[{}]", ", ", |row, column| format!("({row}, {column})")),
        list("[\n{}\n]", ",\n", |row, column| format!("[\n{},\n{}\n]", row + 1, column + 1)),
        list("{}", " ", |row, column| format!("({},{})", row + 1, column + 1)),
        list("{}", " ", |row, column| format!("{row},{column}")),
        list("row,column\n{}", "\n", |row, column| format!("{row},{column}")),
        list("{}\n", "\n", |row, column| format!("Queen {row}: ({row}, {column})")),
        list("{{}}", ", ", |row, column| format!("{row}: {column}")),
        list("[{}].", ",", |row, column| format!("q({row},{column})")),
        list("S = [{}]", ", ", |row, column| format!("{}/{}", row + 1, column + 1)),
    ]);
    for [queen, empty] in [
        ["1", "0"],
        ["Q", "."],
        ["X", "o"],
        ["#", "."],
        ["*", "-"],
        ["♛", "·"],
        ["Q", "_"],
        ["Q", "#"],
        ["x", "+"],
        ["Q", "0"],
    ] {
        all.extend(["", " ", "\t", ",", "; "].map(|between| grid([queen, empty, between, "{}", "\n", "{}"])));
        all.push(grid([queen, empty, " | ", "| {} |", "\nRULE\n", "RULE\n{}\nRULE"]));
        all.push(grid([queen, empty, "', '", "['{}']", ", ", "[{}]"]));
        all.push(grid([queen, empty, " ", "[{}]", "\n ", "[{}]"]));
        all.push(grid([queen, empty, " ", "ROW | {}", "\n", "    RULER\n{}"]));
    }
    all.extend(
        [
            ["Q", " ", " | ", "| {} |", "\nRULE\n", "RULE\n{}\nRULE"],
            ["♕", " ", " │ ", "ROW │ {} │", "\n├───┼───┤\n", "┌───┬───┐\n{}\n└───┴───┘"],
            ["Q", "", ",", "{}", "\n", "{}"],
            ["Q", "", "\t", "{}", "\n", "{}"],
            ["[Q]", "[ ]", "", "{}", "\n", "{}"],
            ["'Q'", "' '", ", ", "[{}]", ",\n", "[{}]"],
            ["True", "False", ", ", "[{}]", ",\n", "board = [{}]"],
            ["1.", "0.", " ", "[{}]", "\n ", "[{}]"],
            ["1", "0", " ", "{}", "; ", "[{}]"],
            ["1", "0", ",\n", "[\n{}\n]", ",\n", "[\n{}\n]"],
            ["1", "0", " ", "ROW {}", "\n", "  RULER\n{}"],
            ["Q", ".", " ", "{} ROW", "\n", "{}\nRULER"],
            ["Q", ".", "", "\"{}\"", ",\n", "[\n{}\n]"],
        ]
        .map(grid),
    );
    all.push(Box::new(|columns| {
        let run = |len: u32| if len > 0 { len.to_string() } else { String::new() };
        joined(
            columns.iter().map(|&own| format!("{}Q{}", run(own), run(columns.len() as u32 - 1 - own))),
            "/",
        ) + " w - - 0 1"
    }));
    all
}

fn read(text: &str, shape: Shape) -> Result<Vec<Result<Vec<u32>, Flaw>>, ParseError> {
    SolutionChecker::new(text.as_bytes()).shape(shape).map(|reading| Ok(reading?.columns)).collect()
}

const PROSE: [&str; 12] = [
    "",
    "Solution 2:",
    "Found 92 solutions in 3 ms",
    "# a comment, 1 2 3 4",
    "```",
    "==========",
    "N = 8",
    "total: 14200",
    "--- Board #3 ---",
    "Time (s): 0.25",
    "row0,row1,row2,row3",
    "2026-12-29 10:15:00 done",
];

#[test]
fn every_shape_is_read_and_every_attack_in_it_is_found() {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    for (print, n) in printers().iter().flat_map(|print| [4, 5, 8, 11].map(|n| (print, n))) {
        let solutions = Vec::from_iter(Board::new(n).unwrap().solutions().take(50));
        for is_spoilt in [false, true].repeat(4) {
            let mut boards = [(); 3].map(|()| {
                Vec::from_iter(
                    random.choice(&solutions).unwrap().columns().iter().map(|&column| u32::from(column)),
                )
            });
            let (spoilt, row) = (random.usize(..3), random.usize(1..n as usize));
            if is_spoilt {
                boards[spoilt][row] = boards[spoilt][row - 1];
            }
            let text = joined(
                boards.iter().map(|board| format!("{}\n{}", random.choice(PROSE).unwrap(), print(board))),
                "\n",
            ) + "\n"
                + random.choice(PROSE).unwrap();
            let is_right = |(place, found): (usize, &Result<_, _>)| match found {
                Ok(columns) => *columns == boards[place] && !(is_spoilt && place == spoilt),
                Err(flaw) => matches!(flaw, Flaw::Attack { .. }) && is_spoilt && place == spoilt,
            };
            match read(&text, Shape::Auto) {
                Ok(found) if found.len() == 3 && found.iter().enumerate().all(is_right) => {}
                other => {
                    failures.entry(print(&[1, 3, 0, 2])).or_insert(format!("{text}\n=> {other:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", joined(failures.into_values(), "\n\n"));
}

#[test]
fn a_line_with_two_readings_is_refused_until_a_shape_settles_it() {
    for (text, other, boards) in [
        ("0,1,2,3\n1,3,0,2\n", Shape::Headed, 1),
        ("1 2 4 1 3\n2 3 1 4 2\n", Shape::Numbered, 2),
        ("2 4 1 3    3 1 4 2\n", Shape::SideBySide, 2),
        ("0 1 1 3 2 0 3 2\n", Shape::Pairs, 1),
        ("0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0\n", Shape::Grid, 1),
    ] {
        assert!(
            matches!(read(text, Shape::Auto), Err(ParseError::Ambiguous { line: 1, shape, .. }) if shape == other.name()),
            "{text}"
        );
        assert!(read(text, Shape::Columns).unwrap()[0].is_err(), "{text}");
        assert_eq!(read(text, other).unwrap().iter().flatten().count(), boards, "{text}");
    }
}

#[test]
fn sizes_and_counts_are_passed_over_but_no_board_is() {
    let verdicts = |text| Vec::from_iter(read(text, Shape::Auto).unwrap().iter().map(Result::is_ok));
    assert_eq!(verdicts("4\n2\n2413\n3142\n2\n"), [true, true]);
    assert_eq!(verdicts("Q,,,\n[b4,\nd3,\na2,\nc1\n2413]\nN8\n"), [true; 3]);
    assert_eq!(verdicts("4 4\n2413\n0 1\n\n120\n"), [true, false, false]);
    assert_eq!(verdicts("[[1, 3, 0,\n 2], [2, 0, 3, 1], [1,\n 3, 0, 2]]"), [true; 3]);
    assert_eq!(verdicts("q1,q2,q3,q4\n2,4,1,3\n"), [true]);
    assert_eq!(verdicts("2 4 1 3\n1 2 3 4\n"), [true, false]);
    assert_eq!(verdicts("Solution 1: 2414\nAnswer: 1 1 1 1\n"), [false, false]);
    assert_eq!(verdicts("----\n**--\n---*\n--*-\n\n----\n-*--\n---*\n*---\n--*-\n----\n"), [false, true]);
    assert_eq!(verdicts("⬜♛⬜⬛\n⬛⬜⬛♛\n♛⬛⬜⬛\n⬛⬜♛⬜\n"), [true]);
    for alone in ["21", "0 1", "0 1 2 3", "a1 a2 a3 a4", "0 0 0 0"] {
        assert_eq!(verdicts(alone), [false], "{alone}");
    }
}

#[test]
fn a_million_queens_are_checked_and_more_are_refused() {
    // Every second column, twice over, is a solution where N is 4 modulo 6.
    let columns = |n: u32| (0..n).map(move |row| (2 * row + 1) % n - u32::from(row >= n / 2));
    let text = |n| joined(columns(n).map(|column| column.to_string()), " ");
    assert_eq!(read(&text(MAX_CHECKED_N), Shape::Auto).unwrap(), [Ok(columns(MAX_CHECKED_N).collect())]);
    assert_eq!(
        read(&text(MAX_CHECKED_N).replace(' ', "\n"), Shape::Auto).unwrap().iter().flatten().count(),
        1
    );
    assert!(matches!(read(&text(MAX_CHECKED_N - 2), Shape::Auto).unwrap()[..], [Err(Flaw::Attack { .. })]));
    assert!(read(&text(MAX_CHECKED_N + 2), Shape::Auto).unwrap_err().to_string().contains("too large"));
}

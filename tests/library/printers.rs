//! The ways in which programs print a solution, and the prose round it.

/// A printer gives this or the next number where a queen is not placed. In a grid, that row is empty.
pub const UNPLACED: u32 = 990;

pub type Printer = Box<dyn Fn(&[u32]) -> String>;

pub fn joined(items: impl Iterator<Item = String>, between: &str) -> String {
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
        let divider = "+---".repeat(columns.len()) + "+";
        dress
            .replace("{}", &joined(columns.iter().enumerate().map(row), between_rows))
            .replace("RULER", &ruler)
            .replace("DIVIDER", &divider)
    })
}

pub fn printers() -> Vec<Printer> {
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
        list("{}", "\n", |row, column| format!("Queen {row} at ({row}, {column})")),
        list("{{}}", ", ", |row, column| format!("{row}: {column}")),
        list("[{}].", ",", |row, column| format!("q({row},{column})")),
        list("S = [{}]", ", ", |row, column| format!("{}/{}", row + 1, column + 1)),
        list("{}", "\n", |row, column| format!("q[{row}] = {column}")),
        list("{}", ", ", |row, column| format!("x{} = {}", row + 1, column + 1)),
        list("[{}]", ",\n ", |row, column| format!("row{} = {}", row + 1, column + 1)),
        list("{}", "\n", |row, column| format!("Queen {row} is in column {column}")),
        list("{}", "\n", |row, column| format!("Queen {}: row {row}, column {column}", row + 1)),
        list("(\n{}\n)", "\n", |row, column| format!("  (define-fun row{row} () Int\n    {column})")),
        list("{\n{}\n}", ",\n", |row, column| format!("  \"{row}\": {column}")),
        list("[{}]", ", ", |row, column| format!("{{\"row\": {row}, \"column\": {column}}}")),
        list("found\t{}", "", |row, column| format!("{column}, {}", if row % 5 == 4 { "\n\t" } else { "" })),
        list("{}", ",", |row, column| {
            format!("{}{column}", if row % 3 == 0 && row > 0 { "\n" } else { " " })
        }),
        list("{}", " - ", from_zero),
        list("{}", "\n", from_one),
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
        all.push(grid([queen, empty, " | ", "| {} |", "\nDIVIDER\n", "DIVIDER\n{}\nDIVIDER"]));
        all.push(grid([queen, empty, "', '", "['{}']", ", ", "[{}]"]));
        all.push(grid([queen, empty, " ", "[{}]", "\n ", "[{}]"]));
        all.push(grid([queen, empty, " ", "ROW | {}", "\n", "    RULER\n{}"]));
    }
    all.extend(
        [
            ["Q", " ", " | ", "| {} |", "\nDIVIDER\n", "DIVIDER\n{}\nDIVIDER"],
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
    for [between, dress] in [[" ", "{}"], [", ", "Solution 1: [{}]"], ["\n", "{}"]] {
        all.push(Box::new(move |columns| {
            let square = |(row, &column): (usize, &u32)| match column {
                UNPLACED => column.to_string(),
                _ => format!("{}{}", char::from(b'a' + column as u8), columns.len() - row),
            };
            dress.replace("{}", &joined(columns.iter().enumerate().map(square), between))
        }));
    }
    all.push(Box::new(|columns| {
        let run = |len: u32| if len > 0 { len.to_string() } else { String::new() };
        let rank = |&own: &u32| match (columns.len() as u32).checked_sub(own + 1) {
            Some(after) => format!("{}Q{}", run(own), run(after)),
            None => run(columns.len() as u32),
        };
        joined(columns.iter().map(rank), "/") + " w - - 0 1"
    }));
    all
}

/// The printers that write a digit for each queen with nothing between, and so serve only up to N=9.
pub fn printers_of_digits() -> Vec<Printer> {
    let dresses = ["{}", "Solution 1: {}", "1\t{}"];
    Vec::from(dresses.map(|dress| list(dress, "", |_, column| (column + 1).to_string())))
}

pub const PROSE: &[&str] = &[
    "",
    "Board 2",
    "N-Queens (backtracking, version 1.2)",
    "Best score: 0.98",
    "Found 92 solutions in 3 ms",
    "# a comment, 1 2 3 4",
    "```",
    "==========",
    "N = 8",
    "total: 92",
    "--- Board #3 ---",
    "Time (s): 0.25",
    "row0,row1,row2,row3",
    "2026-12-29 10:15:00 done",
];

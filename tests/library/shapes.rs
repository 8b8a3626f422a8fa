//! Solutions as programs print them: each shape, in each dress, valid and spoilt.

use std::collections::BTreeMap;

use fastrand::Rng;
use queencount::{Board, Flaw, ParseError, Shape, SolutionChecker};

use crate::brute_force;
use crate::printers::{PROSE, Printer, UNPLACED, joined, printers, printers_of_digits};

const MAX_CHECKED_N: u32 = 1_000_000;

type Found = Result<Vec<Result<Vec<u32>, Flaw>>, ParseError>;

fn read(text: &str, shape: Shape) -> Found {
    SolutionChecker::new(text.as_bytes()).shape(shape).map(|reading| Ok(reading?.columns)).collect()
}

/// For each solution `+` if it is valid and `-` if not, or else `?` alone where the text is refused.
fn verdicts(text: &str) -> String {
    let marks =
        |found: Vec<Result<_, _>>| found.iter().map(|own| if own.is_ok() { '+' } else { '-' }).collect();
    read(text, Shape::Auto).map_or("?".to_owned(), marks)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Spoiling {
    Nothing,
    Attack,
    MinusOne,
    None,
    TooFew,
    TooMany,
    Cut,
}

const SPOILINGS: [Spoiling; 7] = {
    use Spoiling::*;
    [Nothing, Attack, MinusOne, None, TooFew, TooMany, Cut]
};

fn spoilt(print: &Printer, columns: &[u32], spoiling: Spoiling, random: &mut Rng) -> String {
    let (n, mut changed) = (columns.len(), columns.to_vec());
    let row = random.usize(..n);
    match spoiling {
        Spoiling::Nothing | Spoiling::Cut => {}
        Spoiling::Attack => changed[row] = columns[(row + random.usize(1..n)) % n],
        Spoiling::MinusOne | Spoiling::None => changed[row] = UNPLACED,
        Spoiling::TooFew => drop(changed.remove(row)),
        Spoiling::TooMany => changed.insert(row, random.u32(..n as u32)),
    }
    let (text, word) = (print(&changed), if spoiling == Spoiling::None { "None" } else { "-1" });
    if matches!(spoiling, Spoiling::MinusOne | Spoiling::None) {
        let unplaced = [UNPLACED, UNPLACED + 1]
            .map(|number| [".000000000000000000e+00", ".0", ""].map(|end| format!("{number}{end}")));
        return unplaced.as_flattened().iter().fold(text, |text, number| text.replace(number, word));
    } else if spoiling != Spoiling::Cut {
        return text;
    }
    // The cut keeps the first queen and loses the last.
    let [first, last] = [1, n - 1].map(|row| {
        let mut other = columns.to_vec();
        other[row] = (other[row] + 1) % n as u32;
        text.bytes().zip(print(&other).bytes()).take_while(|(a, b)| a == b).count()
    });
    let cut = &text[..text.floor_char_boundary(random.usize(first..last))];
    // A lone N above all solutions is their size.
    if cut.trim_matches(['|', ' ', '\t', '\n', ',', ';']) == n.to_string() { &text[..last - 1] } else { cut }
        .to_owned()
}

/// Prints a few solutions among prose, and spoils one. Returns how many texts passed, failed and were refused.
fn try_every_shape(rounds: usize) -> BTreeMap<Spoiling, [usize; 3]> {
    let (mut random, mut failures, mut tally) = (Rng::with_seed(1), BTreeMap::new(), BTreeMap::new());
    for n in [4, 5, 8, 11] {
        let widened = |solution: queencount::Solution| {
            Vec::from_iter(solution.columns().iter().map(|&own| u32::from(own)))
        };
        let solutions = Vec::from_iter(Board::new(n).unwrap().solutions().map(widened));
        let all =
            Vec::from_iter(printers().into_iter().chain(printers_of_digits().into_iter().filter(|_| n < 10)));
        for (print, spoiling) in
            all.iter().flat_map(|print| SPOILINGS.repeat(rounds).into_iter().map(move |own| (print, own)))
        {
            let boards =
                Vec::from_iter((0..random.usize(1..5)).map(|_| random.choice(&solutions).unwrap().clone()));
            let (place, mut text) = (random.usize(..boards.len()), String::new());
            for (own, columns) in boards.iter().enumerate() {
                let prose = random.choice(PROSE).unwrap();
                text += &if prose.is_empty() && random.bool() { String::new() } else { format!("{prose}\n") };
                text += &(spoilt(
                    print,
                    columns,
                    if own == place { spoiling } else { Spoiling::Nothing },
                    &mut random,
                ) + "\n");
            }
            text += random.choice(PROSE).unwrap();
            let found = read(&text, Shape::Auto);
            let passes = found.as_ref().is_ok_and(|found| found.iter().all(Result::is_ok));
            let is_right = match (&found, spoiling) {
                (Ok(found), Spoiling::Nothing) => found.iter().flatten().eq(&boards) && passes,
                (Err(_), Spoiling::Nothing) => false,
                (Err(error), Spoiling::Attack) => {
                    matches!(error, ParseError::Ambiguous { .. } | ParseError::Doubtful { .. })
                }
                // What is left may be a true solution of another size, which only a stated size can tell from a good one.
                (Ok(found), Spoiling::TooFew | Spoiling::TooMany | Spoiling::Cut) if passes => {
                    found.iter().flatten().any(|columns| {
                        columns.len() != n as usize
                            && brute_force::is_safe(&Vec::from_iter(columns.iter().map(|&own| own as u8)))
                    })
                }
                _ => !passes,
            };
            tally.entry(spoiling).or_insert([0; 3])[usize::from(!passes) + usize::from(found.is_err())] += 1;
            if !is_right {
                failures
                    .entry((print(&[1, 3, 0, 2]), spoiling))
                    .or_insert(format!("{text}\n=> {spoiling:?} {found:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{} kinds:\n{}", failures.len(), joined(failures.into_values(), "\n\n"));
    tally
}

#[test]
fn in_every_shape_valid_solutions_pass_and_a_spoilt_one_does_not() {
    try_every_shape(1);
}

#[test]
#[ignore = "takes minutes"]
fn in_a_million_texts_valid_solutions_pass_and_a_spoilt_one_does_not() {
    println!("passed, failed and refused: {:?}", try_every_shape(210));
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
fn what_might_be_a_solution_is_checked_or_refused_and_only_prose_is_passed_over() {
    let cases = [
        // Sizes, totals and other quantities.
        ("4\n2413\n3142\n92\n", "++"),
        ("8 92\n0 4 7 5 2 6 1 3\n", "+"),
        ("2413\n3142\n2\n", "?"),
        ("Solution 1: 2413 (0.01 s)\n", "+"),
        ("1 3 0 2\nThread 0: 12\nThread 1: 11\nThread 2: 13\nThread 3: 10\n", "+"),
        ("Step 1: 3\nStep 2: 2\nStep 3: 1\nStep 4: 0\n[1, 3, 0, 2]\n", "?"),
        ("0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0\n", "?"),
        ("| 0 | . | Q | . | . |\n| 1 | . | . | . | Q |\n| 2 | Q | . | . | . |\n| 3 | . | . | Q | . |\n", "+"),
        ("0 4 7 5 2 6 1 3\n0 5\n", "?"),
        ("ID: 20231234\n[0, 4, 7, 5, 2, 6, 1, 3]\nPlaced: 2044\n", "+"),
        ("ID: 20231234\nSolution 2: 16837425\n", "?"),
        ("Best score: 10000\n0100\n0001\n1000\n0010\n", "+"),
        ("Rounds: 1000\nRounds: 1000\nRounds: 1000\n1 3 0 2\n", "+"),
        ("Best score: 10000\n", "?"),
        ("1 3 0 2\nTimes: 120 118 131 127\n", "?"),
        ("v -1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16 0\n", "?"),
        ("2026-12-29 10:15:00 1 3 0 2\n4 x 4 board\n1/2/2026\n", "+"),
        // Headers and comments.
        ("q1,q2,q3,q4\n2,4,1,3\n", "+"),
        ("c1,c2,c3,c4\n2,4,1,3\n", "?"),
        ("size 4: [0, 1, 2, 3]\nsize 5: [0, 2, 4, 1, 3]\n", "-+"),
        ("2 4 1 3\n1 2 3 4\n", "+-"),
        ("a1 a2 a3 a4\nb4 d3 a2 c1\n", "-+"),
        ("1 3 0 2 # not 1 1 1 1\n# 1 1 1 1\n// 0 0 0 0\n", "+"),
        ("\x1b[1mFound:\x1b[0m \x1b[32m1 3 0 2\x1b[0m\n", "+"),
        // Another shape or wording among the text's own.
        ("[1, 3, 0, 2]\n. Q . .\n. . . Q\nQ . . .\n. . Q .\nb4 d3 a2 c1\n2413\n", "++++"),
        ("[1, 3, 0, 2]\n[0, 1, 0, 0]\n[0, 0, 0, 1]\n[1, 0, 0, 0]\n[0, 0, 1, 0]\n", "++"),
        (".Q..\n...Q\nQ...\n..Q.\nAnswer: 1 1 1 1\na1 a2 a3 a4\n2414\n", "+---"),
        ("1 3 0 2\nQ...\n.Q..\n..Q.\n...Q\n", "+-"),
        ("1 3 0 2 | 2 0 3 3\n", "+-"),
        ("[1 3 0 2; 2 0 3 1]\n", "++"),
        ("[\"2413\", \"3141\"]\n", "+-"),
        // Spoilt past reading.
        ("1 3 0 2\n1 3 x 2\n#N/A,3,0,2\n0 2 _ _\n1 3 0.5 2\n", "+----"),
        ("1,3,0,2\n#REF!,3,0,2\n1,not placed,0,2\n1E0,3E+00,0,2\n", "+--+"),
        ("Solution 1: 15863724\nSolution 2: 1683742\nSolution 3: 1746x253\n", "+--"),
        ("Solution 1: 1 3 0 2\nSolution 2: timeout\n", "?"),
        ("Solution 1: 1 3 0 2\nSolut", "?"),
        ("[[1, 3, 0, 2], None, [2, 0, 3, 1]]", "?"),
        ("[[1, 3, 0, 2], [2], [2, 0, 3, 1]]", "+-+"),
        ("[1, 3, 0, 2]\n[]\n", "?"),
        ("[(0, 1), (1, 3), (2, 0), (3, 2),", "?"),
        ("[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n[\".Q..\",\"x?.Q\",\"Q...\",\"..Q.\"]\n", "+-"),
        ("0\n0\n0\n0\n0\n0\n0\n0\n", "-"),
        ("0\n\n0\n\n0\n\n0\n", "-"),
        // Lists that wrap, and lists that only end with a comma.
        ("[[1, 3, 0,\n 2], [2, 0, 3, 1], [1,\n 3, 0, 2]]", "+++"),
        ("1, 3, 0, 2, \n2, 0, 3, 1, \n", "++"),
        ("Run 1,\n1,3,0,2,\n", "+"),
        ("[row3 = 1,\n row1 = 2,\n row4 = 3,\n row2 = 4]", "+"),
        // Grids, and rules that are like their rows.
        ("----\n**--\n---*\n--*-\n\n----\n-*--\n---*\n*---\n--*-\n----\n", "-+"),
        ("⬜♛⬜⬛\n⬛⬜⬛♛\n♛⬛⬜⬛\n⬛⬜♛⬜\n", "+"),
        ("□■□□\n□□□■\n■□□□\n□□■□\n", "+"),
        (" _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|\n", "+"),
        (". Q . .\n\n. . . Q\n\nQ . . .\n\n. . Q .\n\n. . . .\n. . . .\n. . . .\n. . . .\n", "+-"),
        (".Q..  ..Q.\n...Q  Q...\nQ...  ...Q\n..Q.  .Q..\n", "?"),
        // One queen.
        ("size 1: [0]\nsize 4: [1, 3, 0, 2]\n", "?"),
        ("Solutions: 0\n", "?"),
        ("Number of solutions:\n1\n", "?"),
        ("q[0] = 0\n", "?"),
        ("Q\n\nQ\n", "?"),
    ];
    let one_queen =
        ["0", "1", "1: 0", "[0]", "q = [1];", "Q", "a1", "[(0, 0)]", "Solution 1:\nQ", "[\n[\"Q\"]\n]"];
    let invalid =
        ["21", "0 1", "0 1 2 3", "a1 a2 a3 a4", "0 0 0 0", "5", "Solution: 2415", "[-1, -1, -1, -1]"];
    let all =
        cases.into_iter().chain(one_queen.map(|text| (text, "+"))).chain(invalid.map(|text| (text, "-")));
    let wrong = all.filter(|&(text, expected)| verdicts(text) != expected);
    let wrong = joined(wrong.map(|(text, _)| format!("{text:?} => {:?}", read(text, Shape::Auto))), "\n");
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_style_of_the_start_holds_to_the_end() {
    let start = "Solution 1: 15863724\n".repeat(5000);
    assert!(verdicts(&format!("{start}Solution 2: 1683742\nTotal: 92\n")).ends_with("++-"));
    // Here the start shows nothing, so what is plainly a solution is checked and no more.
    assert_eq!(verdicts(&format!("{}1 3 0 2\nSteps: 1000\n1 1 1 1\n", "working\n".repeat(5000))), "+-");
}

#[test]
fn each_line_is_in_a_solution_or_is_counted_as_passed_over() {
    for (text, expected) in [
        ("Title\n\n4\n# comment\n[\n[1,\n3, 0, 2], [2, 0, 3, 1]\n]\n----\n----\n92\n", 6),
        ("Solution 1234 (12 steps, 3 ms): 1 3 0 2\n", 0),
        ("----\n-*--\n---*\n*---\n--*-\n----\n", 2),
        ("  0 1 2 3\n0 . Q . .\n+-+-+-+-+\n1 . . . Q\n2 Q . . .\n3 . . Q .\n", 2),
    ] {
        let mut checker = SolutionChecker::new(text.as_bytes());
        assert!(checker.by_ref().all(|reading| reading.unwrap().columns.is_ok()), "{text}");
        assert_eq!(checker.lines_passed_over(), expected, "{text}");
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

//! Solutions as programs print them: what the rule makes of each kind of line.

use queencount::{Board, Flaw, ParseError, Shape, SolutionChecker};

use crate::printers::joined;

const MAX_CHECKED_N: u32 = 1_000_000;

type Found = Result<Vec<Result<Vec<u32>, Flaw>>, ParseError>;

pub fn read(text: &str, shape: Shape) -> Found {
    SolutionChecker::new(text.as_bytes()).shape(shape).map(|reading| Ok(reading?.columns)).collect()
}

/// For each solution `+` if it is valid and `-` if not, or else `?` alone where the text is refused.
fn verdicts(text: &str) -> String {
    let marks =
        |found: Vec<Result<_, _>>| found.iter().map(|own| if own.is_ok() { '+' } else { '-' }).collect();
    read(text, Shape::Auto).map_or("?".to_owned(), marks)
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
        ("4\n2413\n3142\n", "++"),
        ("4\n2413\n3142\n92\n", "?"),
        ("4 4\n.Q..\n...Q\nQ...\n..Q.\n", "+"),
        ("2413\n3142\n2413\n3142\n2413\n5\n", "+++++"),
        ("8 92\n0 4 7 5 2 6 1 3\n", "?"),
        ("2413\n3142\n2\n", "?"),
        ("Solution 1: 2413 (0.01 s)\n", "?"),
        ("Solution 1: [2, 4, 1, 3] (0.01 s)\n", "+"),
        ("1 3 0 2\nThread 0: 12\nThread 1: 11\nThread 2: 13\nThread 3: 10\n", "?"),
        ("Step 1: 3\nStep 2: 2\nStep 3: 1\nStep 4: 0\n[1, 3, 0, 2]\n", "-+"),
        ("0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0\n", "?"),
        ("| 0 | . | Q | . | . |\n| 1 | . | . | . | Q |\n| 2 | Q | . | . | . |\n| 3 | . | . | Q | . |\n", "+"),
        ("0 4 7 5 2 6 1 3\n0 5\n", "?"),
        ("ID: 20231234\n[0, 4, 7, 5, 2, 6, 1, 3]\nPlaced: 2044\n", "+"),
        ("ID: 20231234\nSolution 2: 16837425\n", "+"),
        ("Best score: 10000\n0100\n0001\n1000\n0010\n", "+"),
        ("Rounds: 1000\nRounds: 1000\nRounds: 1000\n1 3 0 2\n", "+"),
        ("Best score: 10000\n", "?"),
        ("1 3 0 2\nTimes: 120 118 131 127\n", "?"),
        ("v -1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16 0\n", "?"),
        ("2026-12-29 10:15:00 1 3 0 2\n4 x 4 board\n", "+"),
        ("1/2/2026\n1 3 0 2\n", "+"),
        ("2414 3142\n", "?"),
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
        (".Q..\n...Q\nQ...\n..Q.\nAnswer: 1 1 1 1\na1 a2 a3 a4\n", "+--"),
        ("1 3 0 2\n2414\n", "?"),
        ("1 3 0 2\nQ...\n.Q..\n..Q.\n...Q\n", "+-"),
        ("[1,3,0,2][2,0,3,3]\n", "+-"),
        ("[1 3 0 2; 2 0 3 1]\n", "?"),
        ("[\"2413\", \"3142\"]\n", "?"),
        // Spoilt past reading.
        ("1E0,3E+00,0,2\n", "+"),
        ("Solution 1: 15863724\nSolution 2: 1683742\nSolution 3: 1746x253\n", "?"),
        ("Solution 1: 1 3 0 2\nSolution 2: timeout\n", "?"),
        ("Solution 1: 1 3 0 2\nSolut", "?"),
        ("[[1, 3, 0, 2], None, [2, 0, 3, 1]]", "?"),
        ("[[1, 3, 0, 2], [0, 0, 0, 0], [2, 0, 3, 1]]", "+-+"),
        ("[1, 3, 0, 2]\n[]\n", "?"),
        ("[(0, 1), (1, 3), (2, 0), (3, 2),", "?"),
        ("[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n[\".Q..\",\"x?.Q\",\"Q...\",\"..Q.\"]\n", "?"),
        ("0\n0\n0\n0\n0\n0\n0\n0\n", "-"),
        ("0\n\n0\n\n0\n\n0\n", "?"),
        // Lists that wrap, and lists that only end with a comma.
        ("[[1, 3, 0,\n 2], [2, 0, 3, 1], [1,\n 3, 0, 2]]", "+++"),
        ("1, 3, 0, 2, \n2, 0, 3, 1, \n", "++"),
        ("Run 1,\n1,3,0,2,\n", "+"),
        ("[row3 = 1,\n row1 = 2,\n row4 = 3,\n row2 = 4]", "+"),
        // Grids, and dividers that are like their rows.
        ("----\n*---\n---*\n--*-\nNext\n----\n-*--\n---*\n*---\n--*-\n----\n", "-+"),
        ("⬜♛⬜⬛\n⬛⬜⬛♛\n♛⬛⬜⬛\n⬛⬜♛⬜\n", "+"),
        ("□■□□\n□□□■\n■□□□\n□□■□\n", "+"),
        (" _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|\n", "+"),
        (". Q . .\n\n. . . Q\n\nQ . . .\n\n. . Q .\n\n. . . .\n. . . .\n. . . .\n. . . .\n", "+-"),
        (".Q..  ..Q.\n...Q  Q...\nQ...  ...Q\n..Q.  .Q..\n", "?"),
        ("0100\n0001\n\n1000\n0010\n", "+"),
        ("-+--\n---+\n+---\n--+-\n", "+"),
        ("1 3 0 2\n----\n----\n----\n----\n", "+-"),
        (",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n", "+"),
        ("7 0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n", "?"),
        // Indices, captions and JSON.
        ("#1 1 3 0 2\n2. 2 0 3 1\n3) (1,2)(2,4)(3,1)(4,3)\n", "+++"),
        ("1.\n.Q..\n...Q\nQ...\n..Q.\n#2\na2b4c6d1e3f5\n", "++"),
        ("{\n\"n\": 4,\n\"solutions\": [\n[1,3,0,2],\n[2,0,3,1]\n],\n\"count\": 2\n}", "++"),
        ("[{\"n\":4,\"queens\":[1,3,0,2]},{\"n\":4,\"queens\":null}]", "?"),
        // Solutions that follow each other with nothing between.
        ("q[0]=1\nq[1]=3\nq[2]=0\nq[3]=2\nq[0]=2\nq[1]=0\nq[2]=3\nq[3]=1\n", "++"),
        ("1\n3\n0\n2\n\n0\n2\n4\n1\n3\n\n1\n3\n5\n0\n2\n4\n", "+++"),
        // One queen.
        ("size 1: [0]\nsize 4: [1, 3, 0, 2]\n", "?"),
        ("Solutions: 0\n", "?"),
        ("Number of solutions:\n1\n", "?"),
        ("q[0] = 0\n", "?"),
        ("Q\n\nQ\n", "?"),
    ];
    let one_queen =
        ["0", "1", "1: 0", "[0]", "q = [1];", "Q", "a1", "[(0, 0)]", "Solution 1:\nQ", "[\n[\"Q\"]\n]"];
    let invalid = ["21", "0 1", "0 1 2 3", "a1 a2 a3 a4", "0 0 0 0", "1 1 1 1", "2415", "[-1, -1, -1, -1]"];
    let all =
        cases.into_iter().chain(one_queen.map(|text| (text, "+"))).chain(invalid.map(|text| (text, "-")));
    let wrong = all.filter(|&(text, expected)| verdicts(text) != expected);
    let wrong = joined(wrong.map(|(text, _)| format!("{text:?} => {:?}", read(text, Shape::Auto))), "\n");
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_line_means_the_same_however_far_down_it_stands() {
    let start = "Solution 1: 15863724\n".repeat(5000);
    assert!(verdicts(&format!("{start}Solution 2: 1683742\nTotal: 92\n")).ends_with("++-"));
    assert_eq!(verdicts(&format!("{}1 3 0 2\nSteps: 1000\n1 1 1 1\n", "working\n".repeat(5000))), "+-");
}

#[test]
fn each_line_is_in_a_solution_or_is_counted_as_passed_over() {
    for (text, expected) in [
        ("Title\n\n4\n# comment\n[\n[1,\n3, 0, 2], [2, 0, 3, 1]\n]\n----\n----\nTotal: 2\n", 6),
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
fn a_line_that_is_not_understood_is_refused_with_its_cause_and_the_remedy() {
    for (line, cause) in [
        ("1. 2 0 ? 1", "\"?\" is no queen"),
        ("1 3 0.5 0 2", "\"0.5\" is no queen"),
        ("[2, 4, 1, 3, ?]", "\"?\" is no queen"),
        ("1 3 oops 2", "\"oops\" is no queen"),
        ("Second solution: 1 oops 0 2", "\"oops\" is no queen"),
        ("0 oops 4 7 5 2 6 1 3", "\"oops\" is no queen"),
        ("1,not placed,0,2", "too many numbers for its words"),
        ("0, oops,", "too many numbers for its words"),
        ("1 3 Killed", "too many numbers for its words"),
        ("#REF!,3,0,2", "too few queens"),
        ("Qs = [2, 4, 6, 8, 10, 12, 14, 16, 1|...] .", "cut short with \"...\""),
        ("[1, 3, 5, ..., 0, 2, 4]", "cut short with \"...\""),
        ("[0, 5", "a bracket never closes"),
        ("Answer: timeout", "starts as the solutions do"),
        ("Answ", "cut short"),
        (". Q ? .", "more marks"),
        (". Q . .", "belongs to no board"),
        ("- - - -", "a solution with no queen"),
        ("Times: 120 118 131 127", "may be other numbers"),
    ] {
        let error = read(&format!("Answer: 1 3 0 2\n{line}\n"), Shape::Auto).unwrap_err().to_string();
        assert!(error.starts_with("line 2: ") && error.contains(cause), "{line}: {error}");
        assert!(error.ends_with("put \"# \" before it, or filter the file"), "{line}: {error}");
        assert_eq!(verdicts(&format!("Answer: 1 3 0 2\n# {line}\n")), "+", "{line}");
    }
}

#[test]
fn a_missing_queen_is_named_by_its_row_whatever_else_is_wrong() {
    for (text, row) in [
        ("{0: 0, 1: 4, 3: 5, 4: 2, 5: 6, 6: 1, 7: 3}", 2),
        ("a8 e7 f5 c4 g3 b2 d1", 2),
        ("[1, 1, None, 2]", 2),
        ("[4, -1, -1, 4]", 1),
        ("Q...\nQ...\n....\n....", 2),
        ("----\n---*\n*---\n--*-", 0),
        ("-*--\n----\n*---\n--*-", 1),
        ("4/4/4/4", 0),
        ("[None, None, None, None]", 0),
        ("[0, None, None, None]", 1),
    ] {
        assert_eq!(read(text, Shape::Auto).unwrap(), [Err(Flaw::EmptyRow { row })], "{text}");
    }
}

#[test]
fn sizes_that_differ_by_one_are_refused_unless_they_rise_through_three() {
    let text = |sizes: &[u32]| {
        joined(sizes.iter().map(|&n| Board::new(n).unwrap().solutions().next().unwrap().to_string()), "\n")
    };
    for sizes in [&[4, 5, 6][..], &[4, 4, 5, 6, 6, 8], &[8, 6, 4], &[8, 8]] {
        assert_eq!(verdicts(&text(sizes)), "+".repeat(sizes.len()));
    }
    for (sizes, rarer, its_line) in
        [(&[8, 8, 7][..], 7, 3), (&[7, 8, 8], 7, 1), (&[4, 7, 8, 8], 7, 2), (&[5, 4, 5, 6], 4, 2)]
    {
        let error = read(&text(sizes), Shape::Auto).unwrap_err();
        assert!(
            matches!(error, ParseError::NeighbouringSizes { n, line, .. } if (n, line) == (rarer, its_line)),
            "{error}"
        );
        let text = text(sizes);
        let mut settled = SolutionChecker::new(text.as_bytes()).sizes(4..=8);
        assert!(settled.all(|reading| reading.unwrap().columns.is_ok()));
    }
}

#[test]
fn solutions_are_given_before_the_text_has_ended() {
    for (start, line) in [("", "1 3 0 2\n"), ("[\n", "[1, 3, 0, 2],\n"), ("", ".Q..\n...Q\nQ...\n..Q.\n")] {
        let text = format!("{start}{}", line.repeat(1000));
        let mut rest = text.as_bytes();
        assert_eq!(SolutionChecker::new(&mut rest).take(3).flatten().count(), 3);
        assert!(rest.len() >= 996 * line.len(), "{line}");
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
    let assignments = (0..).zip(columns(10_000)).map(|(row, column)| format!("{row}: {column}"));
    assert_eq!(verdicts(&joined(assignments, "\n")), "+");
    assert!(matches!(read(&text(MAX_CHECKED_N - 2), Shape::Auto).unwrap()[..], [Err(Flaw::Attack { .. })]));
    assert!(read(&text(MAX_CHECKED_N + 2), Shape::Auto).unwrap_err().to_string().contains("too large"));
}

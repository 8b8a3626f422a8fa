use std::io::{BufReader, Read};

use proptest::prelude::*;
use queencount::{Board, Flaw, Notation, ParseError, Solution, SolutionChecker, SolutionWriter, Square};

use crate::{brute_force, seeded};

fn solution(columns: Vec<u32>) -> Solution {
    Solution::new(&Vec::from_iter(columns.into_iter().map(|column| column as u8))).unwrap()
}

#[test]
fn every_text_notation_reads_back() {
    for n in [1, 4, 7, 11, 21] {
        let solutions = Vec::from_iter(Board::new(n).unwrap().solutions().take(20));
        let notations = Notation::ALL.iter().filter(|&&notation| notation != Notation::Svg);
        for (&notation, one_based) in notations.flat_map(|notation| [(notation, false), (notation, true)]) {
            let mut writer = SolutionWriter::new(Vec::new(), notation).one_based(one_based);
            for batch in solutions.chunks(3) {
                writer.write(batch).unwrap();
            }
            let text = String::from_utf8(writer.finish().unwrap()).unwrap();
            let from_windows = format!("\u{feff}\r\n{}", text.to_uppercase().replace('\n', "\r\n"));
            for text in [text.trim_end(), &text.to_lowercase(), &from_windows] {
                let read = SolutionChecker::new(text.as_bytes())
                    .map(|reading| solution(reading.unwrap().columns.unwrap()));
                assert_eq!(Vec::from_iter(read), solutions, "{text}");
            }
        }
    }
}

#[test]
fn a_flaw_names_the_two_queens() {
    let Err(ParseError::Flaw(Flaw::Attack { queens, .. })) = "1 3 2 0".parse::<Solution>() else { panic!() };
    assert_eq!(queens, [Square::new(1, 3), Square::new(2, 2)]);
}

#[test]
fn text_that_is_not_utf8_is_refused_by_that_cause() {
    for bytes in [&b"1 3 0 2\n\xb3 Q \xb3\n"[..], b"1\0 \x003\0 \x000\0 \x002\0"] {
        let error = SolutionChecker::new(bytes).find_map(Result::err).unwrap();
        assert!(error.to_string().contains("not UTF-8"), "{error}");
        assert!(Board::read(bytes).unwrap_err().to_string().contains("not UTF-8"));
    }
}

#[test]
fn brackets_nest_a_hundred_deep() {
    let nested = |depth| format!("{}1, 3, 0, 2{}", "[".repeat(depth), "]".repeat(depth)).parse::<Solution>();
    assert!(nested(100).is_ok() && nested(101).unwrap_err().to_string().contains("nested"));
}

#[test]
fn prose_alone_is_no_solution() {
    assert!(matches!("\nhello".parse::<Solution>(), Err(ParseError::Notation { line: 2, .. })));
}

#[test]
fn an_endless_line_is_refused() {
    for byte in [b' ', b'1', b'.', b'[', 0] {
        let mut entries = SolutionChecker::new(BufReader::new(b"\n".chain(std::io::repeat(byte))));
        assert!(matches!(entries.next(), Some(Err(ParseError::Notation { line: 2, .. }))), "{byte}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn typed_columns_are_judged_as_brute_force_does(
        columns in (1..=7u8).prop_flat_map(|n| Just(Vec::from_iter(0..n)).prop_shuffle()),
        first in 0..=1u8,
        between in prop::sample::select(&["", " ", ",", ", ", ";", "\t"][..]),
        (open, close) in prop::sample::select(&[("", ""), ("[", "]"), ("( ", " )"), ("{", "};"), ("7: ", "\r\n")][..]),
    ) {
        let typed = Vec::from_iter(columns.iter().map(|column| (column + first).to_string())).join(between);
        match format!("{open}{typed}{close}").parse::<Solution>() {
            Ok(solution) => prop_assert!(solution.columns() == columns && brute_force::is_safe(&columns)),
            Err(ParseError::Flaw(_) | ParseError::Ambiguous { .. }) => prop_assert!(!brute_force::is_safe(&columns)),
            Err(error) => panic!("{error}"),
        }
    }

    #[test]
    fn no_text_passes_as_a_false_solution(text in "[0-9a-dQq.,;:=#|/+\\-\\[\\](){}%'♛\" \t\n\ré\u{feff}]{0,40}") {
        for columns in SolutionChecker::new(text.as_bytes()).flatten().flat_map(|reading| reading.columns) {
            prop_assert!(columns.iter().all(|&column| (column as usize) < columns.len()));
            prop_assert!(brute_force::is_safe(&Vec::from_iter(columns.iter().map(|&column| column as u8))));
        }
    }
}

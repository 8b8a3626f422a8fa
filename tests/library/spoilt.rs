//! Solutions in every shape among prose, with one of them spoilt. A spoilt text that passes is a hole in the rule.

use std::collections::BTreeMap;

use fastrand::Rng;
use queencount::{Board, Shape};

use crate::printers::{PROSE, Printer, UNPLACED, joined, printers, printers_of_digits};
use crate::shapes::read;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Spoiling {
    Nothing,
    Attack,
    MinusOne,
    None,
    TooFew,
    TooMany,
    Cut,
    /// Junk in place of a queen.
    Junk,
    /// Junk as one more queen, in any place.
    MoreJunk,
    JunkAtTheEnd,
    EmptyBoard,
    LostCorner,
}

const SPOILINGS: [Spoiling; 12] = {
    use Spoiling::*;
    [
        Nothing,
        Attack,
        MinusOne,
        None,
        TooFew,
        TooMany,
        Cut,
        Junk,
        MoreJunk,
        JunkAtTheEnd,
        EmptyBoard,
        LostCorner,
    ]
};

const JUNK: [&str; 6] = ["?", "oops", "0.5", "undefined", "x", "no queen"];

/// Prints `columns`, with `junk` for each that is [`UNPLACED`]. In a grid, it stands for one of the row's squares.
fn with_junk(print: &Printer, columns: &[u32], junk: &str) -> String {
    let numbers = [UNPLACED, UNPLACED + 1];
    let written =
        numbers.map(|number| [".000000000000000000e+00", ".0", ""].map(|end| format!("{number}{end}")));
    written.as_flattened().iter().fold(print(columns), |text, number| text.replace(number, junk))
}

/// The cut keeps the first queen and loses the last.
fn cut(print: &Printer, columns: &[u32], random: &mut Rng) -> String {
    let n = columns.len();
    let text = print(columns);
    let [first, last] = [1, n - 1].map(|row| {
        let mut other = columns.to_vec();
        other[row] = (other[row] + 1) % n as u32;
        text.bytes().zip(print(&other).bytes()).take_while(|(a, b)| a == b).count()
    });
    let start = &text[..text.floor_char_boundary(random.usize(first..last))];
    // A lone N above all solutions is their size.
    let is_size = start.trim_matches(['|', ' ', '\t', '\n', ',', ';']) == n.to_string();
    if is_size { &text[..last - 1] } else { start }.to_owned()
}

/// Puts junk in place of one square of a drawn board.
fn with_junk_square(print: &Printer, columns: &[u32], junk: &str, random: &mut Rng) -> String {
    let mut without_queen = columns.to_vec();
    without_queen[random.usize(..columns.len())] = UNPLACED;
    let mut text = print(columns);
    let queen = text
        .char_indices()
        .zip((print(&without_queen) + "\0").chars())
        .find(|((_, own), other)| own != other);
    let ((at, mark), _) = queen.unwrap();
    // Junk that is the queen's own mark would spoil nothing.
    let junk = if junk.eq_ignore_ascii_case(&mark.to_string()) { "?" } else { junk };
    text.replace_range(at..at + mark.len_utf8(), junk);
    text
}

fn spoilt(print: &Printer, columns: &[u32], spoiling: Spoiling, random: &mut Rng) -> String {
    let n = columns.len();
    let row = random.usize(..n);
    let is_drawn = !print(&[1, 3, UNPLACED, 2]).contains("99");
    let mut junk = random.choice(JUNK).unwrap();
    let mut changed = columns.to_vec();
    match spoiling {
        Spoiling::Nothing => {}
        Spoiling::Cut => return cut(print, columns, random),
        Spoiling::Junk if is_drawn => return with_junk_square(print, columns, junk, random),
        Spoiling::Attack => changed[row] = columns[(row + random.usize(1..n)) % n],
        Spoiling::MinusOne | Spoiling::None | Spoiling::Junk => changed[row] = UNPLACED,
        Spoiling::TooFew => drop(changed.remove(row)),
        Spoiling::TooMany => changed.insert(row, random.u32(..n as u32)),
        Spoiling::MoreJunk => changed.insert(row, UNPLACED),
        Spoiling::JunkAtTheEnd => changed.push(UNPLACED),
        Spoiling::EmptyBoard => changed.fill(UNPLACED),
        Spoiling::LostCorner => changed = columns[1..].iter().map(|column| column - 1).collect(),
    }
    match spoiling {
        Spoiling::MinusOne | Spoiling::EmptyBoard => junk = "-1",
        Spoiling::None => junk = "None",
        _ => {}
    }
    with_junk(print, &changed, junk)
}

/// A few solutions among prose, of which the one at `place` is spoilt.
fn text_of(
    print: &Printer,
    boards: &[Vec<u32>],
    place: usize,
    spoiling: Spoiling,
    random: &mut Rng,
) -> String {
    let mut text = String::new();
    for (own, columns) in boards.iter().enumerate() {
        let prose = random.choice(PROSE).unwrap();
        if !prose.is_empty() || random.bool() {
            text += &format!("{prose}\n");
        }
        text += &spoilt(print, columns, if own == place { spoiling } else { Spoiling::Nothing }, random);
        text += "\n";
    }
    text + random.choice(PROSE).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed,
    /// Each solution is there whole, and the junk is a word before or after one, as a label or a title is.
    PassedWithAWord,
    /// What is left is a true solution, of a size that no other in the text is next to. Only `--size` can tell.
    PassedAsAnotherSize,
    Invalid,
    Refused,
    /// The text has a sentence that could be a spoilt solution, such as `Found 92 solutions` among `found 1 3 0 2`.
    RefusedForItsProse,
}

fn is_for_prose(refusal: &str) -> bool {
    ["\"Found 92 solutions in 3 ms\" starts as", "\"row0,row1,row2,row3\" has the digits"]
        .iter()
        .any(|cause| refusal.contains(cause))
}

fn verdict(text: &str, boards: &[Vec<u32>], spoiling: Spoiling) -> Verdict {
    let found = match read(text, Shape::Auto) {
        Ok(found) => found,
        Err(error) if spoiling == Spoiling::Nothing && is_for_prose(&error.to_string()) => {
            return Verdict::RefusedForItsProse;
        }
        Err(_) => return Verdict::Refused,
    };
    let Ok(found) = found.into_iter().collect::<Result<Vec<_>, _>>() else { return Verdict::Invalid };
    let adds_junk = matches!(spoiling, Spoiling::MoreJunk | Spoiling::JunkAtTheEnd);
    let n = boards[0].len();
    let is_far = |columns: &Vec<u32>| columns.len().abs_diff(n) > usize::from(boards.len() > 1);
    match spoiling {
        _ if found == boards && adds_junk && ["oops", "no queen"].iter().any(|word| text.contains(word)) => {
            Verdict::PassedWithAWord
        }
        _ if found.len() == boards.len() && found.iter().any(is_far) => Verdict::PassedAsAnotherSize,
        _ => {
            assert!(found == boards || spoiling != Spoiling::Nothing, "misread as {found:?}:\n{text}");
            Verdict::Passed
        }
    }
}

/// Returns how many texts of each spoiling got each verdict.
fn try_every_shape(rounds: usize) -> BTreeMap<(Spoiling, Verdict), usize> {
    let mut random = Rng::with_seed(1);
    let mut failures = BTreeMap::new();
    let mut tally = BTreeMap::new();
    for n in [4, 5, 8, 11] {
        let solutions = Board::new(n).unwrap().solutions();
        let solutions = Vec::from_iter(
            solutions.map(|own| Vec::from_iter(own.columns().iter().map(|&own| u32::from(own)))),
        );
        let cornered = Vec::from_iter(solutions.iter().filter(|columns| columns[0] == 0));
        for print in printers().into_iter().chain(printers_of_digits().into_iter().filter(|_| n < 10)) {
            for spoiling in SPOILINGS.repeat(rounds) {
                let fewest = if spoiling == Spoiling::LostCorner { 2 } else { 1 };
                let mut boards = Vec::from_iter(
                    (0..random.usize(fewest..5)).map(|_| random.choice(&solutions).unwrap().clone()),
                );
                let place = random.usize(..boards.len());
                if spoiling == Spoiling::LostCorner {
                    let Some(&columns) = random.choice(&cornered) else { continue };
                    boards[place] = columns.clone();
                }
                let text = text_of(&print, &boards, place, spoiling, &mut random);
                let verdict = verdict(&text, &boards, spoiling);
                *tally.entry((spoiling, verdict)).or_default() += 1;
                let is_as_if_valid = matches!(verdict, Verdict::Passed | Verdict::RefusedForItsProse);
                if is_as_if_valid != (spoiling == Spoiling::Nothing) {
                    let failure = format!("{text}\n=> {spoiling:?} {:?}", read(&text, Shape::Auto));
                    failures.entry((print(&[1, 3, 0, 2]), spoiling)).or_insert(failure);
                }
            }
        }
    }
    println!("{}", joined(tally.iter().map(|(kind, texts)| format!("{kind:?} {texts}")), "\n"));
    assert!(failures.is_empty(), "{} kinds:\n{}", failures.len(), joined(failures.into_values(), "\n\n"));
    tally
}

#[test]
fn in_every_shape_valid_solutions_pass_and_a_spoilt_one_does_not() {
    try_every_shape(1);
}

#[test]
#[ignore = "takes a minute"]
fn in_a_million_texts_valid_solutions_pass_and_a_spoilt_one_does_not() {
    assert!(try_every_shape(125).values().sum::<usize>() > 1_000_000);
}

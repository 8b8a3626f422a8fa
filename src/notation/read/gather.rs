//! Turns lines into whole solutions, and the fragments that belong to none.

use std::collections::VecDeque;

use super::brackets::Part;
use super::candidate::{Candidate, FEWEST_QUEENS, Queens};
use super::fragment::Fragment;
use super::grid::{Dividers, Grid};
use super::line::Line;
use super::run::{Outcome, Run};
use super::shape::Shape;
use crate::notation::grammar::is_padding;
use crate::notation::grammar::row::{BLANK, NONE, Row};
use crate::notation::text::Parsed;

#[derive(Debug)]
pub(super) enum Found {
    Solution(Candidate),
    Fragment(Fragment),
    /// A divider such as `- - - -` that frames no board, and so may be a list with no queen placed.
    SpacedDivider {
        line: u64,
        signs: usize,
    },
}

/// A line that is a part of a board if a row follows it, and else a list of numbers.
#[derive(Debug)]
struct Undecided {
    number: u64,
    text: String,
}

#[derive(Debug, Default)]
pub(super) struct Gatherer {
    /// The board whose rows are being read. At most one of `grid` and `run` is open.
    grid: Option<Grid>,
    /// The solution whose queens are being read, a few on each line.
    run: Option<Run>,
    dividers: Dividers,
    /// The spaced dividers since the last line of another kind, which are dropped if a board follows.
    spaced_dividers: Vec<Found>,
    /// A ruler, or the only row of `grid`.
    undecided: Option<Undecided>,
    /// The width of the board that has just ended, under which a ruler may stand.
    board_above: Option<usize>,
    pub(super) found: VecDeque<Found>,
    /// How many lines have been dividers, rulers and headers.
    pub(super) frames: u64,
}

impl Gatherer {
    pub(super) fn take(&mut self, part: Part, shape: Shape) -> Parsed {
        let is_beside_solution = matches!(part, Part::Beside { .. });
        let (number, text) = match part {
            Part::Line { number, text } | Part::Beside { number, text } => (number, text),
            Part::Solution { number, start, queens } => {
                return self.take_list(Line::Solution(Candidate { start, ..Candidate::new(number, queens) }));
            }
        };
        match Line::read(number, &text, shape)? {
            Line::Blank => self.add_gap(),
            Line::Divider(row) => self.take_divider(number, row, &text)?,
            Line::Ruler(width) if self.board_above.take() == Some(width) => self.frames += 1,
            Line::Ruler(_) | Line::Row(_) if self.continues_run(number, &text) => {
                self.take_list(Line::read_as_list(number, &text)?)?;
            }
            Line::Ruler(_) => {
                self.end_grid()?;
                self.undecided = Some(Undecided { number, text });
            }
            Line::Row(row) => self.take_row(number, row, text)?,
            Line::Fragment(fragment) => {
                self.take_list(Line::Fragment(Fragment { is_beside_solution, ..fragment }))?
            }
            line => self.take_list(line)?,
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Parsed {
        self.end_grid()?;
        self.end_run();
        self.dividers.finish()
    }

    /// Notes a blank line or a divider, which may part two solutions.
    fn add_gap(&mut self) {
        if let Some(grid) = &mut self.grid {
            grid.add_gap();
        }
        if let Some(run) = &mut self.run {
            run.ends_with_gap = true;
        }
    }

    /// Takes a divider. If it is also a `row`, it may be an empty row of the open grid, or a row of a board drawn in dashes.
    fn take_divider(&mut self, number: u64, row: Option<Row>, text: &str) -> Parsed {
        match row {
            Some(row) if self.grid.as_ref().is_some_and(|grid| grid.has_empty_row(&row)) => {
                return self.take_row(number, row, String::new());
            }
            Some(row) => {
                self.frames += u64::from(row.marks[0] != BLANK);
                let is_spaced = text.trim_matches(is_padding).contains(is_padding);
                if is_spaced && row.marks[0] != BLANK && self.board_above.is_none() && self.grid.is_none() {
                    self.spaced_dividers.push(Found::SpacedDivider { line: number, signs: row.marks.len() });
                }
                if let Some(board) = self.dividers.add(number, row)? {
                    self.spaced_dividers.clear();
                    self.end_grid()?;
                    self.end_run();
                    self.found.push_back(Found::Solution(board));
                }
            }
            None => self.frames += 1,
        }
        self.add_gap();
        Ok(())
    }

    /// Whether the line goes on with the open run. On a large board, a column such as `1001` looks like a row,
    /// and `1234` like a ruler.
    fn continues_run(&self, number: u64, text: &str) -> bool {
        let Some(run) = self.run.as_ref().filter(|run| run.is_solution()) else { return false };
        let Ok(Line::Fragment(fragment)) = Line::read_as_list(number, text) else { return false };
        fragment.queens.is_some_and(|queens| run.takes(&fragment.wording, fragment.is_bare, &queens))
    }

    fn take_row(&mut self, number: u64, row: Row, text: String) -> Parsed {
        self.end_run();
        self.spaced_dividers.clear();
        if let Some(mut grid) = self.grid.take() {
            self.undecided = None;
            grid.add(row);
            if grid.is_whole() {
                self.board_above = Some(grid.width());
                self.found.push_back(Found::Solution(grid.finish()?));
            } else {
                self.grid = Some(grid);
            }
        } else {
            // A row follows the undecided line, so that line was a ruler.
            if self.undecided.take().is_some() {
                self.frames += 1;
            }
            if may_stand_alone(&row, &text) {
                self.undecided = Some(Undecided { number, text });
            }
            self.grid = Some(Grid::new(number, row, &self.dividers));
        }
        self.dividers.finish()
    }

    /// Ends the open grid, if there is one. An undecided line has had no row after it, and so is read as a list.
    fn end_grid(&mut self) -> Parsed {
        self.board_above = None;
        self.found.extend(self.spaced_dividers.drain(..));
        match (self.undecided.take(), self.grid.take()) {
            (Some(Undecided { number, text }), _) => self.take_list(Line::read_as_list(number, &text)?)?,
            // `# - - - -` is a row only beside others.
            (None, Some(grid)) if grid.is_comment() => self.frames += 1,
            (None, Some(grid)) => self.found.push_back(Found::Solution(grid.finish()?)),
            (None, None) => {}
        }
        Ok(())
    }

    /// Takes a line that is no part of a grid.
    fn take_list(&mut self, line: Line) -> Parsed {
        self.end_grid()?;
        self.dividers.finish()?;
        match line {
            Line::Solution(candidate) => self.take_solution(candidate),
            Line::Fragment(fragment) => self.take_fragment(fragment)?,
            _ => {
                self.end_run();
                self.frames += 1;
            }
        }
        Ok(())
    }

    fn take_solution(&mut self, candidate: Candidate) {
        match (&mut self.run, &candidate.queens) {
            (Some(run), Queens::Listed(rest)) if run.takes("", candidate.is_bare, rest) => {
                run.add_queens(rest, true);
                self.end_run();
            }
            _ => {
                self.end_run();
                self.found.push_back(Found::Solution(candidate));
            }
        }
    }

    fn take_fragment(&mut self, fragment: Fragment) -> Parsed {
        match (&mut self.run, fragment.queens.clone()) {
            (Some(run), Some(queens)) if run.takes(&fragment.wording, fragment.is_bare, &queens) => {
                run.add(fragment, &queens);
                if run.is_full()? {
                    self.end_run();
                }
            }
            (_, Some(queens)) => {
                self.end_run();
                self.run = Some(Run::new(fragment, &queens));
            }
            (_, None) => {
                self.end_run();
                self.found.push_back(Found::Fragment(fragment));
            }
        }
        Ok(())
    }

    fn end_run(&mut self) {
        match self.run.take().map(Run::finish) {
            Some(Outcome::Solution(candidate)) => self.found.push_back(Found::Solution(candidate)),
            Some(Outcome::Lines(lines)) => self.found.extend(lines.into_iter().map(Found::Fragment)),
            None => {}
        }
    }
}

/// Whether the row is something else if no other stands next to it: a list that was never filled, a number or a short word.
/// `0 1 0 0` alone is a board that was cut short.
fn may_stand_alone(row: &Row, text: &str) -> bool {
    let ones = row.marks.iter().filter(|&&mark| mark == '1').count();
    let is_list = row.marks.iter().all(|&mark| mark.is_ascii_digit() || mark == NONE);
    let is_one_number = text.len() == row.marks.len();
    row.marks.len() < FEWEST_QUEENS || is_list && (ones != 1 || row.number.is_some() || is_one_number)
}

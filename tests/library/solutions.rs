use std::ops::ControlFlow;

use queencount::{Board, Counter, Event, Kernel, Square, Trace};

use crate::brute_force;

/// OEIS A141843: lexicographically first solutions, with columns from 1.
const FIRST: [&[u8]; 2] = [&[1, 3, 6, 8, 10, 5, 9, 2, 4, 7], &[1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4]];

pub fn listed(counter: &Counter, board: &Board) -> Vec<Vec<u8>> {
    let mut listed = Vec::new();
    let outcome = counter.list(board, |batch| {
        listed.extend(batch.iter().map(|solution| solution.columns().to_vec()));
        ControlFlow::Continue(())
    });
    outcome.unwrap();
    listed
}

#[test]
fn listings_equal_brute_force_on_any_kernel_and_threads() {
    for n in 0..=9 {
        let board = Board::new(n).unwrap();
        let mut expected = brute_force::solutions(n);
        assert_eq!(Vec::from_iter(board.solutions().map(|solution| solution.columns().to_vec())), expected);
        for (kernel, threads) in Kernel::usable().into_iter().zip([5, 1, 2]) {
            assert_eq!(listed(&Counter::new().kernel(kernel).threads(threads), &board), expected, "N={n}");
        }
        expected.retain(|columns| brute_force::images(columns).iter().all(|image| columns <= image));
        assert_eq!(listed(&Counter::new().unique(true), &board), expected, "N={n}");
    }
}

#[test]
fn a_listing_of_many_windows_is_whole_and_in_order() {
    let listed = listed(&Counter::new().threads(3), &Board::new(13).unwrap());
    assert_eq!(listed.len(), 73_712);
    assert!(listed.is_sorted_by(|a, b| a < b) && listed.iter().all(|columns| brute_force::is_safe(columns)));
}

#[test]
fn the_first_solutions_are_the_published_ones() {
    for columns in FIRST {
        let first = Board::new(columns.len() as u32).unwrap().solutions().next().unwrap();
        assert_eq!(Vec::from_iter(first.columns().iter().map(|column| column + 1)), columns);
    }
}

#[test]
fn listings_of_large_boards_start_as_the_lazy_iterator_does() {
    for n in [17, 21, 25, 29] {
        let board = Board::new(n).unwrap();
        let mut listed = Vec::new();
        let outcome = Counter::new().list(&board, |batch| {
            listed.extend_from_slice(batch);
            if listed.len() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.unwrap();
        assert!(listed.len() >= 5 && board.solutions().take(listed.len()).eq(listed), "N={n}");
    }
}

#[test]
fn a_trace_finds_every_solution_and_takes_every_queen_back() {
    for n in 0..=7 {
        let mut stack = Vec::new();
        let mut found = Vec::new();
        for step in Trace::new(n).unwrap() {
            match step.event {
                Event::Place(square) => stack.push(square),
                Event::TakeBack(square) => assert_eq!(stack.pop(), Some(square)),
                Event::DeadEnd { row } => {
                    assert!((0..n).all(|column| step.attackers(Square::new(row, column)) > 0))
                }
                _ => found.push(Vec::from_iter(stack.iter().map(|queen| queen.column as u8))),
            }
            assert_eq!(step.stack, stack);
        }
        assert_eq!((found, stack), (brute_force::solutions(n), vec![]));
    }
}

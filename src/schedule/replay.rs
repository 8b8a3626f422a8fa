//! What a [`Crew`](super::Crew) of any size would do with tasks of known lengths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

/// When the last task ends, if each goes in order to the first of `workers` to be free.
pub(crate) fn replay(tasks: &[Duration], workers: usize) -> Duration {
    let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); workers.min(tasks.len())]);
    for &task in tasks {
        if let Some(mut first) = free_at.peek_mut() {
            first.0 += task;
        }
    }
    free_at.into_iter().map(|Reverse(end)| end).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(tasks: &[u64], workers: usize) -> u64 {
        replay(&tasks.iter().map(|&task| Duration::from_secs(task)).collect::<Vec<_>>(), workers).as_secs()
    }

    #[test]
    fn equal_tasks_run_in_rounds() {
        assert_eq!([1, 2, 3, 8, 100].map(|workers| end(&[1; 8], workers)), [8, 4, 3, 1, 1]);
    }

    #[test]
    fn the_order_of_tasks_matters() {
        assert_eq!(end(&[4, 1, 1, 1, 1], 2), 4);
        assert_eq!(end(&[1, 1, 1, 1, 4], 2), 6);
        assert_eq!(end(&[], 2), 0);
    }
}

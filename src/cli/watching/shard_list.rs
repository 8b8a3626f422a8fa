//! A set of shards, kept as ranges since there may be billions.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

/// Some of the shards of one K, by their I. The list prints as `sbatch --array` takes them: `0-2,5`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShardList(Vec<Range<u32>>);

impl ShardList {
    /// The shards below `count` that are not in the list.
    pub fn complement(&self, count: u32) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|run| run.end));
        let ends = self.0.iter().map(|run| run.start).chain([count]);
        Self(starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.0.iter().cloned().flatten()
    }
}

impl FromIterator<u32> for ShardList {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let indices = Vec::from_iter(BTreeSet::from_iter(indices));
        Self(indices.chunk_by(|&a, &b| a + 1 == b).map(|run| run[0]..run[run.len() - 1] + 1).collect())
    }
}

impl fmt::Display for ShardList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |run: &Range<u32>| match run.len() {
            1 => run.start.to_string(),
            _ => format!("{}-{}", run.start, run.end - 1),
        };
        out.write_str(&Vec::from_iter(self.0.iter().map(range)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_print_as_an_array() {
        let list = ShardList::from_iter([11, 0, 1, 2, 5, 7, 8]);
        assert_eq!((list.to_string(), list.len()), ("0-2,5,7-8,11".to_owned(), 7));
        assert_eq!(
            [12, 14].map(|count| list.complement(count).to_string()),
            ["3-4,6,9-10", "3-4,6,9-10,12-13"]
        );
    }
}

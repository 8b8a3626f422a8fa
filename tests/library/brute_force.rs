//! An oracle that shares nothing with the crate: no masks and no symmetry.

/// All solutions, in lexicographic order.
pub fn solutions(n: u32) -> Vec<Vec<u8>> {
    let extend = |start: Vec<u8>| (0..n as u8).map(move |column| [&start[..], &[column]].concat());
    (0..n).fold(vec![vec![]], |starts, _| {
        starts.into_iter().flat_map(extend).filter(|start| is_safe(start)).collect()
    })
}

pub fn is_safe(columns: &[u8]) -> bool {
    let is_apart = |a: usize, b: usize| ![0, a - b].contains(&columns[a].abs_diff(columns[b]).into());
    (0..columns.len()).all(|a| (0..a).all(|b| is_apart(a, b)))
}

/// The eight rotations and reflections.
pub fn images(columns: &[u8]) -> Vec<Vec<u8>> {
    let last = columns.len().saturating_sub(1) as u8;
    let turn = |columns: &Vec<u8>| {
        let row_with = |column: u8| columns.iter().position(|&other| other == column).unwrap() as u8;
        Some((0..columns.len() as u8).map(|column| last - row_with(column)).collect())
    };
    let mirror = columns.iter().map(|column| last - column).collect();
    [columns.to_vec(), mirror]
        .into_iter()
        .flat_map(|image| std::iter::successors(Some(image), turn).take(4))
        .collect()
}

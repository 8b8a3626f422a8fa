//! A tile, which is a rectangle of cells, and the four quarters that count them.
//!
//! Counting cells one at a time would list the same placements again for each. A tile has one set of even rows, and crosses
//! some sets of even columns with some of odd columns. A quarter stands on only one of those sides, so its placements on
//! one column set serve a whole line of the tile.
//!
//! Sets name the lines of the even colour, and the odd colour has their complements:
//!
//! | quarter | rows | columns, for the even colour | for the odd colour |
//! |---|---|---|---|
//! | lanes | even | even | odd |
//! | probes | odd | odd | even |

use bytemuck::cast_slice;

use crate::engines::checkerboard::board::{
    ColumnSet, Forbidden, Parity, ProbeRows, Quarter, Role, Set, Split,
};

/// How many column sets the costly colour's lanes stand on, and its probes. The cheap colour has them the
/// other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sides {
    pub(crate) lanes: usize,
    pub(crate) probes: usize,
}

impl Sides {
    pub(crate) fn cells(self) -> usize {
        self.lanes * self.probes
    }

    /// How many column sets the lanes of a colour stand on.
    pub(crate) fn lane_sets(self, role: Role) -> usize {
        if role == Role::Costly { self.lanes } else { self.probes }
    }

    pub(crate) fn swapped(self) -> Self {
        Self { lanes: self.probes, probes: self.lanes }
    }

    /// Each side, but no longer than that of `most`.
    pub(crate) fn within(self, most: Self) -> Self {
        Self { lanes: self.lanes.min(most.lanes), probes: self.probes.min(most.probes) }
    }
}

/// Cells that agree in their even rows. The quarters on those rows become lanes, and each
/// [`ProbeRows`] brings odd ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile<'a> {
    pub(crate) n: u32,
    /// The even colour's even rows.
    pub(crate) lane_rows: Set,
    /// The even columns' sets and the odd columns' sets. Neither is empty.
    pub(crate) columns: [&'a [ColumnSet]; 2],
    pub(crate) forbidden: &'a Forbidden,
    /// Whether only [images](super::image) are tallied. The column sets must then be whole [rings](Set::ring).
    pub(crate) is_folded: bool,
}

impl<'a> Tile<'a> {
    pub(crate) fn split(&self) -> Split {
        Split { n: self.n, even_rows: self.columns[0][0].set.len() }
    }

    /// The same tile, but with the lanes of a colour standing on these `sets`.
    pub(crate) fn with_columns(mut self, role: Role, sets: &'a [ColumnSet]) -> Self {
        self.columns[self.lane_quarter(role).column_parity as usize] = sets;
        self
    }

    pub(crate) fn sides(&self) -> Sides {
        Sides { lanes: self.lane_columns(Role::Costly).len(), probes: self.lane_columns(Role::Cheap).len() }
    }

    pub(crate) fn lane_quarter(&self, role: Role) -> Quarter {
        self.quarter(role, Parity::Even, self.lane_rows)
    }

    /// The column sets that a colour's lanes stand on, as the even colour names them.
    pub(crate) fn lane_columns(&self, role: Role) -> &'a [ColumnSet] {
        self.columns_of(self.lane_quarter(role))
    }

    pub(crate) fn probe_quarter(&self, role: Role, probe_rows: ProbeRows) -> Quarter {
        self.quarter(role, Parity::Odd, probe_rows.rows)
    }

    fn quarter(&self, role: Role, row_parity: Parity, rows: Set) -> Quarter {
        let colour = self.split().colour(role);
        let rows = rows.on_colour(colour, row_parity.lines(self.n));
        let column_parity = row_parity.plus(colour);
        Quarter {
            n: self.n,
            row_parity,
            column_parity,
            rows,
            forbidden: self.forbidden.of(row_parity, column_parity),
            is_transposed: false,
        }
    }

    /// The column sets of `quarter`, as the even colour names them.
    pub(crate) fn columns_of(&self, quarter: Quarter) -> &'a [ColumnSet] {
        self.columns[quarter.column_parity as usize]
    }

    /// The column sets that `quarter` stands on, as its own colour names them.
    pub(crate) fn sets_of(&self, quarter: Quarter) -> impl Iterator<Item = Set> + use<'a> {
        let colour = quarter.row_parity.plus(quarter.column_parity);
        self.columns_of(quarter).iter().map(move |column| column.set.on_colour(colour, quarter.width()))
    }
}

/// What gives a tile's column sets their meaning.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    n: u32,
    is_folded: bool,
}

/// The columns of the last tile, so that what was made for them can be kept while they stay the same.
#[derive(Default)]
pub(crate) struct LastColumns {
    kind: Option<Kind>,
    sets: [Vec<ColumnSet>; 2],
}

impl LastColumns {
    /// Remembers the columns of `tile`, and returns whether they differ from the last ones.
    pub(crate) fn change_to(&mut self, tile: &Tile) -> bool {
        let kind = Some(Kind { n: tile.n, is_folded: tile.is_folded });
        let mut differs = std::mem::replace(&mut self.kind, kind) != kind;
        for (last, new) in self.sets.iter_mut().zip(tile.columns) {
            // As integers, the sets are compared in bulk.
            if cast_slice::<_, u16>(last) != cast_slice::<_, u16>(new) {
                new.clone_into(last);
                differs = true;
            }
        }
        differs
    }
}

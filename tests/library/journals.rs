use std::fs;
use std::path::{Path, PathBuf};

use queencount::{
    Audit, CancelToken, Counter, Engine, Error, InputError, Journal, Kernel, Ledger, Shard, Study,
};
use tempfile::TempDir;

fn scratch() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("journal");
    (directory, path)
}

/// A stored journal, which pins its format and so must never be written again.
fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// Runs the journal at `path`, and returns any total and how many units that added to the file.
fn run(counter: Counter, n: u32, journal: &Journal, path: &Path) -> Result<(Option<u128>, u32), Error> {
    let lines = || fs::read(path).unwrap_or_default().split_inclusive(|&byte| byte == b'\n').count().max(1);
    let before = lines();
    let count = counter.count_journaled(n, journal)?;
    Ok((count.map(|count| count.total), (lines() - before) as u32))
}

/// The total, and the units that had to be computed.
fn resume(n: u32, path: &Path) -> Result<(u128, u32), Error> {
    run(Counter::new().threads(1), n, &Journal::new(path), path)
        .map(|(total, computed)| (total.unwrap(), computed))
}

fn merged(path: &Path) -> Option<u128> {
    Ledger::open([path]).unwrap().count().unwrap().map(|count| count.total)
}

#[test]
fn every_small_board_counts_with_a_journal_and_passes_both_audits() {
    for n in 0..=14 {
        let (_directory, path) = scratch();
        let total = queencount::count(n).unwrap();
        assert_eq!(resume(n, &path).unwrap().0, total);
        assert_eq!(resume(n, &path).unwrap(), (total, 0));
        for plain in [false, true] {
            let report = Counter::new()
                .audit(&Ledger::open([&path]).unwrap(), &Audit::new().sample(usize::MAX).plain(plain));
            assert!(report.unwrap().passed(), "N={n}");
        }
    }
}

#[test]
fn stored_journals_of_format_1_open_whole_resume_and_pass_an_audit() {
    for (n, total) in [(15, 2_279_184), (16, 14_772_512)] {
        let file = stored(&format!("format-1-n{n}.journal"));
        let (_directory, path) = scratch();
        let ledger = Ledger::open([&file]).unwrap();
        assert_eq!((merged(&file), ledger.notices()), (Some(total), &[][..]));
        assert!(Counter::new().audit(&ledger, &Audit::new().sample(usize::MAX)).unwrap().passed());

        let text = fs::read_to_string(file).unwrap();
        fs::write(&path, String::from_iter(text.split_inclusive('\n').step_by(2))).unwrap();
        assert_eq!(resume(n, &path).unwrap(), (total, ledger.units().div_ceil(2)));
    }
}

#[test]
fn stored_journals_of_format_2_open_whole_and_pass_an_audit() {
    let plain = Counter::new().engine(Engine::Backtrack);
    for (name, counter) in [
        ("squares", plain.clone().squares(true)),
        ("branches-1", plain.clone().branches(1)),
        ("branches-2", plain.clone().branches(2)),
        ("given", plain.clone().squares(true)),
        ("blocked", plain),
    ] {
        let ledger = Ledger::open([stored(&format!("format-2/{name}.journal"))]).unwrap();
        let found = ledger.count().unwrap().unwrap();
        let expected = counter.count_board(ledger.board().unwrap()).unwrap();
        assert_eq!((found.total, ledger.notices()), (expected.total, &[][..]));
        assert_eq!((found.branches, found.squares), (expected.branches, expected.squares));
        assert!(Counter::new().audit(&ledger, &Audit::new().all()).unwrap().passed(), "{name}");
    }
}

fn audit_stored_pieces(sizes: std::ops::RangeInclusive<u32>) {
    for n in sizes {
        let ledger = Ledger::open([stored(&format!("format-1-pieces/n{n}.journal"))]).unwrap();
        assert_eq!((ledger.n(), ledger.notices()), (Some(n), &[][..]));
        assert!(Counter::new().audit(&ledger, &Audit::new()).unwrap().passed(), "N={n}");
    }
}

#[test]
fn stored_units_of_large_boards_keep_their_meaning() {
    audit_stored_pieces(17..=26);
}

/// Where no unit is short, a header alone pins the plan.
#[test]
fn stored_units_of_outer_cells_keep_their_meaning() {
    for n in 21..=32 {
        let ledger = Ledger::open([stored(&format!("format-2-pieces/n{n}.journal"))]).unwrap();
        assert_eq!((ledger.n(), ledger.notices()), (Some(n), &[][..]));
        assert_eq!(ledger.units_done() > 0, n <= 26 || [28, 30].contains(&n));
    }
    audit_stored_outer_cells(&[21, 22, 23, 24, 26]);
}

fn audit_stored_outer_cells(sizes: &[u32]) {
    for n in sizes {
        let ledger = Ledger::open([stored(&format!("format-2-pieces/n{n}.journal"))]).unwrap();
        assert!(Counter::new().audit(&ledger, &Audit::new()).unwrap().passed(), "N={n}");
    }
}

#[test]
#[ignore = "slow tier"]
fn stored_units_of_the_largest_boards_keep_their_meaning() {
    audit_stored_pieces(27..=32);
    audit_stored_outer_cells(&[25, 28, 30]);
}

#[test]
fn a_journal_cut_at_any_byte_loses_only_its_last_line() {
    let (_directory, path) = scratch();
    let (_, units) = resume(8, &path).unwrap();
    let whole = fs::read(&path).unwrap();
    for len in 0..whole.len() {
        fs::write(&path, &whole[..len]).unwrap();
        let kept = whole[..=len].iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1) as u32;
        assert_eq!(merged(&path), (kept == units).then_some(92), "cut at {len}");
        assert_eq!(resume(8, &path).unwrap(), (92, units - kept), "cut at {len}");
        assert_eq!(
            (merged(&path), Ledger::open([&path]).unwrap().notices()),
            (Some(92), &[][..]),
            "cut at {len}"
        );
    }
}

#[test]
fn no_flipped_bit_is_trusted() {
    let (_directory, path) = scratch();
    resume(6, &path).unwrap();
    let whole = fs::read(&path).unwrap();
    for bit in 0..8 * whole.len() {
        let mut flipped = whole.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        fs::write(&path, &flipped).unwrap();
        match resume(6, &path) {
            // A line break can turn into white space.
            Ok((total, redone)) => {
                assert!(total == 4 && (redone > 0 || whole[bit / 8] == b'\n'), "bit {bit}")
            }
            Err(error) => {
                assert!(
                    matches!(error, Error::Input(InputError::Journal { .. }))
                        && !whole[..bit / 8].contains(&b'\n')
                );
                assert_eq!(fs::read(&path).unwrap(), flipped);
            }
        }
    }
}

#[test]
fn a_journal_that_went_through_windows_is_accepted() {
    let (_directory, path) = scratch();
    resume(9, &path).unwrap();
    fs::write(&path, format!("\u{feff}\r\n{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n\r\n")))
        .unwrap();
    assert_eq!(resume(9, &path).unwrap(), (352, 0));
}

#[test]
fn the_lines_of_two_writers_with_no_lock_give_the_right_total_or_none() {
    let (_directory, path) = scratch();
    let mut random = fastrand::Rng::with_seed(2);
    let [ours, theirs] = [12, 11].map(|n| {
        fs::write(&path, "").unwrap();
        resume(n, &path).unwrap();
        fs::read(&path).unwrap()
    });
    let header = ours.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    for other in [&ours, &theirs].repeat(30) {
        // Writes that land in the middle of each other, as they may on NFS.
        let mut mixed = ours[..header].to_vec();
        let mut rests = [&ours[header..], &other[..]];
        while rests.iter().any(|rest| !rest.is_empty()) {
            let rest = &mut rests[random.usize(..2)];
            mixed.extend(rest.split_off(..random.usize(1..200).min(rest.len())).unwrap());
        }
        fs::write(&path, mixed).unwrap();
        assert!(merged(&path).is_none_or(|total| total == 14_200));
        assert_eq!(resume(12, &path).unwrap().0, 14_200);
    }
}

#[test]
fn shards_of_any_number_merge_on_any_kernel() {
    let (directory, _) = scratch();
    let run = |index, count, kernel, skip: &[PathBuf]| {
        let path = directory.path().join(format!("{index}-of-{count}"));
        let journal = Journal::new(&path).shard(Shard::new(index, count).unwrap()).skip_done(skip);
        let (total, computed) = run(Counter::new().kernel(kernel), 14, &journal, &path).unwrap();
        assert_eq!(total, None);
        (path, computed)
    };
    let mut files = vec![run(1, 5, Kernel::Portable, &[]).0, run(4, 5, Kernel::Auto, &[]).0];
    let begun = Ledger::open(&files).unwrap();
    assert_eq!(begun.count().unwrap(), None);

    let (more, computed): (Vec<_>, Vec<_>) = (0..3).map(|index| run(index, 3, Kernel::Auto, &files)).unzip();
    assert_eq!(computed.iter().sum::<u32>(), begun.units() - begun.units_done());
    let empty = run(99_999, 100_000, Kernel::Auto, &[]);
    let repeats = run(0, 2, Kernel::Auto, &[]);
    files.extend(more.into_iter().chain([empty.0, repeats.0]));
    assert_eq!((empty.1, Ledger::open(&files).unwrap().count().unwrap().unwrap().total), (0, 365_596));
}

#[test]
fn a_locked_journal_is_refused_and_can_still_be_merged() {
    let (_directory, path) = scratch();
    resume(8, &path).unwrap();
    let holder = fs::File::open(&path).unwrap();
    holder.lock_shared().unwrap();
    assert!(resume(8, &path).unwrap_err().to_string().contains("in use"));
    assert_eq!(merged(&path), Some(92));
}

#[test]
fn every_computation_reports_a_stop_in_the_same_way() {
    let (_directory, path) = scratch();
    let token = CancelToken::new();
    token.cancel();
    let counter = Counter::new().cancel_token(token);
    let ledger = Ledger::open([stored("format-1-n15.journal")]).unwrap();
    let outcomes = [
        counter.count(15).map(drop),
        counter.term(15, 0x76c).map(drop),
        counter.count_journaled(15, &Journal::new(&path)).map(drop),
        Counter::new()
            .count_journaled(15, &Journal::new(&path).time_limit(std::time::Duration::ZERO))
            .map(drop),
        counter.audit(&ledger, &Audit::new()).map(drop),
        counter.scale(15, &Study::new()).map(drop),
        counter.estimate(15, std::time::Duration::ZERO).map(drop),
        counter.selftest(),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::Stopped))), "{outcomes:?}");
}

/// Each count in this test would take days if it ran on.
#[test]
fn a_callbacks_panic_stops_the_work_and_reaches_the_caller() {
    let panics = |work: &dyn Fn()| {
        let cause = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_err();
        assert_eq!(cause.downcast_ref::<&str>(), Some(&"from the callback"));
    };
    let (_directory, path) = scratch();
    for threads in [1, 2] {
        let counter = Counter::new().threads(threads).on_progress(|_| panic!("from the callback"));
        panics(&|| drop(counter.count(26)));
        panics(&|| drop(counter.count_journaled(26, &Journal::new(&path))));
    }
    // The notice comes from the thread that looks after the journal, or from a worker.
    fs::remove_file(&path).unwrap();
    let removed = path.clone();
    let counter = Counter::new().threads(1).on_progress(move |_| drop(fs::remove_file(&removed)));
    panics(&|| {
        drop(
            counter
                .clone()
                .on_notice(|_| panic!("from the callback"))
                .count_journaled(26, &Journal::new(&path)),
        )
    });
}

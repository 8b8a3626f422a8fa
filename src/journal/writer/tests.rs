//! A writer on a file system that fails, or that keeps no order among writers.

use std::borrow::Cow;
use std::fs;
use std::io::{Seek, SeekFrom};
use std::path::Path;

use super::*;
use crate::engines::checkerboard::Plan;
use crate::journal::shard::Shard;

const N: u32 = 12;

fn open(path: &Path) -> Writer<'static> {
    open_with(path, OnFailure::Stop)
}

fn open_with(path: &Path, on_failure: OnFailure) -> Writer<'static> {
    let plan = Plan::total_in_format_1(N);
    let header = Header::new(&plan, Shard::WHOLE);
    let writer = Writer::new(path.to_owned(), header, None, Ledger::of_plan(plan), on_failure, &|_| ());
    writer.open().unwrap();
    writer
}

/// Lines differ in length from unit to unit and from host to host, so that one lands across others.
fn record(unit: UnitId, origin: &str) -> Record<'_> {
    let sums = Cow::Owned((7u128.pow(unit % 9) + u128::from(unit)).into());
    Record { unit, sums, milliseconds: 1, finished_at: 1, origin }
}

fn append(writer: &Writer, units: std::ops::Range<UnitId>) {
    for unit in units {
        writer.append(record(unit, "avx2 0.2.0 here")).unwrap();
    }
}

fn replace_handle(writer: &Writer, handle: File) {
    writer.lock().file = Some(Arc::new(handle));
}

fn units_in(path: &Path) -> Vec<UnitId> {
    Ledger::open([path]).unwrap().held.into_keys().collect()
}

#[test]
fn a_handle_that_fails_to_write_is_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let writer = open(file.path());
    append(&writer, 0..3);
    replace_handle(&writer, File::open(&file).unwrap());
    append(&writer, 3..6);
    writer.reread_and_sync().unwrap();
    assert_eq!(units_in(file.path()), Vec::from_iter(0..6));
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nothing else change a locked file")]
fn a_file_that_is_cut_during_a_write_must_be_repaired_at_once() {
    for (cut, goes_on) in [(0, true), (1, false), (60, false)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let writer = open(file.path());
        append(&writer, 0..3);
        let mut state = writer.lock();
        let line = writer.codec.line(&record(3, "avx2 0.2.0 here"));
        let before = state.stamp;
        state.file().unwrap().write_all(line.as_bytes()).unwrap();
        file.as_file().set_len(before.len + line.len() as u64 - cut).unwrap();
        assert_eq!(state.note_write(before, &line).unwrap(), goes_on);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nothing else change a locked file")]
fn what_was_not_synced_is_written_again_though_it_reads_well() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let writer = open(file.path());
    append(&writer, 0..3);
    writer.check_and_sync();
    append(&writer, 3..5);
    writer.repair(&mut writer.lock(), true).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    assert_eq!(String::from_iter(text.lines().skip(1).map(|line| &line[..2])), "0 1 2 3 4 3 4 ");
}

#[cfg(target_os = "linux")]
#[test]
fn a_handle_that_fails_to_sync_is_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let writer = open(file.path());
    append(&writer, 0..3);
    fs::remove_file(&file).unwrap();
    let only_a_path =
        std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().read(true), libc::O_PATH).open("/");
    replace_handle(&writer, only_a_path.unwrap());
    writer.sync();
    assert_eq!((writer.has_given_up(), units_in(file.path())), (false, vec![0, 1, 2]));
}

#[cfg(unix)]
#[test]
fn units_are_saved_though_their_directory_is_gone() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let writer = open(&path);
    append(&writer, 0..3);
    fs::remove_dir_all(&directory).unwrap();
    writer.check_and_sync();
    // A worker that ends its unit meanwhile loses nothing either.
    assert!(writer.append(record(3, "avx2 0.2.0 here")).is_err());
    let Error::JournalLost { saved: Some(first), .. } = writer.reread_and_sync().unwrap_err() else {
        panic!("nothing was saved")
    };
    // Processes in containers all have the same number.
    let second = file::save_elsewhere(&path, &writer.lock().known).unwrap();
    for saved in [first, second] {
        assert_eq!(units_in(&saved), [0, 1, 2, 3]);
        fs::remove_file(saved).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_writer_that_keeps_trying_saves_everything_once_it_can() {
    let directory = tempfile::tempdir().unwrap();
    let state = directory.path().join("state");
    let path = state.join("j");
    fs::write(&state, "no directory").unwrap();
    let writer = open_with(&path, OnFailure::KeepTrying);
    for units in [0..3, 3..6] {
        append(&writer, units.clone());
        writer.reread_and_sync().unwrap();
        assert!(!path.exists() && !writer.has_given_up());
        fs::remove_file(&state).unwrap();
        writer.lock().next_try = Some(Instant::now());
        writer.check_and_sync();
        assert_eq!(units_in(&path), Vec::from_iter(0..units.end));
        fs::remove_dir_all(&state).unwrap();
        fs::write(&state, "no directory").unwrap();
        writer.check_and_sync();
    }
}

#[test]
fn a_writer_that_keeps_trying_sets_aside_what_took_its_files_place() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("n12.journal");
    let writer = open_with(&path, OnFailure::KeepTrying);
    append(&writer, 0..3);
    writer.lock().unlock_and_close();
    fs::write(&path, "notes\n").unwrap();
    append(&writer, 3..5);
    assert_eq!(writer.close(false).unwrap().as_ref(), Some(&path));
    drop(writer);
    assert_eq!(units_in(&path), [0, 1, 2, 3, 4]);
    let other = fs::read_dir(&directory).unwrap().flatten().find(|entry| entry.path() != path).unwrap();
    assert_eq!(fs::read_to_string(other.path()).unwrap(), "notes\n");
}

/// A forked process shares the open file, as a second handle does.
#[test]
fn the_lock_ends_with_the_writer_though_another_handle_lives_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let writer = open(file.path());
    let inherited = writer.lock().file().unwrap().try_clone().unwrap();
    assert!(file::is_locked(file.path()));
    drop(writer);
    assert!(!file::is_locked(file.path()));
    drop(inherited);
}

/// On NFS, a host appends at the end that it last knew of, and its lock may keep no other host out. A handle with a
/// position of its own and no lock does just that.
#[test]
#[cfg_attr(windows, ignore = "Windows lets nothing else change a locked file")]
fn two_writers_that_overwrite_each_other_only_repeat_work() {
    let units = Plan::total_in_format_1(N).units();
    let mut repeats = 0;
    for seed in 0..20 {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut hosts = Vec::from(["avx2 0.2.0 a", "portable 0.2.0 a-longer-name"].map(|origin| {
            let writer = open(file.path());
            let mut handle = File::options().read(true).write(true).open(&file).unwrap();
            handle.seek(SeekFrom::End(0)).unwrap();
            replace_handle(&writer, handle);
            (writer, origin)
        }));
        while !hosts.is_empty() {
            let host = random.usize(..hosts.len());
            let (writer, origin) = &hosts[host];
            let left = || Vec::from_iter((0..units).filter(|&unit| !writer.lock().known.has(unit)));
            match random.choice(left()) {
                Some(_) if random.u8(..8) == 0 => writer.check_and_sync(),
                Some(unit) => {
                    writer.append(record(unit, origin)).unwrap();
                    repeats += 1;
                }
                None => {
                    writer.reread_and_sync().unwrap();
                    if left().is_empty() {
                        hosts.remove(host);
                    }
                }
            }
            let ledger = Ledger::open([&file]).unwrap();
            assert!(
                ledger.held.iter().all(|(&unit, held)| held.sums == *record(unit, "").sums),
                "seed {seed}"
            );
        }
        assert_eq!(units_in(file.path()), Vec::from_iter(0..units), "seed {seed}");
        repeats -= units;
    }
    assert!(repeats > 20 * units / 4, "the writers hardly met: {repeats}");
}

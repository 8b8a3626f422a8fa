//! No flag that writes a file may lose a unit's line.

use std::fs::{self, File};

use crate::shell::Shell;

/// Journals of N=9 that do not open, or not whole.
fn spoilt(nine: &str, eight: &str) -> Vec<Vec<u8>> {
    let texts = [
        format!("# my notes\n{nine}"),
        nine.replacen("queencount", "queencounT", 1),
        nine.replacen("n=9", "n=1", 1),
        nine.split_once('\n').unwrap().1.to_owned(),
        format!("{eight}{nine}"),
        format!("{eight}{}", nine.lines().nth(5).unwrap()),
        nine.replace(' ', "\t"),
        nine.replace('\n', "\r\n# "),
    ];
    let utf_16 = format!("\u{feff}{nine}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([utf_16]).collect()
}

#[test]
fn no_output_replaces_a_file_with_other_units() {
    let shell = Shell::new();
    shell.out("8 --journal eight");
    shell.out("9 --journal nine");
    let exports = ["csv", "json", "markdown", "svg"].map(|format| format!("scale 8 --export-{format}"));
    for bytes in
        spoilt(&shell.read("nine"), &shell.read("eight")).into_iter().chain([shell.read("nine").into()])
    {
        fs::write(shell.path("old"), &bytes).unwrap();
        for command in ["merge eight -o", "list 6 -o"].into_iter().chain(exports.iter().map(String::as_str)) {
            shell.refuses(&format!("{command} old"), "old is a journal");
        }
        assert_eq!((fs::read(shell.path("old")).unwrap(), shell.files()), (bytes, 3));
    }
}

#[test]
fn a_file_is_replaced_when_that_loses_no_unit() {
    let shell = Shell::new();
    shell.out("8 --journal eight");
    shell.out("8 --journal half --shard 0/2");
    let exports = ["csv", "json", "markdown", "svg"]
        .map(|format| shell.out(&format!("scale 8 -q --export-{format} -")));
    for old in [format!("# my notes\n{}", shell.read("half")), shell.out("list 9"), String::new()]
        .iter()
        .chain(&exports)
    {
        shell.write("old", old);
        shell.out("merge eight -o old");
        assert_eq!(shell.out("merge old"), "92\n");
    }
}

#[test]
fn a_journal_with_no_unit_yet_is_kept_from_a_listing_and_while_it_is_in_use() {
    let shell = Shell::new();
    shell.out("8 --journal eight");
    shell.run("20 --journal new --time-limit 0s").ends(3, "");
    shell.refuses("list 6 -o new", "is a journal");
    let count = File::open(shell.path("new")).unwrap();
    count.lock().unwrap();
    shell.refuses("merge eight -o new", "in use");
}

#[cfg(unix)]
#[test]
fn a_path_that_leads_to_stdout_is_stdout() {
    let shell = Shell::new();
    shell.out("8 --journal j");
    for command in ["merge j -o", "4 --squares --export-csv", "list 4 -o"] {
        let expected = shell.out(&format!("{command} -"));
        for path in ["/dev/stdout", "/dev/fd/1", "out"] {
            let out = std::fs::File::create(shell.path("out")).unwrap();
            assert!(
                shell.command(&format!("{command} {path}")).stdout(out).output().unwrap().status.success()
            );
            assert_eq!(shell.read("out"), expected, "{command} {path}");
        }
    }
    shell.refuses("4 --squares --json --export-csv /dev/stdout", "both go to stdout");
    shell.refuses("8 --journal /dev/stdout", "must be files");
}

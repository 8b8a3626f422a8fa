//! Lines that no count wrote, with valid checksums.

/// Edits one record of a journal as a faulty machine would, and gives it a valid checksum.
pub fn forge(journal: &str, unit: &str, edit: impl Fn(&mut Vec<String>)) -> String {
    let line = journal.lines().find(|line| line.split(' ').next() == Some(unit)).unwrap();
    let mut words = Vec::from_iter(line.split(' ').take(7).map(str::to_owned));
    edit(&mut words);
    journal.replace(&format!("\n{line}"), &format!("\n{}", with_checksum(journal, &words.join(" "))))
}

pub fn header_field<'a>(journal: &'a str, name: &str) -> &'a str {
    journal.split(' ').find_map(|word| word.strip_prefix(name)).unwrap()
}

pub fn with_checksum(journal: &str, record: &str) -> String {
    let [n, plan] = ["n=", "plan="].map(|name| header_field(journal, name));
    format!("{record} {:08x}", crc32fast::hash(format!("{n} {plan} {record}").as_bytes()))
}

pub fn miscount(journal: &str, unit: &str) -> String {
    forge(journal, unit, |words| words[1] = (words[1].parse::<u128>().unwrap() + 24).to_string())
}

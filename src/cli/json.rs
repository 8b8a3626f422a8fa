//! Puts the JSON of a report together from the results in it.

use serde::Serialize;
use serde_json::Value;

use crate::puzzle::Breakdown;
use crate::puzzle::Count;

/// What a count says of the run that made it.
pub const OF_THE_RUN: [&str; 6] = ["engine", "kernel", "threads", "split_rows", "seconds", "resumed"];

pub fn of(result: &impl Serialize) -> Value {
    serde_json::to_value(result).expect("a result has only names as keys")
}

/// The fields of both objects. Those of `more` take the place of any with the same name.
pub fn joined(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}

pub fn without(object: Value, names: &[&str]) -> Value {
    filtered(object, |name| !names.contains(&name))
}

pub fn only(object: Value, names: &[&str]) -> Value {
    filtered(object, |name| names.contains(&name))
}

fn filtered(mut object: Value, is_kept: impl Fn(&str) -> bool) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|name, _| is_kept(name));
    }
    object
}

/// It has branches or squares only if they were asked for.
pub fn of_count(count: &Count, breakdown: Breakdown) -> Value {
    let unasked: &[&str] = match breakdown {
        Breakdown::None => &["branches", "squares"],
        Breakdown::Branches(_) => &["squares"],
        Breakdown::Squares => &["branches"],
    };
    without(of(count), unasked)
}

/// That of a count with no `--journal`. Only a sum of units is checked modulo 8.
pub fn of_plain_count(count: &Count, breakdown: Breakdown) -> Value {
    without(of_count(count, breakdown), &["agrees_modulo_8"])
}

//! The parts of JSON reports that several commands share. Counts are strings, as they pass 2⁵³.

use queencount::{Classes, Total, Verdict};
use serde_json::{Value, json};

/// The fields of both objects.
pub fn joined(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}

pub fn verdict(verdict: Verdict) -> Value {
    json!({
        "verdict": match verdict {
            Verdict::Match(_) => "match",
            Verdict::Mismatch(_) => "mismatch",
            _ => "unpublished",
        },
        "published": verdict.published().map(|published| published.value.to_string()),
        "published_confirmed": verdict.published().map(|published| published.confirmed),
    })
}

/// The sum of a journal's units, or a null count while there is none.
pub fn total(total: Option<Total>) -> Value {
    let checked = |total: Total| {
        let sum = json!({ "count": total.value.to_string(), "agrees_modulo_8": total.agrees_modulo_eight });
        joined(sum, verdict(total.verdict))
    };
    total.map_or(json!({ "count": null }), checked)
}

pub fn classes(classes: Classes) -> Value {
    let sizes =
        [("1", classes.of_one), ("2", classes.of_two), ("4", classes.of_four), ("8", classes.of_eight)];
    json!({
        "classes": Value::from_iter(sizes.map(|(size, classes)| (size, classes.to_string()))),
        "solutions": classes.solutions.to_string(),
    })
}

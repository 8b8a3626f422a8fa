//! The two ways to count, and the choice between them.
//!
//! | part | its job |
//! |---|---|
//! | [`backtrack`] | The founding design: the first rows' subtrees, searched on rayon. **Read this first.** |
//! | [`checkerboard`] | The split by square colour, which is far faster on large boards. |
//! | `choice` | Picks the engine for a question, and has it cut the count into tasks. |
//! | `settings` | The options that every computation shares. |

pub(crate) mod backtrack;
pub(crate) mod checkerboard;
mod choice;
mod settings;

pub(crate) use choice::{
    Job, choose_job, plan_tasks_that_fit, refuse_if_search_is_far_faster, rough_seconds, seconds_of_cost,
    seconds_of_question,
};
pub(crate) use settings::Settings;

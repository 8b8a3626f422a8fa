//! The two ways to count, and the choice between them.
//!
//! | part | its job |
//! |---|---|
//! | [`backtrack`] | The founding design: the first rows' subtrees, searched on rayon. **Read this first.** |
//! | [`checkerboard`] | The split by square colour, which is far faster on large boards. |
//! | `choice`, `timing` | Pick the engine for a question, by a table or by timing both. |
//! | `job` | A count that either engine has cut into tasks. |
//! | `settings` | The options that every computation shares. |

pub(crate) mod backtrack;
pub(crate) mod checkerboard;
mod choice;
mod job;
mod settings;
mod timing;

pub(crate) use choice::{choose_job, refuse_if_search_is_far_faster};
pub(crate) use job::{Job, plan_tasks_that_fit};
pub(crate) use settings::Settings;
pub(crate) use timing::{rough_seconds, seconds_of_cost, seconds_of_question};

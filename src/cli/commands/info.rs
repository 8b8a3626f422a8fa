//! `queencount info`: describes the machine.

use clap::Args;

use crate::cli::failure::Outcome;
use crate::cli::machine;
use crate::cli::output::{print, print_json};
use crate::puzzle::limits::VERSION;
use crate::system::Machine;

/// Show the machine, its limits and the usable kernels
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount info
  queencount info --json")]
pub struct InfoArgs {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl InfoArgs {
    pub fn run(&self) -> Outcome {
        let machine = Machine::detect();
        if self.json {
            return print_json(&machine);
        }
        let details = String::from_iter(
            machine::details(&machine).into_iter().map(|(name, text)| format!("\n{name:10} {text}")),
        );
        let Machine { processor, usable_cores, logical_cores, physical_cores, kernels, .. } = machine;
        let kernels = Vec::from_iter(kernels.iter().map(|kernel| kernel.name())).join(", ");
        print(format_args!(
            "version    {VERSION}\n\
             processor  {processor}\n\
             cores      {usable_cores} usable, {logical_cores} logical, {physical_cores} physical\n\
             kernels    {kernels}{details}"
        ))
    }
}

//! Signals end a command with exit code 3: at once, or through a token if it has something to save.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal;
use signal_hook::flag;

use super::failure::{Failure, INCOMPLETE, Outcome};
use crate::workers::CancelToken;

/// True until a command asks for a token.
static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The flag behind every token, which a signal sets.
static RECEIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Handles the signals that stop a command, but for those that the parent set to be ignored.
pub fn install() -> Outcome {
    let failure = |cause| Failure::io("handle", "signals", cause);
    for signal in stopping_signals() {
        flag::register_conditional_shutdown(signal, INCOMPLETE.into(), EXIT_AT_ONCE.clone())
            .map_err(failure)?;
        flag::register(signal, RECEIVED.clone()).map_err(failure)?;
    }
    // Past a limit on file size, the write should fail and be reported.
    #[cfg(unix)]
    flag::register(signal::SIGXFSZ, Arc::default()).map_err(failure)?;
    Ok(())
}

/// From now on, signals cancel the returned token and do no more.
pub fn token() -> CancelToken {
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
    RECEIVED.clone().into()
}

/// As [`token`], and also for the signals that would otherwise end the process before it has restored the terminal.
pub fn token_for_every_signal() -> Outcome<CancelToken> {
    #[cfg(unix)]
    for signal in [signal::SIGQUIT, signal::SIGUSR2, signal::SIGALRM] {
        if ignored_signals() & bit_of(signal) == 0 {
            flag::register(signal, RECEIVED.clone())
                .map_err(|cause| Failure::io("handle", "signals", cause))?;
        }
    }
    Ok(token())
}

#[cfg(unix)]
fn stopping_signals() -> impl Iterator<Item = i32> {
    let ignored = ignored_signals();
    [signal::SIGINT, signal::SIGTERM, signal::SIGUSR1, signal::SIGHUP]
        .into_iter()
        .filter(move |&signal| ignored & bit_of(signal) == 0)
}

#[cfg(not(unix))]
fn stopping_signals() -> impl Iterator<Item = i32> {
    [signal::SIGINT, signal::SIGTERM].into_iter()
}

/// A signal's bit in a mask, as Linux lays it out: signals count from 1, and bits from 0.
#[cfg(unix)]
fn bit_of(signal: i32) -> u128 {
    1 << (signal - 1)
}

/// A bit for each signal that the parent set to be ignored, which a handler would undo. Where the system does
/// not tell, a stderr that is no terminal is taken as a sign of `nohup`.
#[cfg(unix)]
fn ignored_signals() -> u128 {
    use std::io::IsTerminal;

    let told = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    };
    told().unwrap_or_else(|| if std::io::stderr().is_terminal() { 0 } else { bit_of(signal::SIGHUP) })
}

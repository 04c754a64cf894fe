//! The real binary under Monado, with the OpenXR validation layer on.

mod platforms;
mod playing;
mod quirks;
mod runtime;

use crate::harness::process::Ran;

#[track_caller]
fn assert_ended_cleanly(ran: &Ran) {
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("Core Validation Layer is initialized"),
        "{}",
        ran.stderr
    );
    for complaint in ["VALID_ERROR", "VALID_WARNING", "ERROR"] {
        assert!(!ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}

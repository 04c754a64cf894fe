//! Finds the terminal that the game was started from, and tells of a failure in a dialog if there is none.
//!
//! On Windows the executable is a windowed program, which starts with no console of its own.

#[cfg(windows)]
use windows_sys::Win32::{
    System::Console::{ATTACH_PARENT_PROCESS, AttachConsole},
    UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW},
};

/// Sends output to the parent's console, if it has one. Output that is redirected stays so.
pub(super) fn attach() {
    // SAFETY: the call takes no pointer, and changes nothing when it fails.
    #[cfg(windows)]
    unsafe {
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
}

/// Shows this in a dialog and waits, if standard error leads nowhere, as after a double-click.
#[cfg(windows)]
pub(super) fn alert(message: &str) {
    use std::os::windows::io::AsRawHandle;

    if std::io::stderr().as_raw_handle().is_null() {
        let [text, title] =
            [message, "Skerry"].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
        // SAFETY: both strings end with a null, and outlive the call.
        unsafe {
            MessageBoxW(
                std::ptr::null_mut(),
                text.as_ptr(),
                title.as_ptr(),
                MB_ICONERROR | MB_SETFOREGROUND,
            );
        }
    }
}

/// Standard error always leads somewhere.
#[cfg(not(windows))]
pub(super) fn alert(_: &str) {}

//! Asks whether there is a display, because the engine panics when there is not.

use crate::base::SetupError;

/// Whether a window can be opened.
pub fn find() -> Result<(), SetupError> {
    #[cfg(target_os = "linux")]
    x11rb::connect(None).map_err(|cause| {
        SetupError::new(
            format!("there is no display to open a window on ({cause})"),
            "Start Skerry from a desktop with X11 or XWayland, or run the game with no picture: \
             `skerry simulate --bot win`",
        )
    })?;
    Ok(())
}

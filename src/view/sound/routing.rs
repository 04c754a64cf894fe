//! Keeps the sound on the best device there is, as devices come and go.

use std::sync::Mutex;
use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::{Output, Speaker, device};
use crate::content::Library;

/// No system says when a device has come back, so it is looked for this often.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// The ids of the devices that come before the system's own choice. Any change also has a game
/// with no sound try again. Without this resource, no device is opened.
#[derive(Resource, Default)]
pub struct AudioChoice {
    /// The player's, from the command line.
    pub asked: Option<String>,
    /// The one that the OpenXR runtime names.
    pub headset: Option<String>,
}

impl AudioChoice {
    fn wanted(&self) -> Option<String> {
        self.asked.as_ref().or(self.headset.as_ref()).cloned()
    }
}

pub(super) fn open_first(
    choice: Res<AudioChoice>,
    library: Res<Library>,
    mut speaker: ResMut<Speaker>,
) {
    speaker.output = open(
        choice.wanted().filter(|id| device::is_present(id)),
        &library,
    )
    .inspect_err(|cause| warn!("playing with no sound from this device: {cause}"))
    .ok()
    .map(Mutex::new);
}

#[derive(Default)]
pub(super) struct DeviceWatch {
    /// It gives an output, if it finds a better one.
    look: Option<Task<Option<Output>>>,
    next_at: Duration,
    /// Whether the device that was in use has gone, and none has taken its place.
    is_lost: bool,
}

/// Looking for a device and opening it take time, so during play another thread does both.
pub(super) fn reroute(
    (choice, library, time): (Res<AudioChoice>, Res<Library>, Res<Time<Real>>),
    mut watch: Local<DeviceWatch>,
    mut speaker: ResMut<Speaker>,
) {
    if let Some(found) = watch.look.as_mut().and_then(check_ready) {
        (watch.look, watch.next_at) = (None, time.elapsed() + LOOK_EVERY);
        if let Some(better) = found {
            watch.is_lost = false;
            close(speaker.output.replace(Mutex::new(better)));
        }
    }
    if speaker
        .output()
        .is_some_and(|output| device::has_gone(&mut output.mixer))
    {
        watch.is_lost = true;
    }
    let wanted = choice.wanted();
    // The sounds are mixed as the device is opened.
    let is_stale = library.is_changed() && !library.is_added() && speaker.has_device();
    let is_due = choice.is_changed() && !choice.is_added()
        || (wanted.is_some() || watch.is_lost) && time.elapsed() >= watch.next_at;
    if is_stale || is_due && watch.look.is_none() {
        let in_use = speaker
            .output()
            .filter(|_| !is_stale && !watch.is_lost)
            .map(|output| output.device_id.clone());
        let library = library.clone();
        watch.look = Some(IoTaskPool::get().spawn(async move {
            let best = wanted.filter(|id| device::is_present(id));
            let opened = (in_use.as_ref() != Some(&best)).then(|| open(best, &library))?;
            opened
                .inspect_err(|cause| debug!("the sound cannot move to another device: {cause}"))
                .ok()
        }));
    }
}

/// With no id, it opens the system's choice.
fn open(device_id: Option<String>, library: &Library) -> anyhow::Result<Output> {
    let (mixer, name) = device::open(device_id.as_deref())?;
    info!("audio: {name}");
    Ok(Output::new(mixer, device_id, library))
}

fn close(output: Option<Mutex<Output>>) {
    IoTaskPool::get()
        .spawn(async move { drop(output) })
        .detach();
}

//! Opens the device that sound goes to.

use anyhow::{Context, anyhow, ensure};
use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait};
use kira::AudioManager;
use kira::backend::cpal::CpalBackendSettings;

use super::mixer::{self, Mixer};

/// The name of the system's own choice of device.
pub fn output_device() -> anyhow::Result<String> {
    let device = cpal::default_host().default_output_device();
    name_of(&device.context("there is no audio device")?)
}

/// Whether there is a device with this id. If not, it says which there are.
pub fn check_device(id: &str) -> anyhow::Result<()> {
    let devices = cpal::default_host().output_devices()?;
    let known = devices.filter_map(|device| Some((device.id().ok()?, device.description().ok()?)));
    let known: Vec<_> = known.collect();
    let line = |(id, about): &(cpal::DeviceId, cpal::DeviceDescription)| {
        format!("\n  {}  {}", id.id(), about.name())
    };
    ensure!(
        known.iter().any(|(other, _)| other.id() == id),
        "there is no audio device with the id `{id}`; choose from these:{}",
        known.iter().map(line).collect::<String>()
    );
    Ok(())
}

fn name_of(device: &cpal::Device) -> anyhow::Result<String> {
    device.default_output_config()?;
    Ok(device.description()?.name().to_owned())
}

fn with_id(id: &str) -> Option<cpal::Device> {
    let host = cpal::default_host();
    host.device_by_id(&cpal::DeviceId::new(host.id(), id))
}

pub fn is_present(id: &str) -> bool {
    with_id(id).is_some()
}

/// Whether its device has gone since it was last asked. kira then falls back on the system's choice, for good.
pub(super) fn has_gone(mixer: &mut Mixer) -> bool {
    let Mixer::Device(manager) = mixer else {
        return false;
    };
    let mut errors = std::iter::from_fn(|| manager.backend_mut().pop_error());
    errors.any(|error| {
        matches!(
            error.kind(),
            ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
        )
    })
}

/// Opens the device with this id. With none it opens the system's choice, and kira follows that when it changes.
pub(super) fn open(id: Option<&str>) -> anyhow::Result<(Mixer, String)> {
    let device = id
        .map(|id| with_id(id).context("it has gone"))
        .transpose()?;
    let name = device.as_ref().map_or_else(output_device, name_of)?;
    let manager = AudioManager::new(mixer::settings(CpalBackendSettings {
        device,
        config: None,
    }));
    Ok((
        Mixer::Device(manager.map_err(|cause| anyhow!("{cause}"))?.into()),
        name,
    ))
}

//! The mixer, which either feeds a device or is drawn on for a file.

use std::convert::Infallible;
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::effect::compressor::CompressorBuilder;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::auraliser::{Auraliser, AuraliserHandle};
use super::synth::SAMPLE_HZ;

pub(super) enum Mixer {
    Device(Box<AudioManager>),
    Offline(Box<AudioManager<OnDemand>>),
}

impl Mixer {
    pub fn offline() -> Self {
        let Ok(manager) = AudioManager::new(settings(()));
        Self::Offline(manager.into())
    }

    /// Sets it sounding. It is called once.
    pub fn start(&mut self) -> AuraliserHandle {
        let (auraliser, handle) = Auraliser::new();
        let started = match self {
            Self::Device(manager) => manager.play(auraliser),
            Self::Offline(manager) => manager.play(auraliser),
        };
        started.expect("a new mixer has room for one sound");
        handle
    }

    /// Fills this with the next samples, left and right by turns. A device takes its own.
    pub fn mix(&mut self, samples: &mut [f32]) {
        if let Self::Offline(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
        {
            renderer.on_start_processing();
            renderer.process(samples, 2);
        }
    }
}

pub(super) fn settings<B: Backend>(backend_settings: B::Settings) -> AudioManagerSettings<B>
where
    B::Settings: Default,
{
    // Many sounds at once would clip.
    let limiter = CompressorBuilder::new()
        .threshold(-7.0)
        .ratio(12.0)
        .attack_duration(Duration::from_micros(100))
        .release_duration(Duration::from_millis(120));
    AudioManagerSettings {
        main_track_builder: MainTrackBuilder::new().with_effect(limiter),
        backend_settings,
        ..Default::default()
    }
}

/// A backend with no thread and no clock.
pub(super) struct OnDemand(Option<Renderer>);

impl Backend for OnDemand {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_HZ))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

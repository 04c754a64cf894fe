//! The simulator: the mouse and keys move a headset and two controllers freely, and the game shows
//! what it would in a headset. `docs/testing.md` has its keys.
//!
//! Start with `steering.rs`.

mod panel;
mod steering;
mod views;

use std::time::Duration;

use bevy::prelude::*;

use super::playing::VirtualBody;
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::keys::DesktopAction;
use crate::frame::{ActionPressed, FlatScreen, Live};
use crate::input::{BodyPart, Command, Feed, SimulatedDevices};
use crate::state::settings::{Change, Posture, Settings};
use crate::tools::ToolPanels;
pub(super) use steering::{drive, steer};
use views::SimulatorView;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MonitorDefaults>()
        .add_plugins(views::plugin)
        .add_observer(toggle);
    if app.is_plugin_added::<bevy_egui::EguiPlugin>() {
        app.add_plugins(panel::plugin);
    }
}

/// The settings that are as they are only because this is a monitor. The simulator has the preset's in their place.
#[derive(Resource, Default)]
pub struct MonitorDefaults(pub Vec<Change>);

/// It is on while this exists.
#[derive(Resource)]
pub(super) struct Simulator {
    /// Its controls are those that stay as they are set. A key that is held goes over them.
    devices: SimulatedDevices,
    /// What the mouse moves, and the hand that was last chosen, whose buttons are pressed.
    chosen: BodyPart,
    hand: Side,
    /// How far a key pushes a trigger, a squeeze or a stick.
    pressure: f32,
    /// How high the eyes are when the body is upright. The settings say so a tick later.
    eyes_m: f32,
    view: SimulatorView,
    sampled_at: Duration,
    /// The monitor's defaults that it has set aside.
    set_aside: Vec<Change>,
}

fn toggle(
    pressed: On<ActionPressed>,
    (simulator, defaults, live): (Option<Res<Simulator>>, Res<MonitorDefaults>, Live),
    (mut feed, mut tools, mut body): (ResMut<Feed>, ResMut<ToolPanels>, ResMut<VirtualBody>),
    mut commands: Commands,
) {
    if pressed.0 != DesktopAction::Simulator || !live.is_played_by_a_person() {
        return;
    }
    let settings = live.history().settings();
    // Whichever body takes over is put where the other was, so the view does not jump.
    feed.command(Command::Handover);
    tools.shows_simulator = simulator.is_none();
    if let Some(simulator) = simulator {
        simulator
            .set_aside
            .iter()
            .for_each(|it| feed.command(Command::Set(it.clone())));
        *body = default();
        commands.remove_resource::<Simulator>();
        return commands.init_resource::<FlatScreen>();
    }
    let is_in_force = |change: &&Change| {
        let mut changed = settings;
        changed.apply(change, &live.content().presets).is_ok() && changed == settings
    };
    let set_aside = Vec::from_iter(defaults.0.iter().filter(is_in_force).cloned());
    let preset = live
        .content()
        .presets
        .get(&settings.preset)
        .into_iter()
        .flatten();
    let in_their_place = preset.filter(|it| set_aside.iter().any(|aside| aside.key == it.key));
    in_their_place.for_each(|it| feed.command(Command::Set(it.clone())));

    let devices = SimulatedDevices::ready(Pose::new(
        Vec3::Y * settings.eye_height_m(),
        feed.newest.head.rotation,
    ));
    commands.remove_resource::<FlatScreen>();
    commands.insert_resource(Simulator {
        devices,
        chosen: default(),
        hand: settings.handedness,
        pressure: 1.0,
        eyes_m: settings.eye_height_m(),
        view: default(),
        sampled_at: feed.now(),
        set_aside,
    });
}

impl Simulator {
    /// Makes the simulated person stand or sit with their eyes this high, and tells the game as its set-up would.
    fn fit(
        &mut self,
        posture: Posture,
        eyes_m: Option<f32>,
        mut settings: Settings,
        feed: &mut Feed,
    ) {
        if std::mem::replace(&mut settings.posture, posture) != posture {
            feed.command(Command::Set(Change::of(
                "posture",
                format!("{posture:?}").to_lowercase(),
            )));
        }
        if let Some(change) = eyes_m.map(|it| settings.calibration(it)) {
            settings.apply(&change, &default()).ok();
            feed.command(Command::Set(change));
        }
        let mut body = self.devices.pose(BodyPart::Body);
        body.position.y +=
            settings.eye_height_m() - std::mem::replace(&mut self.eyes_m, settings.eye_height_m());
        self.devices.put(BodyPart::Body, body);
    }
}

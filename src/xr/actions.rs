//! OpenXR actions, bound from the files in `xr-config/bindings`.

use anyhow::Context;
use bevy::prelude::*;
use bevy_mod_openxr::exts::OxrEnabledExtensions;
use bevy_mod_openxr::resources::OxrInstance;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{
    ActionInput, ActionSet, Haptic, HapticVibration, Instance, Path, Posef, Time, Vector2f,
};

use super::lifecycle::{ControllersChanged, RuntimeLink, is_running};
use super::reading::Reading;
use crate::base::profiler::{CostCategory, Profiler};
use crate::base::{Side, Sided};
use crate::content::Library;
use crate::content::bindings::{Action, Binding, Extension, Profile};
use crate::input::ActiveControllers;
use crate::view::HapticPulse;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveControllers>()
        .add_systems(Startup, bind)
        .add_systems(XrSessionCreated, attach)
        .add_systems(PreUpdate, sync.run_if(is_running))
        .add_observer(pulse)
        .add_observer(name_controllers);
}

#[derive(Resource)]
pub(super) struct Actions {
    set: ActionSet,
    pub hands: Sided<Path>,
    pub grip: openxr::Action<Posef>,
    pub aim: openxr::Action<Posef>,
    trigger: openxr::Action<f32>,
    squeeze: openxr::Action<f32>,
    squeeze_force: openxr::Action<f32>,
    stick: openxr::Action<Vector2f>,
    stick_press: openxr::Action<bool>,
    trigger_touch: openxr::Action<bool>,
    thumb_touch: openxr::Action<bool>,
    teleport: openxr::Action<bool>,
    menu: openxr::Action<bool>,
    mark: openxr::Action<bool>,
    face: openxr::Action<bool>,
    haptic: openxr::Action<Haptic>,
}

impl Actions {
    fn new(instance: &Instance) -> openxr::Result<Self> {
        let hands = Sided::try_from_fn(|side| instance.string_to_path(side.user_path()))?;
        let both = Side::BOTH.map(|side| hands[side]);
        let set = instance.create_action_set("play", "Play", 0)?;
        Ok(Self {
            grip: set.create_action("grip", "Palm", &both)?,
            aim: set.create_action("aim", "Pointing direction", &both)?,
            trigger: set.create_action("trigger", "Fire or pick", &both)?,
            stick: set.create_action("stick", "Turn, teleport or walk", &both)?,
            squeeze: set.create_action("squeeze", "Grab", &both)?,
            squeeze_force: set.create_action("squeeze_force", "Force of a grab", &both)?,
            stick_press: set.create_action("stick_press", "Run", &both)?,
            trigger_touch: set.create_action("trigger_touch", "Finger on the trigger", &both)?,
            thumb_touch: set.create_action("thumb_touch", "Thumb at rest", &both)?,
            teleport: set.create_action("teleport", "Teleport", &both)?,
            haptic: set.create_action("haptic", "Vibration", &both)?,
            menu: set.create_action("menu", "Menu", &both)?,
            mark: set.create_action("mark", "Mark this moment", &both)?,
            face: set.create_action("face", "Spare button", &both)?,
            hands,
            set,
        })
    }

    /// One controller's inputs as they stand, and when any that are new first changed.
    pub fn read(
        &self,
        session: &OxrSession,
        side: Side,
    ) -> openxr::Result<(Reading, Option<Time>)> {
        let mut reader = ActionReader {
            session,
            hand: self.hands[side],
            changed_at: None,
        };
        let stick = reader.read(&self.stick)?;
        let reading = Reading {
            trigger: reader.read(&self.trigger)?,
            squeeze: reader.read(&self.squeeze)?,
            squeeze_force: reader.read(&self.squeeze_force)?,
            stick: Vec2::new(stick.x, stick.y),
            is_stick_pressed: reader.read(&self.stick_press)?,
            // A touch is no press, so it starts no measurement of latency.
            is_trigger_touched: self
                .trigger_touch
                .state(session, self.hands[side])?
                .current_state,
            is_thumb_down: self
                .thumb_touch
                .state(session, self.hands[side])?
                .current_state,
            teleport: reader.read(&self.teleport)?,
            menu: reader.read(&self.menu)?,
            mark: reader.read(&self.mark)?,
            face: reader.read(&self.face)?,
        };
        Ok((reading, reader.changed_at))
    }

    /// One bad path fails a whole profile, so on a failure each is tried alone to find its line.
    fn bind(&self, instance: &Instance, profile: &Profile) -> anyhow::Result<()> {
        let suggest = |bindings: &[Binding]| {
            let bindings = bindings
                .iter()
                .map(|binding| self.binding(instance, binding));
            let bindings = bindings.collect::<openxr::Result<Vec<_>>>()?;
            instance.suggest_interaction_profile_bindings(
                instance.string_to_path(&profile.path)?,
                &bindings,
            )
        };
        let Err(cause) = suggest(&profile.bindings) else {
            return Ok(());
        };
        let alone = profile.bindings.chunks(1);
        let refused: Vec<&Binding> = alone
            .filter(|one| suggest(one).is_err())
            .flatten()
            .collect();
        let (origin, path) = match refused[..] {
            [first, ..] if refused.len() < profile.bindings.len() => (&first.origin, &first.path),
            _ => (&profile.origin, &profile.path),
        };
        Err(origin
            .error(format!("the OpenXR runtime refuses `{path}`: {cause}"))
            .into())
    }

    fn binding(
        &self,
        instance: &Instance,
        binding: &Binding,
    ) -> openxr::Result<openxr::Binding<'_>> {
        let path = instance.string_to_path(&binding.path)?;
        Ok(match binding.action {
            Action::Grip => openxr::Binding::new(&self.grip, path),
            Action::Aim => openxr::Binding::new(&self.aim, path),
            Action::Trigger => openxr::Binding::new(&self.trigger, path),
            Action::Stick => openxr::Binding::new(&self.stick, path),
            Action::Squeeze => openxr::Binding::new(&self.squeeze, path),
            Action::SqueezeForce => openxr::Binding::new(&self.squeeze_force, path),
            Action::StickPress => openxr::Binding::new(&self.stick_press, path),
            Action::TriggerTouch => openxr::Binding::new(&self.trigger_touch, path),
            Action::ThumbTouch => openxr::Binding::new(&self.thumb_touch, path),
            Action::Teleport => openxr::Binding::new(&self.teleport, path),
            Action::Haptic => openxr::Binding::new(&self.haptic, path),
            Action::Mark => openxr::Binding::new(&self.mark, path),
            Action::Face => openxr::Binding::new(&self.face, path),
            Action::Menu => openxr::Binding::new(&self.menu, path),
        })
    }
}

struct ActionReader<'a> {
    session: &'a OxrSession,
    hand: Path,
    changed_at: Option<Time>,
}

impl ActionReader<'_> {
    fn read<T: ActionInput>(&mut self, action: &openxr::Action<T>) -> openxr::Result<T> {
        let state = action.state(self.session, self.hand)?;
        let changed_at = state
            .changed_since_last_sync
            .then_some(state.last_change_time);
        self.changed_at = self
            .changed_at
            .into_iter()
            .chain(changed_at)
            .min_by_key(|it| it.as_nanos());
        Ok(state.current_state)
    }
}

fn bind(
    (instance, extensions): (Res<OxrInstance>, Res<OxrEnabledExtensions>),
    library: Res<Library>,
    link: Res<RuntimeLink>,
    mut commands: Commands,
) {
    let known = library
        .profiles
        .iter()
        .filter(|profile| match profile.extension {
            None => true,
            Some(Extension::Reverb) => extensions.ext_hp_mixed_reality_controller,
            Some(Extension::Pico) => extensions.bd_controller_interaction,
            Some(Extension::Generic) => extensions.khr_generic_controller,
        });
    let actions = match Actions::new(&instance).context("cannot make the OpenXR actions") {
        Ok(actions) => actions,
        Err(error) => return link.give_up(error),
    };
    // The player has one kind of controller, which is most likely not the one that is refused.
    for profile in known {
        if let Err(refusal) = actions.bind(&instance, profile) {
            warn!(
                "{refusal}; {} controllers get no bindings of their own",
                profile.name
            );
        }
    }
    commands.insert_resource(actions);
}

fn attach(session: Res<OxrSession>, actions: If<Res<Actions>>) -> Result {
    Ok(session.attach_action_sets(&[&actions.set])?)
}

fn sync(session: Res<OxrSession>, actions: If<Res<Actions>>, profiler: Res<Profiler>) -> Result {
    Ok(profiler.time(CostCategory::Sync, || {
        session.sync_actions(&[(&actions.set).into()])
    })?)
}

fn name_controllers(
    _: On<ControllersChanged>,
    (session, actions): (Res<OxrSession>, If<Res<Actions>>),
    library: Res<Library>,
    mut controllers: ResMut<ActiveControllers>,
) {
    let matched = Sided::from_fn(|side| {
        let path = session
            .current_interaction_profile(actions.hands[side])
            .ok();
        let path = session
            .instance()
            .path_to_string(path.filter(|&path| path != Path::NULL)?)
            .ok()?;
        library
            .profiles
            .iter()
            .position(|profile| profile.path == path)
    });
    if std::mem::replace(&mut controllers.0, matched) != matched {
        let profiles = controllers.profiles(&library);
        let [left, right] =
            Side::BOTH.map(|side| profiles[side].map_or("none", |profile| &profile.name));
        info!("controllers: {left} on the left, {right} on the right");
    }
}

fn pulse(
    pulse: On<HapticPulse>,
    session: If<Res<OxrSession>>,
    actions: If<Res<Actions>>,
) -> Result {
    let length = openxr::Duration::from_nanos((pulse.length_s * 1e9) as i64);
    let vibration = HapticVibration::new()
        .amplitude(pulse.strength)
        .duration(length);
    let vibration = vibration.frequency(openxr::FREQUENCY_UNSPECIFIED);
    Ok(actions
        .haptic
        .apply_feedback(&session, actions.hands[pulse.side], &vibration)?)
}

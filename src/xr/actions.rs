//! OpenXR actions, bound from the files in `xr-config/bindings`.

use anyhow::Context;
use bevy::prelude::*;
use bevy_mod_openxr::resources::OxrInstance;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{ActionSet, Instance, Path, Posef, Vector2f};

use super::lifecycle::{ControllersChanged, Link, is_running};
use crate::content::Library;
use crate::content::bindings::{Action, Binding, Profile};
use crate::input::{Controls, Side, Sided};

/// A trigger goes down past the first and comes up past the second, so a shaky finger fires once.
const TRIGGER_DOWN: f32 = 0.6;
const TRIGGER_UP: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controllers>()
        .add_systems(Startup, bind)
        .add_systems(XrSessionCreated, attach)
        .add_systems(PreUpdate, sync.run_if(is_running))
        .add_observer(name_controllers);
}

/// The name of the controller in each hand, if the runtime has matched one to a binding file.
#[derive(Resource, Default, Clone)]
pub struct Controllers(pub Sided<Option<String>>);

#[derive(Resource)]
pub(super) struct Actions {
    set: ActionSet,
    pub hands: Sided<Path>,
    pub grip: openxr::Action<Posef>,
    pub aim: openxr::Action<Posef>,
    trigger: openxr::Action<f32>,
    stick: openxr::Action<Vector2f>,
    menu: openxr::Action<bool>,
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
            menu: set.create_action("menu", "Menu", &both)?,
            hands,
            set,
        })
    }

    /// The controls as they stand. `before` is how they last stood.
    pub fn controls(&self, session: &OxrSession, before: Controls) -> openxr::Result<Controls> {
        let mut controls = Controls::default();
        for side in Side::BOTH {
            let hand = self.hands[side];
            let threshold = if before.triggers[side] {
                TRIGGER_UP
            } else {
                TRIGGER_DOWN
            };
            let stick = self.stick.state(session, hand)?.current_state;
            controls.triggers[side] = self.trigger.state(session, hand)?.current_state > threshold;
            controls.sticks[side] = Vec2::new(stick.x, stick.y);
            controls.menu |= self.menu.state(session, hand)?.current_state;
        }
        Ok(controls)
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
            Action::Menu => openxr::Binding::new(&self.menu, path),
        })
    }
}

fn bind(
    instance: Res<OxrInstance>,
    library: Res<Library>,
    link: Res<Link>,
    mut commands: Commands,
) {
    let bound = Actions::new(&instance)
        .context("cannot make the OpenXR actions")
        .and_then(|actions| {
            library
                .profiles
                .iter()
                .try_for_each(|profile| actions.bind(&instance, profile))?;
            Ok(actions)
        });
    match bound {
        Ok(actions) => commands.insert_resource(actions),
        Err(error) => link.give_up(error),
    }
}

fn attach(session: If<Res<OxrSession>>, actions: If<Res<Actions>>) -> Result {
    Ok(session.attach_action_sets(&[&actions.set])?)
}

fn sync(session: Res<OxrSession>, actions: If<Res<Actions>>) -> Result {
    Ok(session.sync_actions(&[(&actions.set).into()])?)
}

fn name_controllers(
    _: On<ControllersChanged>,
    (session, actions): (Res<OxrSession>, If<Res<Actions>>),
    library: Res<Library>,
    mut controllers: ResMut<Controllers>,
) {
    let names = Sided::from_fn(|side| {
        let path = session
            .current_interaction_profile(actions.hands[side])
            .ok();
        let path = session
            .instance()
            .path_to_string(path.filter(|&path| path != Path::NULL)?)
            .ok()?;
        let profile = library
            .profiles
            .iter()
            .find(|profile| profile.path == path)?;
        Some(profile.name.clone())
    });
    if controllers.0 != names {
        let [left, right] = Side::BOTH.map(|side| names[side].as_deref().unwrap_or("none"));
        info!("controllers: {left} on the left, {right} on the right");
        controllers.0 = names;
    }
}

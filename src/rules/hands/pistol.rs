//! The flare pistol.

use bevy::prelude::*;

use super::Handler;
use crate::base::math::{Place, nearest_on};
use crate::rules::anatomy;
use crate::rules::noise::{Noise, Racket};
use crate::state::parts::{Chance, Flare, Holder, Holster, Pistol, Tool};
use crate::state::settings::Reload;
use crate::state::{Deed, Event, Handling, ObjectId, Refusal};

/// The flares load the pistol from this near its grip or its muzzle.
const LOADING_M: f32 = 0.17;

/// The pistol is loaded by bringing it and the flares together: the flares to it with the other
/// hand, or it to the pouch, which takes only one.
pub(super) fn reload(mut handler: Handler, mut pistol: Single<&mut Pistol>) {
    let (tuning, now) = (
        &handler.bench.library.tuning.pistol,
        handler.bench.clock.now,
    );
    let full = pistol.flares.min(tuning.chambers);
    let Some((side, gun)) = handler
        .wielding(Tool::Pistol)
        .filter(|_| pistol.loaded < full)
    else {
        return;
    };
    let flares = handler
        .things
        .iter()
        .find(|(.., tool)| *tool == Some(&Tool::Flares));
    let flares = flares.and_then(|(_, thing, _)| handler.judge().pose_of(thing, &handler.wearer()));
    let is_met = flares.is_some_and(|flares| {
        let barrel = nearest_on(
            gun.pose.position,
            anatomy::muzzle(gun.pose).position,
            flares.position,
        );
        barrel.distance(flares.position) < LOADING_M
    });
    let is_automatic = handler.settings.reload == Reload::Automatic && pistol.loaded == 0;
    if is_met || is_automatic {
        pistol.loaded = full;
        pistol.ready_at = pistol.ready_at.max(now.after(if is_met {
            tuning.reload_s
        } else {
            tuning.automatic_reload_s
        }));
        handler.give(&Tool::Flares.id(), Holder::Holster(Holster::Pouch));
        handler.note(side, Handling::Load, Some(gun.id));
    }
}

pub(super) fn fire(
    mut handler: Handler,
    mut pistol: Single<&mut Pistol>,
    mut chance: Single<&mut Chance>,
    mut commands: Commands,
) {
    let wielded = handler
        .wielding(Tool::Pistol)
        .filter(|(side, _)| handler.presses.triggers[*side]);
    let Some((side, hand)) = wielded.and_then(|(side, _)| Some((side, handler.player.hand(side)?)))
    else {
        return;
    };
    let now = handler.bench.clock.now;
    let shot = match **pistol {
        Pistol { flares: 0, .. } => Err(Refusal::NoFlares),
        Pistol { loaded: 0, .. } => Err(Refusal::Empty),
        Pistol { ready_at, .. } if now < ready_at => Err(Refusal::NotReady),
        _ => handler
            .judge()
            .shot(handler.player.head().position, hand.pose),
    };
    let muzzle = match shot {
        Ok(muzzle) => muzzle,
        Err(reason) => return handler.refuse(Deed::Fire, reason),
    };

    let (tuning, feet) = (
        &handler.bench.library.tuning.pistol,
        handler.player.feet.position,
    );
    pistol.flares -= 1;
    pistol.loaded -= 1;
    pistol.ready_at = now.after(tuning.interval_s);
    let (flare, from) = (chance.new_id("flare"), muzzle.position);
    let flight = Flare {
        velocity: muzzle.forward() * tuning.flare_m_s,
        fired_from: feet,
        burns_out_at: now.after(tuning.burn_s),
    };
    commands.spawn((flare.clone(), Place::new(from, 0.0), flight));
    commands.trigger(Noise {
        at: feet,
        source: Racket::Shot,
    });
    handler.context.push(Event::Shot {
        actor: ObjectId::player(),
        flare,
        from,
    });
    handler.note(side, Handling::Fire, Some(Tool::Pistol.id()));
}

//! Lets harbour gunners in, and carries out their orders.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::judge::{Judge, RulesEnv};
use super::player::Player;
use super::tick::{RunTick, TickInput, TickPhase};
use crate::base::math::{Place, Ticks};
use crate::input::{Command, GunnerOrder};
use crate::state::parts::{Consent, Game, Gunner, Harbour, Nickname, Rng, Seat, Shell};
use crate::state::{Event, PlayerAction, Refusal};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, obey.in_set(TickPhase::Gunners));
}

fn obey(
    game: Single<(&Game, &mut Harbour, &mut Rng)>,
    player: Single<Player>,
    (input, env): (Res<TickInput>, RulesEnv),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (game, mut harbour, mut rng) = game.into_inner();
    for command in &input.commands {
        let (seat, deed, outcome) = match *command {
            Command::Consent(consent) => {
                harbour.agree_to(consent, &mut context);
                continue;
            }
            // Whoever has the controls now has agreed to nothing.
            Command::Handover => {
                harbour.agree_to(Consent::NoGunners, &mut context);
                continue;
            }
            Command::Gunner(seat, GunnerOrder::Leave) => (
                seat,
                PlayerAction::Command,
                harbour.unseat(seat).ok_or(Refusal::Unwelcome),
            ),
            Command::Gunner(seat, GunnerOrder::Join(ref name)) => {
                (seat, PlayerAction::Command, harbour.seat(seat, name))
            }
            Command::Gunner(seat, GunnerOrder::Fire(mark)) => {
                let fired = harbour
                    .fire(seat, mark, game, env.judge(&player))
                    .map(|shell| {
                        let (id, from) = (rng.new_id("shell"), shell.arc.from);
                        commands.spawn((id.clone(), Place::new(from, 0.0), shell));
                        Event::Lob {
                            actor: seat.id(),
                            shell: id,
                            from,
                            mark,
                        }
                    });
                (seat, PlayerAction::Fire, fired)
            }
            _ => continue,
        };
        context.push(outcome.unwrap_or_else(|reason| Event::Refused {
            actor: seat.id(),
            deed,
            reason,
        }));
    }
}

impl Harbour {
    /// For a level whose clock starts again.
    pub(super) fn reloaded(mut self) -> Self {
        self.gunners
            .values_mut()
            .for_each(|gunner| gunner.ready_at = default());
        self
    }

    fn agree_to(&mut self, consent: Consent, context: &mut FrameContext) {
        if std::mem::replace(&mut self.consent, consent) != consent {
            context.push(Event::Consent { consent });
        }
        if consent == Consent::NoGunners {
            let seats: Vec<Seat> = self.gunners.keys().copied().collect();
            context.extend(seats.into_iter().filter_map(|seat| self.unseat(seat)));
        }
    }

    fn seat(&mut self, seat: Seat, name: &Nickname) -> Result<Event, Refusal> {
        if self.consent == Consent::NoGunners {
            return Err(Refusal::Unwelcome);
        }
        let last = self.gunners.get(&seat);
        let own = last.filter(|last| last.name == *name);
        let gunner = Gunner {
            name: name.clone(),
            is_present: true,
            ready_at: last.map(|last| last.ready_at).unwrap_or_default(),
            for_keeper: own.map_or(0, |it| it.for_keeper),
            for_automata: own.map_or(0, |it| it.for_automata),
        };
        self.gunners.insert(seat, gunner);
        Ok(Event::Joined {
            actor: seat.id(),
            name: name.clone(),
        })
    }

    fn unseat(&mut self, seat: Seat) -> Option<Event> {
        let was_present = std::mem::take(&mut self.gunners.get_mut(&seat)?.is_present);
        was_present.then(|| Event::Left { actor: seat.id() })
    }

    fn fire(
        &mut self,
        seat: Seat,
        mark: Vec3,
        game: &Game,
        judge: Judge,
    ) -> Result<Shell, Refusal> {
        judge.readiness(self.seated(seat), game)?;
        let (lob, now) = (judge.lob(mark)?, judge.now);
        self.gunners
            .entry(seat)
            .and_modify(|it| it.ready_at = now.after(judge.content.mortar.reload_s));
        Ok(Shell {
            seat,
            arc: lob.arc,
            fired_at: now,
            lands: lob.end(),
            lands_at: now + Ticks(lob.path.len() as u32 - 1),
            radius_m: judge.post().ballistics.radius_m,
        })
    }
}

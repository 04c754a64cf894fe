//! A bot's walk behind the guide. It is the same each time for the same settings, so each is played only once.

use std::sync::Arc;

use crate::content::Content;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::Session;
use crate::session::bot::Follower;
use crate::state::parts::Phase;
use crate::state::settings::Settings;
use crate::tools::trial::motion::{MotionMeter, MotionStep};

/// The bot means to be this far behind the guide.
const BEHIND_M: f32 = 1.5;

struct Walk {
    settings: Settings,
    session: Session,
    follower: Follower,
    meter: MotionMeter,
    steps: Vec<MotionStep>,
}

pub(super) struct Walks {
    content: Arc<Content>,
    stage: Arc<Stage>,
    walks: Vec<Walk>,
}

impl Walks {
    pub fn new(content: Arc<Content>, stage: Arc<Stage>) -> Self {
        Self {
            content,
            stage,
            walks: Vec::new(),
        }
    }

    /// What happens on this tick of a walk, on which the guide is this far round.
    pub fn step(
        &mut self,
        settings: Settings,
        tick: usize,
        guide_m: f32,
    ) -> anyhow::Result<MotionStep> {
        let index = self.walks.iter().position(|it| it.settings == settings);
        if index.is_none() {
            let opening = Opening {
                settings,
                ..Opening::of(self.stage.clone(), 0)
            };
            let (session, mut meter) = (
                Session::start_with(self.content.clone(), opening, None),
                MotionMeter::default(),
            );
            meter.read(&session);
            self.walks.push(Walk {
                settings,
                session,
                follower: Follower::default(),
                meter,
                steps: Vec::new(),
            });
        }
        let index = index.unwrap_or(self.walks.len() - 1);
        let (walk, level) = (&mut self.walks[index], &self.stage.level);
        while let Some(course) = level.course.as_ref().filter(|_| walk.steps.len() <= tick) {
            let input = walk
                .follower
                .input(&walk.session, course.at(guide_m - BEHIND_M).position);
            if walk.session.game().phase != Phase::Play {
                anyhow::bail!(
                    "{}: following the course ends this level; a dry run needs one that goes on",
                    level.origin
                );
            }
            walk.session.tick(input)?;
            walk.steps.extend(walk.meter.read(&walk.session));
        }
        Ok(walk.steps.get(tick).copied().unwrap_or_default())
    }
}

//! What a line of a scenario can say, once the level is set up.

use bevy::prelude::*;
use clap::ValueEnum;

use super::expectation::Expectation;
use super::words::Words;
use crate::base::Side;
use crate::content::ContentError;
use crate::input::BodyPart;
use crate::session::bot::BotKind;
use crate::state::settings::Change;

/// How long `until` waits, unless it is told.
const PATIENCE_S: f32 = 60.0;
const TAP_S: f32 = 0.1;

pub(super) enum Step {
    /// It takes so many seconds, or else the time that a person would.
    Gesture(Deed, Option<f32>),
    /// Gives the recorded input, for so many seconds or to its end.
    Follow(Option<f32>),
    /// Lets time pass, with nobody or a bot at the controls, for this long or until something holds.
    Until {
        goal: Option<Expectation>,
        seconds: f32,
        bot: Option<BotKind>,
    },
    Expect(Expectation),
    /// From here on it must always hold, or never.
    Throughout(Expectation, bool),
}

#[derive(Clone)]
pub(super) enum Deed {
    Wait,
    MoveTo(BodyPart, Spot),
    MoveBy(BodyPart, Vec3),
    /// Yaw, pitch and roll, in radians.
    TurnTo(BodyPart, Vec3),
    TurnBy(BodyPart, Vec3),
    Point(BodyPart, Spot),
    ReadWrist,
    /// With a time, it is let go again after that.
    Hold(Control, Vec2),
    Track(Tracked, bool),
    Recentre,
    Set(Change),
    Choose(MenuChoice),
}

/// Somewhere in the world.
#[derive(Clone)]
pub(super) enum Spot {
    At(Vec3),
    Named(String),
}

#[derive(Clone, Copy)]
pub(super) enum Control {
    Trigger(Side),
    Squeeze(Side),
    Stick(Side),
    Run,
    Menu,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Tracked {
    Left,
    Right,
    Head,
    Focus,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum MenuChoice {
    Resume,
    Respawn,
    Restart,
    Skip,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Verb {
    Move,
    Turn,
    Point,
    Read,
    Hold,
    Release,
    Tap,
    Wait,
    Lose,
    Regain,
    #[value(alias = "recenter")]
    Recentre,
    Set,
    Choose,
    Follow,
    Bot,
    Expect,
    Until,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Preposition {
    To,
    By,
}

#[derive(Clone, Copy, ValueEnum)]
enum ControlName {
    Trigger,
    #[value(alias = "grip")]
    Squeeze,
    Stick,
}

#[derive(Clone, Copy, ValueEnum)]
enum StickWay {
    Forward,
    Back,
    Left,
    Right,
}

impl Step {
    pub fn parse(words: &mut Words) -> Result<Self, ContentError> {
        let at_once = |deed| Self::Gesture(deed, None);
        Ok(match words.choice("step")? {
            verb @ (Verb::Move | Verb::Turn | Verb::Point | Verb::Read) => {
                Self::Gesture(movement(verb, words)?, words.seconds_after("in")?)
            }
            Verb::Hold => Self::Gesture(pressing(words)?, words.seconds_after("for")?),
            Verb::Tap => Self::Gesture(pressing(words)?, Some(TAP_S)),
            Verb::Release => at_once(Deed::Hold(control(words)?, Vec2::ZERO)),
            Verb::Wait => Self::Gesture(Deed::Wait, Some(words.seconds()?)),
            verb @ (Verb::Lose | Verb::Regain) => at_once(Deed::Track(
                words.choice("thing to lose")?,
                verb == Verb::Regain,
            )),
            Verb::Recentre => at_once(Deed::Recentre),
            Verb::Set => at_once(Deed::Set(change(words)?)),
            Verb::Choose => at_once(Deed::Choose(words.choice("choice")?)),
            Verb::Follow => Self::Follow(words.seconds_after("for")?),
            Verb::Bot => {
                let bot = Some(words.choice("bot")?);
                match words.seconds_after("for")? {
                    Some(seconds) => Self::Until {
                        goal: None,
                        seconds,
                        bot,
                    },
                    None if words.skip("until") => until(words, bot)?,
                    None => return Err(words.here().error("`for` or `until` should come here")),
                }
            }
            Verb::Expect => Self::Expect(Expectation::parse(words)?),
            Verb::Until => until(words, None)?,
            Verb::Never => match (words.here(), Expectation::parse(words)?) {
                (origin, Expectation::Events { count: Some(_), .. }) => {
                    return Err(origin.error("`never` takes no count; to count, use `expect`"));
                }
                (_, expected) => Self::Throughout(expected, false),
            },
            Verb::Always => match (words.here(), Expectation::parse(words)?) {
                (_, state @ Expectation::State(_)) => Self::Throughout(state, true),
                (origin, _) => {
                    return Err(origin.error("`always` takes a state; for an event, use `never`"));
                }
            },
        })
    }

    pub fn is_gesture(&self) -> bool {
        matches!(self, Self::Gesture(..))
    }

    pub fn takes_time(&self) -> bool {
        !matches!(self, Self::Expect(_) | Self::Throughout(..))
    }

    pub fn expectation(&self) -> Option<&Expectation> {
        match self {
            Self::Expect(expected) | Self::Throughout(expected, _) => Some(expected),
            Self::Until { goal, .. } => goal.as_ref(),
            Self::Gesture(..) | Self::Follow(_) => None,
        }
    }
}

/// `KEY=VALUE`.
pub(super) fn change(words: &mut Words) -> Result<Change, ContentError> {
    let (origin, key) = (words.here(), words.word("a setting")?);
    words.skip("=");
    Change::checked(&key, &words.word("its value")?).map_err(|cause| origin.error(cause))
}

fn until(words: &mut Words, bot: Option<BotKind>) -> Result<Step, ContentError> {
    let (origin, goal) = (words.here(), Expectation::parse(words)?);
    if let Expectation::Events { count: Some(0), .. } = goal {
        return Err(
            origin.error("that holds before anything has happened; use `wait`, and then `expect`")
        );
    }
    Ok(Step::Until {
        goal: Some(goal),
        seconds: words.seconds_after("within")?.unwrap_or(PATIENCE_S),
        bot,
    })
}

fn movement(verb: Verb, words: &mut Words) -> Result<Deed, ContentError> {
    if verb == Verb::Read {
        let missing = words.here().error("`wrist` should come here");
        return words
            .skip("wrist")
            .then_some(Deed::ReadWrist)
            .ok_or(missing);
    }
    let part = words.choice("part of the body")?;
    if verb == Verb::Point {
        words.skip("at");
        return Ok(Deed::Point(part, spot(words)?));
    }
    Ok(match (verb, words.choice("way to move")?) {
        (Verb::Move, Preposition::To) => Deed::MoveTo(part, spot(words)?),
        (Verb::Move, Preposition::By) => Deed::MoveBy(part, words.vector()?),
        (_, Preposition::To) => Deed::TurnTo(part, angles(part, words)?),
        (_, Preposition::By) => Deed::TurnBy(part, angles(part, words)?),
    })
}

fn spot(words: &mut Words) -> Result<Spot, ContentError> {
    match words.has_number() {
        true => words.vector().map(Spot::At),
        false => words.word("a name, or three numbers,").map(Spot::Named),
    }
}

/// The body has only a yaw, and anything else may leave out its pitch and roll.
fn angles(part: BodyPart, words: &mut Words) -> Result<Vec3, ContentError> {
    let mut degrees = Vec3::X * words.number()?;
    for axis in 1..3 {
        if part != BodyPart::Body && words.has_number() {
            degrees[axis] = words.number()?;
        }
    }
    Ok(degrees.map(f32::to_radians))
}

fn control(words: &mut Words) -> Result<Control, ContentError> {
    if words.skip("run") {
        return Ok(Control::Run);
    } else if words.skip("menu") {
        return Ok(Control::Menu);
    }
    let side = words
        .choice("hand")
        .map_err(|it| it.advised(|_| Some("or else run or menu".into())))?;
    Ok(match words.choice("control")? {
        ControlName::Trigger => Control::Trigger(side),
        ControlName::Squeeze => Control::Squeeze(side),
        ControlName::Stick => Control::Stick(side),
    })
}

fn pressing(words: &mut Words) -> Result<Deed, ContentError> {
    let control = control(words)?;
    let value = match (control, words.has_number()) {
        (Control::Stick(_), true) => {
            Vec2::new(words.number_in(-1.0..=1.0)?, words.number_in(-1.0..=1.0)?)
        }
        (Control::Stick(_), false) => match words.choice("direction")? {
            StickWay::Forward => Vec2::Y,
            StickWay::Back => Vec2::NEG_Y,
            StickWay::Left => Vec2::NEG_X,
            StickWay::Right => Vec2::X,
        },
        (Control::Trigger(_) | Control::Squeeze(_), true) => {
            Vec2::X * words.number_in(0.0..=1.0)?
        }
        _ => Vec2::X,
    };
    Ok(Deed::Hold(control, value))
}

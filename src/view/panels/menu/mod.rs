//! The menu, which unfolds from the wrist and then stays put in the world.
//!
//! Start with `pages.rs`, which says where each page comes from.

mod defeat;
mod ending;
mod front;
mod gunners;
mod layout;
mod levels;
mod pages;
mod saves;
mod set_up;
mod settings;

use bevy::picking::hover::HoverMap;
use bevy::prelude::*;

pub use pages::{MenuScreen, Question};

use super::cursor::PageTurned;
use super::messages::{Latest, UNSAVED};
use super::placing::{is_in_view, menu_at, on_screen};
use super::pointer::Pointable;
use super::style::{self, Fonts};
use super::{ActivePrompt, Answered, BeginFitting, Panel, PanelMaker};
use crate::content::language::Phrase;
use crate::content::sound::Cue;
use crate::frame::{
    EnterLevel, FlatScreen, FramePhase, Keys, Live, LoadSave, MenuInput, Mode, Quit, Request,
    SaveContext, SaveInSlot, SaveList, Tracking, WatchList,
};
use crate::rules::anatomy;
use crate::session::saves::Purpose;
use crate::state::parts::MoveCause;
use crate::state::settings::{Change, Settings};
use crate::view::props::shown;
use crate::view::sound::Play;
use crate::view::track::{Act, Began};
use crate::view::tutorial::{Teach, Tutorial};
use crate::view::{ComfortOverlay, Drawn};
use pages::{Choice, MenuAction, MenuPage, Situation};

/// From the eyes to the menu: within a finger's reach.
pub(super) const MENU_M: f32 = 0.65;
pub(super) const SIZE_M: Vec2 = Vec2::splat(0.45);
const SIZE_PX: UVec2 = UVec2::splat(1024);
const SHARE_OF_SCREEN: Vec2 = Vec2::new(0.96, 0.84);
const LEFT_BEHIND_M: f32 = 2.0;
const UNFOLD_S: f32 = 0.25;
/// A press that comes sooner after a page has, in frames or in time, was not meant for it.
const LEAST_SEEN: Seen = Seen {
    frames: 3,
    seconds: 0.2,
};
const ASTRAY: &str = "page-astray";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MenuScreen>()
        .add_systems(Startup, spawn_menu)
        .add_systems(
            Update,
            (write_menu, place_menu).chain().in_set(FramePhase::Draw),
        )
        .add_observer(stand_again)
        .add_observer(go_back)
        .add_observer(highlight::<Over>)
        .add_observer(highlight::<Out>)
        .add_observer(choose);
}

/// The player has changed a setting, and it should be kept.
#[derive(Event)]
pub struct Chosen(pub Change);

#[derive(Component, Default)]
struct Menu {
    page: Option<MenuPage>,
    /// Where it stands, and at what text size. It is placed again when the phase changes, the
    /// play space jumps, or it can no longer be used.
    stance: Option<(Transform, f32)>,
    /// From 0 on the wrist to 1 in its place.
    unfolded: f32,
    /// Whether it has just come to another page.
    has_turned: bool,
    /// How long its buttons have been what and where they are.
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    frames: u32,
    seconds: f32,
}

fn spawn_menu(mut maker: PanelMaker) {
    let mut menu = maker.spawn_overlay(SIZE_PX, SIZE_M.x, style::page(36.0, 12.0));
    menu.insert((Menu::default(), Pointable, Visibility::Hidden));
}

fn stand_again(
    began: On<Began>,
    mut menu: Single<&mut Menu>,
    mut screen: ResMut<MenuScreen>,
    live: Live,
) {
    match began.act {
        _ if !live.is_played_here() => {}
        Act::Enter(_) => (menu.stance, *screen) = (None, MenuScreen::Main),
        Act::Jump(MoveCause::Arrival | MoveCause::Recentre | MoveCause::Calibration) => {
            menu.stance = None
        }
        _ => {}
    }
}

fn go_back(
    input: On<MenuInput>,
    menu: Single<&Menu>,
    mut screen: ResMut<MenuScreen>,
    mut commands: Commands,
) {
    let (
        MenuInput::Back,
        Some(MenuPage::Choices { buttons, .. } | MenuPage::Settings { buttons, .. }),
    ) = (*input, &menu.page)
    else {
        return;
    };
    let mut choices = buttons.iter().map(|(_, choice)| choice);
    if *screen != MenuScreen::Main {
        *screen = MenuScreen::Main;
    } else if choices.any(|it| it.deed == MenuAction::Send(Request::Resume)) {
        commands.trigger(Request::Resume);
    }
}

fn write_menu(
    menu: Single<(&mut Menu, &mut Panel)>,
    (settings, latest, time): (Single<&Settings>, Res<Latest>, Res<Time<Real>>),
    (screen, comfort, fonts): (Res<MenuScreen>, Res<ComfortOverlay>, Res<Fonts>),
    (live, active_prompt, tutorial): (Live, Option<Res<ActivePrompt>>, Res<Tutorial>),
    (save_context, saves, watches): (Option<Res<SaveContext>>, Res<SaveList>, Res<WatchList>),
    (mode, windows, flat, keys): (
        Res<Mode>,
        Query<(), With<Window>>,
        Option<Res<FlatScreen>>,
        Res<Keys>,
    ),
    mut commands: Commands,
) {
    let (mut menu, mut panel) = menu.into_inner();
    let is_unsaved = save_context.is_some() && live.is_unsaved();
    let purpose = save_context.map_or(Purpose::Other, |it| it.purpose);
    let now = Situation {
        session: &*live,
        settings: &settings,
        is_strained: comfort.is_strained,
        purpose,
        saves: (purpose != Purpose::Other).then_some(&saves.0[..]),
        watches: &watches.0,
        is_in_tutorial: tutorial.is_on(),
        crew: live.crew(),
        keys: flat.is_some().then_some(&keys),
        has_mirror: *mode == Mode::Headset && !windows.is_empty(),
        news: is_unsaved
            .then_some(UNSAVED)
            .or((comfort.astray == 1.0).then_some(ASTRAY))
            .map(Phrase::from)
            .or(latest.text(&time)),
    };
    let page = match active_prompt {
        Some(active_prompt) => active_prompt
            .0
            .as_ref()
            .map(|it| pages::prompt_page(it, flat.is_some())),
        None => pages::page(*screen, &now),
    };
    if let Some(page) = page.as_ref().filter(|_| page != menu.page) {
        layout::write(page, &fonts, panel.rewrite(&mut commands));
    }
    if page.as_ref().map(MenuPage::title) != menu.page.as_ref().map(MenuPage::title) {
        menu.has_turned = true;
        commands.trigger(PageTurned);
    }
    menu.seen.frames = menu.seen.frames.saturating_add(1);
    menu.seen.seconds += time.delta_secs();
    if page
        .as_ref()
        .zip(menu.page.as_ref())
        .is_none_or(|(new, old)| !new.asks_the_same_as(old))
    {
        menu.seen = default();
    }
    menu.page = page;
}

fn place_menu(
    menu: Single<(&mut Menu, &Panel, &mut Transform, &mut Visibility)>,
    settings: Single<&Settings>,
    (drawn, time, comfort): (Res<Drawn>, Res<Time<Real>>, Res<ComfortOverlay>),
    (live, screen): (Live, Option<Res<FlatScreen>>),
) {
    let (mut menu, panel, mut transform, mut visibility) = menu.into_inner();
    match screen {
        Some(_) => panel.show_when_drawn(menu.page.is_some(), &mut visibility),
        None => _ = visibility.set_if_neq(shown(menu.page.is_some())),
    }
    if menu.page.is_none() {
        (menu.unfolded, menu.stance) = (0.0, None);
        return;
    }
    let (head, is_new) = (drawn.head, std::mem::take(&mut menu.has_turned));
    if let Some(screen) = screen {
        (menu.stance, *transform) = (
            None,
            on_screen(head, *screen, SIZE_M, SHARE_OF_SCREEN, Vec2::ZERO),
        );
        return;
    }
    menu.stance.take_if(|(open, text_size)| {
        let way = open.translation - head.position;
        let is_out_of_use = way.length() > LEFT_BEHIND_M || way.dot(*open.back()) > 0.0;
        // Behind a fade it waits to see where the head will be.
        *text_size != settings.text_size
            || is_out_of_use
            || is_new && !is_in_view(head, open)
            || comfort.blink == 1.0
    });
    let (open, _) = *menu.stance.get_or_insert_with(|| {
        let text_size = settings.text_size;
        (menu_at(head, text_size, live.judge().physics), text_size)
    });
    menu.unfolded = (menu.unfolded + time.delta_secs() / UNFOLD_S).min(1.0);
    let side = settings.wrist_hand();
    let folded = drawn.gloves[side].map_or(open, |hand| {
        Transform::from(anatomy::wrist(hand, side, settings.wearing()))
            .with_scale(Vec3::splat(0.25))
    });
    let eased = EaseFunction::CubicOut.sample_clamped(menu.unfolded);
    *transform = Transform {
        translation: folded.translation.lerp(open.translation, eased),
        rotation: folded.rotation.slerp(open.rotation, eased),
        scale: folded.scale.lerp(open.scale, eased),
    };
}

/// A button is lit while any pointer is over it.
fn highlight<E: std::fmt::Debug + Clone + Reflect>(
    event: On<Pointer<E>>,
    mut buttons: Query<&mut BackgroundColor, With<Choice>>,
    hovered: Res<HoverMap>,
    mut panel: Single<&mut Panel, With<Menu>>,
) {
    if let Ok(mut background) = buttons.get_mut(event.entity) {
        let is_hovered = hovered
            .values()
            .any(|hits| hits.contains_key(&event.entity));
        background.0 = if is_hovered {
            style::BRASS.darker(0.22)
        } else {
            style::SLATE
        };
        panel.redraw();
    }
}

fn choose(
    mut press: On<Pointer<Press>>,
    (choices, mut menu): (Query<&Choice>, Single<&mut Menu>),
    settings: Single<&Settings>,
    (tracking, mut screen): (Tracking, ResMut<MenuScreen>),
    mut commands: Commands,
) {
    press.propagate(false);
    let Ok(choice) = choices.get(press.entity) else {
        return;
    };
    if menu.seen.frames < LEAST_SEEN.frames || menu.seen.seconds < LEAST_SEEN.seconds {
        return;
    }
    // The page takes a few frames to answer, and the other hand's press must not land meanwhile.
    if matches!(
        menu.page,
        Some(MenuPage::Choices { .. } | MenuPage::Prompt { .. })
    ) {
        menu.seen = default();
    }
    commands.trigger(Play::close(Cue::Click));

    *screen = choice.then.unwrap_or(*screen);
    let changes = match &choice.deed {
        MenuAction::Nothing => return,
        MenuAction::Answer(index) => return commands.trigger(Answered(*index)),
        MenuAction::Fitting => return commands.trigger(BeginFitting),
        MenuAction::Load(path) => return commands.trigger(LoadSave(path.clone())),
        MenuAction::Enter(level) => return commands.trigger(EnterLevel(level.clone())),
        MenuAction::Save(name) => return commands.trigger(SaveInSlot(name)),
        MenuAction::Tutorial(is_wanted) => {
            commands.trigger(Request::Resume);
            return commands.trigger(Teach(*is_wanted));
        }
        MenuAction::Rebind(rebind) => return commands.trigger(*rebind),
        MenuAction::Quit => return commands.trigger(Quit),
        MenuAction::Send(request) => return commands.trigger(request.clone()),
        MenuAction::Set(changes) => changes.clone(),
        MenuAction::Calibrate => vec![settings.calibration(tracking.poses().head.position.y)],
    };
    for change in changes {
        commands.trigger(Request::Set(change.clone()));
        commands.trigger(Chosen(change));
    }
}

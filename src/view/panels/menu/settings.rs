//! The pages of settings and of keys.

use super::pages::{
    Button, Choice, MenuAction, MenuPage, MenuRow, MenuScreen, RowControl, Situation, button, link,
};
use crate::content::keys::{DesktopAction, InputDevice};
use crate::content::language::{Phrase, phrase};
use crate::frame::{Keys, Rebind};
use crate::state::settings::{ContentName, LANGUAGE, SettingSpec, SettingsTab, WRIST_PAGE};

const KEYS_A_PAGE: usize = 7;

/// The one that opens first.
pub(super) fn first_tab(now: &Situation) -> SettingsTab {
    tabs(now)[0]
}

fn tabs(now: &Situation) -> &'static [SettingsTab] {
    match now.keys {
        Some(_) => &SettingsTab::ON_A_MONITOR,
        None => &SettingsTab::IN_A_HEADSET,
    }
}

/// Only the keys have more than one `sheet`.
pub(super) fn page(open: SettingsTab, sheet: usize, now: &Situation) -> MenuPage {
    let open = Some(open)
        .filter(|it| tabs(now).contains(it))
        .unwrap_or(first_tab(now));
    let (rows, extra) = match now.keys.filter(|_| open == SettingsTab::Keys) {
        Some(keys) => key_rows(sheet, keys),
        None => setting_rows(open, now),
    };
    let tab = |&tab: &SettingsTab| {
        button(
            Phrase::of("tab", format!("{tab:?}")),
            MenuAction::Nothing,
            MenuScreen::Settings(tab, 0),
        )
    };
    MenuPage::Settings {
        tabs: tabs(now).iter().map(tab).collect(),
        open,
        rows,
        buttons: extra
            .into_iter()
            .chain([link("button-back", MenuScreen::Main)])
            .collect(),
    }
}

fn setting_rows(tab: SettingsTab, now: &Situation) -> (Vec<MenuRow>, Vec<Button>) {
    let rows = tab.entries(now.keys.is_some()).map(|entry| MenuRow {
        label: Phrase::of("setting", entry.key),
        control: RowControl::Stepper {
            value: value_of(entry, now),
            steps: [-1, 1].map(|notches| Choice {
                deed: MenuAction::Set(vec![now.session.content().stepped(
                    entry,
                    now.settings,
                    notches,
                )]),
                then: None,
            }),
        },
    });
    let calibrate = (tab == SettingsTab::Body)
        .then(|| button("button-measure-now", MenuAction::Calibrate, None));
    (rows.collect(), calibrate.into_iter().collect())
}

pub(super) fn value_of(entry: &SettingSpec, now: &Situation) -> Phrase {
    let (value, content) = ((entry.read)(now.settings), now.session.content());
    match entry.key {
        WRIST_PAGE => content.wrist_page_phrase(&value),
        LANGUAGE if now.settings.language != ContentName::SYSTEM => {
            Phrase::Verbatim(content.languages.chosen(now.settings.language).name())
        }
        _ if value.parse::<f32>().is_ok() => Phrase::Decimal(value),
        _ => Phrase::of("value", value),
    }
}

fn key_rows(sheet: usize, keys: &Keys) -> (Vec<MenuRow>, Vec<Button>) {
    let sheets = Vec::from_iter(DesktopAction::ALL.chunks(KEYS_A_PAGE));
    let cell = |action, device| {
        let name: Phrase = match keys.bindings.actions.first(action, device) {
            _ if keys.awaited == Some((action, device)) => "key-awaited".into(),
            Some(switch) => switch.phrase(),
            None if action <= DesktopAction::Right && device == InputDevice::Gamepad => {
                "key-stick".into()
            }
            None => Phrase::verbatim('–'),
        };
        button(
            name,
            MenuAction::Rebind(Rebind::Await(action, device)),
            None,
        )
    };
    let rows = sheets[sheet].iter().map(|&action| MenuRow {
        label: Phrase::of("action", format!("{action:?}")),
        control: RowControl::Keys(
            [InputDevice::Keyboard, InputDevice::Gamepad].map(|device| cell(action, device)),
        ),
    });
    let next = (sheet + 1) % sheets.len();
    let more = phrase!("button-more-keys", number = sheet + 1, all = sheets.len());
    let restore = (next == 0).then(|| {
        button(
            "button-restore-keys",
            MenuAction::Rebind(Rebind::Restore),
            None,
        )
    });
    let more = button(
        more,
        MenuAction::Nothing,
        MenuScreen::Settings(SettingsTab::Keys, next),
    );
    (rows.collect(), restore.into_iter().chain([more]).collect())
}

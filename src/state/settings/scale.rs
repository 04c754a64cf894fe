//! The values that a setting may have, and how they are written.

use clap::ValueEnum;

pub trait ValueRange<T> {
    /// The error says what would be right.
    fn parse(&self, text: &str) -> Result<T, String>;
    fn show(&self, value: T) -> String;
    fn step(&self, value: T, notches: i32) -> T;
}

/// One of an enum's names. Stepping goes round.
pub struct OneOf;

impl<T: ValueEnum + Copy + PartialEq> ValueRange<T> for OneOf {
    fn parse(&self, text: &str) -> Result<T, String> {
        T::from_str(text, true).map_err(|_| {
            let names: Vec<String> = T::value_variants().iter().map(|&v| self.show(v)).collect();
            format!("choose from {}", names.join(", "))
        })
    }

    fn show(&self, value: T) -> String {
        value
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    fn step(&self, value: T, notches: i32) -> T {
        let all = T::value_variants();
        let index = all.iter().position(|&other| other == value).unwrap_or(0) as i32;
        all[(index + notches).rem_euclid(all.len() as i32) as usize]
    }
}

/// A number from the first to the second, which the panel steps by the third.
pub struct Between(pub f32, pub f32, pub f32);

impl ValueRange<f32> for Between {
    fn parse(&self, text: &str) -> Result<f32, String> {
        let Self(least, most, _) = *self;
        let number = text
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}"))
    }

    fn show(&self, value: f32) -> String {
        ((value * 100.0).round() / 100.0).to_string()
    }

    fn step(&self, value: f32, notches: i32) -> f32 {
        let Self(least, most, notch) = *self;
        (((value / notch).round() + notches as f32) * notch).clamp(least, most)
    }
}

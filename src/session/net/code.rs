//! The code that a host's wrist shows.

use std::fmt::{self, Display};
use std::str::FromStr;

use ring::rand::{SystemRandom, generate};

const DIGITS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Code(u32);

impl Code {
    pub(super) fn random() -> Self {
        Self((random_bits() % 10u64.pow(DIGITS)) as u32)
    }
}

pub(super) fn random_bits() -> u64 {
    let bytes = generate(&SystemRandom::new()).expect("the system has random numbers");
    u64::from_le_bytes(bytes.expose())
}

impl Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:04}-{:04}", self.0 / 10_000, self.0 % 10_000)
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.replace(|it: char| it.is_whitespace() || it == '-', "");
        let is_whole =
            digits.len() == DIGITS as usize && digits.bytes().all(|it| it.is_ascii_digit());
        let code = digits.parse().ok().filter(|_| is_whole).map(Self);
        code.ok_or(format!("a code has {DIGITS} digits, such as 1234-5678"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_code_reads_back_however_it_is_spaced_but_not_with_a_digit_missing(number in 0u32..100_000_000) {
            let shown = Code(number).to_string();
            for typed in [shown.clone(), shown.replace('-', ""), format!(" {}\r\n", shown.replace('-', " "))] {
                prop_assert_eq!(typed.parse(), Ok(Code(number)));
            }
            prop_assert!(shown[1..].parse::<Code>().is_err());
        }
    }
}

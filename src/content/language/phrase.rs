//! Something to say, before it has been put into a language.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    /// One of the interface's, with the value of each of its variables.
    Message(Cow<'static, str>, Vec<(&'static str, Phrase)>),
    /// Text from the content, which stands unless the language has a message with this id.
    Content {
        id: String,
        original: String,
    },
    /// A name, a symbol, or text that is already in the language.
    Verbatim(String),
    Number(f64),
    /// A number that is written out, with a point that the language may replace.
    Decimal(String),
    Joined(Vec<Phrase>, &'static str),
    Capitalised(Box<Phrase>),
}

/// A message with variables: `phrase!("gauge-score", score = 10)`.
macro_rules! phrase {
    ($id:expr $(, $name:ident = $value:expr)+ $(,)?) => {
        $crate::content::language::Phrase::Message($id.into(), vec![$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use phrase;

impl Phrase {
    pub fn verbatim(text: impl ToString) -> Self {
        Self::Verbatim(text.to_string())
    }

    /// The message whose id is these two, in lower case and with hyphens.
    pub fn of(kind: &str, name: impl std::fmt::Display) -> Self {
        Self::Message(id_of(kind, name).into(), Vec::new())
    }

    /// Its id is made in the same way.
    pub fn content(kind: &str, name: impl std::fmt::Display, original: impl Into<String>) -> Self {
        Self::Content {
            id: id_of(kind, name),
            original: original.into(),
        }
    }

    /// Each on a line of its own.
    pub fn lines(lines: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Joined(lines.into_iter().map(Into::into).collect(), "\n")
    }

    pub fn capitalised(self) -> Self {
        Self::Capitalised(self.into())
    }
}

/// Fluent's ids have only ASCII letters, digits and hyphens, so any other letter is given by its number.
fn id_of(kind: &str, name: impl std::fmt::Display) -> String {
    let mut id = format!("{kind}-");
    for letter in name.to_string().to_lowercase().chars() {
        match letter {
            _ if letter.is_ascii_alphanumeric() => id.push(letter),
            _ if letter.is_ascii() => id.push('-'),
            _ => id += &format!("u{:x}", u32::from(letter)),
        }
    }
    id
}

impl Default for Phrase {
    fn default() -> Self {
        Self::Verbatim(String::new())
    }
}

/// The message with this id.
impl From<&'static str> for Phrase {
    fn from(id: &'static str) -> Self {
        Self::Message(id.into(), Vec::new())
    }
}

macro_rules! from_numbers {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Phrase {
            fn from(number: $kind) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
from_numbers!(u8, u16, u32, u64, usize, i16, f32, f64);

//! The data files that a recording carries, so that any later build can show it as it was.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// Each one's path and text. A catalogue such as `look.toml` comes once for each layer, the lowest first.
    #[serde(deserialize_with = "bounded")]
    pub files: Vec<(String, Arc<str>)>,
    /// No sound is carried, but the length of each `.ogg` is, because it times the scenes.
    #[serde(deserialize_with = "bounded")]
    pub sound_lengths_s: Vec<(String, f32)>,
}

impl Pack {
    /// Of data files, and again of sounds.
    pub const MOST_FILES: usize = 10_000;
    pub const MOST_BYTES: usize = 32 << 20;

    /// The copies of each file, the lowest first.
    pub fn by_path(&self) -> BTreeMap<String, Vec<Arc<str>>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (path, text) in &self.files {
            files.entry(path.clone()).or_default().push(text.clone());
        }
        files
    }
}

/// A level that a recording names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelSource {
    pub name: String,
    /// Of a level that is not part of the content, so that the one file is all that a reader needs.
    pub text: Option<Arc<str>>,
}

/// Refuses too many before they can fill the memory.
fn bounded<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    struct ListVisitor<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "at most {} files", Pack::MOST_FILES)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some(item) = items.next_element()? {
                all.push(item);
                if all.len() > Pack::MOST_FILES {
                    return Err(de::Error::invalid_length(all.len(), &self));
                }
            }
            Ok(all)
        }
    }

    source.deserialize_seq(ListVisitor(PhantomData))
}

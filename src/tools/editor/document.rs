//! A file that is being edited: its text, what can be undone, and saving it.

use std::path::PathBuf;

use anyhow::ensure;

use crate::base::user_file;
use crate::base::user_file::MayReplace;
use crate::content::{Files, Source};

const MOST_UNDONE: usize = 200;

pub struct Document {
    pub path: PathBuf,
    text: String,
    /// As it was opened or last saved, and whether `path` then had it.
    saved: (String, bool),
    earlier: Vec<String>,
    later: Vec<String>,
    /// What the latest edit was of. More of the same are undone with it.
    gesture: Option<String>,
}

impl Document {
    /// The file at `path` if there is one, and otherwise `usual`, to be saved there.
    pub fn open(
        path: PathBuf,
        usual: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<Self> {
        let is_there = path.exists();
        let text = if is_there {
            Files::read_from_disk(&path)?.text().into()
        } else {
            usual()?
        };
        Ok(Self {
            path,
            saved: (String::clone(&text), is_there),
            text,
            earlier: Vec::new(),
            later: Vec::new(),
            gesture: None,
        })
    }

    pub fn source(&self) -> Source {
        Source::new(self.path.display(), self.text.clone())
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.saved.0
    }

    pub fn edit(&mut self, text: String, gesture: Option<String>) {
        if text == self.text {
            return;
        }
        let before = std::mem::replace(&mut self.text, text);
        if gesture.is_none() || gesture != self.gesture {
            self.earlier.push(before);
            self.earlier
                .drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
        }
        (self.gesture, self.later) = (gesture, Vec::new());
    }

    pub fn undo(&mut self) {
        self.gesture = None;
        self.later.extend(
            self.earlier
                .pop()
                .map(|it| std::mem::replace(&mut self.text, it)),
        );
    }

    pub fn redo(&mut self) {
        self.earlier.extend(
            self.later
                .pop()
                .map(|it| std::mem::replace(&mut self.text, it)),
        );
    }

    /// If another program has changed the file meanwhile, both versions are kept.
    pub fn save(&mut self) -> anyhow::Result<()> {
        let on_disk = self
            .path
            .exists()
            .then(|| Files::read_from_disk(&self.path))
            .transpose()?;
        let is_as_left = on_disk.is_none_or(|it| self.saved.1 && it.text() == self.saved.0);
        let mut path = self.path.clone();
        while !is_as_left && path.exists() {
            path.add_extension("edited");
        }
        let as_left = MayReplace::Unchanged(user_file::fingerprint(self.saved.0.as_bytes()));
        user_file::write(&path, as_left, self.text.as_bytes())?;
        ensure!(
            is_as_left,
            "{}: another program has changed it, so your version is in {}",
            self.path.display(),
            path.display()
        );
        (self.saved, self.gesture) = ((self.text.clone(), true), None);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::content::tree::draft::TreeDraft;

    #[test]
    fn each_shipped_tree_is_saved_as_it_was_opened_even_after_an_edit_is_undone() {
        let (folder, files) = (tempfile::tempdir().unwrap(), Files::default());
        assert!(!files.list("trees", "xml").is_empty());
        for path in files.list("trees", "xml").into_values() {
            let shipped = files.read(&path).unwrap().text().to_owned();
            let mut document =
                Document::open(folder.path().join(path), || Ok(shipped.clone())).unwrap();
            document.save().unwrap();
            assert_eq!(fs::read_to_string(&document.path).unwrap(), shipped);
            document.edit(
                TreeDraft::read(&document.source()).unwrap().remove(1).0,
                None,
            );
            assert!(document.is_edited());
            document.undo();
            document.save().unwrap();
            assert_eq!(fs::read_to_string(&document.path).unwrap(), shipped);
        }
    }

    #[test]
    fn saving_over_another_programs_change_keeps_both() {
        let folder = tempfile::tempdir().unwrap();
        let mut document =
            Document::open(folder.path().join("a.xml"), || Ok("first".into())).unwrap();
        document.edit("mine".into(), None);
        fs::write(&document.path, "theirs").unwrap();
        assert!(document.save().is_err());
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("a.xml"), read("a.xml.edited")], ["theirs", "mine"]);
    }
}

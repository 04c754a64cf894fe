//! Edits to a file of trees. Each replaces a stretch of its text and leaves the rest alone, so comments,
//! layout and whatever Skerry does not understand all stay as they were.

use std::ops::Range;

use roxmltree::Node as Element;

use super::document::{children, label_of, parse_xml, trees_of};
use super::palette::NodeModel;
use crate::content::{ContentError, Source};

const INDENT: &str = "  ";

/// A node, or the `<BehaviorTree>` at the top of some.
#[derive(Clone, Debug)]
pub struct DraftNode {
    pub label: [String; 2],
    pub attributes: Vec<(String, String)>,
    /// An index in the [`TreeDraft`]'s items.
    pub parent: Option<usize>,
    /// One past the index of its last descendant.
    pub end: usize,
    tag: String,
    range: Range<usize>,
    /// Of each attribute.
    attribute_ranges: Vec<Range<usize>>,
}

/// A file's text, and its trees' nodes in the order in which they are written.
#[derive(Clone)]
pub struct TreeDraft {
    pub text: String,
    pub items: Vec<DraftNode>,
    /// Where the `<root>` closes.
    closing: usize,
}

/// Where a node goes.
#[derive(Clone, Copy, Debug)]
pub enum InsertionPoint {
    Before(usize),
    After(usize),
    /// As its last child.
    Within(usize),
}

/// The text after an edit, and where in it the node that was edited now starts.
type Edited = (String, usize);

impl TreeDraft {
    pub fn read(source: &Source) -> Result<Self, ContentError> {
        fn add(element: Element, parent: Option<usize>, items: &mut Vec<DraftNode>) {
            let index = items.len();
            items.push(DraftNode {
                label: label_of(element),
                attributes: element
                    .attributes()
                    .map(|it| (it.name().into(), it.value().into()))
                    .collect(),
                attribute_ranges: element.attributes().map(|it| it.range()).collect(),
                parent,
                end: index,
                tag: element.document().input_text()[element.range().start + 1..]
                    .split(ends_a_name)
                    .next()
                    .unwrap_or_default()
                    .into(),
                range: element.range(),
            });
            children(element).for_each(|child| add(child, Some(index), items));
            items[index].end = items.len();
        }
        let (document, mut items) = (parse_xml(source)?, Vec::new());
        let top = document.root_element();
        trees_of(top).for_each(|tree| add(tree, None, &mut items));
        let closing = source.text()[..top.range().end]
            .rfind("</")
            .filter(|&at| at > top.range().start);
        let closing = closing.ok_or_else(|| {
            source
                .at(top.range())
                .error("write the root as <root BTCPP_format=\"4\"></root>")
        })?;
        Ok(Self {
            text: source.text().into(),
            items,
            closing,
        })
    }

    pub fn start_of(&self, index: usize) -> usize {
        self.items[index].range.start
    }

    /// The item that starts there.
    pub fn item_at(&self, offset: usize) -> Option<usize> {
        self.items.iter().position(|it| it.range.start == offset)
    }

    pub fn add(&self, model: &NodeModel, spot: InsertionPoint) -> Edited {
        let ports = model
            .ports
            .iter()
            .filter(|(_, default, _)| !default.is_empty());
        let ports: String = ports
            .map(|(name, value, _)| format!(" {name}=\"{value}\""))
            .collect();
        self.insert(&format!("<{}{ports}/>", model.id), spot)
            .finish(&self.text)
    }

    pub fn add_tree(&self, id: &str) -> Edited {
        let (at, eol) = (self.text[..self.closing].trim_end().len(), self.eol());
        let lead = format!("{eol}{eol}{INDENT}");
        Splice {
            range: at..at,
            start: lead.len(),
            text: format!("{lead}<BehaviorTree ID=\"{}\"/>", escaped(id)),
        }
        .finish(&self.text)
    }

    /// With all that is under it. A comment beside it stays.
    pub fn remove(&self, index: usize) -> Edited {
        let parent_start = self.items[index]
            .parent
            .map_or(0, |it| self.items[it].range.start);
        (self.removal(index).finish(&self.text).0, parent_start)
    }

    /// `None` if that is inside the node itself, or would mix trees and nodes up.
    pub fn shift(&self, index: usize, spot: InsertionPoint) -> Option<Edited> {
        let (
            item,
            InsertionPoint::Before(other)
            | InsertionPoint::After(other)
            | InsertionPoint::Within(other),
        ) = (&self.items[index], spot);
        let is_at_top =
            self.items[other].parent.is_none() && !matches!(spot, InsertionPoint::Within(_));
        if (index..item.end).contains(&other) || is_at_top != item.parent.is_none() {
            return None;
        }
        let own_indent = format!("\n{}", self.indent_of(index));
        let (insertion, removal) = (
            self.insert(
                &self.text[item.range.clone()].replace(&own_indent, "\n"),
                spot,
            ),
            self.removal(index),
        );
        // The later one is made first, so that the other's place still holds.
        Some(if insertion.range.start >= removal.range.end {
            let (text, start) = insertion.finish(&self.text);
            (removal.finish(&text).0, start - removal.range.len())
        } else {
            insertion.finish(&removal.finish(&self.text).0)
        })
    }

    /// With no value, the attribute is taken away.
    pub fn set(&self, index: usize, name: &str, value: &str) -> Edited {
        let item = &self.items[index];
        let old = item
            .attributes
            .iter()
            .position(|(other, _)| other == name)
            .map(|it| item.attribute_ranges[it].clone());
        let end = item
            .attribute_ranges
            .last()
            .map_or(item.range.start + 1 + item.tag.len(), |it| it.end);
        let (range, text) = match (old, value) {
            (Some(old), "") => (
                self.text[..old.start].trim_end().len()..old.end,
                String::new(),
            ),
            (None, "") => (end..end, String::new()),
            (Some(old), _) => {
                let written = self.text[old.clone()]
                    .split('=')
                    .next()
                    .unwrap_or(name)
                    .trim_end();
                (old, format!("{written}=\"{}\"", escaped(value)))
            }
            (None, _) => (end..end, format!(" {name}=\"{}\"", escaped(value))),
        };
        (
            Splice {
                range,
                text,
                start: 0,
            }
            .finish(&self.text)
            .0,
            item.range.start,
        )
    }

    fn eol(&self) -> &'static str {
        if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// The blank at the start of its line.
    fn indent_of(&self, index: usize) -> &str {
        let before = &self.text[..self.items[index].range.start];
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// It takes the blank before it too, so that it leaves no empty line.
    fn removal(&self, index: usize) -> Splice {
        let Range { start, end } = self.items[index].range;
        Splice {
            range: self.text[..start].trim_end().len()..end,
            text: String::new(),
            start: 0,
        }
    }

    /// `node` is written as if it began at the margin.
    fn insert(&self, node: &str, spot: InsertionPoint) -> Splice {
        let (InsertionPoint::Before(other)
        | InsertionPoint::After(other)
        | InsertionPoint::Within(other)) = spot;
        let (item, eol, outer) = (&self.items[other], self.eol(), self.indent_of(other));
        let indent = match spot {
            InsertionPoint::Within(_) if item.end > other + 1 => {
                self.indent_of(other + 1).to_owned()
            }
            InsertionPoint::Within(_) => format!("{outer}{INDENT}"),
            InsertionPoint::Before(_) | InsertionPoint::After(_) => outer.to_owned(),
        };
        let (node, line, Range { start, end }) = (
            node.replace('\n', &format!("\n{indent}")),
            format!("{eol}{indent}"),
            item.range.clone(),
        );
        let own = &self.text[start..end];
        let (range, lead, tail) = match (spot, own.strip_suffix("/>")) {
            (InsertionPoint::Before(_), _) => (start..start, String::new(), line),
            (InsertionPoint::After(_), _) => (end..end, line, String::new()),
            (InsertionPoint::Within(_), Some(open)) => (
                start + open.trim_end().len()..end,
                format!(">{line}"),
                format!("{eol}{outer}</{}>", item.tag),
            ),
            (InsertionPoint::Within(_), None) => {
                let at = start + own[..own.rfind("</").unwrap_or(0)].trim_end().len();
                (at..at, line, String::new())
            }
        };
        Splice {
            range,
            start: lead.len(),
            text: format!("{lead}{node}{tail}"),
        }
    }
}

struct Splice {
    range: Range<usize>,
    text: String,
    /// Of the node, in `text`.
    start: usize,
}

impl Splice {
    fn finish(&self, whole: &str) -> Edited {
        let mut whole = whole.to_owned();
        whole.replace_range(self.range.clone(), &self.text);
        (whole, self.range.start + self.start)
    }
}

fn ends_a_name(letter: char) -> bool {
    letter.is_whitespace() || "/>".contains(letter)
}

/// For between double quotes.
fn escaped(text: &str) -> String {
    maud::html! { (text.replace(char::is_control, " ")) }.into_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::palette::PALETTE;
    use super::*;

    const ODD: &str = "\u{feff}<?xml version='1.0'?>\r\n<!-- top -->\r\n<root BTCPP_format='4' editor='x'>\r\n\
        \t<BehaviorTree ID='Calm'>\r\n\t\t<Sequence  name = 'é' ><!-- why -->\r\n\t\t\t<Wait seconds='2' /><Mystery a='&lt;'></Mystery>\r\n\
        \t\t\t<Fallback>\r\n\t\t\t\t<Reload/>\r\n\t\t\t</Fallback>\r\n\t\t</Sequence>\r\n\t</BehaviorTree>\r\n\
        \t<TreeNodesModel><Action ID='Mystery'/></TreeNodesModel>\r\n</root>\r\n";

    fn draft(text: &str) -> TreeDraft {
        TreeDraft::read(&Source::new("test", text.into())).unwrap()
    }

    #[test]
    fn a_node_that_is_added_and_removed_leaves_no_trace() {
        for spot in [
            InsertionPoint::Within(1),
            InsertionPoint::After(2),
            InsertionPoint::Before(4),
            InsertionPoint::Within(4),
        ] {
            let (text, start) = draft(ODD).add(&PALETTE[0], spot);
            let added = draft(&text);
            assert_eq!(
                added.remove(added.item_at(start).unwrap()).0,
                ODD,
                "{spot:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn any_edits_do_what_they_say_and_keep_all_else(edits in prop::collection::vec((0u8..3, 0u8..3, any::<[u8; 2]>(), "[ -~é]{1,8}"), 1..12)) {
            let mut file = draft(ODD);
            for (kind, side, picks, value) in edits {
                let [index, other] = picks.map(|it| 1 + usize::from(it) % (file.items.len() - 1));
                let spot = [InsertionPoint::Before, InsertionPoint::After, InsertionPoint::Within][usize::from(side)](other);
                let edited = match kind {
                    0 => Some(file.add(&PALETTE[index], spot)),
                    1 => file.shift(index, spot),
                    _ => Some(file.set(index, "name", &value)),
                };
                let Some((text, start)) = edited else { continue };
                let before = std::mem::replace(&mut file, draft(&text));
                let item = &file.items[file.item_at(start).unwrap()];
                prop_assert_eq!(file.items.len(), before.items.len() + usize::from(kind == 0));
                prop_assert_eq!(&item.label[0][..], if kind == 0 { PALETTE[index].id } else { &before.items[index].label[0] });
                prop_assert!(kind != 2 || item.attributes.contains(&("name".into(), value)));
                if let (InsertionPoint::Within(other), 0 | 1) = (spot, kind) {
                    prop_assert_eq!(&file.items[item.parent.unwrap()].label, &before.items[other].label);
                }
            }
            for kept in ["\u{feff}", "<!-- top -->", "<!-- why -->", "editor='x'", "a='&lt;'", "<Action ID='Mystery'/>"] {
                prop_assert!(file.text.contains(kept));
            }
            prop_assert_eq!(file.text.matches('\n').count(), file.text.matches("\r\n").count());
        }
    }
}

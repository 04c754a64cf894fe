//! A node's ports, and the names by which a subtree knows the blackboard.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use roxmltree::Node as Element;

use crate::content::Reason;
use crate::content::problem::unknown;

/// What a port is connected to.
#[derive(Clone, Copy, Debug)]
pub enum Port<'a> {
    Text(&'a str),
    /// An entry of the agent's blackboard, written `{key}`.
    Key(&'a str),
}

/// What `{key}` means inside one tree. As in the library, a subtree sees only what it is given.
pub(super) struct PortScope<'a> {
    given: Vec<(&'a str, Port<'a>)>,
    sees_blackboard: bool,
}

impl<'a> PortScope<'a> {
    pub fn whole() -> Self {
        Self {
            given: Vec::new(),
            sees_blackboard: true,
        }
    }

    /// The scope of the tree that a `<SubTree>` in this one calls.
    pub fn within(&self, mut call: Ports<'a>) -> Result<Self, Reason> {
        let is_remapped = call.flag("_autoremap")?.unwrap_or(false);
        if is_remapped {
            call.given.extend(&self.given);
        }
        Ok(Self {
            given: call.given,
            sees_blackboard: is_remapped && self.sees_blackboard,
        })
    }

    fn resolve(&self, port: &'a str, text: &'a str) -> Result<Port<'a>, Reason> {
        let braced = text.trim().strip_prefix('{');
        let key = match braced
            .and_then(|rest| rest.strip_suffix('}'))
            .map(str::trim)
        {
            None => return Ok(Port::Text(text.trim())),
            Some("=") => port,
            Some(key) => key,
        };
        let given = self.given.iter().find(|(name, _)| *name == key);
        match (key.strip_prefix('@'), given) {
            (Some(global), _) => Ok(Port::Key(global)),
            (None, Some(&(_, port))) => Ok(port),
            (None, None) if self.sees_blackboard => Ok(Port::Key(key)),
            (None, None) => Err(format!(
                "this subtree is not given `{key}`; write {{@{key}}}, or give its <SubTree> \
                 `{key}=\"…\"` or `_autoremap=\"true\"`"
            )
            .into()),
        }
    }
}

/// One node's ports. Each is taken as it is read, and any that is left is a mistake.
pub struct Ports<'a> {
    /// The node's type.
    pub id: &'a str,
    /// The node's own name, or else its type.
    pub name: &'a str,
    given: Vec<(&'a str, Port<'a>)>,
    known: Vec<&'static str>,
}

impl<'a> Ports<'a> {
    pub(super) fn of(element: Element<'a, 'a>, scope: &PortScope<'a>) -> Result<Self, Reason> {
        let id = match element.tag_name().name() {
            tag @ ("Action" | "Condition" | "Control" | "Decorator" | "SubTree") => element
                .attribute("ID")
                .ok_or(format!("<{tag}> needs an `ID`"))?,
            tag => tag,
        };
        let mut given = Vec::new();
        for attribute in element.attributes() {
            match attribute.name() {
                "ID" | "name" | "_description" => {}
                // The library's pre- and post-conditions, which would be ignored in silence.
                script if script.starts_with('_') && script != "_autoremap" => {
                    return Err(format!(
                        "`{script}` is a script, and scripts are not supported; use a <Guard>"
                    )
                    .into());
                }
                // An editor writes a port that was left blank.
                _ if attribute.value().trim().is_empty() => {}
                port => given.push((port, scope.resolve(port, attribute.value())?)),
            }
        }
        Ok(Self {
            id,
            name: element.attribute("name").unwrap_or(id),
            given,
            known: Vec::new(),
        })
    }

    pub fn peek(&self, name: &str) -> Option<Port<'a>> {
        let given = self.given.iter().find(|(port, _)| *port == name);
        given.map(|&(_, port)| port)
    }

    fn take(&mut self, name: &'static str) -> Option<Port<'a>> {
        self.known.push(name);
        let index = self.given.iter().position(|(port, _)| *port == name)?;
        Some(self.given.remove(index).1)
    }

    /// Accepts whatever ports there are.
    pub fn take_all(&mut self) {
        self.given.clear();
    }

    /// A number that must be given.
    pub fn number<T>(&mut self, name: &'static str, range: RangeInclusive<T>) -> Result<T, Reason>
    where
        T: FromStr + PartialOrd + Display,
    {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        let number = self.optional_number(name, range)?;
        number.ok_or_else(|| self.needs(name, wanted))
    }

    pub fn optional_number<T>(
        &mut self,
        name: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Reason>
    where
        T: FromStr + PartialOrd + Display,
    {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.parse(name, wanted, |text| {
            text.parse().ok().filter(|number| range.contains(number))
        })
    }

    pub fn flag(&mut self, name: &'static str) -> Result<Option<bool>, Reason> {
        self.choice(
            name,
            &[("true", true), ("false", false), ("1", true), ("0", false)],
        )
    }

    /// One of these names, in any letter case.
    pub fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, Reason> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        self.parse(name, format!("one of {}", names.join(", ")), |text| {
            let chosen = choices
                .iter()
                .find(|(choice, _)| choice.eq_ignore_ascii_case(text));
            chosen.map(|&(_, value)| value)
        })
    }

    /// The name of an entry on the blackboard, which must be given.
    pub fn key(&mut self, name: &'static str) -> Result<&'a str, Reason> {
        match self.take(name) {
            Some(Port::Key(key)) => Ok(key),
            _ => Err(self.needs(name, "a key of the blackboard in braces")),
        }
    }

    pub(super) fn finish(&self) -> Result<(), Reason> {
        self.given.first().map_or(Ok(()), |(port, _)| {
            Err(unknown(&format!("port of {}", self.id), port, &self.known))
        })
    }

    fn parse<T>(
        &mut self,
        name: &'static str,
        wanted: String,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Reason> {
        let parsed = self.take(name).map(|port| match port {
            Port::Text(text) => parse(text),
            Port::Key(_) => None,
        });
        parsed
            .map(|value| value.ok_or_else(|| self.needs(name, wanted)))
            .transpose()
    }

    fn needs(&self, name: &str, wanted: impl Display) -> Reason {
        format!("{} needs `{name}`, {wanted}", self.id).into()
    }
}

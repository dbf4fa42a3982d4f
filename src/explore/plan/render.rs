//! A plan as a table, and as a Mermaid chart.

use std::fmt::{self, Write};

use serde::Serialize;

use super::{Agents, Basis, Most, PhasePlan, Plan};
use crate::diagnostic::printable;

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// `21`, `3 to 9` or `2 or more`.
impl fmt::Display for Agents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max {
            Most::Bounded { count, .. } if count == self.min => write!(f, "{count}"),
            Most::Bounded { count, .. } => write!(f, "{} to {count}", self.min),
            Most::Unbounded { .. } => write!(f, "{} or more", self.min),
        }
    }
}

impl Agents {
    /// What the figures rest on.
    fn grounds(&self) -> String {
        let Self { min_basis, max_seen, .. } = *self;
        match self.max {
            Most::Unbounded { line, ref cause } => format!("no bound, line {line}: {}", printable(cause)),
            Most::Bounded { count, basis } => {
                let seen = if max_seen < count { format!(" ({max_seen} seen)") } else { String::new() };
                match basis == min_basis || self.min == 0 {
                    true => format!("{basis}{seen}"),
                    false => format!("least {min_basis}, most {basis}{seen}"),
                }
            }
        }
    }
}

impl PhasePlan {
    fn shown_title(&self) -> &str {
        self.title.as_deref().unwrap_or("(no phase)")
    }

    fn shown_models(&self) -> String {
        self.models.iter().map(|model| model.as_deref().unwrap_or("default")).collect::<Vec<_>>().join(", ")
    }
}

/// A table with a row for each phase, and one for the whole run.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |title: &str, models: &str, agents: &Agents| {
            [printable(title).into_owned(), agents.to_string(), printable(models).into_owned(), agents.grounds()]
        };
        let mut rows = vec![["Phase", "Agents", "Models", "Basis"].map(str::to_owned)];
        rows.extend(self.phases.iter().map(|phase| row(phase.shown_title(), &phase.shown_models(), &phase.agents)));
        rows.push(row("Total", "", &self.total));
        let [first, second, third] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max());
        let padded = |text: &str, width: Option<usize>| {
            text.to_owned() + " ".repeat(width.unwrap_or(0) - text.chars().count()).as_str()
        };
        let line = |[title, agents, models, basis]: &[String; 4]| {
            format!("{}  {}  {}  {basis}", padded(title, first), padded(agents, second), padded(models, third))
        };
        f.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl Plan {
    /// The flow from phase to phase, as the source of a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let mut chart = format!("flowchart TD\n    start([\"{}\"])\n", escaped(&self.name));
        for (index, phase) in self.phases.iter().enumerate() {
            let agents = format!("{} agent{}", phase.agents, if phase.agents.to_string() == "1" { "" } else { "s" });
            let models = phase.models.iter().any(Option::is_some).then(|| phase.shown_models());
            let lines = [phase.shown_title(), &agents].into_iter().chain(models.as_deref()).map(escaped);
            let _ = writeln!(chart, "    phase{index}[\"{}\"]", lines.collect::<Vec<_>>().join("<br/>"));
        }
        let _ = writeln!(chart, "    result([\"{} in all\"])", self.total);
        for &(from, to) in &self.flow {
            let node =
                |phase: Option<usize>, otherwise: &str| phase.map_or(otherwise.to_owned(), |it| format!("phase{it}"));
            let _ = writeln!(chart, "    {} --> {}", node(from, "start"), node(to, "result"));
        }
        chart
    }
}

/// Mermaid reads markup even between quotes, and takes any character as `#` and its number.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character.is_alphanumeric() || " .,-/()▸".contains(character) {
        true => character.to_string(),
        false => format!("#{};", u32::from(character)),
    };
    printable(text).chars().map(escape).collect()
}

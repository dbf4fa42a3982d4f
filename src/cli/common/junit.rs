//! Test results as JUnit XML.

use rhaiflow::diagnostic::printable;

pub struct Test<'a> {
    /// The group that a CI server shows it under.
    pub class: &'a str,
    pub name: &'a str,
    pub outcome: Outcome,
}

/// How a test ended, with the details.
pub enum Outcome {
    Passed,
    Failed(String),
    /// It could not be carried out.
    Error(String),
    Skipped(String),
}

impl Outcome {
    fn element(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Passed => None,
            Self::Failed(details) => Some(("failure", details)),
            Self::Error(details) => Some(("error", details)),
            Self::Skipped(details) => Some(("skipped", details)),
        }
    }
}

pub fn render(suite: &str, tests: &[Test]) -> String {
    let count = |wanted| tests.iter().filter(|test| test.outcome.element().is_some_and(|it| it.0 == wanted)).count();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        escape(suite),
        tests.len(),
        count("failure"),
        count("error"),
        count("skipped"),
    );
    for test in tests {
        xml += &format!("    <testcase classname=\"{}\" name=\"{}\"", escape(test.class), escape(test.name));
        xml += &match test.outcome.element() {
            None => "/>\n".to_owned(),
            Some((element, details)) => {
                let lines: Vec<String> = details.lines().map(escape).collect();
                let message = lines.first().map_or("", |line| line.trim());
                format!(">\n      <{element} message=\"{message}\">{}</{element}>\n    </testcase>\n", lines.join("\n"))
            }
        };
    }
    xml + "  </testsuite>\n</testsuites>\n"
}

/// XML has no way to write most control characters, or the two code points below.
fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

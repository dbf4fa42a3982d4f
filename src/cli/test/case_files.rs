//! Adding to the tests beside a script.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rhaiflow::cases::{Case, CaseFile};
use rhaiflow::explore::{Options, case_of_run, check_case};
use rhaiflow::journal::store::StoredRun;

use super::targets::shown;
use super::written::write_snapshot;
use crate::cli::check::files;
use crate::cli::common::output::say;
use crate::cli::exit::UsageError;

/// The file that new tests of `script` go to.
pub fn beside(script: &Path) -> PathBuf {
    script.with_extension("test.yaml")
}

/// What a test beside `script` calls it.
pub fn name_of(script: &Path) -> &Path {
    script.file_name().map_or(script, Path::new)
}

/// Adds the cases that `file` lacks, and says how many that were. What it holds stays as written, comments included.
pub fn add(file: &Path, cases: impl IntoIterator<Item = Case>) -> Result<usize, UsageError> {
    let failed = |cause: &dyn std::fmt::Display| UsageError::new(format!("cannot add to {}: {cause}", file.display()));
    let text = match fs::read_to_string(file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.map_err(|cause| failed(&cause))?),
    };
    let kept = text.as_deref().filter(|text| !text.trim().is_empty());
    let mut all = kept.map(CaseFile::parse).transpose().map_err(|cause| failed(&cause))?.unwrap_or_default();
    let known = all.cases.len();
    for mut case in cases {
        if all.cases.iter().any(|known| *known == Case { name: known.name.clone(), ..case.clone() }) {
            continue;
        }
        let name = case.name.clone();
        for number in 2.. {
            if all.cases.iter().all(|known| known.name != case.name) {
                break;
            }
            case.name = format!("{name} ({number})");
        }
        all.cases.push(case);
    }
    let new = CaseFile { cases: all.cases[known..].to_vec() };
    if new.cases.is_empty() {
        return Ok(0);
    }
    let yaml = new.to_yaml().map_err(|cause| failed(&cause))?;
    let whole = match kept {
        Some(kept) => appended(kept, &yaml).filter(|whole| CaseFile::parse(whole).is_ok_and(|read| read == all)),
        None => Some(yaml),
    };
    let whole = whole.ok_or_else(|| failed(&"its `cases` must be a list with a `- ` before each case"))?;
    if text.is_some() { files::replace(file, &whole) } else { fs::write(file, whole) }
        .map_err(|cause| failed(&cause))?;
    Ok(new.cases.len())
}

/// `kept` followed by the cases of `yaml`, with the indentation and the line ends of `kept`.
fn appended(kept: &str, yaml: &str) -> Option<String> {
    let indent_of = |text: &str| {
        text.lines()
            .find_map(|line| line.find('-').filter(|&at| line[..at].trim().is_empty() && !line.starts_with("---")))
    };
    let (indent, own_indent) = (" ".repeat(indent_of(kept)?), indent_of(yaml)?);
    let end = if kept.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = yaml.lines().skip(1).map(|line| match line.get(own_indent..).filter(|rest| !rest.is_empty()) {
        Some(rest) => format!("{indent}{rest}{end}"),
        None => end.to_owned(),
    });
    Some(format!("{kept}{}{}", if kept.ends_with('\n') { "" } else { end }, lines.collect::<String>()))
}

/// Makes a test of a stored run, with a snapshot of its prompts, and gives the file that it is in.
pub fn export(run: &StoredRun, paths: &[PathBuf], options: &Options) -> Result<PathBuf, UsageError> {
    let script = match paths {
        [] => run.summary()?.script.origin.filter(|origin| origin.is_file()),
        [path] => Some(path.clone()),
        _ => return Err(UsageError::new("--from-run takes at most one script")),
    };
    let script = script.ok_or_else(|| UsageError::new("the run's script is not where it was, so give its path"))?;
    let case = case_of_run(run, &script).map_err(UsageError::new)?;
    let trace = check_case(&case, options.children.clone()).map_err(UsageError::new)?.trace;
    let (file, snapshot) = (beside(&script), script.with_extension(format!("{}.snap", run.id())));
    let paths = (Some(name_of(&script).to_owned()), Some(name_of(&snapshot).to_owned()));
    if add(&file, [Case { workflow: paths.0, snapshot: paths.1, ..case }])? > 0 {
        let written = write_snapshot(&snapshot, None, &trace);
        written.map_err(|cause| UsageError::new(format!("cannot write {}: {cause}", snapshot.display())))?;
        say(format!("saved the run in {}, with its prompts in {}", shown(&file), shown(&snapshot)));
    }
    Ok(file)
}

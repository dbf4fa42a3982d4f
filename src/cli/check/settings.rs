//! The settings that hold in a folder.

use std::path::Path;
use std::sync::Arc;

use rhaiflow::catalog::{Catalog, Snapshot};
use rhaiflow::diagnostic::printable;
use rhaiflow::lint::Settings;
use rhaiflow::runtime::{ChildRef, Lookup, Workflow};

use crate::cli::config::Config;
use crate::cli::exit::UsageError;

/// They serve one check of the folder's scripts: saved workflows that change later are not read again.
pub fn settings_for(folder: &Path) -> Result<Settings, UsageError> {
    let config = Config::load(folder)?;
    let mut settings = Settings::default();
    for (id, level) in &config.lint {
        settings.set_level(id, level).map_err(|error| {
            let files: Vec<_> = config.files.iter().map(|file| file.display().to_string()).collect();
            UsageError::new(format!("{}: [lint]: {error}", printable(&files.join(" or "))))
        })?;
    }
    let folder = std::path::absolute(folder).map_err(UsageError::new)?;
    let saved = Snapshot::from(Catalog::new(&folder, dirs::home_dir()));
    settings.set_lookup(Arc::new(move |child: &ChildRef| match child {
        ChildRef::Name(_) => saved.find(child),
        // Where a run will be started is not known, so a relative path may start at any folder above the script.
        ChildRef::Path(path) => {
            let found = folder.ancestors().map(|start| start.join(path)).find(|path| path.is_file());
            Ok(Workflow::read(found.as_ref().unwrap_or(path))?)
        }
    }));
    Ok(settings)
}

//! The flags that say who answers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhaiflow::backend::Backend;
use rhaiflow::journal::store::Settings;
use rhaiflow::simulation::{Mock, Replies, Responder, Scripted, Simulator};
use serde::{Deserialize, Serialize};

use crate::cli::common::args::read_text;
use crate::cli::config::provider::ProviderFlags;
use crate::cli::exit::UsageError;

// A run stores these as its `Settings::backend`. Clap would take a doc comment for the command's description.
#[derive(clap::Args, Clone, Default, Serialize, Deserialize)]
#[command(next_help_heading = "Who answers")]
#[serde(rename_all = "camelCase", default)]
pub struct BackendFlags {
    #[command(flatten)]
    #[serde(flatten)]
    provider: ProviderFlags,
    /// Invent the replies from the schemas. With --replies, only those that the file leaves open
    #[arg(long, conflicts_with = "backend")]
    mock: bool,
    /// Take the replies from a file
    #[arg(long, value_name = "FILE", conflicts_with = "backend")]
    pub(super) replies: Option<PathBuf>,
    /// The seed of --mock [default: 0]
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    /// Let the delays of a simulated run take real time
    #[arg(long)]
    #[serde(skip)]
    pub real_time: bool,
}

impl BackendFlags {
    /// The back end that these flags choose, or else the one in `settings`, where the choice is then noted.
    pub fn build(&self, settings: &mut Settings) -> Result<Arc<dyn Backend>, UsageError> {
        let stored = Option::<Self>::deserialize(&settings.backend).map_err(UsageError::new)?.unwrap_or_default();
        let chooses_anew = self.is_simulated() || self.provider.names_a_backend();
        let mut chosen = if chooses_anew { self.clone() } else { stored.clone() };
        chosen.seed = self.seed.or(stored.seed);
        let backend = if chosen.is_simulated() {
            chosen.simulator()?
        } else {
            chosen.provider = self.provider.over(stored.provider);
            let nobody = || UsageError::new("nobody is there to answer: pass --backend NAME, --mock or --replies FILE");
            Arc::new(chosen.provider.open(Path::new("."))?.ok_or_else(nobody)?)
        };
        chosen.replies = chosen.replies.filter(|path| path != "-").and_then(|path| std::path::absolute(path).ok());
        settings.simulated = chosen.is_simulated();
        settings.backend = serde_json::to_value(chosen).map_err(UsageError::new)?;
        Ok(backend)
    }

    fn is_simulated(&self) -> bool {
        self.mock || self.replies.is_some()
    }

    fn simulator(&self) -> Result<Arc<dyn Backend>, UsageError> {
        let scripted = self.replies.as_deref().map(read_replies).transpose()?.map(|file| Scripted::new(file.replies));
        let mock = self.mock.then(|| Mock::new(self.seed.unwrap_or(0)));
        Ok(Arc::new(Simulator::new(Responder::or(scripted, mock))))
    }
}

fn read_replies(path: &Path) -> Result<Replies, UsageError> {
    Replies::parse(&read_text(path)?).map_err(|cause| UsageError::new(format!("{}: {cause}", path.display())))
}

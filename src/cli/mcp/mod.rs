//! `rhaiflow mcp`: workflows as tools for a model (clauses H1, H2 and H6).

mod inputs;
mod launcher;
mod outcome;
mod server;
mod task;

use std::sync::Arc;

use rhaiflow::journal::store::Settings;
use rmcp::ServiceExt;

use self::launcher::Launcher;
use self::server::Server;
use super::common::store::StoreFlag;
use super::exit::{Exit, UsageError};
use super::run::backend::BackendFlags;
use super::run::flags::{CapFlags, LimitFlags};
use super::run::{launch, signals};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow mcp --backend anthropic --max-total-tokens 5m")]
pub struct Args {
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    backend: BackendFlags,
    #[command(flatten)]
    caps: CapFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    /// `settings`, changed by the flags that were given.
    fn applied_to(&self, settings: Settings) -> Settings {
        self.caps.applied_to(Settings { limits: self.limits.applied_to(settings.limits), ..settings })
    }
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let is_disabled = std::env::var_os("CLAUDE_CODE_DISABLE_WORKFLOWS").is_some_and(|value| value == "1");
    let launcher = if is_disabled { None } else { Some(Arc::new(Launcher::new(args)?)) };
    let runtime = launch::runtime()?;
    let served = runtime.block_on(async {
        let interruption = signals::interruption().map_err(UsageError::new)?;
        let serve = async {
            let connection = Server(launcher.clone()).serve(rmcp::transport::stdio()).await;
            let connection = connection.map_err(|cause| UsageError::new(format!("no MCP client on stdin: {cause}")))?;
            connection.waiting().await.map(drop).map_err(UsageError::new)
        };
        let served = tokio::select! {
            served = serve => served,
            () = interruption => Ok(()),
        };
        if let Some(launcher) = launcher {
            launcher.stop_all().await;
        }
        served
    });
    // A read of stdin may still be waiting, and cannot be cancelled.
    runtime.shutdown_background();
    served.map(|()| Exit::Success)
}

//! Back ends that start programs or speak HTTP.
//!
//! A [`Provider`] is a [`Backend`](crate::backend::Backend) of one of five [`Kind`]s. The kinds only carry messages.
//! Retries, the cool-down, the stagger, worktrees, agent definitions, model names and hiding keys are shared by all.
//!
//! ```no_run
//! use rhaiflow::providers::{Host, Provider, Settings};
//!
//! let settings = Settings {
//!     base_url: Some("http://127.0.0.1:8080/v1".to_owned()),
//!     model: Some("qwen".to_owned()),
//!     ..Settings::default()
//! };
//! let backend = Provider::open("openai", settings, Host::current()?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod definitions;
mod engine;
mod fault;
mod host;
mod json;
mod lines;
mod link;
mod process;
mod programs;
mod provider;
mod secrets;
mod session;
mod settings;
mod stagger;
mod task;
mod throttle;
mod worktree;

pub use self::host::Host;
pub use self::provider::Provider;
pub use self::settings::{Cache, Feature, Kind, McpServer, Settings, SettingsError};
pub use self::worktree::{Removal, remove_worktree};

//! Back ends that start programs or speak HTTP.

mod settings;

pub use self::settings::{Cache, Feature, Kind, McpServer, Settings};

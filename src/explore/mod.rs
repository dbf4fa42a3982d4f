//! Searches a workflow for failures, and forecasts its size.

//! What a workflow says about itself.

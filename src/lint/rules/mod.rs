//! One rule a file. The doc comment of each is its entry in the manual.

mod async_for_each;
mod bad_option_value;
mod boolean_comparator;
mod endless_budget_loop;
mod failed_votes;
mod field_of_text;
mod garbled;
mod invalid_schema;
mod lost_in_result;
mod missing_await;
mod needless_barrier;
mod nested_workflow;
mod no_result;
mod null_in_prompt;
mod null_result;
mod object_in_log;
mod object_in_prompt;
mod optional_field;
mod outside_enum;
mod parallel_needs_functions;
mod phase_in_callback;
mod pipeline_needs_stages;
mod refusals;
mod sequential_agents;
mod shifted_index;
mod silent_slice;
mod stray_backtick;
mod too_many_items;
mod unbounded_fan_out;
mod undeclared_phase;
mod undefined_name;
mod unknown_field;
mod unknown_meta_key;
mod unknown_option;
mod unknown_workflow;
mod unsupported_feature;
mod unused_phase;
pub mod unused_suppression;

use super::Rule;

pub static ALL: &[Rule] = &[
    refusals::SOURCE_TEXT,
    refusals::META_FIRST,
    refusals::META_LITERAL,
    refusals::META_FIELDS,
    refusals::NO_IMPORT,
    refusals::NO_TYPESCRIPT,
    refusals::NONDETERMINISM,
    refusals::SYNTAX,
    parallel_needs_functions::RULE,
    pipeline_needs_stages::RULE,
    invalid_schema::RULE,
    too_many_items::RULE,
    stray_backtick::RULE,
    null_result::RULE,
    null_in_prompt::RULE,
    shifted_index::RULE,
    missing_await::RULE,
    async_for_each::RULE,
    boolean_comparator::RULE,
    object_in_prompt::RULE,
    unknown_field::RULE,
    optional_field::RULE,
    outside_enum::RULE,
    field_of_text::RULE,
    undefined_name::RULE,
    unknown_option::RULE,
    bad_option_value::RULE,
    unknown_meta_key::RULE,
    object_in_log::RULE,
    endless_budget_loop::RULE,
    phase_in_callback::RULE,
    undeclared_phase::RULE,
    lost_in_result::RULE,
    unsupported_feature::RULE,
    unknown_workflow::RULE,
    nested_workflow::RULE,
    unused_suppression::RULE,
    needless_barrier::RULE,
    sequential_agents::RULE,
    unbounded_fan_out::RULE,
    silent_slice::RULE,
    failed_votes::RULE,
    unused_phase::RULE,
    no_result::RULE,
];

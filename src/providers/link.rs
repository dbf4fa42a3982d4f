//! How an agent at work tells of its progress and usage.

use std::sync::Arc;
use std::time::Duration;

use super::stagger::Ticket;
use super::throttle::Throttle;
use crate::backend::{Progress, Reporter, Usage};

/// An agent's line to the run and to the other agents of its provider.
pub(super) struct Link {
    pub(super) reporter: Reporter,
    pub(super) throttle: Arc<Throttle>,
    pub(super) ticket: Option<Ticket>,
}

impl Link {
    pub(super) fn alive(&self) {
        self.reporter.report(Progress::Alive);
    }

    /// The model has begun to respond, so the provider has room and has cached the prompt's prefix.
    pub(super) fn responded(&self) {
        self.throttle.widen();
        self.ticket.iter().for_each(Ticket::warm);
    }

    /// The provider has turned a program away, which will try again by itself after `pause`.
    pub(super) fn turned_away(&self, pause: Duration) {
        self.throttle.cool_down(pause);
    }

    pub(super) fn said(&self, text: &str) {
        if !text.is_empty() {
            self.reporter.report(Progress::Text { text: text.to_owned() });
        }
    }

    pub(super) fn used(&self, usage: Usage) {
        if usage != Usage::default() {
            self.reporter.report(Progress::Usage(usage));
        }
    }

    /// Reports what a running total has gained over what was `counted` of it before.
    pub(super) fn used_in_all(&self, total: Usage, counted: &mut Usage) {
        let gain = Usage {
            input_tokens: total.input_tokens.saturating_sub(counted.input_tokens),
            output_tokens: total.output_tokens.saturating_sub(counted.output_tokens),
            cache_read_tokens: total.cache_read_tokens.saturating_sub(counted.cache_read_tokens),
            cache_write_tokens: total.cache_write_tokens.saturating_sub(counted.cache_write_tokens),
            cost_usd: total.cost_usd.map(|cost| cost - counted.cost_usd.unwrap_or(0.0)).filter(|gain| *gain > 0.0),
            tool_uses: 0,
        };
        *counted += gain;
        self.used(gain);
    }
}

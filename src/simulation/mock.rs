//! Invented replies.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::invent::{Inventor, MAX_VALUES};
use super::{Reply, Responder, Steer};
use crate::backend::{AgentRequest, Schema};

/// Invents a reply to any call: text, or a value that satisfies its schema. The seed and the prompt decide which.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mock {
    seed: u64,
}

impl Mock {
    /// A mock with this seed.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }

    /// The reply to `request`, with a cost and a delay, and with `steer` deciding what it cares to.
    pub fn steered_reply(&self, request: &AgentRequest, steer: &mut dyn Steer) -> Reply {
        let mut random = Rng::with_seed(FxBuildHasher.hash_one((self.seed, &request.prompt)));
        let cost =
            Reply { tokens: Some(random.u64(200..2000)), delay_ms: Some(random.u64(2000..30_000)), ..Reply::default() };
        match &request.schema {
            Some(schema) => Reply { value: Some(satisfy(schema, &mut random, steer)), ..cost },
            None => {
                Reply { text: Some(format!("Invented reply {} to: {}", random.u32(1..1000), request.label)), ..cost }
            }
        }
    }
}

impl Responder for Mock {
    fn reply(&mut self, request: &AgentRequest) -> Option<Reply> {
        Some(self.steered_reply(request, &mut ()))
    }
}

/// Keywords such as `not`, `if` and `oneOf` are met by trying again, with ever more left to chance. If no try
/// satisfies the schema, what is submitted is rejected like any invalid value.
fn satisfy(schema: &Schema, random: &mut Rng, steer: &mut dyn Steer) -> Value {
    const STEERED_TRIES: u32 = 4;
    const TRIES: u32 = 64;
    let mut work = 0;
    for tries in 0.. {
        let steer: &mut dyn Steer = if tries < STEERED_TRIES { steer } else { &mut () };
        let (value, size) = Inventor::new(schema.json(), random, steer, tries > STEERED_TRIES).invent();
        work += size;
        // The last try shows what is wrong with it, unless it is too large for a report to keep.
        if schema.is_satisfied_by(&value) || tries == TRIES {
            return value;
        } else if work > MAX_VALUES * 2 {
            break;
        }
    }
    Value::Null
}

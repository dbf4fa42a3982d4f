//! Anthropic's Messages API.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::{Map, Value, json};

use super::http::{describe, secret_header};
use super::tools::{Call, Outcome, Tool};
use super::{Address, Prompt, Reader, Response, Wire};
use crate::backend::Usage;
use crate::providers::fault::Fault;
use crate::providers::json::Fields;
use crate::providers::link::Link;
use crate::providers::{Cache, Settings};

pub(super) const ADDRESS: Address = Address {
    base_url: "https://api.anthropic.com",
    base_url_variable: "ANTHROPIC_BASE_URL",
    key_variable: "ANTHROPIC_API_KEY",
    path: "/v1/messages",
};

pub(super) struct Messages {
    max_tokens: u32,
    cache_control: Option<Value>,
}

impl Messages {
    pub(super) fn new(settings: &Settings) -> Self {
        let cache_control = match settings.cache.unwrap_or_default() {
            Cache::Off => None,
            Cache::FiveMinutes => Some(json!({ "type": "ephemeral" })),
            Cache::OneHour => Some(json!({ "type": "ephemeral", "ttl": "1h" })),
        };
        Self { max_tokens: settings.max_tokens.map_or(32_000, NonZeroU32::get), cache_control }
    }
}

impl Wire for Messages {
    fn headers(&self, key: Option<&str>) -> Option<HeaderMap> {
        let mut headers = HeaderMap::new();
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        if let Some(key) = key {
            headers.insert("x-api-key", secret_header(key)?);
        }
        Some(headers)
    }

    fn request(&self, prompt: &Prompt) -> Value {
        let mut request = json!({
            "model": prompt.model,
            "max_tokens": self.max_tokens,
            "stream": true,
            "system": [{ "type": "text", "text": prompt.system }],
            "messages": prompt.messages,
        });
        if !prompt.tools.is_empty() {
            let tool = |Tool { name, description, schema }: &Tool| -> Value {
                json!({ "name": name, "description": description, "input_schema": schema })
            };
            request["tools"] = prompt.tools.iter().map(tool).collect();
        }
        if let Some(effort) = prompt.effort {
            request["output_config"] = json!({ "effort": effort });
        }
        // The first mark ends the prefix that agents share. The second serves this agent's next request.
        if let Some(mark) = &self.cache_control {
            request["system"][0]["cache_control"] = mark.clone();
            let blocks = request["messages"][prompt.messages.len() - 1]["content"].as_array_mut();
            if let Some(last) = blocks.and_then(|blocks| blocks.last_mut()) {
                last["cache_control"] = mark.clone();
            }
        }
        request
    }

    fn user_message(&self, text: &str) -> Value {
        json!({ "role": "user", "content": [{ "type": "text", "text": text }] })
    }

    fn tool_messages(&self, outcomes: Vec<Outcome>) -> Vec<Value> {
        let block = |Outcome { id, result }| {
            let (Ok(content) | Err(content)) = &result;
            json!({ "type": "tool_result", "tool_use_id": id, "content": content, "is_error": result.is_err() })
        };
        vec![json!({ "role": "user", "content": outcomes.into_iter().map(block).collect::<Value>() })]
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<Stream>::default()
    }
}

/// Takes over the counts that `usage` has. Each is a total for the response so far.
pub(in crate::providers) fn read_usage(usage: &Value, total: &mut Usage) {
    let counts = [
        ("input_tokens", &mut total.input_tokens),
        ("output_tokens", &mut total.output_tokens),
        ("cache_read_input_tokens", &mut total.cache_read_tokens),
        ("cache_creation_input_tokens", &mut total.cache_write_tokens),
    ];
    for (name, count) in counts {
        *count = usage[name].as_u64().unwrap_or(*count);
    }
}

#[derive(Default)]
struct Stream {
    /// Thinking goes back to the API as it came, so blocks are kept whole.
    blocks: BTreeMap<u64, Map<String, Value>>,
    stop_reason: Option<String>,
    total: Usage,
    counted: Usage,
}

impl Stream {
    fn append(&mut self, index: u64, delta: &Value) {
        let Some(block) = self.blocks.get_mut(&index) else { return };
        for field in ["text", "partial_json", "thinking", "signature"] {
            match (delta[field].as_str(), block.get_mut(field)) {
                (Some(more), Some(Value::String(text))) => text.push_str(more),
                (Some(more), _) => drop(block.insert(field.to_owned(), more.into())),
                (None, _) => {}
            }
        }
    }
}

impl Reader for Stream {
    fn read(&mut self, event: &Value, link: &Link) -> Result<bool, Fault> {
        match event["type"].text() {
            "message_start" => read_usage(&event["message"]["usage"], &mut self.total),
            "content_block_start" => {
                self.blocks
                    .insert(event["index"].count(), event["content_block"].as_object().cloned().unwrap_or_default());
            }
            "content_block_delta" => self.append(event["index"].count(), &event["delta"]),
            "message_delta" => {
                read_usage(&event["usage"], &mut self.total);
                self.stop_reason =
                    event["delta"]["stop_reason"].as_str().map(str::to_owned).or(self.stop_reason.take());
            }
            "message_stop" => return Ok(true),
            "error" => {
                let status = match event["error"]["type"].text() {
                    "invalid_request_error" | "not_found_error" | "request_too_large" => 400,
                    "authentication_error" | "permission_error" | "billing_error" => 401,
                    "rate_limit_error" | "overloaded_error" => 429,
                    _ => 500,
                };
                return Err(Fault::of_status(status, describe(event).unwrap_or_else(|| event.to_string())));
            }
            _ => {}
        }
        link.used_in_all(self.total, &mut self.counted);
        Ok(false)
    }

    fn finish(self: Box<Self>) -> Result<Response, Fault> {
        match self.stop_reason.as_deref() {
            Some("end_turn" | "tool_use" | "stop_sequence") => {}
            Some("max_tokens" | "model_context_window_exceeded") => return Err(Fault::cut_off()),
            Some("refusal") => return Err(Fault::fatal("the model refused")),
            Some(reason) => return Err(Fault::fatal(format!("the model stopped early, with the reason {reason}"))),
            None => return Err(Fault::passing("the stream ended before the response did")),
        }
        let (mut text, mut calls, mut content) = (String::new(), Vec::new(), Vec::new());
        for mut block in self.blocks.into_values() {
            let arguments = block.shift_remove("partial_json").filter(|arguments| arguments != "");
            let mut block = Value::Object(block);
            if block["type"] == "tool_use" {
                let arguments = arguments.map_or_else(|| block["input"].to_string(), |json| json.text().to_owned());
                let call = Call::new(block["id"].text(), block["name"].text(), &arguments);
                block["input"] = call.repeatable_input();
                calls.push(call);
            } else if block["type"] == "text" {
                text.push_str(block["text"].text());
                // The API writes blank blocks, but does not take them back.
                if block["text"].text().trim().is_empty() {
                    continue;
                }
            }
            content.push(block);
        }
        let message = (!content.is_empty()).then(|| json!({ "role": "assistant", "content": content }));
        Ok(Response { text, calls, message })
    }
}

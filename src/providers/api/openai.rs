//! OpenAI's Chat Completions API, and the servers that imitate it.

use std::num::NonZeroU32;

use reqwest::header::{AUTHORIZATION, HeaderMap};
use serde_json::{Value, json};

use super::http::{describe, secret_header};
use super::tools::{Call, Outcome, Tool};
use super::{Address, Prompt, Reader, Response, Submission, Wire};
use crate::backend::Usage;
use crate::providers::Settings;
use crate::providers::fault::Fault;
use crate::providers::json::Fields;
use crate::providers::link::Link;
use crate::providers::task::SUBMIT;

pub(super) const ADDRESS: Address = Address {
    base_url: "https://api.openai.com/v1",
    base_url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
    path: "/chat/completions",
};

pub(super) struct ChatCompletions {
    max_tokens: Option<NonZeroU32>,
}

impl ChatCompletions {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { max_tokens: settings.max_tokens }
    }
}

impl Wire for ChatCompletions {
    fn headers(&self, key: Option<&str>) -> Option<HeaderMap> {
        key.into_iter().map(|key| Some((AUTHORIZATION, secret_header(&format!("Bearer {key}"))?))).collect()
    }

    fn request(&self, prompt: &Prompt) -> Value {
        let system = json!({ "role": "system", "content": prompt.system });
        let function = |tool: &Tool| {
            let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.schema });
            json!({ "type": "function", "function": function })
        };
        // Not every server can be told which tool to call, but all can be left no other.
        let submit = prompt.tools.iter().find(|tool| tool.name == SUBMIT);
        let (tools, format): (Vec<Value>, _) = match prompt.submission {
            Submission::Tool => (prompt.tools.iter().map(function).collect(), None),
            Submission::ToolNow => (submit.into_iter().map(function).collect(), None),
            Submission::Format => (Vec::new(), submit.map(|tool| json!({ "name": SUBMIT, "schema": tool.schema }))),
        };
        let fields = [
            ("model", json!(prompt.model)),
            ("stream", true.into()),
            ("stream_options", json!({ "include_usage": true })),
            ("max_completion_tokens", json!(self.max_tokens)),
            ("reasoning_effort", json!(prompt.effort)),
            ("messages", [system].into_iter().chain(prompt.messages.iter().cloned()).collect()),
            ("tools", (!tools.is_empty()).then_some(tools).into()),
            ("tool_choice", (prompt.submission == Submission::ToolNow).then_some("required").into()),
            ("response_format", format.map(|format| json!({ "type": "json_schema", "json_schema": format })).into()),
        ];
        fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }

    fn user_message(&self, text: &str) -> Value {
        json!({ "role": "user", "content": text })
    }

    fn tool_messages(&self, outcomes: Vec<Outcome>) -> Vec<Value> {
        let message = |Outcome { id, result }| {
            let content = result.unwrap_or_else(|error| format!("Error: {error}"));
            json!({ "role": "tool", "tool_call_id": id, "content": content })
        };
        outcomes.into_iter().map(message).collect()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<Stream>::default()
    }

    /// llama.cpp drops the tools in silence if a model's template has no place for them, but holds any model to a
    /// format.
    fn reminder(&self, server: &str) -> Submission {
        if server == "llama.cpp" { Submission::Format } else { Submission::ToolNow }
    }
}

#[derive(Default)]
struct Stream {
    text: String,
    refusal: String,
    /// Some servers want a model's reasoning back along with its tool calls.
    reasoning: String,
    calls: Vec<PartialCall>,
    finish_reason: String,
    counted: Usage,
}

#[derive(Default)]
struct PartialCall {
    index: u64,
    id: String,
    name: String,
    arguments: String,
}

impl Stream {
    fn append_call(&mut self, delta: &Value) {
        let (index, id, function) = (delta["index"].count(), delta["id"].text(), &delta["function"]);
        // Some servers give every call the same index, and only a new id tells them apart.
        let known = self.calls.iter().rposition(|call| call.index == index && (id.is_empty() || call.id == id));
        let position = known.unwrap_or_else(|| {
            self.calls.push(PartialCall { index, id: id.to_owned(), ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[position];
        if call.name != function["name"].text() {
            call.name.push_str(function["name"].text());
        }
        match &function["arguments"] {
            whole @ Value::Object(_) => call.arguments = whole.to_string(),
            part => call.arguments.push_str(part.text()),
        }
    }
}

/// Its prompt tokens include the cached ones. Only gateways give a cost.
fn usage(usage: &Value) -> Usage {
    let details = &usage["prompt_tokens_details"];
    let (read, written) = (details["cached_tokens"].count(), details["cache_write_tokens"].count());
    Usage {
        input_tokens: usage["prompt_tokens"].count().saturating_sub(read).saturating_sub(written),
        cache_read_tokens: read,
        cache_write_tokens: written,
        cost_usd: usage["cost"].as_f64(),
        ..Usage::output(usage["completion_tokens"].count())
    }
}

impl Reader for Stream {
    fn read(&mut self, event: &Value, link: &Link) -> Result<bool, Fault> {
        link.used_in_all(usage(&event["usage"]), &mut self.counted);
        let error = &event["error"];
        if !error.is_null() {
            let status = match (error["code"].as_u64().and_then(|code| code.try_into().ok()), error["type"].text()) {
                (Some(status), _) => status,
                (_, "invalid_request_error" | "insufficient_quota") => 400,
                _ if error["code"] == "rate_limit_exceeded" => 429,
                _ => 500,
            };
            return Err(Fault::of_status(status, describe(event).unwrap_or_else(|| error.to_string())));
        }
        let choice = &event["choices"][0];
        self.text.push_str(choice["delta"]["content"].text());
        self.refusal.push_str(choice["delta"]["refusal"].text());
        self.reasoning.push_str(choice["delta"]["reasoning_content"].text());
        choice["delta"]["tool_calls"].items().iter().for_each(|delta| self.append_call(delta));
        if self.finish_reason.is_empty() {
            self.finish_reason = choice["finish_reason"].text().to_owned();
        }
        // The usage comes after the finish reason, so only the end of the stream ends the response.
        Ok(false)
    }

    fn finish(self: Box<Self>) -> Result<Response, Fault> {
        match self.finish_reason.as_str() {
            "" => return Err(Fault::passing("the stream ended before the response did")),
            "length" => return Err(Fault::cut_off()),
            "content_filter" => return Err(Fault::fatal("a content filter withheld the answer")),
            _ if !self.refusal.is_empty() => return Err(Fault::fatal(format!("the model refused: {}", self.refusal))),
            "stop" | "tool_calls" | "eos" | "eos_token" | "end_turn" => {}
            reason => return Err(Fault::passing(format!("the model stopped early, with the reason {reason}"))),
        }
        let complete = |call: &PartialCall| {
            let id = if call.id.is_empty() { format!("call_{:08x}", fastrand::u32(..)) } else { call.id.clone() };
            Call::new(&id, &call.name, &call.arguments)
        };
        let calls: Vec<Call> = self.calls.iter().map(complete).collect();
        let mut message = json!({ "role": "assistant", "content": self.text });
        if !calls.is_empty() {
            let repeat = |call: &Call| {
                let function = json!({ "name": call.name, "arguments": call.repeatable_input().to_string() });
                json!({ "id": call.id, "type": "function", "function": function })
            };
            message["tool_calls"] = calls.iter().map(repeat).collect();
            if !self.reasoning.is_empty() {
                message["reasoning_content"] = self.reasoning.into();
            }
        }
        Ok(Response { text: self.text, calls, message: Some(message) })
    }
}

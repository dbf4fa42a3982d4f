//! Posting a request, and reading server-sent events.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, SERVER};
use reqwest::{Client, Response, Url, redirect};
use serde_json::Value;

use crate::providers::SettingsError;
use crate::providers::fault::{Fault, Severity};
use crate::providers::json::{Fields, parse_json};
use crate::providers::lines::{Lines, MOST_BYTES};
use crate::providers::link::Link;

/// As much of an error's body as is worth reading.
const LONGEST_ERROR: usize = 64 << 10;

pub(super) struct Endpoint {
    client: Client,
    url: Url,
    /// What to do about a key that is refused.
    key_hint: String,
}

impl Endpoint {
    pub(super) fn new(base_url: &str, path: &str, headers: HeaderMap, key_hint: String) -> Result<Self, SettingsError> {
        // The URL is not quoted, as it may hold a password.
        let url = Url::parse(base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or_else(|| SettingsError("the base URL must begin with http:// or https://".to_owned()))?;
        // People write a base URL with or without its `/v1`.
        let path = match (url.path().trim_end_matches('/'), path.strip_prefix("/v1")) {
            ("", None) => format!("/v1{path}"),
            (base, Some(rest)) if base.ends_with("/v1") => format!("{base}{rest}"),
            (base, _) => format!("{base}{path}"),
        };
        url.set_path(&path);

        // It fails if the embedder has installed a provider, which serves as well.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but needs no large C library built")]
        let ring = rustls::crypto::ring::default_provider();
        drop(ring.install_default());
        let mut client = Client::builder()
            .user_agent(concat!("rhaiflow/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .connect_timeout(Duration::from_secs(20))
            // A redirect would take the key along.
            .redirect(redirect::Policy::none());
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
            client = client.no_proxy();
            if url.scheme() == "http" {
                // Loading the system's certificates takes longer than all the rest of starting.
                client = client.tls_certs_only([]);
            }
        }
        let client =
            client.build().map_err(|cause| SettingsError(format!("cannot set up HTTP: {}", explain(cause))))?;
        Ok(Self { client, url, key_hint })
    }

    pub(super) async fn post(&self, request: &Value) -> Result<Events, Fault> {
        let origin = self.url.origin().ascii_serialization();
        let sent = self.client.post(self.url.clone()).json(request).send().await;
        let response = sent.map_err(|cause| Fault::passing(format!("cannot reach {origin}: {}", explain(cause))))?;
        let status = response.status();
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        if status.is_success() && !kind.contains("json") && !kind.contains("html") {
            return Ok(Events { response, lines: Lines::default(), data: String::new(), bytes: 0, has_ended: false });
        }
        let retry_after = retry_after(response.headers());
        let body = error_body(response).await;
        let said = parse_json(&body).ok().and_then(|body| describe(&body)).unwrap_or(body);
        let mut fault = match status.as_u16() {
            200..=299 => Fault::fatal(format!("{origin} answered with no stream of events: {said}")),
            300..=399 => {
                Fault::blocking(format!("{origin} redirects ({status}), so the base URL is not that of the API"))
            }
            401 => Fault::blocking(format!("HTTP 401 ({}): {said}", self.key_hint)),
            code => Fault::of_status(code, format!("HTTP {code}: {said}")),
        };
        fault.retry_after = retry_after.filter(|_| matches!(fault.severity, Severity::Crowded | Severity::Passing));
        Err(fault)
    }
}

/// A header whose value is not to be shown.
pub(super) fn secret_header(value: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::from_str(value).ok()?;
    header.set_sensitive(true);
    Some(header)
}

/// The message of an error object, with its codes.
pub(super) fn describe(body: &Value) -> Option<String> {
    let error = body.get("error").unwrap_or(body);
    let message = error.as_str().or(error["message"].as_str())?;
    let codes = [&error["type"], &error["code"], &error["details"]["error_code"]].map(Fields::text);
    let mut codes: Vec<&str> = codes.into_iter().filter(|code| !code.is_empty()).collect();
    codes.dedup();
    Some(if codes.is_empty() { message.to_owned() } else { format!("{message} ({})", codes.join(", ")) })
}

/// The innermost cause, which is the one that says something.
fn explain(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

async fn error_body(mut response: Response) -> String {
    let mut body = Vec::new();
    while body.len() < LONGEST_ERROR
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&body).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let number = |name: &str| header(name)?.parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::parse(header("retry-after")?).ok()?;
        Some(date.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    let seconds =
        number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after")).or_else(until_date)?;
    Duration::try_from_secs_f64(seconds).ok()
}

pub(super) struct Events {
    response: Response,
    lines: Lines,
    /// The data of the event under way.
    data: String,
    bytes: usize,
    has_ended: bool,
}

impl Events {
    /// What the server calls itself.
    pub(super) fn server(&self) -> &str {
        self.response.headers().get(SERVER).and_then(|name| name.to_str().ok()).unwrap_or_default()
    }

    /// The data of the next event. `None` at the end of the stream, or at `[DONE]`.
    pub(super) async fn next(&mut self, link: &Link) -> Result<Option<Value>, Fault> {
        loop {
            while let Some(line) = self.lines.pop() {
                if let Some(data) = line.strip_prefix("data:") {
                    self.data.extend([data, "\n"]);
                } else if line.is_empty() {
                    let broken = |cause| Fault::passing(format!("the stream holds an event that is no JSON: {cause}"));
                    match std::mem::take(&mut self.data).trim() {
                        "" => {}
                        "[DONE]" => return Ok(None),
                        data => return parse_json(data).map(Some).map_err(broken),
                    }
                }
            }
            if self.has_ended {
                return Ok(None);
            }
            let chunk = self.response.chunk().await;
            let chunk = chunk.map_err(|cause| Fault::passing(format!("the stream broke: {}", explain(cause))))?;
            self.has_ended = chunk.is_none();
            let chunk = chunk.as_deref().unwrap_or(b"\n\n");
            self.bytes += chunk.len();
            if self.bytes > MOST_BYTES {
                return Err(Fault::fatal(format!("the response is longer than {} MiB", MOST_BYTES >> 20)));
            }
            self.lines.push(chunk)?;
            link.alive();
        }
    }
}

//! What is on the screen after some events and keys.

use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode::{self, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Up};
use ratatui::crossterm::event::{KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Color;
use rhaiflow::backend::AgentId;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::cli::run::panel::view::{Order, Role, View};

struct Scene(View);

impl Scene {
    fn new(role: Role, has_color: bool) -> Self {
        let phases = ["Find", "Judge", "Report"].map(|title| json!({ "title": title }));
        let meta = json!({ "name": "audit", "description": "Audit each module", "phases": phases });
        let mut scene = Self(View::new(role, has_color));
        scene.at(0, json!({ "type": "runStarted", "version": 1, "runId": "wf_5c20e7d1-a93", "meta": meta }));
        scene
    }

    /// A run with an agent in each state.
    fn busy(role: Role, has_color: bool) -> Self {
        let mut scene = Self::new(role, has_color);
        let call = |label: &str, phase: &str, end: Value| {
            let prompt = format!("Read {label} and list what could go wrong for a user.\n\tBe brief.");
            let mut call = json!({ "label": label, "phase": phase, "model": "sonnet", "prompt": prompt });
            call.as_object_mut().unwrap().extend(end.as_object().cloned().unwrap_or_default());
            call
        };
        let usage = json!({ "inputTokens": 11_000, "outputTokens": 1400 });
        let ends = [
            ("cache", json!({ "outcome": "ok", "cached": true, "usage": usage })),
            (
                "auth",
                json!({ "outcome": "ok", "usage": usage, "startedMs": 0, "endedMs": 9000, "result": { "bugs": 2 } }),
            ),
            ("billing", json!({ "outcome": "failed", "startedMs": 0, "endedMs": 4000, "reason": "overloaded" })),
        ];
        for (agent, (label, end)) in ends.into_iter().enumerate() {
            scene.at(0, json!({ "type": "agentCalled", "agent": agent, "call": call(label, "Find", Value::Null) }));
            scene.at(9, json!({ "type": "agentEnded", "agent": agent, "call": call(label, "Find", end) }));
        }
        for (label, agent) in
            ["tokens", "認証モジュールの入力検証を詳しく調べる", "retries", "export"].into_iter().zip(3..)
        {
            scene.at(9, json!({ "type": "agentCalled", "agent": agent, "call": call(label, "Judge", Value::Null) }));
        }
        for agent in 3..6 {
            scene.at(10, json!({ "type": "agentStarted", "agent": agent, "attempt": 1 }));
        }
        scene.at(11, json!({ "type": "log", "message": "2 findings to judge" }));
        scene.at(12, json!({ "type": "notice", "message": "billing: overloaded" }));
        for progress in [
            json!({ "kind": "toolStarted", "id": "1", "name": "Grep", "input": { "pattern": "token" } }),
            json!({ "kind": "toolFinished", "id": "1", "output": "auth.rs:7\nauth.rs:9", "isError": false }),
            json!({ "kind": "usage", "inputTokens": 800, "outputTokens": 50 }),
            json!({ "kind": "toolStarted", "id": "2", "name": "Read", "input": { "path": "auth.rs" } }),
        ] {
            scene.at(60, json!({ "type": "agentProgress", "agent": 3, "progress": progress }));
        }
        scene.at(65, json!({ "type": "agentStarted", "agent": 5, "attempt": 2, "reason": "restarted by the user" }));
        scene
    }

    fn at(&mut self, second: u64, mut event: Value) {
        event["atMs"] = (second * 1000).into();
        self.0.apply(serde_json::from_value(event).unwrap());
    }

    /// The order that the last key gives.
    fn press(&mut self, keys: &[KeyCode]) -> Option<Order> {
        keys.iter().fold(None, |_, &key| self.0.press(key.into()))
    }

    fn cells(&mut self, width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.0.draw(&mut buffer, 65_000);
        buffer
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            while let Some(cell) = cells.get(line.width()) {
                line.push_str(cell.symbol());
            }
            format!("|{}", line.trim_end())
        };
        self.cells(width, height).content.chunks(width.into()).map(line).collect::<Vec<_>>().join("\n")
    }
}

#[test]
fn the_log_stands_above_the_tree() {
    assert_snapshot!(Scene::busy(Role::Driver, true).screen(80, 16));
}

#[test]
fn a_narrow_window_drops_columns() {
    let mut scene = Scene::busy(Role::Driver, true);
    scene.press(&[Down, Enter, Down, Down]);
    assert_snapshot!(scene.screen(40, 12));
}

#[test]
fn an_agent_opens_to_its_prompt_tools_and_result() {
    let mut scene = Scene::busy(Role::Driver, true);
    scene.press(&[Down, Down, Down, Enter]);
    let done = scene.screen(50, 18);
    scene.press(&[Esc, Down, Down, Down, Enter]);
    assert_snapshot!(format!("{done}\n\n{}", scene.screen(70, 17)));
}

#[test]
fn keys_give_orders_for_what_is_selected() {
    let mut scene = Scene::busy(Role::Driver, true);
    assert_eq!(scene.press(&[Char('p')]), Some(Order::Pause));
    scene.at(65, json!({ "type": "paused" }));
    assert_eq!(scene.press(&[Char('p')]), Some(Order::Unpause));
    assert_eq!(scene.press(&[Down, Down, Char('x')]), None, "it has ended");
    assert_eq!(scene.press(&[Char('y')]), None, "and that did not ask to stop the run");
    assert_eq!(scene.press(&[End, Up, Char('r')]), None, "it is queued");
    assert_eq!(scene.press(&[Char('x')]), Some(Order::Skip(AgentId(6))));
    assert_eq!(scene.press(&[Up, Enter, Char('r')]), Some(Order::Restart(AgentId(5))));
    assert_eq!(scene.press(&[Char('s'), Char('u')]), Some(Order::Save { user: true, replace: false }));
    scene.0.ask_to_replace(false, "audit.js".as_ref());
    assert_eq!(scene.press(&[Char('y')]), Some(Order::Save { user: false, replace: true }));
    assert_eq!(scene.press(&[Esc, Esc, Char('x'), Char('x')]), None, "only y confirms");
    assert_eq!(scene.press(&[Char('x'), Char('y')]), Some(Order::Stop));
}

#[test]
fn a_watcher_cannot_steer() {
    let mut scene = Scene::busy(Role::Watcher, true);
    assert_eq!(scene.press(&[Char('x'), Char('y')]), None);
    assert_eq!(scene.press(&[End, Up, Up, Char('r')]), None);
    assert_eq!(scene.press(&[Char('p')]), None);
    assert_eq!(scene.0.press(KeyEvent::new(Char('c'), KeyModifiers::CONTROL)), Some(Order::Leave));
}

#[test]
fn the_selection_stays_on_its_agent_as_rows_are_added() {
    let mut scene = Scene::busy(Role::Driver, true);
    scene.press(&[End, Up]);
    scene.at(65, json!({ "type": "agentCalled", "agent": 7, "call": { "label": "late", "phase": "Find" } }));
    assert_eq!(scene.press(&[Char('x')]), Some(Order::Skip(AgentId(6))));
}

#[test]
fn among_1000_agents_it_follows_the_work() {
    let mut scene = Scene::new(Role::Driver, true);
    for agent in 0..1000 {
        let call = json!({ "label": format!("file {agent}"), "phase": "Find" });
        scene.at(0, json!({ "type": "agentCalled", "agent": agent, "call": call }));
        if agent < 700 {
            let call = json!({ "label": call["label"], "outcome": "ok" });
            scene.at(1, json!({ "type": "agentEnded", "agent": agent, "call": call }));
        } else if agent < 703 {
            scene.at(60, json!({ "type": "agentStarted", "agent": agent, "attempt": 1 }));
        }
    }
    assert_snapshot!(scene.screen(70, 11));
    assert_eq!(scene.press(&[Down, Down, Down, Char('r')]), Some(Order::Restart(AgentId(700))));
}

#[test]
fn escape_sequences_are_shown_as_text() {
    let (mut scene, text) = (Scene::new(Role::Driver, true), "\u{1b}[2J\u{9b}\r!");
    let call = json!({ "label": text, "phase": text, "prompt": text, "outcome": "ok", "result": text });
    scene.at(0, json!({ "type": "agentCalled", "agent": 0, "call": call }));
    scene.at(1, json!({ "type": "agentEnded", "agent": 0, "call": call }));
    scene.at(1, json!({ "type": "log", "message": text }));
    let shown = r"\u{1b}[2J\u{9b}\r!";
    assert_eq!(scene.screen(80, 12).matches(shown).count(), 3, "the log, the phase and the label");
    scene.press(&[End, Enter]);
    assert_eq!(scene.screen(80, 12).matches(shown).count(), 3, "the label, the prompt and the result");
}

#[test]
fn colour_can_be_turned_off() {
    let is_coloured = |has_color| {
        Scene::busy(Role::Driver, has_color).cells(80, 16).content.iter().any(|cell| cell.fg != Color::Reset)
    };
    assert_eq!((is_coloured(true), is_coloured(false)), (true, false));
}

#[test]
fn any_keys_in_any_window_draw_a_screen() {
    let keys = [Up, Down, Down, Left, Right, Enter, Esc, Home, End, PageUp, PageDown, Char('s'), Char('x')];
    let mut random = fastrand::Rng::with_seed(1);
    for mut scene in [Scene::busy(Role::Driver, true), Scene::new(Role::Driver, true)] {
        for _ in 0..1500 {
            scene.press(&[random.choice(keys).unwrap()]);
            scene.cells(random.u16(..60), random.u16(..12));
        }
        scene.press(&[Esc, Esc, Esc]);
        assert!(scene.screen(80, 16).starts_with("|› audit"));
    }
}

//! Invented replies.

use rhaiflow::backend::{AgentRequest, Schema};
use rhaiflow::simulation::{Choice, ChoiceKind, Mock, Steer};
use serde_json::{Value, json};

fn request(property: Value) -> AgentRequest {
    let node = json!({ "type": "object", "required": ["next"], "properties": {
        "next": { "anyOf": [{ "$ref": "#/$defs/node" }, { "type": "null" }] },
        "children": { "type": "array", "items": { "$ref": "#/$defs/node" } },
    }});
    let schema =
        json!({ "type": "object", "required": ["it"], "properties": { "it": property }, "$defs": { "node": node } });
    let mut request = AgentRequest::new("invent");
    request.schema = Some(Schema::compile(schema).unwrap());
    request
}

fn invent(request: &AgentRequest, seed: u64, steer: &mut dyn Steer) -> Value {
    Mock::new(seed).steered_reply(request, steer).value.unwrap()
}

/// Always takes the first option, or the last.
struct Extreme(usize);

impl Steer for Extreme {
    fn choose(&mut self, choice: &Choice) -> Option<usize> {
        (choice.kind != ChoiceKind::Variant && choice.pointer.len() < 30).then_some(self.0.min(choice.options - 1))
    }
}

#[test]
fn values_satisfy_their_schemas_however_they_are_steered() {
    let schemas = json!([
        { "type": "integer", "minimum": 3, "maximum": 3 },
        { "type": "integer", "exclusiveMaximum": -7 },
        { "type": "integer", "minimum": 10, "multipleOf": 7 },
        { "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.001 },
        { "type": "number", "minimum": 0.5, "maximum": 9, "multipleOf": 0.25 },
        { "type": "string", "minLength": 40, "maxLength": 41 },
        { "type": "string", "maxLength": 2 },
        { "type": "string", "pattern": "^[A-Z]{2,4}-\\d+(\\.\\w+)?$" },
        { "type": "string", "pattern": "^(src|lib)/[^/\\s]+\\.(ts|js)$", "minLength": 20 },
        { "type": "string", "pattern": "^(?!.*\\.\\.)[a-z]+/[a-z]+$" },
        { "type": ["string", "null"], "enum": ["a", null] },
        { "type": "boolean", "nullable": true },
        { "type": "array", "minItems": 30, "uniqueItems": true, "items": { "type": "integer" } },
        { "type": "array", "minItems": 3, "uniqueItems": true, "items": { "enum": [1, 2, 3] } },
        { "type": "array", "items": [{ "const": "x" }, { "type": "number" }], "additionalItems": false },
        { "type": "array", "contains": { "const": 5 } },
        { "type": "object", "additionalProperties": { "type": "integer" }, "minProperties": 4 },
        { "type": "object", "patternProperties": { "^x-": { "type": "boolean" } }, "additionalProperties": false },
        { "type": "object", "properties": { "a": {}, "b": {}, "a/b": {} }, "maxProperties": 1 },
        { "allOf": [{ "type": "integer", "minimum": 5 }, { "maximum": 6 }, { "minimum": 6 }] },
        { "oneOf": [{ "type": "integer", "maximum": 5 }, { "type": "integer", "minimum": 3 }] },
        { "enum": ["a", "b"], "not": { "const": "a" } },
        { "type": "object", "properties": { "ok": { "type": "boolean" }, "why": { "type": "string" } },
          "if": { "properties": { "ok": { "const": false } } }, "then": { "required": ["why"] } },
        { "$ref": "#/$defs/node" },
        { "allOf": [{ "$ref": "#/$defs/node" }, { "$ref": "#/properties/it/$defs/named" }],
          "$defs": { "named": { "required": ["name"], "properties": { "name": { "const": "n" } } } } },
    ]);
    for property in schemas.as_array().unwrap() {
        let request = request(property.clone());
        for seed in 0..8 {
            let steers: [&mut dyn Steer; 3] = [&mut (), &mut Extreme(0), &mut Extreme(9)];
            for value in steers.map(|steer| invent(&request, seed, steer)) {
                assert_eq!(request.schema.as_ref().unwrap().accept(&value).err(), None, "{property}: {value}");
            }
        }
    }
}

#[test]
fn nested_arrays_have_two_or_three_items_unless_steered() {
    let request = request(json!({ "type": "array", "maxItems": 5, "items": { "type": "array" } }));
    let length = |value: &Value| value.as_array().unwrap().len();
    for value in (0..20).map(|seed| invent(&request, seed, &mut ())) {
        assert!((2..=3).contains(&length(&value["it"])) && (2..=3).contains(&length(&value["it"][0])), "{value}");
    }
    assert_eq!([0, 9].map(|option| length(&invent(&request, 0, &mut Extreme(option))["it"])), [0, 5]);
}

#[test]
fn the_seed_and_the_prompt_decide_the_reply() {
    let reply = |seed, prompt: &str| Mock::new(seed).steered_reply(&AgentRequest::new(prompt), &mut ());
    assert_eq!(reply(1, "a"), reply(1, "a"));
    assert_ne!(reply(1, "a"), reply(2, "a"));
    assert_ne!(reply(1, "a"), reply(1, "b"));
}

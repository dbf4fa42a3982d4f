//! A plain schema is accepted without asking the validator, which must make no difference.

use rhaiflow::backend::Schema;
use serde_json::{Map, Value, json};

use crate::{check, rules_of, script};

const KEYWORDS: &str = "type type type enum const required properties additionalProperties items anyOf minimum maximum \
    minItems maxItems minLength maxLength nullable uniqueItems description format default examples typo";

fn subschema(random: &mut fastrand::Rng, depth: u32) -> Map<String, Value> {
    let keywords: Vec<&str> = KEYWORDS.split_whitespace().collect();
    let entry = |_| {
        let keyword = keywords[random.usize(..keywords.len())];
        let inner = if depth == 0 { json!({}) } else { subschema(random, depth - 1).into() };
        let likely = match keyword {
            "type" => json!(["string", "integer", "number", "object", "array", ["string", "null"], ["null", "null"]]),
            "enum" | "required" | "examples" => json!([["a"], ["a", "b"], ["a", "a"], [], [1], [1.5, null]]),
            "properties" => json!([{ "a": inner }, { "a": inner, "b": true }]),
            "additionalProperties" | "items" => json!([false, true, inner]),
            "anyOf" => json!([[inner], [inner, true], []]),
            "nullable" | "uniqueItems" => json!([true, false]),
            "description" | "format" => json!(["text"]),
            _ => json!([0, 1, 2, 3, -1, 1.5]),
        };
        let choices = if random.u8(..12) == 0 { json!([null, true, "text", 1, [], {}]) } else { likely };
        let choices = choices.as_array().unwrap();
        (keyword.to_owned(), choices[random.usize(..choices.len())].clone())
    };
    (0..3).map(entry).collect()
}

#[test]
fn the_validator_agrees_on_every_schema_that_it_is_not_asked_about() {
    let (mut random, mut usable) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..1500 {
        let mut schema = json!({ "type": "object", "properties": { "field": subschema(&mut random, 1) } });
        let verdict = Schema::compile(schema.clone()).err();
        let found = check(&script(&format!("return agent('a', {{ schema: {schema} }})")));
        assert_eq!(rules_of(&found) == ["invalid-schema"], verdict.is_some(), "{schema}");
        // No plain schema has this keyword, and it changes nothing.
        schema["definitions"] = json!({});
        assert_eq!(Schema::compile(schema.clone()).err(), verdict, "{schema}");
        usable += usize::from(verdict.is_none());
    }
    assert!((200..1300).contains(&usable), "{usable}");
}

//! Whatever text a script holds survives the lowering as text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::{compile, outcome, transpiled};

/// Any characters, and often those that mean something to Rhai or to an operation's operand.
fn text() -> impl Strategy<Value = String> {
    let special = proptest::sample::select(
        &["\"", "#", "\\", "{", "}", "${", "`", ",", ".", "?", "\u{1}", "\n// function ", "\r"][..],
    );
    let piece = prop_oneof![special.prop_map(String::from), any::<char>().prop_map(String::from)];
    proptest::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_a_literal_a_key_and_a_function_name(text in text()) {
        let quoted = json!(text).to_string();
        let in_template = quoted[1..quoted.len() - 1].replace('`', "\\`").replace('$', "\\$");
        let workflow = compile(&format!(
            "const one = 1, object = {{ {quoted}: () => one }}
            return [{quoted}, [{quoted}], `${{one}}{in_template}`, Object.keys(object), object[{quoted}].name]"
        ));
        let expected = Ok(json!([text, [text], format!("1{text}"), [text], text]));
        prop_assert_eq!(&outcome(&transpiled(&workflow)), &expected);
        prop_assert_eq!(&outcome(&workflow), &expected);
    }

    #[test]
    fn any_name_is_a_variable_and_a_property(name in "[$_éaeft][$_é0-2aeft]{0,3}") {
        let workflow = compile(&format!("const {name} = {{ {name}: 7 }}; await 0; return (() => {name}.{name})()"));
        prop_assert_eq!(outcome(&workflow), Ok(json!(7)));
    }

    #[test]
    fn any_number_is_a_literal(number in proptest::num::f64::NORMAL | proptest::num::f64::SUBNORMAL) {
        let workflow = compile(&format!("const exact = Number('{number:e}'); return {number:e} === exact && [{number:e}][0] === exact"));
        prop_assert_eq!(outcome(&workflow), Ok(json!(true)));
    }
}

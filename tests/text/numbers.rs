//! Seeded numbers are written as Rust's exact formatting says, and read back as themselves.

use rhaiflow::RunOptions;

use crate::harness::{compile, run};

/// Rust rounds a tie to even and JavaScript away from zero, so a tie is nudged outward first.
fn rounded_outward(number: f64, format: impl Fn(f64, usize) -> String, decimals: usize) -> String {
    let exact = format(number, 1100);
    let fraction = exact.split(['.', 'e']).nth(1).expect("it has decimals").trim_end_matches('0');
    let is_tie = fraction.len() == decimals + 1 && fraction.ends_with('5');
    format(if is_tie { number.abs().next_up().copysign(number) } else { number }, decimals)
}

#[test]
fn numbers_are_rounded_exactly_and_survive_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut cases, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..600 {
        let scale = random.choice([2_f64, 10.0]).expect("there are two").powi(random.i32(0..9));
        let (plain, decimals) =
            (f64::from(random.i32(1..100_000) * random.choice([-1, 1]).unwrap()) / scale, random.usize(0..8));
        let any = f64::from_bits(random.u64(1..f64::INFINITY.to_bits()));
        cases.push(format!("[{plain:e}, {decimals}, {any:e}]"));
        let fixed = rounded_outward(plain, |number, decimals| format!("{number:.decimals$}"), decimals);
        let scientific = rounded_outward(plain, |number, decimals| format!("{number:.decimals$e}"), decimals);
        expected.push((fixed, scientific, format!("{any:.decimals$e}"), true));
    }
    let body = format!(
        "return [{}].map(([plain, decimals, any]) => [
            plain.toFixed(decimals),
            plain.toExponential(decimals).replace('+', ''),
            any.toExponential(decimals).replace('+', ''),
            [String(any), any.toExponential(), any.toPrecision(17)].every(text => parseFloat(text) === any && +text === any)
                && parseInt(Math.trunc(any).toString(16), 16) === Math.trunc(any),
        ])",
        cases.join(",")
    );
    let actual: Vec<(String, String, String, bool)> = run(&compile(&body), RunOptions::default()).output().unwrap();
    assert_eq!(actual.len(), cases.len());
    for ((actual, expected), case) in actual.iter().zip(&expected).zip(&cases) {
        assert_eq!(actual, expected, "{case}");
    }
}

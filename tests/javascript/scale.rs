//! Scripts that are long, wide or deep still lower to bytecode and give the right value.

use crate::{compile, outcome};

fn numbered(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn assert_gives(body: &str, expected: usize) {
    assert_eq!(outcome(&compile(body)), Ok(expected.into()), "{}", &body[..60]);
}

#[test]
fn long_chains() {
    assert_gives(&format!("const one = 1; return {}", numbered(3000, " + ", |_| "one".into())), 3000);
    assert_gives(&format!("const no = () => 0; return {} || 7", numbered(1000, " || ", |_| "no()".into())), 7);
    assert_gives(&format!("const s = 'ab'; return s{}.length", numbered(1000, "", |_| ".trim()".into())), 2);
    assert_gives(&format!("const o = {{ n: 3 }}; o.o = o; return o{}?.n", numbered(1000, "", |_| "?.o".into())), 3);
    assert_gives(
        &format!("const x = 900; {}", numbered(1000, " else ", |n| format!("if (x === {n}) return await {n};"))),
        900,
    );
    assert_gives(&format!("const x = 90; return {} : -1", numbered(100, " : ", |n| format!("x === {n} ? {n}"))), 90);
    assert_gives(&format!("const f = () => 1; return `{}`.length", numbered(1000, "", |_| "${f()}".into())), 1000);
}

#[test]
fn wide_literals_and_calls() {
    let ones = numbered(2000, ", ", |_| "one".into());
    assert_gives(&format!("const one = 1; return [{ones}].length + Array.of({ones}).length"), 4000);
    assert_gives(
        &format!("const v = 1; return Object.keys({{ {} }}).length", numbered(2000, ", ", |n| format!("k{n}: v"))),
        2000,
    );
    assert_gives(&format!("const a = [1]; return [{}].length", numbered(500, ", ", |_| "...a".into())), 500);
    assert_gives(&format!("switch (499) {{ {} }}", numbered(500, " ", |n| format!("case {n}: return {n};"))), 499);
}

#[test]
fn many_variables_and_waits() {
    let declarations = numbered(1000, "\n", |n| format!("let v{n} = await {n}"));
    let body = format!(
        "function late() {{ return v999++ }}
        let dead = 0
        try {{ late() }} catch {{ dead = 1 }}
        {declarations}
        return dead + late() + v999 + v0"
    );
    assert_gives(&body, 2000);
}

#[test]
fn deep_nesting() {
    let (open, close) = ("for (const x of [1]) try { ".repeat(60), " } finally { n++ }".repeat(60));
    assert_gives(&format!("let n = 0; await (async () => {{ {open} return await x {close} }})(); return n"), 60);
}

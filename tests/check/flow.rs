//! What the data flow follows. Each case is a script of its own.

use crate::{assert_marked, script};

const SCHEMA: &str = "const schema = { type: 'object', required: ['items', 'verdict'], properties: {
    items: { type: 'array', maxItems: 9, items: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] } },
    verdict: { type: 'string', enum: ['pass', 'fail'] }, note: { type: 'string' } } }
const ask = prompt => agent(prompt, { schema })
";

fn cases(cases: &[&str]) {
    cases.iter().for_each(|case| assert_marked(&script(&format!("{SCHEMA}{case}"))));
}

#[test]
fn null_is_followed() {
    cases(&[
        "const { items } = await ask('a') //~ null-result",
        "const a = await ask('a'), b = { a }, [c] = [b.a]\nc.items //~ null-result\nc.verdict",
        "await ask('a').then(a => a.items) //~ null-result",
        "const a = { ...(await ask('a')) }\na.items.length //~ null-result",
        "const a = await ask('a')\nfor (const item of a?.items) log(item.path) //~ null-result",
        "const all = await parallel([() => ask('a'), () => ask('b')])\nif (!all[0]) return\nall[0].items\nall[1].items //~ null-result",
        "const [a, b] = await pipeline(args, ask)\nif (!a) return\nb.items //~ null-result",
        "const all = []\nfor (const x of args) all.push(await ask(x))\nall.map(a => a.items) //~ null-result",
        "const all = await Promise.all(args.map(ask))\nall.flatMap(a => a.items) //~ null-result",
        "const wrap = a => a ? { a } : null\nwrap(await ask('a')).a //~ null-result",
        "let a = await ask('a')\nif (!a) return\nwhile (a.verdict === 'fail') //~ null-result\n a = await ask('b')",
        "let a\nfor (let i = 0; i < 3 && !a; i++) a = await ask('a')\na.items //~ null-result",
        "const a = await ask('a')\nif (!a) log('failed')\na.items //~ null-result",
        "const a = await ask('a')\nif (a?.verdict === 'pass') return\na.items //~ null-result",
        "const a = await ask('a'), items = a?.items ?? []\nif (items.length > args.most) return\na.verdict //~ null-result",
        "const all = await pipeline(args, async x => ({ a: await ask(x) }))\nall.map(x => x.a) //~ null-result",
        "const show = value => JSON.stringify(value)\nawait agent('See ' + show(await ask('a'))) //~ null-in-prompt",
        "const a = await ask('a')\nif (a) a.note.trim() //~ optional-field",
    ]);
}

#[test]
fn guards_are_understood() {
    cases(&[
        "const a = await ask('a')\nif (a === null) throw new Error()\na.items",
        "const a = await ask('a')\nreturn [a && a.items, a ? a.items : [], !a || a.items, a?.items.length, (a ?? {}).items]",
        "const a = await ask('a'), isGood = a?.verdict === 'pass'\nif (isGood) a.items",
        "const a = await ask('a')\nif (typeof a === 'object' && Array.isArray(a?.items)) a.verdict",
        "const a = await ask('a')\nswitch (a?.verdict) { case 'pass': a.items }",
        "const a = await ask('a'), items = a?.items ?? []\nif (!items.length) return\na.verdict",
        "const a = await ask('a')\nfor (const item of a?.items || []) a.verdict",
        "const need = a => { if (!a) throw new Error() }, a = await ask('a')\nneed(a)\na.items",
        "function fail() { throw new Error() }\nconst a = await ask('a')\nif (!a) fail()\na.items",
        "const problem = a => a ? '' : 'failed', a = await ask('a')\nif (problem(a) !== '') return\na.items",
        "const judge = a => a ? { ok: true } : { ok: false }, a = await ask('a')\nif (judge(a).ok) a.items",
        "let a = await ask('a')\nif (!a) a = { items: [] }\na.items",
        "let a = await ask('a')\na ??= { items: [] }\na.items",
        "let a = null\nwhile (!a) a = await ask('a')\na.items",
        "const state = { a: await ask('a') }\nif (!state.a) state.a = {}\nstate.a.items",
        "const all = await pipeline(args, ask)\nreturn all.filter(Boolean).map(a => a.items)",
        "const all = await pipeline(args, ask)\nreturn all.map(a => ({ a })).filter(x => x.a).map(x => x.a.items)",
        "const all = await pipeline(args, ask)\nif (all.some(a => !a)) return\nall[0].items",
        "const all = await pipeline(args, ask)\nif (all.filter(Boolean).length < args.length) return\nall.map(a => a.items)",
        "const all = await pipeline(args, ask)\nfor (const a of all) if (!a) return\nall.map(a => a.items)",
        "const thunks = []\nfor (const a of await pipeline(args, ask)) { if (!a) continue\nthunks.push(() => ask(a.verdict)) }\nawait parallel(thunks)",
        "return pipeline(args, ask, a => a.items)",
        "const a = await agent('a'), prompt = `See ${a}`\nif (a) await agent(prompt)",
        "const a = await ask('a')\nif (a?.note) a.note.trim()",
    ]);
}

#[test]
fn a_schema_is_the_type_of_its_reply() {
    cases(&[
        "await pipeline(args, ask, a => a.items.map(item => item.file)) //~ unknown-field",
        "await pipeline(args, ask, ({ verdcit }) => verdcit) //~ unknown-field",
        "switch ((await ask('a'))?.verdict) { case 'ok': } //~ outside-enum",
        "await pipeline(args, ask, a => agent(`See ${a.items}`)) //~ object-in-prompt",
        "await pipeline(args, x => agent(x), text => text.map(String)) //~ field-of-text",
        "await pipeline(args, x => agent(x), text => text.split('\\n').length)",
        "const a = await ask('a')\nif (a) { a.extra = 1; log(a.extra + (a.id ?? a.verdict)) }",
        "const v = (await ask('a'))?.verdict ?? 'unknown'\nreturn v === 'unknown'",
        "const run = (schema) => () => agent('a', { schema }), other = { type: 'object', properties: { n: {} } }
         const [a, b] = await parallel([run(schema), run(other)])\nreturn [a?.items, b?.n,\nb?.items] //~ unknown-field",
        "const text = v => typeof v === 'string' ? v : JSON.stringify(v)\nawait agent(`${text({})} ${text('a')}`)",
        "const loose = { type: 'array' }\nloose.type = 'object'\nawait agent('a', { schema: loose })",
    ]);
}

#[test]
fn promises_and_positions_are_followed() {
    cases(&[
        "ask('a').items //~ missing-await",
        "ask('a') //~ missing-await",
        "if (ask('a')) log('yes') //~ missing-await",
        "void ask('a'); const early = ask('b'); if (early) await early",
        "await parallel(args.map(async x => ask(x))) //~ parallel-needs-functions",
        "const all = (await pipeline(args.files, ask)).filter(Boolean)\nfor (let i = 0; i < all.length; i++) log(args.files[i]) //~ shifted-index",
        "const all = (await pipeline(args, ask)).filter(Boolean)\nargs.map((x, i) => all[i]) //~ shifted-index",
        "const [a, b] = (await parallel([() => ask('a'), () => ask('b')])).filter(Boolean) //~ shifted-index",
        "const some = args.filter(Boolean), all = await pipeline(some, ask)\nall.map((a, i) => some[i])",
        "let list = args\nlist = list.filter(Boolean)\nlist.map((x, i) => list[i])",
    ]);
}

#[test]
fn names_and_budgets_need_no_flow() {
    cases(&[
        "if (typeof process !== 'undefined') process.exit()\nglobalThis.own = 1\nown",
        "const agent2 = 1; { const agent = x => x; agent('a', { modle: 1 }).length }",
        "while (!budget.total || budget.remaining() > 9) await ask('a') //~ endless-budget-loop",
        "while (true) {\nif (budget.remaining() < 9) break //~ endless-budget-loop\nawait ask('a') }",
        "for (let i = 0; i < 9 && budget.remaining() > 9; i++) await ask('a')",
        "while (budget.remaining() > 9) if (!(await ask('a'))) break",
        "if (!budget.total) return\nwhile (budget.remaining() > 9) await ask('a')",
    ]);
}

#[test]
fn a_comparator_is_judged_by_what_it_gives() {
    cases(&[
        "args.toSorted((a, b) => a.n < b.n) //~ boolean-comparator",
        "function byName(a, b) { return a.name > b.name }\nreturn [...args].sort(byName) //~ boolean-comparator",
        "args.sort((a, b) => (a > b) - (a < b))",
        "args.sort((a, b) => a > b || -1)",
        "args.sort((a, b) => a > b ? 1 : -1)",
    ]);
}

#[test]
fn guards_hold_among_hundreds_of_results() {
    let asked: String = (0..200).map(|n| format!("const r{n} = await ask('a')\n")).collect();
    let guarded: String = (0..200).filter(|n| n % 67 != 3).map(|n| format!("if (!r{n}) return\n")).collect();
    let mark = |n| if n % 67 == 3 { "//~ null-result" } else { "" };
    let used: String = (0..200).map(|n| format!("if (args[{n}]) r{n}.items {}\n", mark(n))).collect();
    cases(&[&format!("{asked}{guarded}{used}")]);
}

#[test]
fn a_large_value_is_looked_at_again_after_a_write() {
    let rows = "{ n: 1 }, ".repeat(200);
    cases(&[&format!(
        "const last = {{}}, table = [{rows} last]\nawait workflow(args, table)
        last.seen = new Set() //~ lost-in-result\nreturn table"
    )]);
}

#[test]
fn what_rhaiflow_leaves_out_is_found_wherever_it_stands() {
    cases(&[
        "if (false) Reflect //~ unsupported-feature",
        "const unused = () => Object['defineProperty'] //~ unsupported-feature",
        "Object?.setPrototypeOf //~ unsupported-feature",
        "return { 1n: 0 } //~ unsupported-feature",
        "using a = args //~ unsupported-feature",
        "const Proxy = {}, Object = {}\nreturn [Proxy, Object.defineProperty]",
    ]);
}

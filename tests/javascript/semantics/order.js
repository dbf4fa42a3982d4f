// # an operand is read before a later one changes it
let x = 1
const bump = () => ++x
const pair = (a, b) => [a, b]
return [x + (x = 10), pair(x, bump()), [x, bump(), x], x + bump(), { a: x, b: bump() }]
// => [11,[10,11],[11,12,12],25,{"a":13,"b":14}]

// # the function is chosen before its arguments are evaluated
let f = () => 'old'
const object = { m: () => 'old' }
const swap = () => { f = object.m = () => 'new' }
const first = f(swap())
object.m = () => 'old'
return [first, object.m(swap())]
// => ["old","old"]

// # arguments are not evaluated for a method of null
let calls = 0
try { null.push(calls++) } catch {}
try { missing(calls++) } catch {}
try { ({}).push(calls += 10) } catch {}
return calls
// => 10

// # a template converts each value in its turn
const list = [1, 2, 3]
return `${list} ${list.pop()} ${list} ${list.length}`
// => "1,2,3 3 1,2 2"

// # operands are kept across an await
let x = 1
const later = async () => { await null; x = 100; return 2 }
return [x + await later(), [x, x = 5, await later(), x]]
// => [3,[100,5,2,100]]

// # compound assignment reads first
let x = 1
const object = { n: 1 }
x += (x = 5)
object.n += await (object.n = 5)
return [x, object.n]
// => [6,6]

// # logical assignment skips the write
const frozen = Object.freeze({ a: 1, b: 0 })
const open = { c: null }
return [frozen.a ||= 2, frozen.b &&= 2, open.c ??= 3, open]
// => [1,0,3,{"c":3}]

// # updates convert to numbers
let text = '5'
const object = { n: '1' }
return [text++, text, --object.n, object.n++ + object.n]
// => [5,6,0,1]

// # an optional chain skips all that follows
let calls = 0
const none = null, some = { m() { return this.n }, n: 1, inner: null }
return [none?.a.b(calls++).c, none?.[calls++], some.m?.(), some.x?.(calls++), (some?.m)(), (some?.m)?.(), some?.inner?.a.b, delete none?.a, calls].map(String)
// => ["undefined","undefined","1","undefined","1","1","undefined","true","0"]

// # destructuring goes from left to right
const seen = []
const source = { get a() { seen.push('a') }, get b() { seen.push('b'); return [1, 2, 3] }, c: 3 }
const { a = (seen.push('default'), 9), b: [, second, ...others], ...rest } = source
let [p, q] = [1, 2];
[p, q] = [q, p]
return [seen, a, second, others, rest, p, q]
// => [["a","default","b"],9,2,[3],{"c":3},2,1]

// # promise jobs run in the standard order
const order = []
const note = name => () => order.push(name)
Promise.resolve().then(note(1)).then(note(2)).then(note(3)).then(note(4))
;(async () => Promise.resolve())().then(note('returned promise'))
;(async () => { await null; order.push('await'); await { then(go) { go() } }; order.push('thenable') })()
for (let i = 0; i < 6; i++) await null
return order
// => [1,"await",2,3,"returned promise","thenable",4]

// # a logical operator leaves its operands as they were
let given = 'a', none = null
return [given || 'b', given ?? 'b', none && 'b', given, none]
// => ["a","a",null,"a",null]

// # closing a plain iterator under for-await takes one job
const order = []
try {
  for await (const _ of 'x') { (async () => order.push(await 'a'))().then(() => order.push('b')); throw 'c' }
} catch (reason) { order.push(reason) }
await 0
return order
// => ["a","c","b"]

// # every operand is read in its turn, wherever it stands
let x = 1
const bump = () => ++x
const seen = []
const spy = { get y() { seen.push(x); return x = 7 } }
const all = (...values) => values
return [all(0, x, bump(), x, spy.y, x), [x, spy.y, bump()], `${x}${bump()}${x}`, seen]
// => [[0,1,2,2,7,7],[7,7,8],"899",[2,7]]

// # a check of a variable comes before the calls that follow it
const seen = []
const use = () => [late, seen.push('called')]
try { use() } catch (error) { seen.push(error.name) }
let late = 1
return [use(), seen]
// => [[1,2],["ReferenceError","called"]]

// # the right side of a logical operator runs only if it is needed
const seen = []
const see = value => (seen.push(value), value)
const pick = (a, b) => [a || see(b), a && see(b), a ?? see(b), (a || see(0)) && (see(b) ?? see(9)), !(a && see(b))]
return [pick(1, 2), pick(0, null), pick(null, 3), seen]
// => [[1,2,1,2,false],[null,0,0,0,true],[3,null,3,0,true],[2,2,2,null,0,3,3,0]]

// # a parameter keeps what a closure assigns to it
function count(n, step) {
  const add = () => { n += step }
  add(); add()
  return n
}
async function later(a, b) { await 0; b = [a, b]; await 0; return [a, b] }
return [count(1, 2), await later('a', 'b')]
// => [5,["a",["a","b"]]]

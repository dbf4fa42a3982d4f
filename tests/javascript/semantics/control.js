// # labels leave nested loops and blocks
const seen = []
outer: for (let i = 0; i < 3; i++) {
  for (const j of [0, 1, 2]) {
    if (j === 1) continue outer
    if (i === 2) break outer
    block: { seen.push(`${i}${j}`); if (i) break block; seen.push('rest') }
  }
}
return seen
// => ["00","rest","10"]

// # continue in do-while tests the condition
let turns = 0
do { turns++; continue } while (turns < 3)
return turns
// => 3

// # switch falls through, with default anywhere
const trace = value => { let path = ''; switch (value) { case 1: path += 'a'; default: path += 'd'; case 2: path += 'b'; break; case 3: path += 'c' } return path }
return [1, 2, 3, 4, '1'].map(trace)
// => ["adb","b","c","db","db"]

// # finally runs on every way out, and may override it
const seen = []
for (const way of ['continue', 'throw', 'break']) {
  try { try { if (way === 'continue') continue; if (way === 'break') break; throw undefined } finally { seen.push(await way) } }
  catch (thrown) { seen.push(await typeof thrown) }
}
const override = () => { try { return 1 } finally { return 2 } }
const keep = () => { try { return 1 } finally { inner: try { return 2 } finally { break inner } } }
return [seen, override(), keep()]
// => [["continue","throw","undefined","break"],2,1]

// # waits work in conditions, updates, cases and handlers
let path = ''
for (let i = await 0; await i < 4; i += await 1) {
  if (await (i === 0)) path += await 'a'
  else if (i === 1) { try { await Promise.reject('b') } catch (reason) { path += await reason } }
  else switch (await i) { case await 2: path += 'c'; continue; default: path += await 'd' }
  path += '.'
}
return path
// => "a.b.cd."

// # a wait whose operand throws can be caught and passed
const fail = () => { throw 'early' }
let path = ''
for (const i of [1, 2]) { try { await fail() } catch (reason) { path += reason } path += await i }
return path
// => "early1early2"

// # leaving a loop closes its iterator
const seen = []
const source = name => ({ [Symbol.iterator]: () => ({ next: () => ({}), return() { seen.push(name); return {} } }) })
for (const _ of source('break')) break
try { for (const _ of source('throw')) throw 1 } catch {}
;(() => { for (const _ of source('return')) return })()
const [only] = source('pattern')
return seen
// => ["break","throw","return","pattern"]

// # for-in skips what is deleted and includes what is inherited
const object = { __proto__: { inherited: 1, b: 1 }, a: 1, b: 1, c: 1 }
const seen = []
for (const key in object) { seen.push(key); delete object.c }
return seen
// => ["a","b","inherited"]

// # generators take values, errors and returns
function* inner() { try { yield 'in' } catch (reason) { yield reason } finally { yield 'cleanup' } }
function* outer() { const sent = yield 1; yield sent; yield* inner() }
const run = outer()
return [run.next(), run.next('sent'), run.next(), run.throw('thrown'), run.return('end'), run.next(), run.next()]
// => [{"value":1,"done":false},{"value":"sent","done":false},{"value":"in","done":false},{"value":"thrown","done":false},{"value":"cleanup","done":false},{"done":true},{"done":true}]

// # async generators queue their requests
const seen = []
async function* count() { try { yield await 1; yield* [Promise.resolve(2), 3] } finally { seen.push(await 'closed') } }
for await (const n of count()) { seen.push(n); if (n === 2) break }
const run = count()
return [seen, await Promise.all([run.next(), run.return('early'), run.next()])]
// => [[1,2,"closed","closed"],[{"value":1,"done":false},{"value":"early","done":true},{"done":true}]]

// # classes have fields, private members, statics and super
class Shape {
  static made = 0
  static #kind = 'shape'
  static { this.kind = Shape.#kind }
  #sides
  constructor(sides) { this.#sides = sides; Shape.made++ }
  get sides() { return this.#count() }
  #count() { return this.#sides }
  static owns(value) { return #sides in value }
  describe() { return `${this.sides} sides` }
}
class Square extends Shape {
  name = `square of ${this.sides}`
  constructor() { super(4) }
  describe() { return `${this.name}: ${super.describe()}` }
}
return [new Square().describe(), Shape.made, Square.kind, Shape.owns(new Square()), Shape.owns({}), Object.keys(new Square())]
// => ["square of 4: 4 sides",1,"shape",true,false,["name"]]

// # errors can be subclassed
class Refusal extends Error { constructor(cause) { super('refused', { cause }); this.name = 'Refusal' } }
const error = new Refusal('policy')
return [String(error), error.cause, error instanceof Error]
// => ["Refusal: refused","policy",true]

// # runaway recursion is a RangeError
const down = n => (n ? 1 + down(n - 1) : 0)
const loops = [() => down(-1), () => `${{ toString() { return `${this}` } }}`, () => ({ get x() { return this.x } }).x]
return [down(1000), loops.map(run => { try { run() } catch (error) { return error.name } })]
// => [1000,["RangeError","RangeError","RangeError"]]

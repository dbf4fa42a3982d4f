// # each turn of a loop has its own let
const reads = []
for (let i = 0; i < 3; i++) { const twice = i * 2; reads.push(() => [i, twice]); if (i === 1) continue; await null }
for (const item of 'ab') reads.push(() => item)
for (var shared = 0; shared < 2; shared++) reads.push(() => shared)
return reads.map(read => read())
// => [[0,0],[1,2],[2,4],"a","b",2,2]

// # closures share a variable across waits
let count = 0
await Promise.all([1, 2, 3].map(async step => { await null; count += step }))
return count
// => 6

// # the temporal dead zone
const attempt = f => { try { return f() } catch (error) { return error.name } }
function early() { return late }
const before = [attempt(early), attempt(() => typeof late), attempt(() => { late = 1 }), attempt(() => (((a = b, b) => a)()))]
let late = 'ready'
return [before, early()]
// => [["ReferenceError","ReferenceError","ReferenceError","ReferenceError"],"ready"]

// # a variable is dead again in each turn
const seen = []
for (let i = 0; i < 2; i++) { try { seen.push(x) } catch { seen.push('dead') } let x = i }
for (const i of [0, 1]) switch (i) { case 0: let y = 1; break; case 1: try { y } catch { seen.push('dead') } }
return seen
// => ["dead","dead","dead"]

// # constants cannot be assigned to
const fixed = 1
try { fixed = 2 } catch (error) { return [error.name, fixed] }
// => ["TypeError",1]

// # names that Rhai keeps for itself are ordinary
const [fn, loop, at, sent, t0, plus, closure, error, $, _, é, x_2] = 'abcdefghijkl'
{ const x = 1; { const x = 2; await null; return [fn, loop, at, sent, t0, plus, closure, error, $, _, é, x_2, x].join('') } }
// => "abcdefghijkl2"

// # this, arguments and new.target reach into arrows
function Outer() { this.seen = (() => [arguments.length, new.target === Outer, this instanceof Outer])() }
return [new Outer(1, 2).seen, (function () { return this })() === undefined, this === globalThis]
// => [[2,true,true],true,true]

// # globals can be shadowed, added and replaced
globalThis.extra = 1
const kept = JSON
JSON = { stringify: () => 'mine' }
return [extra, typeof absent, JSON.stringify(1), kept.stringify(1), Object.hasOwn(globalThis, 'Map')]
// => [1,"undefined","mine","1",true]

// # numbers are doubles
return [7 / 2, 0.1 + 0.2 === 0.3, 0.1 + 0.2 > 0.3, 2 ** 53 + 1, -7 % 3, 1 / -0 < 0, String(0 / 0), 1e21 + '', 5e-324 + '']
// => [3.5,false,true,9007199254740992,-1,true,"NaN","1e+21","5e-324"]

// # operators convert their operands
const [one, nothing] = ['1', null]
return [one + 1, one - 1, one * one, nothing + 1, undefined + '', true + true, [] + {}, 'ab' - 'a' + '', nothing + nothing, 'a' + nothing, -one, +'', ~one]
// => ["11",0,1,1,"undefined",2,"[object Object]","NaN",0,"anull",-1,0,-2]

// # equality and order
return [null == undefined, null == 0, '' == 0, [1] == 1, NaN == NaN, 'a' < 'b', '10' < '9', '10' < 9, null >= 0, undefined <= undefined, '\u{1F600}' < '\uFF5E']
// => [true,false,true,true,false,true,true,false,true,false,true]

// # bitwise operators wrap to 32 bits
return [2 ** 32 + 5 | 0, -1 >>> 0, 1 << 33, -8 >> 1, 6 & 3, 6 ^ 3, 1e20 | 0, true & true, true | 2, '7' ^ 1, null | null]
// => [5,4294967295,2,-4,2,5,1661992960,1,3,6,0]

// # objects and arrays are shared, not copied
const row = { tags: [] }
const rows = [row, row]
rows[0].tags.push('seen')
return [rows[1].tags, row === rows[1], {} === {}]
// => [["seen"],true,false]

// # keys keep their order, with indices first
const object = { b: 1, 10: 1, a: 1, 2: 1, '01': 1 }
delete object.b
object.b = 2
return Object.keys(object)
// => ["2","10","a","01","b"]

// # a constant literal is new each time
const make = () => ({ list: [1], zero: -0 })
make().list.push(2)
return [make().list, 1 / make().zero < 0]
// => [[1],true]

// # strings count UTF-16 units
const text = 'é🙂x'
return [text.length, text[1] === '\uD83D', text[1] + text[2], `${text[1]}\uDE42`, [...text].length]
// => [4,true,"🙂","🙂",3]

// # long joins mend a split surrogate pair
const long = 'x'.repeat(300) + '\uD83D' + ('\uDE42' + 'y'.repeat(300))
return [long.isWellFormed(), long === 'x'.repeat(300) + '🙂' + 'y'.repeat(300)]
// => [true,true]

// # holes and sparse arrays
const sparse = [1, , 3]
sparse[100000] = 4
const keys = Object.keys(sparse)
sparse.length = 2
return [keys, 1 in sparse, Object.keys(sparse), [, ...[, 1], , ].length]
// => [["0","2","100000"],false,["0"],4]

// # text in a literal stays text
const key = 'a,b'
return [`{${key}} {{}} \${x} "#`, { 'a,b': key, 'c.d': key, '': key }, ['"#', '\\', '\u2028'], { [key]: 1 }['a,b']]
// => ["{a,b} {{}} ${x} \"#",{"a,b":"a,b","c.d":"a,b","":"a,b"},["\"#","\\","\u2028"],1]

// # __proto__ in a literal sets the prototype, unless it is computed or shorthand
const __proto__ = { inherited: 1 }
return [{ __proto__: __proto__ }.inherited, Object.keys({ __proto__ }), Object.keys({ ['__proto__']: 1 })]
// => [1,["__proto__"],["__proto__"]]

// # functions take the name of what they are stored in
const arrow = () => {}, key = 'computed'
const object = { [key]: () => {}, method() {}, Class: class {} }
let late
late ??= function () {}
return [arrow, object.computed, object.method, object.Class, late, (0, () => {})].map(f => f.name)
// => ["arrow","computed","method","Class","late",""]

// # tagged templates get the same frozen strings each time
const tag = (strings, ...values) => [strings, values]
const call = () => tag`a${1}\n${2}\u`
return [call(), call()[0].raw, call()[0] === call()[0], Object.isFrozen(call()[0])]
// => [[["a","\n",null],[1,2]],["a","\\n","\\u"],true,true]

// # a text that is read while it grows leaves earlier versions alone
let text = 'x'.repeat(300)
const versions = []
for (let i = 0; i < 300; i++) { text += i % 10; if (i % 100 === 0) versions.push(text); if (i % 7 === 0) text.at(-1) }
return [text.slice(-12), text.length, versions.map(version => version.slice(-3) + version.length)]
// => ["890123456789",600,["xx0301","890401","890501"]]

// # the end of a long text is read by units
const ends = ['é', '東', '🙂', 'x'].map(letter => () => letter.repeat(300) + '東🙂é')
return ends.map(text => [text().charCodeAt(text().length - 2), text()[text().length - 4], text().slice(-5, -1).length, text().charCodeAt(9999)])
// => [[56898,"東",4,null],[56898,"東",4,null],[56898,"東",4,null],[56898,"東",4,null]]

// # truthiness
const inner = value => value
return [0, -0, NaN, '', '0', null, undefined, [], -1].map(value => [!value, !!inner(value), value ? 1 : 0, !-1, !'', !null].map(Number).join(''))
// => ["100011","100011","100011","100011","011011","100011","100011","011011","011011"]

// # a constant literal is whole, however it is first looked at
const fresh = () => ({ a: 1, inner: { list: [{ b: 2 }] } })
const looks = [
  it => 'a' in it, it => it.hasOwnProperty('a'), it => Object.keys(it), it => ({ ...it }), it => Object.assign({}, it),
  it => [delete it.a, it], it => [it.z = 0, it], it => [it.a = 5, it], it => Object.freeze(it).inner.list[0].b,
  it => Object.isFrozen(Object.preventExtensions(it)), it => Object.create(it).a, it => it.inner === it.inner,
  it => { for (const key in it) return key }, ({ a, ...rest }) => rest, it => [it.inner.list[0].b++, fresh().inner],
]
return [looks.map(look => look(fresh())), { a: 1, b: 2, ...{ a: 3 } }, `${{ toString: null, valueOf: null, length: 1 }.length}`]
// => [[true,true,["a","inner"],{"a":1,"inner":{"list":[{"b":2}]}},{"a":1,"inner":{"list":[{"b":2}]}},[true,{"inner":{"list":[{"b":2}]}}],[0,{"a":1,"inner":{"list":[{"b":2}]},"z":0}],[5,{"a":5,"inner":{"list":[{"b":2}]}}],2,false,1,true,"a",{"inner":{"list":[{"b":2}]}},[2,{"list":[{"b":2}]}]],{"a":3,"b":2},"1"]

// # common errors have V8's wording
const message = run => { try { run() } catch (error) { return `${error.name}: ${error.message}` } }
const none = null, row = { list: 1 }
return [
  () => none.x,
  () => row.missing.x,
  () => none[0],
  () => { none.x = 1 },
  () => row.list.map(x => x),
  () => row(),
  () => new row.list(),
  () => agnet('hi'),
  () => { for (const item of row) {} },
  () => { const { a } = none },
  () => { Object.freeze(row).list = 2 },
  () => { row.other = 2 },
  () => 'a' in none,
  () => `${Symbol()}`,
  () => { early; let early },
].map(message)
// => ["TypeError: Cannot read properties of null (reading 'x')","TypeError: Cannot read properties of undefined (reading 'x')","TypeError: Cannot read properties of null (reading '0')","TypeError: Cannot set properties of null (setting 'x')","TypeError: row.list.map is not a function","TypeError: row is not a function","TypeError: row.list is not a constructor","ReferenceError: agnet is not defined","TypeError: row is not iterable","TypeError: Cannot destructure property 'a' of 'none' as it is null.","TypeError: Cannot assign to read only property 'list' of object '#<Object>'","TypeError: Cannot add property other, object is not extensible","TypeError: Cannot use 'in' operator to search for 'a' in null","TypeError: Cannot convert a Symbol value to a string","ReferenceError: Cannot access 'early' before initialization"]

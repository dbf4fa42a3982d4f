// Programs that mix control flow, closures, classes, generators, patterns and promises, and note what happens when.

import { expression, statement } from './code.mjs'

/** @import { Code, Random } from './code.mjs' */

/**
 * What code may use at some place.
 * @typedef {object} Scope
 * @property {string[]} variables that may be assigned
 * @property {string[]} constants and other expressions that may only be read
 * @property {string[]} functions
 * @property {string[]} generators
 * @property {string[]} asyncGenerators
 * @property {string[]} classes
 * @property {string[]} jumps the `break` and `continue` statements that are in reach
 * @property {boolean} awaits
 * @property {boolean} yields
 * @property {number} depth how much further statements may nest
 */

const PRIMITIVES = '0 1 2 3 7 (-1) (-0) 0.5 NaN "" "a" "b" "1" "é😀" true false null undefined'
const OPERATORS = '+ + + - * / % < <= > >= == != === !== & | ^ << >> >>> && || ??'
const ASSIGNMENTS = '= = = += += -= *= |= &&= ||= ??='
const KEYS = 'a b c'

/** @param {Random} random */
export function language(random) {
  /** @type {Scope} */
  const scope = {
    variables: ['x', 'y', 'z'],
    constants: ['list', 'record'],
    functions: [],
    generators: [],
    asyncGenerators: [],
    classes: [],
    jumps: [],
    awaits: true,
    yields: false,
    depth: 3,
  }
  return [
    'let x = 1, y = "y", z; const list = [3, 1, 2], record = { a: 1, b: { c: 2 } };\n',
    new Writer(random).statements(scope, 3, 6, true),
    'return [x, y, z, list, record]',
  ]
}

class Writer {
  #names = 0

  /** @param {Random} random */
  constructor(random) {
    this.random = random
  }

  /** @param {string} prefix */
  name(prefix) {
    return prefix + this.#names++
  }

  /**
   * @param {Scope} outer
   * @param {number} least
   * @param {number} most
   * @param {boolean} survives whether to go on after a statement that throws
   * @returns {Code}
   */
  statements(outer, least, most, survives = false) {
    const scope = { ...outer, depth: outer.depth - 1 }
    return this.random.some(least, most, () => {
      if (this.random.oneIn(3)) return [this.declaration(scope), '\n']
      return [
        survives ? statement`try { ${this.statement(scope)} } catch (e) { note(why(e)) }` : this.statement(scope),
        '\n',
      ]
    })
  }

  /** @param {Scope} scope */
  block(scope) {
    return ['{ ', this.statements(scope, 1, 3), '}']
  }

  /**
   * Adds what it declares to `scope`.
   * @param {Scope} scope
   * @returns {Code}
   */
  declaration(scope) {
    const { random } = this
    /**
     * @param {'variables' | 'constants' | 'functions' | 'generators' | 'asyncGenerators' | 'classes'} list
     * @param {(name: string) => Code} make
     */
    const declare = (list, make) => () => {
      const name = this.name(list[0])
      const code = make(name)
      scope[list] = [...scope[list], name, name]
      return code
    }
    const nests = scope.depth > 0
    return random.either(
      declare('variables', name => statement`${random.word('let let var')} ${name} = ${this.value(scope)};`),
      declare('constants', name => statement`const ${name} = ${this.value(scope)};`),
      // The closure reads the variable before and after its declaration.
      declare(
        'variables',
        name =>
          statement`const ${name}r = () => ${name}; attempt(${name}r); ${random.word('let var')} ${name} = ${this.value(scope)}; attempt(${name}r);`,
      ),
      () => {
        const inner = { ...scope }
        const code = statement`let ${this.pattern(scope, () => this.bind(inner), 1)} = ${this.collection(scope, 2)};`
        scope.variables = inner.variables
        return code
      },
      nests && declare('functions', name => statement`function ${name}${this.function(scope)}`),
      nests && declare('functions', name => statement`const ${name} = ${this.function(scope, { arrow: true })};`),
      nests && declare('functions', name => statement`async function ${name}${this.function(scope, { awaits: true })}`),
      nests && declare('generators', name => statement`function* ${name}${this.function(scope, { yields: true })}`),
      nests &&
        declare(
          'asyncGenerators',
          name => statement`async function* ${name}${this.function(scope, { awaits: true, yields: true })}`,
        ),
      nests && declare('classes', name => this.class(scope, name)),
    )
  }

  /** @param {Scope} scope */
  bind(scope) {
    const name = this.name('v')
    scope.variables = [...scope.variables, name, name]
    return name
  }

  /**
   * Parameters and a body.
   * @param {Scope} outer
   */
  function(outer, { arrow = false, awaits = false, yields = false } = {}) {
    const { random } = this
    const scope = { ...outer, jumps: [], awaits: false, yields: false }
    const parameter = () =>
      random.either(
        () => this.bind(scope),
        () => this.bind(scope),
        () => {
          const fallback = this.value(scope, 1)
          return [this.bind(scope), ' = ', fallback]
        },
        () => [this.pattern({ ...scope }, () => this.bind(scope), 0), ' = list'],
      )
    const parameters = [...random.some(0, 2, parameter), ...(random.oneIn(5) ? [`...${this.bind(scope)}`] : [])]
    const inside = { ...scope, awaits, yields }
    const yielded = () => (yields ? statement`note(yield ${this.value(inside, 1)});` : '')
    const body = [yielded(), this.statements(inside, 1, 3), yielded(), statement`return ${this.value(inside)};`]
    return [
      '(',
      parameters.map((part, index) => [index ? ', ' : '', part]),
      arrow ? ') => ' : ') ',
      '{ tick(); ',
      body,
      ' }',
    ]
  }

  /**
   * @param {Scope} outer
   * @param {string} name
   */
  class(outer, name) {
    const { random } = this
    const parent = outer.classes.length > 0 && !random.oneIn(3) ? random.pick(outer.classes) : ''
    const plain = { ...outer, awaits: false, yields: false, jumps: [] }
    const own = [
      'this.a',
      'this.#p',
      'this.#p++',
      'this.#q()',
      '(#p in this)',
      ...(parent ? ['super.m(x)', 'super.b'] : []),
    ]
    const scope = { ...plain, constants: [...outer.constants, ...own, ...own] }
    const member = () =>
      random.either(
        () => statement`${random.word('a c')} = ${this.value(scope, 1)};`,
        () => statement`static ${random.word(KEYS)} = ${this.value(plain, 1)};`,
        () => statement`[note("${random.word(KEYS)}")] = ${this.value(plain, 1)};`,
        () => statement`static { note(this.name); ${this.assignment(plain, 1)}; }`,
        () => statement`get b() { tick(); return ${this.value(scope, 1)} } set b(value) { this.#p = note(value) }`,
      )
    const constructed = [
      parent && `super(${random.pick(plain.variables)});`,
      statement`this.c = note([first, new.target.name]);`,
    ]
    return statement`class ${name} ${parent && `extends ${parent} `}{ #p = ${this.value(plain, 1)}; #q() { return this.#p }
${random.some(0, 3, member, '\n')} ${random.oneIn(3) ? '' : statement`constructor(first) { ${constructed} }`}
m${this.function(scope)} }`
  }

  /**
   * @param {Scope} scope of the defaults
   * @param {() => Code} target
   * @param {number} depth
   * @returns {Code}
   */
  pattern(scope, target, depth) {
    const { random } = this
    const element = () => {
      if (depth > 0 && random.oneIn(4)) return [this.pattern(scope, target, depth - 1), ' = list']
      return [target(), random.oneIn(2) ? [' = ', this.value(scope, 1)] : '']
    }
    const rest = () => (random.oneIn(3) ? [', ...', target()] : '')
    const key = () => (random.oneIn(4) ? ['[', this.key(scope), ']'] : random.word(`${KEYS} 0 length`))
    return random.either(
      () => ['[', random.some(1, 3, () => (random.oneIn(6) ? '' : element()), ', '), rest(), ']'],
      () => ['{', random.some(1, 3, () => [key(), ': ', element()], ', '), rest(), '}'],
    )
  }

  /**
   * @param {Scope} scope
   * @returns {Code}
   */
  statement(scope) {
    const { random } = this
    const leave = () =>
      random.either(
        scope.jumps.length > 0 && (() => statement`${random.pick(scope.jumps)};`),
        scope.jumps.length > 0 && (() => statement`${random.pick(scope.jumps)};`),
        scope.depth < 2 && (() => statement`return ${this.value(scope)};`),
        () => statement`throw ${this.value(scope, 1)};`,
      )
    if (scope.depth <= 0 || random.oneIn(3)) {
      return random.either(
        () => statement`note(${this.value(scope, 3)});`,
        () => statement`note(${this.value(scope)});`,
        () => statement`${this.assignment(scope, 2)};`,
        () => statement`${this.promise(scope, 2)};`,
        () => statement`if (${this.value(scope, 1)}) ${leave()}`,
        leave,
      )
    }
    const label = this.name('label')
    const caught = () => [
      `catch (${label}) { note(${label} = why(${label})); `,
      this.statements({ ...scope, variables: [...scope.variables, label] }, 0, 2),
      '}',
    ]
    const clause = (/** @type {string} */ head) =>
      statement`${head} ${this.statement({ ...scope, depth: scope.depth - 1, jumps: [...scope.jumps, 'break'] })} ${random.oneIn(2) ? 'break;' : ''}\n`
    const cases = () => random.some(0, 2, () => clause(`case note(${random.word('0 1 2 "y"')}):`))
    return random.either(
      () => statement`if (${this.value(scope)}) ${this.block(scope)} else ${this.block(scope)}`,
      () => statement`${label}: ${this.block({ ...scope, jumps: [...scope.jumps, `break ${label}`] })}`,
      () =>
        statement`switch (${this.value(scope, 0)}) { ${cases()} ${random.oneIn(3) ? '' : clause('default:')} ${cases()} }`,
      () => statement`try ${this.block(scope)} ${caught()}`,
      () => statement`try ${this.block(scope)} finally ${this.block(scope)}`,
      () => statement`try ${this.block(scope)} ${caught()} finally ${this.block(scope)}`,
      () => this.loop(scope, label),
      () => this.loop(scope, label),
      () => this.loop(scope, label),
    )
  }

  /**
   * @param {Scope} outer
   * @param {string} label
   */
  loop(outer, label) {
    const { random } = this
    const scope = { ...outer, jumps: [...outer.jumps, 'break', 'continue', `break ${label}`, `continue ${label}`] }
    const item = this.bind(scope)
    // A closure from each turn is called later, to show which binding it holds.
    const body = [
      '{ tick(); ',
      statement`Promise.resolve().then(() => note(${item}));`,
      this.statements(scope, 1, 3),
      '}',
    ]
    const stream = () =>
      outer.asyncGenerators.length > 0 ? `${random.pick(outer.asyncGenerators)}(x)` : this.iterable(outer, 1)
    return random.either(
      () => statement`${label}: for (${random.word('let let var')} ${item} = 0; ${item} < 3; ${item}++) ${body}`,
      () => statement`${label}: for (let ${item} of ${this.iterable(outer, 2)}) ${body}`,
      () =>
        statement`${label}: for (let [${item} = ${this.value(outer, 1)}] of [[], ${this.iterable(outer, 1)}]) ${body}`,
      () => statement`${label}: for (let ${item} in ${this.collection(outer, 1)}) ${body}`,
      () => statement`{ let ${item} = 0; ${label}: while (${item}++ < 2) ${body} }`,
      () => statement`{ let ${item} = 0; ${label}: do ${body} while (note(++${item}) < 2) }`,
      outer.awaits && (() => statement`${label}: for await (let ${item} of ${stream()}) ${body}`),
    )
  }

  /** @param {Scope} scope */
  key(scope) {
    return this.random.either(
      () => `note("${this.random.word(KEYS)}")`,
      () => this.random.word('0 1 4'),
      () => ['"k" + typeof ', this.value(scope, 0)],
    )
  }

  /** @param {Scope} scope */
  target(scope) {
    const { random } = this
    const variable = () => random.pick(scope.variables)
    return random.either(
      variable,
      variable,
      variable,
      () => `record.${random.word(KEYS)}`,
      () => [random.word('list record note(record)'), '[', this.key(scope), ']'],
    )
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   * @returns {Code}
   */
  assignment(scope, depth) {
    const { random } = this
    const assign = () => expression`(${this.target(scope)} ${random.word(ASSIGNMENTS)} ${this.value(scope, depth - 1)})`
    return random.either(
      assign,
      assign,
      assign,
      () => expression`(${this.target(scope)}${random.word('++ --')})`,
      () => expression`(${random.word('++ --')}${this.target(scope)})`,
      () =>
        expression`(${this.pattern(scope, () => random.word(`${random.pick(scope.variables)} record.a list[1]`), 0)} = ${this.collection(scope, depth - 1)})`,
      () => expression`(delete ${random.word('record.a record.c list[1]')})`,
    )
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   */
  items(scope, depth) {
    const item = () =>
      depth > 0 && this.random.oneIn(6) ? ['...', this.iterable(scope, depth - 1)] : this.value(scope, depth - 1)
    return this.random.some(0, 3, item, ', ')
  }

  /**
   * @param {Scope} outer
   * @param {number} depth
   * @param {string} parameters
   */
  callback(outer, depth, parameters = 'p, q') {
    const awaits = this.random.oneIn(6)
    const names = parameters.split(', ')
    const scope = { ...outer, awaits, yields: false, constants: [...outer.constants, ...names, ...names, ...names] }
    return [awaits ? 'async (' : '(', parameters, ') => (tick(), ', this.value(scope, depth - 1), ')']
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   * @returns {Code}
   */
  array(scope, depth) {
    const { random } = this
    if (depth <= 0) return random.word('list list [1,2] [,"a"] []')
    const array = () => this.array(scope, depth - 1)
    return random.either(
      () => expression`[${this.items(scope, depth)}]`,
      () => expression`[${this.items(scope, depth)}]`,
      () => expression`${array()}.${random.word('map filter flatMap')}(${this.callback(scope, depth)})`,
      () =>
        expression`${array()}.${random.word('slice splice concat toSpliced fill copyWithin')}(${random.word('0 1 -1 1,1 0,2,x')})`,
      () => expression`${array()}.${random.word('reverse toReversed flat sort toSorted')}()`,
      () => expression`Object.${random.word('keys values entries')}(${this.collection(scope, depth - 1)})`,
      () => expression`Array.from(${this.iterable(scope, depth - 1)}, ${this.callback(scope, depth)})`,
    )
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   * @returns {Code}
   */
  iterable(scope, depth) {
    const { random } = this
    const generator =
      scope.generators.length > 0 && (() => expression`${random.pick(scope.generators)}(${this.items(scope, depth)})`)
    return random.either(
      generator,
      generator,
      () => this.array(scope, depth),
      () => this.array(scope, depth),
      () => random.word('"a😀" list.entries()'),
      () => expression`new Set(${this.array(scope, depth - 1)})`,
      () =>
        expression`({ n: 0, [Symbol.iterator]() { return this }, next() { return { done: note(this.n++) > 2, value: this.n } }, return() { ${random.pick(['return note({})', 'return note({})', 'throw "closing"', 'return 1'])} } })`,
    )
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   * @returns {Code}
   */
  collection(scope, depth) {
    const { random } = this
    const plain = { ...scope, awaits: false, yields: false }
    const member = () =>
      random.either(
        () => [random.word(`${KEYS} 1`), ': ', this.value(scope, depth - 1)],
        () => ['[', this.key(scope), ']: ', this.value(scope, depth - 1)],
        () => ['...', this.value(scope, depth - 1)],
        () => random.pick(scope.variables),
        () => ['valueOf() { tick(); return note(', this.value(plain, 0), ') }'],
      )
    return random.either(
      () => this.array(scope, depth),
      () => this.iterable(scope, depth),
      () => 'record',
      () => expression`({ ${random.some(0, 3, member, ', ')} })`,
      scope.classes.length > 0 && (() => expression`new ${random.pick(scope.classes)}(${this.items(scope, depth)})`),
    )
  }

  /**
   * @param {Scope} scope
   * @param {number} depth
   * @returns {Code}
   */
  promise(scope, depth) {
    const { random } = this
    const inner = () =>
      depth > 0 ? this.promise(scope, depth - 1) : random.word('Promise.resolve(1) Promise.reject(2)')
    const resumed = () => [
      'g.',
      random.word('next next next return throw'),
      '(',
      this.value({ ...scope, awaits: false, yields: false }, 0),
      ').then(note, e => note(why(e)))',
    ]
    return random.either(
      () => expression`Promise.${random.word('resolve resolve reject')}(${this.value(scope, depth - 1)})`,
      () =>
        expression`${inner()}.${random.word('then finally')}(${this.callback(scope, depth, 'p')}).then(note, e => note(why(e)))`,
      () => expression`Promise.${random.word('all allSettled race any')}([${inner()}, ${inner()}]).then(note)`,
      () => expression`Promise.resolve({ then(resolve) { resolve(note(${random.pick(scope.variables)})) } })`,
      () =>
        expression`Promise.resolve().then(() => note("1st")).then(() => note("2nd")).then(() => note("3rd")).then(() => note("4th"))`,
      depth > 0 &&
        (() =>
          expression`(async () => { tick(); note(await ${this.value({ ...scope, awaits: true, yields: false }, depth - 1)}); return ${random.word('x Promise.resolve(y)')} })().then(note)`),
      scope.asyncGenerators.length > 0 &&
        (() =>
          expression`(g => Promise.all([${random.some(1, 4, resumed, ', ')}]))(${random.pick(scope.asyncGenerators)}(y))`),
    )
  }

  /**
   * @param {Scope} scope
   * @returns {Code}
   */
  value(scope, depth = 2) {
    const { random } = this
    if (depth <= 0 || random.oneIn(6)) {
      return expression`${random.either(
        () => random.word(PRIMITIVES),
        () => random.pick(scope.variables),
        () => random.pick([...scope.variables, ...scope.constants]),
      )}`
    }
    const value = () => this.value(scope, depth - 1)
    const binary = () => expression`(${value()} ${random.word(OPERATORS)} ${value()})`
    const call =
      scope.functions.length > 0 &&
      (() =>
        expression`${random.pick(scope.functions)}${random.pick(['(', '(', '?.(', '.call(record, '])}${this.items(scope, depth)})`)
    const awaited =
      scope.awaits && (() => expression`(await ${random.oneIn(2) ? value() : this.promise(scope, depth - 1)})`)
    const resumed = () => `g.${random.word('next next next return throw')}(${random.word(PRIMITIVES)})`
    return random.either(
      binary,
      binary,
      binary,
      call,
      call,
      call,
      awaited,
      () => expression`note(${value()})`,
      () => expression`note(${value()})`,
      () => this.assignment(scope, depth),
      () => this.assignment(scope, depth),
      () => this.collection(scope, depth),
      () => expression`(${random.word('! - + ~ typeof void')} ${value()})`,
      () => expression`(${value()} ? ${value()} : ${value()})`,
      () => expression`(${value()}, ${value()})`,
      () => expression`\`<\${${value()}}\${${value()}}>\``,
      () => expression`((parts, ...rest) => [parts.raw, rest])\`a\${${value()}}\\n\``,
      () => expression`(${value()})${random.word('?.a ?.b?.c ?.[note(0)] ?.m?.(note(1)) .a .length')}`,
      () => expression`(${this.key(scope)} in ${this.collection(scope, depth - 1)})`,
      () => expression`(${this.callback(scope, depth)})(${this.items(scope, depth)})`,
      () =>
        expression`${this.array(scope, depth - 1)}.${random.word('reduce reduceRight find findLastIndex some every forEach')}(${this.callback(scope, depth)})`,
      () =>
        expression`${this.array(scope, depth - 1)}.${random.word('push unshift pop shift includes indexOf at join')}(${value()})`,
      () => expression`String(${value()}).${random.word('slice split includes concat at startsWith')}(${value()})`,
      () => expression`JSON.stringify(${value()})`,
      scope.yields && (() => expression`(yield ${value()})`),
      scope.yields && (() => expression`(yield* ${this.iterable(scope, depth - 1)})`),
      scope.generators.length > 0 &&
        (() => expression`(g => [${random.some(1, 4, resumed, ', ')}])(${random.pick(scope.generators)}(${value()}))`),
      scope.classes.length > 0 &&
        (() =>
          expression`new ${random.pick(scope.classes)}(${value()})${random.pick(['.m(x)', '.m(y, 1)', '.b', '.b++'])}`),
      scope.classes.length > 0 && (() => expression`(${value()} instanceof ${random.pick(scope.classes)})`),
    )
  }
}

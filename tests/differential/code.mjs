// Generated code as a tree, so that a program can be cut down, and the seeded choices that grow it.

/**
 * @typedef {'statement' | 'expression' | 'text'} Sort
 * @typedef {string | number | Code[] | { sort: Sort, parts: Code[] }} Code
 */

/** What may stand in for any node of a sort. */
const SIMPLEST = { statement: ';', expression: '0', text: '' }

/** @param {Sort} sort */
function tag(sort) {
  return (/** @type {TemplateStringsArray} */ texts, /** @type {Code[]} */ ...holes) => ({
    sort,
    parts: texts.map((text, index) => [text, holes[index] ?? '']),
  })
}

export const statement = tag('statement')
export const expression = tag('expression')
/** Part of a string literal. */
export const text = tag('text')

/**
 * @param {Code} code
 * @returns {string}
 */
export function print(code) {
  if (typeof code !== 'object') return String(code)
  let source = ''
  for (const part of Array.isArray(code) ? code : code.parts) source += print(part)
  return source
}

/**
 * @param {Code} code
 * @param {Sort} sort
 * @returns {Code[]} the outermost nodes of this sort
 */
function outermost(code, sort) {
  if (typeof code !== 'object') return []
  if (Array.isArray(code)) return code.flatMap(part => outermost(part, sort))
  return code.sort === sort ? [code] : outermost(code.parts, sort)
}

/**
 * @param {Code} code
 * @returns {Code[]} each way to replace one node with the simplest of its sort, or with one inside it
 */
export function reductions(code) {
  if (typeof code !== 'object') return []
  if (Array.isArray(code)) return code.flatMap((part, index) => reductions(part).map(less => code.with(index, less)))
  const inner = reductions(code.parts).map(parts => ({ sort: code.sort, parts: [parts] }))
  return [SIMPLEST[code.sort], ...outermost(code.parts, code.sort), ...inner]
}

export class Random {
  #state

  /** @param {number} seed */
  constructor(seed) {
    this.#state = Math.imul(seed, 0x2c1b3c6d)
  }

  /** @param {number} bound */
  below(bound) {
    this.#state = (this.#state + 0x9e3779b9) | 0
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad)
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97)
    return ((bits ^ (bits >>> 15)) >>> 0) % bound
  }

  /** @param {number} odds */
  oneIn(odds) {
    return this.below(odds) === 0
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   */
  pick(choices) {
    return choices[this.below(choices.length)]
  }

  /** @param {string} choices with a space between each two */
  word(choices) {
    return this.pick(choices.split(' '))
  }

  /** @param {(false | (() => Code))[]} makers of which those that are `false` are out of place here */
  either(...makers) {
    return this.pick(makers.filter(maker => maker !== false))()
  }

  /**
   * @param {number} least
   * @param {number} most
   * @param {() => Code} make
   * @returns {Code[]}
   */
  some(least, most, make, separator = '') {
    const length = least + this.below(most - least + 1)
    return Array.from({ length }, (_, index) => [index > 0 ? separator : '', make()])
  }
}

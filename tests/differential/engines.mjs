// Runs many programs as one script, on Node and on rhaiflow.

import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'

const META = "export const meta = { name: 'differential', description: 'Generated programs' }"
const MAX_SCRIPT_LENGTH = 250_000

/** The outcome of a program that reached a feature which rhaiflow leaves out. */
export const LEFT_OUT = 'UnsupportedFeatureError'

/**
 * What programs call. `note` records a value and gives it back, `attempt` records a result or an error, and `tick`
 * ends a program that has run for long.
 * @param {boolean} messages whether the wording of errors is recorded
 */
const prelude = messages => `
let notes, ticks
const why = error => (error instanceof Error ? error.name + (${messages} ? ': ' + error.message : '') : error)
function show(value, depth) {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'function') return 'function ' + value.name + '/' + value.length
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value)
  if (value instanceof Error) return why(value)
  const kind = Object.prototype.toString.call(value).slice(8, -1)
  if (depth > 3) return kind
  const entries = value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value)
  const shown = entries.map(entry => show(entry[0], depth + 1) + ':' + show(entry[1], depth + 1))
  return (Array.isArray(value) ? value.length : kind) + '{' + shown.join() + '}'
}
const note = value => (notes.push(show(value, 0)), value)
const attempt = work => { try { note(work()) } catch (error) { notes.push('threw ' + show(error, 0)) } }
const tick = () => { if (++ticks > 60) throw 'spent' }
const outcomes = []
async function run(program) {
  notes = []
  ticks = 0
  program().then(note, error => notes.push('threw ' + show(error, 0)))
  await new Promise(resolve => setTimeout(resolve, 0))
  outcomes.push(notes.join(' '))
}
`

/** @param {string} body */
const compile = body => new vm.Script(`(async function (setTimeout) { 'use strict'; ${body}\n})`)

/** @param {string} program */
export function isValid(program) {
  try {
    return Boolean(compile(program))
  } catch {
    return false
  }
}

export class Engines {
  /**
   * @param {string} binary
   * @param {string} folder for the script, and as rhaiflow's home
   * @param {boolean} messages
   */
  constructor(binary, folder, messages) {
    this.binary = path.resolve(binary)
    this.folder = folder
    this.prelude = prelude(messages)
  }

  /**
   * @param {string[]} programs bodies of async functions
   * @returns {Promise<{ node: string, rhaiflow: string }[]>}
   */
  async run(programs) {
    const calls = programs.map(program => `await run(async () => {\n${program}\n})\n`)
    const body = `${this.prelude}${calls.join('')}return outcomes`
    const outcomes = body.length > MAX_SCRIPT_LENGTH && programs.length > 1 ? 'too long' : this.#onRhaiflow(body)
    if (typeof outcomes === 'string' && programs.length > 1) {
      const half = programs.length >> 1
      return [...(await this.run(programs.slice(0, half))), ...(await this.run(programs.slice(half)))]
    }
    /** @type {string[]} */
    const expected = await compile(body).runInThisContext()(setImmediate)
    return expected.map((node, index) => ({
      node,
      rhaiflow: typeof outcomes === 'string' ? outcomes : outcomes[index],
    }))
  }

  /**
   * @param {string} body
   * @returns {string[] | string} each program's outcome, or why the run failed
   */
  #onRhaiflow(body) {
    fs.writeFileSync(path.join(this.folder, 'programs.js'), `${META}\n${body}`)
    const { stdout, stderr, signal } = spawnSync(this.binary, ['run', 'programs.js', '--mock', '--json'], {
      cwd: this.folder,
      env: { HOME: this.folder },
      encoding: 'utf8',
      maxBuffer: 1 << 28,
      timeout: 120_000,
    })
    if (!stdout) return `crashed: ${signal ?? stderr}`
    const { status, result, error } = JSON.parse(stdout)
    return status === 'completed' ? result : `${error?.name}: ${error?.message}`
  }
}

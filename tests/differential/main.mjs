#!/usr/bin/env node
// Compares rhaiflow with Node on seeded random programs, and cuts the first differences down to small programs.

import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { dates, numbers, patterns, strings } from './builtins.mjs'
import { print, Random, reductions } from './code.mjs'
import { Engines, isValid, LEFT_OUT } from './engines.mjs'
import { language } from './language.mjs'

/** @import { Code } from './code.mjs' */

/** @type {Record<string, (random: Random) => Code>} */
const KINDS = { language, strings, patterns, numbers, dates }
const BATCH = 200
const USAGE = `usage: main.mjs RHAIFLOW [--kind ${Object.keys(KINDS).join('|')}] [--seed 1] [--count 1000] [--show 5] [--messages]`

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kind: { type: 'string', default: 'language' },
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '1000' },
    show: { type: 'string', default: '5' },
    messages: { type: 'boolean', default: false },
  },
})
const [firstSeed, count, show] = [options.seed, options.count, options.show].map(Number)
if (positionals.length !== 1 || !Object.hasOwn(KINDS, options.kind) || !(firstSeed + show >= 0 && count > 0)) {
  console.error(USAGE)
  process.exit(2)
}

process.env.TZ = 'UTC'
// Programs leave promises rejected on purpose.
process.on('unhandledRejection', () => {})
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'rhaiflow-differential-'))
process.on('exit', () => fs.rmSync(folder, { recursive: true }))
const engines = new Engines(positionals[0], folder, options.messages)

/** @param {{ node: string, rhaiflow: string }} outcome */
function verdict({ node, rhaiflow }) {
  if (node === rhaiflow) return 'same'
  return rhaiflow.startsWith(LEFT_OUT) ? 'leftOut' : 'different'
}

/**
 * @param {Code} code
 * @returns {Promise<string>} a program that still differs, and of which no reduction does
 */
async function shrink(code) {
  const length = print(code).length
  const candidates = reductions(code)
    .map(code => ({ code, source: print(code) }))
    .filter(({ source }) => source.length < length && isValid(source))
    .sort((a, b) => a.source.length - b.source.length)
  for (let start = 0, size = 4; start < candidates.length; start += size, size *= 2) {
    const batch = candidates.slice(start, start + size)
    const found = (await engines.run(batch.map(({ source }) => source))).map(verdict).indexOf('different')
    if (found >= 0) return shrink(batch[found].code)
  }
  return print(code)
}

const tally = { same: 0, different: 0, leftOut: 0, invalid: 0 }
for (let start = 0; start < count; start += BATCH) {
  const seeds = Array.from({ length: Math.min(BATCH, count - start) }, (_, index) => firstSeed + start + index)
  const programs = seeds
    .map(seed => ({ seed, code: KINDS[options.kind](new Random(seed)) }))
    .map(program => ({ ...program, source: print(program.code) }))
    .filter(({ source }) => isValid(source))
  tally.invalid += seeds.length - programs.length
  for (const [index, outcome] of (await engines.run(programs.map(({ source }) => source))).entries()) {
    tally[verdict(outcome)]++
    if (verdict(outcome) !== 'different') continue
    console.log(`seed ${programs[index].seed}`)
    if (tally.different > show) continue
    const small = await shrink(programs[index].code)
    const [{ node, rhaiflow }] = await engines.run([small])
    console.log(`${small}\n  node:     ${node}\n  rhaiflow: ${rhaiflow}\n`)
  }
}
console.log(
  `${tally.same} the same, ${tally.different} different, ${tally.leftOut} failed by name, ${tally.invalid} not JavaScript`,
)
process.exitCode = tally.different > 0 ? 1 : 0

// Node: the program compiled once, and a `vm` context for each run. It has the command line of `src/lib.rs`.
import { readFileSync } from 'node:fs'
import vm from 'node:vm'

const [path = '', mode, count] = process.argv.slice(2)
const program = new vm.Script(readFileSync(path, 'utf8'))
const step = new vm.Script('step()')

/** @type {vm.Context[]} */
const held = []
let result = ''
for (let run = 0; run < Number(count); run++) {
  const context = vm.createContext({}, { microtaskMode: 'afterEvaluate' })
  program.runInContext(context)
  if (mode === 'hold') {
    held.push(context)
    continue
  }
  while (step.runInContext(context));
  result = context.result
}
console.log(result)

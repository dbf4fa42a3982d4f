// Keeps an engine under test away from the network, the user's keys and the user's files.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin'
const INSIDE = '--isolated'

/**
 * Starts this program again in Linux namespaces of its own, with loopback as the only network and an empty
 * environment. Returns only in that second process, with a fresh folder that holds its HOME.
 * @returns {string}
 */
export function isolate() {
  if (process.argv.at(-1) === INSIDE) {
    if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('the network is not isolated')
    return path.dirname(os.homedir())
  }
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'conform-')))
  const env = { PATH: SYSTEM_PATH, HOME: path.join(root, 'home'), TMPDIR: path.join(root, 'tmp') }
  for (const folder of [env.HOME, env.TMPDIR]) fs.mkdirSync(folder)
  // When the first process of a PID namespace ends, the kernel ends every other one in it.
  const namespaces = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child']
  const command = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...process.argv, INSIDE]
  const { status, error } = spawnSync('unshare', [...namespaces, ...command], { env, stdio: 'inherit' })
  fs.rmSync(root, { recursive: true, force: true })
  if (error) throw error
  process.exit(status ?? 1)
}

/**
 * Lays out a run's project under `root`, and gives its working directory.
 * @param {string} root
 * @param {import('./protocol.mjs').Run} run
 */
export function layOut(root, run) {
  const project = path.join(root, 'project')
  const directory = path.join(project, run.options.directory ?? '')
  fs.mkdirSync(directory, { recursive: true })
  for (const [name, content] of Object.entries(run.files)) {
    const file = name.startsWith('~/') ? path.join(os.homedir(), name.slice(2)) : path.join(project, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content)
  }
  if (run.options.repository) {
    const identity = ['-c', 'user.name=conform', '-c', 'user.email=conform@example.invalid']
    execFileSync('git', ['init', '--quiet'], { cwd: project })
    execFileSync('git', [...identity, 'commit', '--quiet', '--allow-empty', '--message', 'Start'], { cwd: project })
  }
  return directory
}

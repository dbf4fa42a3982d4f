// The adapter for Claude Code. Usage: node main.mjs PREFIX, after `npm install --prefix PREFIX @anthropic-ai/claude-code`.
import path from 'node:path'
import { isolate, layOut } from '../isolation.mjs'
import { serve } from '../protocol.mjs'
import { startApi } from './api.mjs'
import { Conversation } from './conversation.mjs'
import { reportOf } from './report.mjs'
import { Subagents } from './subagents.mjs'

/**
 * @typedef {import('../protocol.mjs').Run} Run
 * @typedef {import('../protocol.mjs').Report} Report
 */

const prefix = process.argv[2]
if (!prefix) throw new Error('name the folder in which @anthropic-ai/claude-code is installed')
const program = path.resolve(prefix, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`)
const root = isolate()

/** @param {Run} run */
function layOutWithAgents(run) {
  const definitions = (run.options.agentTypes ?? []).map(name => [
    `.claude/agents/${name}.md`,
    `---\nname: ${name}\ndescription: An agent of a conformance case\n---\nDo as you are asked.\n`,
  ])
  return layOut(root, { ...run, files: { ...Object.fromEntries(definitions), ...run.files } })
}

// Without a terminal there is no way to set a budget or to skip one agent.
await serve(['budget', 'skip'], async testCase => {
  /** @type {Subagents} */
  let subagents
  const url = await startApi(async (request, agentId, closed) =>
    agentId ? subagents.respond(request, agentId, closed) : conversation.respond(request),
  )
  /** @type {Conversation} */
  const conversation = new Conversation(program, layOutWithAgents(testCase), {
    ...process.env,
    ANTHROPIC_API_KEY: 'unused',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_WORKFLOW_PREFIX_STAGGER_MS: '0',
    CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: testCase.options.concurrency?.toString(),
  })

  /**
   * @param {Run} run
   * @param {string} [resumeFromRunId]
   * @returns {Promise<Report>}
   */
  async function launch({ script, args, replies }, resumeFromRunId) {
    const launching = conversation.call('Workflow', { script, args, resumeFromRunId })
    subagents = new Subagents(replies, async () => {
      const launched = await launching
      if (typeof launched !== 'string') await conversation.call('TaskStop', { task_id: launched.taskId })
    })
    const launched = await launching
    if (typeof launched === 'string') return { status: 'refused', error: { message: launched } }
    if (launched.error) return { status: 'refused', error: { message: launched.error } }
    const { status = '' } = await conversation.ended(launched.taskId)
    return reportOf(launched, status, subagents, conversation.model)
  }

  const report = await launch(testCase)
  if (testCase.resume) {
    layOutWithAgents(testCase.resume)
    report.resumed = await launch(testCase.resume, testCase.resume.runId ?? report.runId)
  }
  return report
})

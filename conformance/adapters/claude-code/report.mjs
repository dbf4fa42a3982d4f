// Turns the record that Claude Code keeps of a run into a report.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { splitLog } from '../protocol.mjs'

/**
 * @typedef {object} Row a phase or an agent in the progress view
 * @property {string} type
 * @property {number} index
 * @property {string} title
 * @property {string} [label]
 * @property {string} [phaseTitle]
 * @property {string} [agentId]
 * @property {string} [promptPreview]
 * @property {number} [attempt]
 * @property {boolean} [cached]
 *
 * @typedef {object} RunRecord
 * @property {string} taskId
 * @property {unknown} [result]
 * @property {string} [error]
 * @property {string[]} logs
 * @property {Row[]} workflowProgress
 */

const NOTICE = /^(\[.*\] failed: |\[stall\] |(parallel|pipeline)(\[\d+\] failed)?: |▸ |Resume: )/s

/**
 * The record is written a moment after the run ends, over that of an earlier launch with the same run id.
 * @param {import('./conversation.mjs').Launch} launch
 * @returns {Promise<RunRecord>}
 */
async function readRecord({ transcriptDir = '', runId, taskId }) {
  const file = path.join(transcriptDir, '../../../workflows', `${runId}.json`)
  for (; ; await sleep(10)) {
    const record = await fs.promises
      .readFile(file, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined)
    if (record?.taskId === taskId) return record
  }
}

/** @param {string} file */
function readJournal(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : []
  return lines.filter(Boolean).map(line => JSON.parse(line))
}

/** @param {string} text an error as a stack trace prints it */
function parseError(text) {
  const [, name, message = text] = /^(\w+): (.*?)(?:\n {4}at .*)?$/s.exec(text) ?? []
  const line = /workflow\.js:(\d+)/.exec(text)?.[1]
  return { name, message, line: line ? Number(line) : undefined }
}

/**
 * @param {import('./conversation.mjs').Launch} launch
 * @param {string} status
 * @param {import('./subagents.mjs').Subagents} subagents
 * @param {string} hostModel
 * @returns {Promise<import('../protocol.mjs').Report>}
 */
export async function reportOf(launch, status, subagents, hostModel) {
  const record = await readRecord(launch)
  /** @param {string} type */
  const rows = type => record.workflowProgress.filter(row => row.type === type).sort((a, b) => a.index - b.index)
  const calls = rows('workflow_agent').map(row => {
    const agent = subagents.byId.get(row.agentId ?? '')
    // An agent that stalls starts again under a new id.
    const restarts = (row.attempt ?? 1) - 1
    return {
      prompt: agent?.prompt ?? row.promptPreview ?? '',
      label: row.label,
      phase: row.phaseTitle ?? null,
      model: agent?.model === hostModel ? null : agent?.model,
      effort: agent?.effort,
      schema: agent?.schema ?? null,
      feedback: agent?.feedback,
      attempts: restarts + (agent?.attempts ?? 0),
      cached: row.cached ?? false,
    }
  })
  return {
    status,
    result: status === 'completed' ? record.result : undefined,
    error: status === 'failed' ? parseError(record.error ?? '') : undefined,
    ...splitLog(record.logs, NOTICE),
    phases: rows('workflow_phase').map(row => row.title),
    calls,
    peakConcurrency: subagents.model.peakConcurrency,
    runId: launch.runId,
    journal: readJournal(path.join(launch.transcriptDir ?? '', 'journal.jsonl')),
  }
}

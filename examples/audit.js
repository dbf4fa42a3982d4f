// A fan-out over files: each is audited and its findings checked as soon as it is ready, with no barrier in between.
export const meta = {
  name: 'audit',
  description: 'Audit source files for one kind of bug, and keep the findings that survive a second look',
  whenToUse: 'To sweep a folder for a class of bug. Args: { folder, concern }',
  phases: [
    { title: 'List', detail: 'Choose the files' },
    { title: 'Audit', detail: 'One agent a file' },
    { title: 'Check', detail: 'One agent a finding' },
  ],
}

const folder = args?.folder ?? 'src'
const concern = args?.concern ?? 'errors that are silently swallowed'

const FILES = {
  type: 'object',
  properties: { files: { type: 'array', items: { type: 'string' }, maxItems: 20 } },
  required: ['files'],
}
const FINDINGS = {
  type: 'object',
  properties: {
    findings: {
      type: 'array',
      maxItems: 5,
      items: {
        type: 'object',
        properties: { line: { type: 'integer', minimum: 1 }, problem: { type: 'string' } },
        required: ['line', 'problem'],
      },
    },
  },
  required: ['findings'],
}
const VERDICT = { type: 'object', properties: { real: { type: 'boolean' } }, required: ['real'] }

phase('List')
const listing = await agent(`List the source files under ${folder} that are most likely to have ${concern}.`, {
  label: 'list files',
  schema: FILES,
})
if (!listing) throw new Error('The files could not be listed.')

const audits = await pipeline(
  listing.files,
  file => agent(`Read ${file} and report ${concern}.`, { label: file, phase: 'Audit', schema: FINDINGS }),
  // A null ends its item, so this stage sees only the audits that came back.
  async ({ findings }, file) => {
    const verdicts = await pipeline(findings, ({ line, problem }) =>
      agent(`Is this a real bug in ${file}, line ${line}? Read the code before you answer. ${problem}`, {
        label: `${file}:${line}`,
        phase: 'Check',
        schema: VERDICT,
      }),
    )
    return findings.map(({ line, problem }, index) => ({ file, line, problem, real: verdicts[index]?.real ?? null }))
  },
)

// Pair results with their files by index first. Dropping the nulls would shift them.
const unread = listing.files.filter((_, index) => audits[index] === null)
if (unread.length > 0) log(`Not audited: ${unread.join(', ')}`)

const findings = audits.filter(Boolean).flat()
return {
  confirmed: findings.filter(finding => finding.real === true),
  unchecked: findings.filter(finding => finding.real === null),
  unread,
}

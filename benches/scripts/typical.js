export const meta = {
  name: 'release-readiness',
  description: 'Decide whether a release candidate can ship: survey it, review four areas, check the worst risks, report',
  whenToUse: 'Before tagging a release, when the branch is frozen and its tests have run.',
  phases: [
    { title: 'Survey', detail: 'One agent lists what changed since the last tag' },
    { title: 'Review', detail: 'One reviewer for each area' },
    { title: 'Challenge', detail: 'A sceptic for each of the three worst risks' },
    { title: 'Report', detail: 'One agent writes the recommendation' },
  ],
}

// The defaults suit a repository that tags its releases as vMAJOR.MINOR.PATCH.
const options = typeof args === 'object' && args !== null ? args : {}
const branch = options.branch ?? 'release/next'
const since = options.since ?? 'the latest version tag'
const audience = options.audience ?? 'the maintainers who will sign the release off'
const MAX_CHALLENGED = 3

const SEVERITIES = ['blocker', 'serious', 'minor']

const AREAS = [
  {
    key: 'compatibility',
    question: 'Will a program that works with the last release still work with this one?',
    checks: [
      'public functions, types and flags that were removed, renamed or given another default',
      'stored files and wire formats that an older or newer version has to read',
      'the oldest toolchain and operating system that the manual promises',
    ],
  },
  {
    key: 'data-safety',
    question: 'Can this release lose, corrupt or expose what users have stored?',
    checks: [
      'migrations: whether they can be interrupted, repeated and undone',
      'writes that replace a file in place instead of renaming a finished one over it',
      'secrets that could reach a log, an error message or a crash report',
    ],
  },
  {
    key: 'performance',
    question: 'Did anything that users wait for become slower or hungrier?',
    checks: [
      'new work at start-up, and new work inside loops over user data',
      'queries and requests that are now made once for each item',
      'caches and queues that can grow without a bound',
    ],
  },
  {
    key: 'documentation',
    question: 'Do the manual and the changelog describe what this release really does?',
    checks: [
      'changes in behaviour that the changelog does not mention',
      'examples in the manual that no longer run as written',
      'upgrade steps that are missing, or that assume an earlier step silently',
    ],
  },
]

const SURVEY = {
  type: 'object',
  additionalProperties: false,
  required: ['version', 'summary', 'changes', 'testsPass'],
  properties: {
    version: { type: 'string', description: 'The version that the branch declares' },
    summary: { type: 'string', description: 'Two or three sentences on what the release is about' },
    testsPass: { type: 'boolean', description: 'Whether the last run of the whole test suite was green' },
    changes: {
      type: 'array',
      maxItems: 40,
      items: {
        type: 'object',
        additionalProperties: false,
        required: ['title', 'paths', 'kind'],
        properties: {
          title: { type: 'string' },
          paths: { type: 'array', items: { type: 'string' }, description: 'The main files, from the root' },
          kind: { type: 'string', enum: ['feature', 'fix', 'refactoring', 'dependency', 'documentation'] },
        },
      },
    },
  },
}

const REVIEW = {
  type: 'object',
  additionalProperties: false,
  required: ['answer', 'risks'],
  properties: {
    answer: { type: 'string', description: 'A direct answer to the question, in one paragraph' },
    risks: {
      type: 'array',
      minItems: 1,
      maxItems: 8,
      items: {
        type: 'object',
        additionalProperties: false,
        required: ['title', 'severity', 'path', 'evidence', 'remedy'],
        properties: {
          title: { type: 'string', description: 'What goes wrong, and for whom' },
          severity: { type: 'string', enum: SEVERITIES },
          path: { type: 'string' },
          line: { type: 'integer', minimum: 1 },
          evidence: { type: 'string', description: 'What you read or ran that shows it' },
          remedy: { type: 'string', description: 'The smallest change that removes the risk' },
        },
      },
    },
  },
}

const CHALLENGE = {
  type: 'object',
  additionalProperties: false,
  required: ['stands', 'reason', 'confidence'],
  properties: {
    stands: { type: 'boolean', description: 'False only if you have shown that the risk cannot occur' },
    reason: { type: 'string' },
    confidence: { type: 'number', minimum: 0, maximum: 1 },
  },
}

const GROUND_RULES = `Ground rules:
- Read the code itself. A commit message says what its author hoped for — not what happened.
- Change nothing: no edits, no commits, no pushes, no new tags.
- Give paths from the root of the repository, with a line where one line is to blame.
- If you could not check something, say so. “Unknown” is a useful answer; a guess is not.`

const bullets = lines => lines.map(line => `- ${line}`).join('\n')
const place = risk => (risk.line ? `${risk.path}:${risk.line}` : risk.path)
const oneLine = text => text.trim().replace(/\s+/g, ' ')

function describeChanges(changes) {
  if (changes.length === 0) return 'The survey found no changes.'
  return bullets(changes.map(change => `[${change.kind}] ${oneLine(change.title)} → ${change.paths.join(', ')}`))
}

function reviewPrompt(area, survey) {
  return `You are reviewing version ${survey.version} on ${branch} for one thing only: ${area.key}.

Your question: ${area.question}

What the release is about: ${survey.summary}

What changed since ${since}:
${describeChanges(survey.changes)}

Look in particular at:
${bullets(area.checks)}

Other reviewers cover the other areas, so leave those alone. Rate a risk “blocker” only if you would refuse to ship with
it, “serious” if it needs a line in the release notes, and “minor” otherwise. Name at least the one risk that you think
likeliest, however small.

${GROUND_RULES}`
}

function challengePrompt(risk) {
  return `A reviewer of ${branch} believes that the release has this ${risk.area} risk. Try to prove them wrong.

${JSON.stringify({ title: risk.title, place: place(risk), evidence: risk.evidence }, null, 2)}

Follow the code from an entry point that a user can reach to the place that is named. Look for a check, a default or a
test that the reviewer missed. If you can run something that settles it, run it. The risk stands unless you can show
that it cannot occur; that you could not reproduce it is not enough.

${GROUND_RULES}`
}

phase('Survey')
const survey = await agent(
  `List what changed on ${branch} since ${since}.

Group the commits into changes as a user would see them, and leave out merges and pure formatting. For each change name
the few files that matter most. Find the version that the branch declares, and the outcome of the last full test run.

${GROUND_RULES}`,
  { label: 'survey', schema: SURVEY },
)
if (!survey) return { ship: false, reason: 'The survey failed, so nothing was reviewed.' }
log(`${survey.version}: ${survey.changes.length} changes, tests ${survey.testsPass ? 'pass' : 'fail'}`)

// The ranking needs every review, so this waits for all of them.
phase('Review')
const reviews = await parallel(
  AREAS.map(area => async () => {
    const review = await agent(reviewPrompt(area, survey), { label: area.key, phase: 'Review', schema: REVIEW })
    return review && { area: area.key, ...review }
  }),
)
const finished = reviews.filter(Boolean)
const unreviewed = AREAS.filter((_, index) => !reviews[index]).map(area => area.key)
if (unreviewed.length > 0) log(`Not reviewed: ${unreviewed.join(', ')}`)

// Two reviewers often see the same fault from different sides.
const byPlace = new Map()
for (const { area, risks } of finished) {
  for (const risk of risks) {
    const key = `${place(risk)} ${oneLine(risk.title)}`.toLowerCase()
    if (!byPlace.has(key)) byPlace.set(key, { ...risk, area })
  }
}
const ranked = [...byPlace.values()].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
const worst = ranked.slice(0, MAX_CHALLENGED)
const others = ranked.slice(MAX_CHALLENGED)
log(`${ranked.length} distinct risks; the worst ${worst.length} go to a sceptic, ${others.length} do not`)

phase('Challenge')
const challenges = await pipeline(worst, risk =>
  agent(challengePrompt(risk), { label: place(risk), phase: 'Challenge', schema: CHALLENGE }),
)
const judged = worst.map((risk, index) => {
  const challenge = challenges[index]
  // A sceptic that failed has shown nothing, so its risk stays.
  const status = !challenge ? 'unchecked' : challenge.stands ? 'confirmed' : 'refuted'
  return { ...risk, status, note: challenge?.reason ?? 'The sceptic gave no answer.' }
})

const open = [...judged.filter(risk => risk.status !== 'refuted'), ...others]
const counts = Object.fromEntries(SEVERITIES.map(level => [level, open.filter(risk => risk.severity === level).length]))
const ship = survey.testsPass && unreviewed.length === 0 && counts.blocker === 0

phase('Report')
const report = await agent(
  `Write the release recommendation for version ${survey.version}. It is for ${audience}.

The decision is already made, by rule: ${ship ? 'SHIP' : 'DO NOT SHIP'}. Your job is to explain it, not to revisit it.

Tests: ${survey.testsPass ? 'the last full run passed' : 'the last full run FAILED'}.
Areas that nobody reviewed: ${unreviewed.join(', ') || 'none'}.

What each reviewer concluded:
${bullets(finished.map(review => `${review.area}: ${oneLine(review.answer)}`))}

The risks that a sceptic examined:
${JSON.stringify(judged, null, 2)}

The risks that nobody double-checked:
${bullets(others.map(risk => `(${risk.severity}) ${risk.title} — ${place(risk)}`)) || '- none'}

Open with the decision and its main reason in two sentences. Then list what must be done before shipping, most urgent
first, each with its place and its remedy. Then list what belongs in the release notes. Keep confirmed risks apart from
unchecked ones, mention refuted ones in one line at the end, and keep the whole under 500 words.`,
  { label: 'recommendation' },
)

return {
  version: survey.version,
  ship,
  counts,
  unreviewed,
  open: open.map(({ title, severity, area, remedy, ...risk }) => ({ title, severity, area, place: place(risk), remedy })),
  report: report ?? 'The report could not be written.',
}

// 5 inventors, 3 judges for each design and 1 synthesis: 21 agents.
export const meta = {
  name: 'tournament',
  description: 'Have rival designs invented and judged, then merge the best of them',
  whenToUse: 'When a problem has many plausible designs. Args: { problem }',
  phases: [
    { title: 'Invent', detail: 'Five designs, each from its own starting point' },
    { title: 'Judge', detail: 'Three judges a design' },
    { title: 'Synthesise', detail: 'The winner, improved with ideas from the rest' },
  ],
}

const problem = args?.problem ?? 'a rate limiter that many servers share'

const PRIORITIES = ['simplicity', 'speed', 'surviving failures', 'low running cost', 'ease of change']
const CRITERIA = ['correctness', 'effort to build', 'effort to operate']
const SCORE = {
  type: 'object',
  properties: { score: { type: 'integer', minimum: 1, maximum: 10 } },
  required: ['score'],
}

const entries = await pipeline(
  PRIORITIES,
  priority => agent(`Design ${problem}. Put ${priority} above all else.`, { label: priority, phase: 'Invent' }),
  async (design, priority) => {
    const verdicts = await pipeline(CRITERIA, criterion =>
      agent(`Score this design for ${criterion}, from 1 (worst) to 10 (best).\n\n${design}`, {
        label: `${priority}: ${criterion}`,
        phase: 'Judge',
        schema: SCORE,
      }),
    )
    // A judge that failed is left out of the mean. Counting it as zero would punish the design.
    const scores = verdicts.filter(Boolean).map(verdict => verdict.score)
    if (scores.length === 0) return null
    return { priority, design, score: scores.reduce((sum, score) => sum + score, 0) / scores.length }
  },
)

const ranked = entries.filter(Boolean).sort((a, b) => b.score - a.score)
log(`${ranked.length} of ${PRIORITIES.length} designs were judged`)
if (ranked.length === 0) throw new Error('No design was both invented and judged.')

phase('Synthesise')
const designs = ranked.map(entry => entry.design).join('\n\n---\n\n')
const merged = await agent(`These designs are ranked, best first. Improve the first with ideas from the rest.\n\n${designs}`, {
  label: 'synthesis',
})
if (merged === null) log('The synthesis failed, so the winner stands as it is')

return {
  design: merged ?? ranked[0].design,
  ranking: ranked.map(({ priority, score }) => ({ priority, score })),
}

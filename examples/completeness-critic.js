// An agent with fresh eyes asks what is missing, and its answer becomes the next round of work.
export const meta = {
  name: 'completeness-critic',
  description: 'Draft a guide, find its gaps and fill them',
  phases: [{ title: 'Draft' }, { title: 'Criticise' }, { title: 'Fill' }],
}

const subject = args?.subject ?? 'releasing this project'

const GAPS = {
  type: 'object',
  properties: { gaps: { type: 'array', items: { type: 'string' }, maxItems: 4 } },
  required: ['gaps'],
}

phase('Draft')
const draft = await agent(`Write a guide to ${subject}.`, { label: 'draft' })
if (!draft) throw new Error('No draft was written.')

// A schema that is never met rejects. Catch that, or the draft is lost with the critic.
phase('Criticise')
const critique = await agent(`What would a reader of this guide still have to ask?\n\n${draft}`, {
  label: 'critic',
  schema: GAPS,
}).catch(() => null)
if (critique === null) return { guide: draft, reviewed: false, open: [] }

phase('Fill')
const sections = await pipeline(critique.gaps, gap => agent(`Write a section for a guide to ${subject}. It covers: ${gap}`))

return {
  guide: [draft, ...sections.filter(Boolean)].join('\n\n'),
  reviewed: true,
  open: critique.gaps.filter((_, index) => !sections[index]),
}

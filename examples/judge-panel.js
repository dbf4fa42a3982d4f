// Several attempts at one task, and a panel that sees them side by side.
export const meta = {
  name: 'judge-panel',
  description: 'Write three drafts, and let a panel vote for the best',
  phases: [{ title: 'Draft' }, { title: 'Vote' }],
}

const task = args?.task ?? 'Write the first paragraph of the README.'

const READERS = ['a newcomer', 'an expert', 'someone in a hurry']
const JUDGES = ['accuracy', 'clarity', 'brevity']

phase('Draft')
const attempts = await parallel(READERS.map(reader => () => agent(`${task} Write for ${reader}.`, { label: reader })))
const drafts = attempts.filter(Boolean)
if (drafts.length === 0) throw new Error('No draft was written.')

phase('Vote')
const ballot = drafts.map((draft, index) => `Draft ${index + 1}:\n${draft}`).join('\n\n')
// The bounds keep a judge from voting for a draft that is not there.
const schema = {
  type: 'object',
  properties: { best: { type: 'integer', minimum: 1, maximum: drafts.length } },
  required: ['best'],
}
const votes = await parallel(
  JUDGES.map(virtue => () => agent(`Which draft is best for ${virtue}?\n\n${ballot}`, { label: virtue, schema })),
)

const tally = drafts.map((_, index) => votes.filter(vote => vote?.best === index + 1).length)
const most = Math.max(...tally)
if (most === 0) throw new Error('No judge voted.')

return { winner: drafts[tally.indexOf(most)], votes: most }

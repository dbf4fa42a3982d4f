// Checkers with the same brief share their blind spots. Give each a different thing to look for.
export const meta = {
  name: 'perspective-diverse-verify',
  description: 'Check a change from several points of view',
}

const change = args?.change ?? 'the uncommitted changes'

const LENSES = ['wrong results', 'security holes', 'slowness on large inputs', 'broken callers']
const REVIEW = {
  type: 'object',
  properties: { problems: { type: 'array', items: { type: 'string' }, maxItems: 5 } },
  required: ['problems'],
}

const reviews = await pipeline(LENSES, lens =>
  agent(`Review ${change}. Look only for ${lens}.`, { label: lens, schema: REVIEW }),
)

const problems = reviews.filter(Boolean).flatMap(review => review.problems)
const unchecked = LENSES.filter((_, index) => reviews[index] === null)

// Silence from a checker that failed is no approval.
return { approved: problems.length === 0 && unchecked.length === 0, problems, unchecked }

export const meta = { name: 'starter', description: 'Review some files, one agent each' }

const REVIEW = {
  type: 'object',
  properties: { problems: { type: 'array', items: { type: 'string' } } },
  required: ['problems'],
}

const files = args?.files ?? ['README.md']

// An item whose agent fails is null, and skips its later stages.
const reviews = await pipeline(
  files,
  file => agent(`List the problems in ${file}.`, { label: file, schema: REVIEW }),
  (review, file) => ({ file, problems: review.problems }),
)

const reviewed = reviews.filter(Boolean)
return { reviewed, failed: files.length - reviewed.length }

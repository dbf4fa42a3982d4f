export const meta = { name: 'review', description: 'Review two arguments' }

return agent(`Review: ${args.join(' / ')}`)

// Work down a list while the budget lasts, and say what was left out. Try it with --budget 20000.
export const meta = {
  name: 'budget-loop',
  description: 'Review modules in order of importance until the tokens run low',
}

// The list bounds the loop. Without a budget, remaining() is Infinity and would never end it.
const modules = args?.modules ?? ['auth', 'billing', 'search', 'export', 'settings']
const TOKENS_PER_REVIEW = 5000

const reviews = []
const failed = []
const dropped = []
for (const name of modules) {
  if (budget.remaining() < TOKENS_PER_REVIEW) {
    dropped.push(name)
    continue
  }
  const review = await agent(`Review the ${name} module, and list its three worst problems.`, { label: name })
  if (review === null) failed.push(name)
  else reviews.push({ name, review })
}

if (dropped.length > 0) log(`Dropped for lack of budget: ${dropped.join(', ')}`)
return { reviews, failed, dropped }

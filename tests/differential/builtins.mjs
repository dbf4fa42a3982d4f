// Programs that try the built-ins for text, numbers and dates on awkward input.

import { expression, statement, text } from './code.mjs'

/** @import { Code, Random } from './code.mjs' */

const CHARACTERS = [...'aaabbbcABk01_-$ ,.\néÉßſΣσςİı\u212a\u0301\u00a0\u2028日😀😁𐐀𐐨', '\ud83d', '\ude00']
const POSITIONS = '0 1 2 3 5 -1 -2 1.5 99 -99 NaN Infinity undefined null "1"'
const TEMPLATE_PARTS = "x é $ $$ $& $` $' $1 $2 $01 $10 $0 $<n> $<z> $<"

/** @param {string} content */
const escaped = content => JSON.stringify(content).slice(1, -1)

/**
 * @param {Random} random
 * @param {number} most
 * @param {() => string} part
 */
const literal = (random, most, part) => ['"', random.some(0, most, () => text`${escaped(part())}`), '"']

/**
 * Half of these are ASCII, which is stored and searched in its own way.
 * @param {Random} random
 * @param {number} most
 */
function subject(random, most) {
  const characters = CHARACTERS.slice(0, random.pick([7, 19, CHARACTERS.length, CHARACTERS.length]))
  return literal(random, most, () => random.pick(characters))
}

/** @param {Random} random */
const template = random => literal(random, 3, () => random.word(TEMPLATE_PARTS))

/** @param {Random} random */
const replacement = random => (random.oneIn(3) ? '(...all) => note(all).length' : template(random))

/**
 * @param {Random} random
 * @param {(() => Code)[]} makers of expressions
 */
const attempts = (random, ...makers) =>
  random.some(8, 8, () => statement`attempt(() => ${random.either(...makers)});\n`)

/** @param {Random} random */
export function strings(random) {
  const long = () => subject(random, 10)
  const short = () => subject(random, 2)
  const position = () => random.word(POSITIONS)
  const escapes = () =>
    literal(random, 5, () => random.word('% %41 %2f %23 %C3 %A9 %c3%a9 %F0%9F%98%80 %ED%A0%80 %u00e9 %4 a é'))
  const collation = () =>
    random.some(
      0,
      2,
      () =>
        random.word(
          'numeric:true sensitivity:"base" sensitivity:"accent" sensitivity:"case" caseFirst:"upper" ignorePunctuation:true',
        ),
      ',',
    )
  return attempts(
    random,
    () =>
      expression`${long()}.${random.word('slice substring substr at charAt charCodeAt codePointAt')}(${position()}, ${position()})`,
    () =>
      expression`${long()}.${random.word('indexOf lastIndexOf includes startsWith endsWith split')}(${short()}, ${position()})`,
    () =>
      expression`${long()}.${random.word('indexOf lastIndexOf includes startsWith endsWith split concat')}(${short()})`,
    () => expression`${long()}.${random.word('replace replaceAll')}(${short()}, ${replacement(random)})`,
    () =>
      expression`${long()}.${random.word('trim trimStart trimEnd toUpperCase toLowerCase toLocaleLowerCase isWellFormed toWellFormed')}()`,
    () => expression`${short()}.${random.word('padStart padEnd repeat')}(${random.word('0 1 4 7 -1 NaN')}, ${short()})`,
    () => expression`${long()}.normalize("${random.word('NFC NFD NFKC NFKD')}")`,
    () => expression`${short()}.toWellFormed().localeCompare(${short()}.toWellFormed(), "en", {${collation()}})`,
    () => expression`[...${long()}]`,
    () => expression`${random.word('encodeURI encodeURIComponent escape')}(${long()})`,
    () => expression`${random.word('decodeURI decodeURIComponent unescape')}(${escapes()})`,
  )
}

const ATOMS = String.raw`a a a b b c A k . . \d \w \W \s \S é ß ſ σ 😀 𐐀 \n \x61 \u0062 \ud83d \ude00 \1 \2 \k<n> [ab] [^a] [a-c] [^\W] [\s\S] [] [^] [A-Z_] [à-ÿ] [\u0100-\uffff] \p{L} \P{Lu} [^\p{Ll}\d] \p{sc=Greek}`
const STRAY_SYNTAX = String.raw`( ) [ ] { } {1} {2,1} | * ? - \ \c \cA \0 \07 \8 \k \u{61} \u12 \x6 \- \/ / \p \p{Greek} [b-a] [\d-a] [\b] [\c1] (? (?<1> (?<n>`

/**
 * @param {Random} random
 * @param {number} depth
 * @returns {Code}
 */
function pattern(random, depth) {
  const quantifier = () =>
    random.oneIn(2) ? text`${random.word('* * + + ? ? {2} {0} {1,2} {2,}')}${random.oneIn(3) ? '?' : ''}` : ''
  const atom = () => text`${escaped(random.word(random.oneIn(25) ? STRAY_SYNTAX : ATOMS))}${quantifier()}`
  const group = () => text`${random.word('( ( ( (?: (?: (?<n>')}${pattern(random, depth - 1)})${quantifier()}`
  const look = () => text`${random.word('(?= (?! (?<= (?<!')}${pattern(random, depth - 1)})`
  const anchor = () => text`${escaped(random.word('^ $ \\b \\B'))}`
  const term = () => (depth > 0 ? random.either(atom, atom, atom, group, group, look, anchor) : atom())
  return random.some(1, random.oneIn(2) ? 1 : 3, () => text`${random.some(0, 3, term)}`, '|')
}

/** @param {Random} random */
export function patterns(random) {
  const unicode = random.oneIn(3)
  const flags = [...'dgimsy'].map(flag => (random.oneIn(flag === 'y' ? 8 : 3) ? text`${flag}` : ''))
  // Newer syntax allows two groups of one name, so the second gets its own.
  const source = expression`"${pattern(random, 2)}".replace(/(?<=\\(\\?<n>.*\\(\\?<)n/g, (n, at) => n + at)`
  const long = () => subject(random, 8)
  const uses = attempts(
    random,
    () => expression`[re.exec(${long()}), re.lastIndex]`,
    () => expression`[re.test(${long()}), re.lastIndex, String(re)]`,
    () => expression`${long()}.${random.word('match search split')}(re)`,
    () => expression`[...${long()}.matchAll(new RegExp(re, re.flags.replace("g", "") + "g"))]`,
    // With `u`, V8 may hand a replacing function '' for a group that took no part in an empty match.
    () => expression`[${long()}.replace(re, ${unicode ? template(random) : replacement(random)}), re.lastIndex]`,
  )
  // With `u`, V8 tries an empty match inside a surrogate pair, and the standard does not. The lookbehind rules it out.
  const guarded = unicode ? ['"(?<=^|[^])(?:" + ', source, ' + ")"'] : source
  return ['const re = new RegExp(', guarded, ', "', flags, unicode ? 'u' : '', '");\n', uses]
}

/** @param {Random} random */
function number(random) {
  const sign = random.oneIn(4) ? '-' : ''
  const digits = () => random.below(10 ** (1 + random.below(9)))
  const magnitude = random.either(
    () =>
      random.word(
        '0 1 0.5 1.5 2.5 1.005 999.9995 1e21 1e-7 5e-324 1.7976931348623157e308 9007199254740993 NaN Infinity',
      ),
    () => digits() / 10 ** random.below(8),
    () => digits() / 2 ** random.below(12),
    () => `${1 + random.below(9)}.${digits()}${digits()}e${random.below(30) - 15}`,
    () => `${1 + random.below(9)}.${digits()}e${random.below(630) - 323}`,
  )
  return `(${sign}${magnitude})`
}

const NUMBER_OPTIONS =
  'maximumFractionDigits:0 maximumFractionDigits:1 minimumFractionDigits:2 minimumIntegerDigits:4 maximumSignificantDigits:3 minimumSignificantDigits:2 useGrouping:false style:"percent" style:"currency",currency:"USD" style:"currency",currency:"JPY"'
const EXACT_MATH = 'abs ceil clz32 floor fround hypot imul max min round sign sqrt trunc'
/** The standard leaves their last bit to the engine. */
const APPROXIMATE_MATH =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 log log10 log1p log2 pow sin sinh tan tanh'

/** @param {Random} random */
export function numbers(random) {
  const written = () => literal(random, 6, () => random.pick([...'0011279afe.-+ x_', 'Infinity', '0x', '123456']))
  return attempts(
    random,
    () =>
      expression`${number(random)}.${random.word('toFixed toPrecision toExponential')}(${random.word('0 1 2 3 6 17 21 100 101 undefined')})`,
    () => expression`${number(random)}.toString(${random.word('2 3 7 10 16 36')})`,
    () =>
      expression`${number(random)}.toLocaleString("en-US", {${random.some(0, 3, () => random.word(NUMBER_OPTIONS), ',')}})`,
    () => expression`Math.${random.word(EXACT_MATH)}(${number(random)}, ${number(random)})`,
    () => expression`Math.fround(Math.${random.word(APPROXIMATE_MATH)}(${number(random)}, ${number(random)}))`,
    () =>
      expression`${random.word('Number parseFloat parseInt')}(${written()}, ${random.word('undefined 0 1 2 10 16 32')})`,
  )
}

const DATE_WORDS =
  'Jan february SEPT Dec Mon Tuesday 1 02 12 13 31 32 99 1999 2024 10:30 1:2:3 24:00 23:59:59.5 am PM Z UTC GMT EST +0200 -05:30 +1 (note) at 3rd T 2024-03-05 3/5/2024'
const ISO_PARTS = [
  '2024 1970 0001 +012345 -000001 -000000',
  '-02 -12 -13 -1',
  '-29 -31 -00 -5',
  'T00:00 T24:00 T13:45 t13:45 _13:45 T1:45',
  ':07 :60 :00',
  '.5 .000 .123456789012',
  'Z +02:00 -0530 +02 _UTC',
]
const DATE_FIELDS = [
  '',
  'year:"numeric",month:"long",day:"numeric"',
  'weekday:"short",month:"short",day:"2-digit"',
  'year:"2-digit",month:"2-digit",day:"numeric"',
  'weekday:"long",year:"numeric",month:"numeric",day:"numeric"',
  'month:"long",year:"numeric"',
  'month:"numeric",year:"numeric"',
  'month:"short"',
  'day:"numeric"',
  'year:"numeric"',
  'weekday:"long"',
]
const TIME_FIELDS = [
  '',
  'hour:"numeric"',
  'hour:"2-digit",minute:"2-digit"',
  'hour:"numeric",minute:"numeric",second:"2-digit"',
  'hour:"numeric",minute:"2-digit",timeZoneName:"short"',
]

/** @param {Random} random */
export function dates(random) {
  const date = () => `new Date(${(random.below(2e9) - 1e9) * random.pick([1, 1e3, 3.6e3, 1e5, 9e6])})`
  const fields = () => random.some(1, 7, () => random.word('0 1 2 11 12 31 60 99 2024 -1 1.5 1e5 "3"'), ',')
  const prose = () =>
    literal(random, 6, () => random.word(DATE_WORDS) + random.pick([' ', ' ', ' ', ', ', ...'-/.:', '']))
  const iso = () => [
    '"',
    ISO_PARTS.map(part => (random.oneIn(5) ? '' : text`${random.word(part).replace('_', ' ')}`)),
    '"',
  ]
  const clock = () => random.word('timeZone:"UTC" hour12:true hourCycle:"h23"')
  const options = () => [random.pick(DATE_FIELDS), random.pick(TIME_FIELDS), clock()].filter(Boolean).join()
  const style = () => random.word('"full" "long" "medium" "short" undefined')
  return attempts(
    random,
    () => expression`Date.parse(${prose()})`,
    () => expression`Date.parse(${iso()})`,
    () => expression`Date.UTC(${fields()})`,
    () =>
      expression`${date()}.set${random.word('FullYear Month UTCDate Hours Minutes Seconds Milliseconds Year')}(${fields()})`,
    () =>
      expression`${date()}.${random.word('getDay getYear toString toISOString toJSON toUTCString toLocaleString')}()`,
    () => expression`${date()}.toLocale${random.word('String DateString TimeString')}("en-US", {${options()}})`,
    () => expression`${date()}.toLocaleString("en-US", {dateStyle:${style()},timeStyle:${style()},${clock()}})`,
  )
}

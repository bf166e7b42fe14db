import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LoginCopy } from './logins.ts'

const oauth = (round: number | string, more = {}) => ({
  openai: {
    type: 'oauth',
    access: `access-${round}`,
    refresh: `refresh-${round}`,
    accountId: 'mine',
    ...more,
  },
})

function setUp(login?: object) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'logins-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const file = (name: string) => {
    const path = join(root, name, 'auth.json')
    mkdirSync(dirname(path), { recursive: true })
    return {
      path,
      read: () => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined),
      write: (content: object) => writeFileSync(path, JSON.stringify(content)),
    }
  }
  const users = file('user')
  if (login) users.write(login)
  const start = (name = 'agent') => {
    const copy = file(name)
    const kept = new LoginCopy({ users: users.path, copy: copy.path }, file('workspace').path)
    kept.sync()
    return { ...copy, sync: kept.sync.bind(kept) }
  }
  return { users, start, file }
}

test('a refresh inside reaches the user and other agents, and one outside reaches the agents', () => {
  const { users, start } = setUp(oauth(1))
  const agents = [start('one'), start('two')]
  agents[0]?.write(oauth(2))
  for (const agent of agents) agent.sync()
  expect([users, ...agents].map(({ read }) => read())).toEqual([oauth(2), oauth(2), oauth(2)])
  users.write(oauth(3))
  for (const agent of agents) agent.sync()
  expect(agents.map(({ read }) => read())).toEqual([oauth(3), oauth(3)])
})

test('a refresh that the runner did not live to see is saved at the next start, and a stale copy is not', () => {
  const { users, start } = setUp(oauth(1))
  start('stale')
  start('fresh').write(oauth(2))
  expect([start('fresh').read(), start('stale').read(), users.read()]).toEqual([oauth(2), oauth(2), oauth(2)])
})

test.each([
  ['another entry', { ...oauth(1), 'https://example.com': { type: 'wellknown', key: 'K', token: 't' } }],
  ['another field', oauth(1, { enterpriseUrl: 'example.com' })],
  ['another account', oauth(2, { accountId: 'theirs' })],
  ['blank tokens', oauth(2, { refresh: '' })],
  ['a token that is no token', oauth('{file:~/key}')],
  ['a sign-out', {}],
])("%s inside leaves the user's login as it was", (_, written) => {
  const { users, start } = setUp(oauth(1))
  const agent = start()
  agent.write(written)
  agent.sync({ shareSignIn: true })
  expect(users.read()).toEqual(oauth(1))
  expect(start().read()).toMatchObject(oauth(1))
})

test("the winner of a race mends the login that the user's own CLI blanked on losing it", () => {
  const { users, start } = setUp(oauth(1))
  const agent = start()
  users.write(oauth(1, { access: '', refresh: '' }))
  agent.sync()
  expect(agent.read()).toEqual(oauth(1))
  agent.write(oauth(2))
  agent.sync()
  expect(users.read()).toEqual(oauth(2))
})

test("a link in the copy's place is neither read nor written through", () => {
  const { users, start, file } = setUp(oauth(1))
  const [agent, other] = [start(), file('other')]
  other.write(oauth('other'))
  rmSync(agent.path)
  symlinkSync(other.path, agent.path)
  agent.sync()
  expect(users.read()).toEqual(oauth(1))
  users.write(oauth(2))
  agent.sync()
  expect([other.read(), agent.read()]).toEqual([oauth('other'), oauth(2)])
})

test('signing out outside signs the agents out', () => {
  const { users, start } = setUp(oauth(1))
  const agent = start()
  rmSync(users.path)
  agent.sync()
  expect(agent.read()).toBeUndefined()
})

test("a person's first sign-in inside serves the Workspace's other agents, and an agent's own does not", () => {
  const { users, start } = setUp()
  const agent = start()
  agent.write(oauth(1))
  agent.sync({ shareSignIn: true })
  agent.write({ ...oauth(2), planted: { type: 'api', key: 'k' } })
  agent.sync()
  start().sync({ shareSignIn: true })
  expect([start('two').read(), users.read()]).toEqual([oauth(2), undefined])
})

// Ready-made teams, each one batch.
import type { Provider } from '@wireroom/graph'
import type { Operation } from '@wireroom/rules'
import { GitPullRequestArrow, type LucideIcon, MoonStar, ScanSearch } from 'lucide-react'
import { type RolePreset, rolePresets } from './roles.ts'

export interface Choices {
  /** What the work is about: a title, a task or a question. */
  subject: string
  /** More about it, in Markdown. */
  details?: string
  /** By the agent's label in the template. */
  providers: Record<string, Provider>
  /** Where the agents work and their files are, if not in the project folder. */
  worktree?: string
  /** The top left corner. */
  at: { x: number; y: number }
}

export interface Template {
  title: string
  description: string
  icon: LucideIcon
  subject: { label: string; example: string }
  /** Says where `details` go, if it takes any. */
  detailsHint?: string
  /** What sets the team to work, if a person does. */
  start?: { agents: string[]; prompt: string }
  /** Each agent's label, and the provider that is offered first. */
  agents: Record<string, Provider>
  /** Whether its agents change files, and so are offered a worktree. */
  changesFiles: boolean
  size: { w: number; h: number }
  /** The label of the Node that is shown first on a screen too small for the whole team. */
  lead: string
  build(choices: Choices): Operation[]
}

type Place = [x: number, y: number, w: number, h: number]

/** Room for a terminal of 80 by 24, and little more, so that a team can be read whole on a laptop. */
const agentSize = { w: 670, h: 480 }

/** Makes operations whose refs are their labels, placed relative to the template's corner. */
function pen({ at, providers, worktree }: Choices) {
  const node = (
    kind: 'agent' | 'note' | 'spec' | 'schedule',
    ref: string,
    [x, y, w, h]: Place,
    config = {},
  ) =>
    ({
      op: 'create',
      ref,
      kind,
      label: ref,
      box: { x: at.x + x, y: at.y + y, w, h },
      config,
    }) satisfies Operation
  return {
    node,
    agent: (label: string, role: RolePreset, x: number, y: number) =>
      node('agent', label, [x, y, agentSize.w, agentSize.h], {
        provider: providers[label],
        role: rolePresets[role],
        worktree,
      }),
    wire: (a: string, b: string): Operation => ({ op: 'connect', a: `$${a}`, b: `$${b}` }),
  }
}

const investigators = ['Investigator 1', 'Investigator 2', 'Investigator 3']

export const templates: Template[] = [
  {
    title: 'Specification, Builder, Reviewer, Sticky Note',
    description: 'One agent builds, and delegates the review to another',
    icon: GitPullRequestArrow,
    subject: { label: 'What is to be built', example: 'Export to CSV' },
    detailsHint: 'Optional. It goes into the Specification, which you can go on editing.',
    start: { agents: ['Builder'], prompt: 'Build the Specification.' },
    agents: { Builder: 'claude', Reviewer: 'codex' },
    changesFiles: true,
    size: { w: 1500, h: 830 },
    lead: 'Builder',
    build(choices) {
      const { node, agent, wire } = pen(choices)
      const { subject, details: body, worktree } = choices
      return [
        { ...node('spec', 'Specification', [200, 0, 530, 240], { body, worktree }), label: subject },
        agent('Builder', 'Builder', 0, 350),
        agent('Reviewer', 'Reviewer', 830, 350),
        node('note', 'Findings', [770, 0, 530, 240]),
        ...['Builder', 'Reviewer'].flatMap((each) => [wire(each, 'Specification'), wire(each, 'Findings')]),
        wire('Builder', 'Reviewer'),
        { op: 'grant', agent: '$Builder', node: '$Reviewer', connectors: ['agent-delegate'] },
        { op: 'guard', agent: '$Reviewer', node: '$Specification', on: true },
      ]
    },
  },
  {
    title: 'Nightly maintainer',
    description: 'A Schedule prompts an agent each night, once you resume it',
    icon: MoonStar,
    subject: { label: 'What it does each night', example: 'Run the tests, and fix what has broken' },
    agents: { Maintainer: 'claude' },
    changesFiles: true,
    size: { w: 1580, h: 480 },
    lead: 'Maintainer',
    build(choices) {
      const { node, agent, wire } = pen(choices)
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
      const schedule = { payload: choices.subject, cron: '0 3 * * *', timeZone, freshConversation: true }
      return [
        node('schedule', 'Each night', [0, 10, 380, 460], schedule),
        agent('Maintainer', 'Maintainer', 510, 0),
        node('note', 'Morning report', [1310, 110, 270, 260]),
        wire('Each night', 'Maintainer'),
        wire('Maintainer', 'Morning report'),
      ]
    },
  },
  {
    title: 'Parallel investigators',
    description: 'Three agents look into one question, and pool their evidence',
    icon: ScanSearch,
    subject: { label: 'The question', example: 'Why is the login test flaky?' },
    start: { agents: investigators, prompt: 'Look into the Question, and write what you find in Evidence.' },
    agents: Object.fromEntries(investigators.map((label) => [label, 'claude'])),
    changesFiles: false,
    size: { w: 1580, h: 1500 },
    lead: 'Investigator 2',
    build(choices) {
      const { node, agent, wire } = pen(choices)
      return [
        node('note', 'Question', [0, 600, 290, 300], { text: choices.subject, color: 'blue' }),
        node('note', 'Evidence', [1280, 600, 300, 300]),
        ...investigators.flatMap((label, index): Operation[] => [
          agent(label, 'Investigator', 450, index * 510),
          wire(label, 'Question'),
          wire(label, 'Evidence'),
          { op: 'guard', agent: `$${label}`, node: '$Question', on: true },
        ]),
      ]
    },
  },
]

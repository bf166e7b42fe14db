// What Wireroom needs to know of an agent CLI. Each adapter beside this file is one CLI's answer.
import type { InboxQuestion } from '@wireroom/protocol'
import type { Refusal } from '@wireroom/rules'
import type { Footprint } from '../sandbox/sandbox.ts'
import type { Command } from '../sessions/session.ts'

/** The name of Wireroom's MCP server in every CLI, and so the prefix of its tools. */
export const serverName = 'wireroom'

/** A Wireroom tool answers with a handle long before this, unless the agent asks it to wait. */
export const toolTimeoutMs = 3_600_000

export interface LaunchPlan {
  /** The CLI's own path. */
  program: string
  cwd: string
  /** The user's environment, with the agent's `WIREROOM_*` variables. */
  env: Record<string, string>
  /** This agent's private folder. An adapter writes nowhere else. */
  folder: string
  mcpUrl: string
  instructions: string
  /** The conversation to resume. */
  conversation?: string
  model?: string
  permissionMode?: string
  /** Puts a program that the adapter itself runs into the agent's sandbox, if it has one. */
  confine(command: Command): Command
}

export interface Launch {
  args: string[]
  env?: Record<string, string>
}

export interface PermissionRequest {
  /** Completes "Builder asks to…". */
  wish: string
  detail: NonNullable<InboxQuestion['detail']>
}

/** How a turn ended, as far as the CLI says. */
export type Ending =
  { how: 'completed'; text: string } | { how: 'interrupted' } | { how: 'failed'; reason: string }

/** What a hook reports, in terms that all CLIs share. */
export type Signal =
  /** `conversation` is absent when a new one began: no CLI saves that before its first prompt. */
  | { type: 'start'; conversation?: string }
  | { type: 'prompt'; conversation?: string; prompt: string }
  /** The CLI is about to change these files. Paths are absolute, or relative to its folder. */
  | { type: 'edit'; paths: string[] }
  | { type: 'permission'; request: PermissionRequest }
  | { type: 'end'; ending: Ending }

/** Wireroom's answer to a hook. */
export type HookAnswer =
  | { type: 'start'; instructions: string }
  | { type: 'prompt'; context: string }
  | { type: 'edit'; denial: string }
  | { type: 'permission'; allow: boolean }

/** A terminal as its user sees it. */
export interface Screen {
  title: string
  /** The visible rows, without trailing blanks. */
  lines: string[]
  /** `solid` is the cursor's row without its dim cells, which is how CLIs draw a placeholder. */
  cursor: { x: number; y: number; solid: string; shown: boolean }
}

/** What the screen says. Hooks miss interrupts, dialogs and drafts; the screen shows them. */
export interface Sight {
  /** Absent unless the prompt's input has the keyboard. */
  input?: 'empty' | 'draft'
  busy: boolean
  dialog?: 'permission' | 'other'
  /** The error that the last turn ended with, for CLIs whose hooks do not report it. */
  error?: string
  /** No conversation is on screen, for CLIs whose hooks do not report a new one. */
  blank?: boolean
}

export interface Hooks {
  /** Nothing, for a payload that is malformed or of no interest. */
  read(payload: unknown): Signal | undefined
  write(answer: HookAnswer): object
}

export interface Provider {
  title: string
  command: string
  /** The npm package that installs it, and the version whose screens `look` was written against. */
  release: { name: string; version: string }
  launch(plan: LaunchPlan): Promise<Launch | Refusal>
  /** What it needs in a sandbox. It may write its conversations and its login, and none of the user's settings. */
  footprint(plan: Pick<LaunchPlan, 'env' | 'folder'>): Footprint
  hooks: Hooks
  /** Whether a hook says that it has started. If so, an input that shows earlier is not to be used. */
  announcesStart: boolean
  look(screen: Screen): Sight
  /** What it prints before it exits, when the conversation to resume does not exist. */
  lostConversation: RegExp
  /** Matches each `@` that would make it attach a file to a pasted prompt. */
  mention?: RegExp
  /** Pressed one after another. */
  interruptKeys: string[]
  /** Answer its permission dialog. Without them, the hook that announced the dialog waits, and answers it. */
  permissionKeys?: { allow: string; deny: string }
}

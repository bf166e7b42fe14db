import type { Rights } from '@wireroom/protocol'

interface Level {
  rights: Rights
  title: string
  noun: string
  summary: string
}

/** What an owner can make someone: the roles, and the one choice within a role. */
export const levels = {
  viewer: {
    rights: { role: 'viewer', machineAccess: false },
    title: 'Viewer',
    noun: 'a viewer',
    summary: 'A viewer sees everything, terminals and files included, and changes nothing.',
  },
  editor: {
    rights: { role: 'editor', machineAccess: false },
    title: 'Editor',
    noun: 'an editor',
    summary: 'An editor changes the Canvas and the project, and runs agents and commands in a sandbox.',
  },
  machine: {
    rights: { role: 'editor', machineAccess: true },
    title: 'Editor + machine access',
    noun: 'an editor with machine access',
    summary: 'With machine access, an editor can also run agents and commands outside the sandbox.',
  },
  owner: {
    rights: { role: 'owner', machineAccess: true },
    title: 'Owner',
    noun: 'an owner',
    summary: 'An owner does all that an editor does, has machine access, and manages members.',
  },
} satisfies Record<string, Level>
export type LevelName = keyof typeof levels

export const levelOptions = (Object.keys(levels) as LevelName[]).map((value) => ({
  value,
  label: levels[value].title,
}))

export const levelOf = ({ role, machineAccess }: Pick<Rights, 'role'> & Partial<Rights>): LevelName =>
  role === 'editor' && machineAccess ? 'machine' : role

import { type Role, roles } from '@wireroom/rules'

export const roleTexts: Record<Role, { title: string; noun: string; summary: string }> = {
  viewer: {
    title: 'Viewer',
    noun: 'a viewer',
    summary: 'A viewer sees everything, terminals and files included, and changes nothing.',
  },
  editor: {
    title: 'Editor',
    noun: 'an editor',
    summary: 'An editor changes the Canvas and runs commands.',
  },
  owner: {
    title: 'Owner',
    noun: 'an owner',
    summary: 'An owner does all that an editor does, and manages members.',
  },
}

export const roleOptions = roles.map((role) => ({ value: role, label: roleTexts[role].title }))

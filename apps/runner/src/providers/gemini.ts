import { join } from 'node:path'
import { refuse } from '@wireroom/rules'
import { instructionsFile, mirror, readSettings, userHomeOf, withWireroom } from './gemini-home.ts'
import { geminiHooks } from './gemini-hooks.ts'
import { inFolder, option, writeIn } from './launching.ts'
import type { Provider } from './provider.ts'
import { dialogOn, errorAfterPrompt } from './screens.ts'

export const gemini: Provider = {
  title: 'Gemini CLI',
  command: 'gemini',
  release: { name: '@google/gemini-cli', version: '0.72.0' },

  /**
   * Gemini takes extra settings only from a file that root owns. So the agent gets a home folder of its own,
   * with a copy of the user's settings and links to all else, their login included.
   */
  async launch(plan) {
    const { env, folder, instructions, conversation, model, permissionMode } = plan
    const userHome = userHomeOf(env)
    const path = join(userHome, '.gemini', 'settings.json')
    const settings = readSettings(path)
    if (!settings)
      return refuse('invalid', `${path} is not a valid settings file. Correct it, then start again.`)

    const home = join(folder, 'gemini')
    mirror(userHome, home)
    writeIn(home, '.gemini/settings.json', withWireroom(settings, plan))
    writeIn(home, `.gemini/${instructionsFile}`, instructions)
    return {
      args: [
        ...option('--resume', conversation),
        ...option('--model', model),
        ...option('--approval-mode', permissionMode),
      ],
      env: {
        GEMINI_CLI_HOME: home,
        // Gemini replaces this file when it saves, which would cut a link and lose the person's answer.
        GEMINI_CLI_TRUSTED_FOLDERS_PATH:
          env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? join(userHome, '.gemini', 'trustedFolders.json'),
      },
    }
  },

  footprint({ env, folder }) {
    const [users, own] = [join(userHomeOf(env), '.gemini'), join(folder, 'gemini', '.gemini')]
    return {
      // The runner writes these two at each launch, and would follow a link that was left in their place.
      read: [...inFolder(own, 'settings.json', instructionsFile), join(users, 'tmp/bin/')],
      write: [`${own}/`, ...inFolder(users, 'tmp/', 'oauth_creds.json')],
    }
  },

  hooks: geminiHooks,
  announcesStart: true,

  look(screen) {
    const { title, lines, cursor } = screen
    const first = lines.findLastIndex((line, y) => y <= cursor.y && !/^ {3}|^$/.test(line))
    const inInput = cursor.x >= 3 && /^(│| ) ?[>*!] /.test(`${lines[first]} `)
    const empty = /^.{1,2}[>*] {3}Type your message/.test(lines[first] ?? '')
    return {
      input: inInput ? (empty ? 'empty' : 'draft') : undefined,
      busy: title.startsWith('✦') || lines.slice(-12).some((line) => line.includes('(esc to cancel, ')),
      dialog: inInput ? undefined : dialogOn(screen, /1\. Allow once/),
      error: errorAfterPrompt(screen, /^ > /, /^✕ /),
    }
  },

  lostConversation: /Error resuming session/,
  mention: /@/g,
  interruptKeys: ['\x1b'],
  permissionKeys: { allow: '1', deny: '\x1b' },
}

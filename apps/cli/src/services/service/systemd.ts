import { homedir } from 'node:os'
import { join } from 'node:path'
import { hopelessExit } from '../../platform/failure.ts'
import type { Manager } from './definition.ts'

/** A user unit. Its variables are in a file of their own, since systemd shows a unit's to anyone who asks. */
export const systemd: Manager = ({ name, command: [program, ...args], variables }) => {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config')
  const variablesPath = join(config, 'wireroom', `${name}.env`)
  // Variables are expanded in the arguments, and not in the program's path.
  const words = [program, ...args.map((arg) => arg.replaceAll('$', () => '$$'))]
  const unit = `[Unit]
Description=Wireroom (${name})

[Service]
ExecStart=${words.map(quoted).join(' ')}
EnvironmentFile=${withoutSpecifiers(variablesPath.replace(/[\\*?[]/g, '\\$&'))}
Restart=on-failure
RestartSec=5
RestartPreventExitStatus=${hopelessExit}
# Only the command is told to stop, so that it ends its runner before its server.
KillMode=mixed
# One agent that runs out of memory must not end every session.
OOMPolicy=continue

[Install]
WantedBy=default.target
`
  const assignments = Object.entries(variables).map(
    ([key, value]) => `${key}="${value.replace(/["\\$`]/g, '\\$&')}"\n`,
  )
  return {
    files: { [join(config, 'systemd/user', `${name}.service`)]: unit, [variablesPath]: assignments.join('') },
    commands: [
      'systemctl --user daemon-reload',
      `systemctl --user enable --now ${name}`,
      'loginctl enable-linger',
    ],
  }
}

const withoutSpecifiers = (text: string) => text.replaceAll('%', '%%')
const quoted = (word: string) => `"${withoutSpecifiers(word).replace(/["\\]/g, '\\$&')}"`

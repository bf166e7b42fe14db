import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Manager } from './definition.ts'

/** A launch agent. launchd reads variables from nowhere else, so this file holds the secrets itself. */
export const launchd: Manager = ({ name, command, variables, log }) => {
  const path = `Library/LaunchAgents/${name}.plist`
  const pairs = Object.entries(variables).map(([key, value]) => `<key>${key}</key>${string(value)}`)
  const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${pairs.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`
  return {
    files: { [join(homedir(), path)]: plist },
    commands: [`launchctl bootstrap gui/$(id -u) ~/${path}`],
  }
}

const string = (text: string) =>
  `<string>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`

// Every flag is also an environment variable: `--public-url` is `WIREROOM_PUBLIC_URL`.
import { Command, type Option } from 'commander'
import { Failure } from './failure.ts'

export type Variables = Record<string, string>

export class CommandWithVariables extends Command {
  override createCommand(name?: string): Command {
    return new CommandWithVariables(name)
  }

  override addOption(option: Option): this {
    // The program's own flag is `--version`, and WIREROOM_VERSION is a likely name in someone's compose file.
    if (!this.parent) return super.addOption(option)
    option.envVar ??= `WIREROOM_${option.name().replaceAll('-', '_').toUpperCase()}`
    this.parent.hook('preSubcommand', (_, chosen) => void (chosen === this && dropIfOff(option)))
    return super.addOption(option)
  }
}

/** Commander takes any value for "on", `0` included, and a compose file passes unset variables as empty. */
function dropIfOff(option: Option): void {
  const { envVar = '' } = option
  const value = process.env[envVar]?.trim()
  if (value === undefined) return
  if (value === '' || (isSwitch(option) && /^(0|false|no|off)$/i.test(value))) delete process.env[envVar]
  else if (isSwitch(option) && !/^(1|true|yes|on)$/i.test(value)) {
    throw new Failure(`${envVar} is a switch, so set it to 1 or 0.`)
  }
}

/** The flags that were given, as variables. Unlike arguments, those are hidden from the machine's other users. */
export function variablesOf(command: Command, except: string[] = []): Variables {
  const variables: Variables = {}
  for (const option of command.options) {
    const key = option.attributeName()
    if (except.includes(key)) continue
    if (!option.envVar || !['cli', 'env'].includes(command.getOptionValueSource(key) ?? '')) continue
    variables[option.envVar] = isSwitch(option) ? '1' : String(command.getOptionValue(key))
  }
  return variables
}

const isSwitch = (option: Option) => !option.required && !option.optional

// One of the scripted agents of `wireroom demo`, named by its argument.
import { scripts } from '../services/demo/scripts.ts'
import { Stage } from '../services/demo/stage.ts'

const script = scripts[process.argv[2] ?? '']
if (!script) throw new Error(`Name a part: ${Object.keys(scripts).join(' or ')}.`)
await new Stage().perform(script)

// A loader. xterm 6.0 warns its own authors of an idle task that ran late, as any does on a busy machine. It calls
// the console directly there, past its `logLevel` and `logger` options.
module.exports = (source) => source.replace(/console\.warn\(`task queue exceeded [^`]*`\)/, 'void 0')

/** The promise's value, or nothing if that takes longer. */
export function within<T>(seconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, seconds * 1000, undefined)
  })
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}

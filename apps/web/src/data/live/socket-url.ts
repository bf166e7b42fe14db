export function socketUrl(path: string): string {
  return location.origin.replace(/^http/, 'ws') + path
}

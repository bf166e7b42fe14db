/** Whether a host names this machine alone. An IPv6 address may be bare, or in brackets as in a URL. */
export const isLoopback = (host: string): boolean => ['localhost', '127.0.0.1', '::1', '[::1]'].includes(host)

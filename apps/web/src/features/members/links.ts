import { isLoopback } from '@wireroom/protocol'

export const isLocalLink = (link: string): boolean => isLoopback(new URL(link).hostname)

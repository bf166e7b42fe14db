import { Join } from '../../features/account/join.tsx'

export default Join

import { Join } from '../../account/join.tsx'

export default Join

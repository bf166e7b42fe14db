import { SignIn } from '../../account/sign-in.tsx'

export default SignIn

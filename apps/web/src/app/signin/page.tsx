import { SignIn } from '../../features/account/sign-in.tsx'

export default SignIn

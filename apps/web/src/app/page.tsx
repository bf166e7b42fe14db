import { Home } from '../account/home.tsx'

export default Home

// For `wireroom doctor`, which loads it from the build.
export { damageIn } from '../platform/store/damage.ts'

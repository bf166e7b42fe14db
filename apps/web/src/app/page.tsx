export default function Page() {
  return <title>Wireroom</title>
}

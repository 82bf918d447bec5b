/** bundle.js copies such a file as it is, and gives its address from the importing script's. */
declare module "*?url" {
  const address: string;
  export default address;
}

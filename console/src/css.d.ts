// The widget imports its styles as text.
declare module "*.css" {
  const text: string;
  export default text;
}

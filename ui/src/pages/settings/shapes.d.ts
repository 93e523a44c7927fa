declare module 'virtual:settings-keys' {
  const keys: import('./shape').Key[];
  export default keys;
}

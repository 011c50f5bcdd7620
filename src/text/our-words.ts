/** Marks a message to the model as ours, and so as neither the user's nor a tool's. */
export function asOurs(message: string): string {
  return `[toolmend] ${message}`;
}

/** A model that copies the mark may write it as a tag. */
export function startsAsOurs(text: string): boolean {
  return /^\s*[[<]toolmend[\]>]/.test(text);
}

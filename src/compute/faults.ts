const EXPLANATIONS = {
  lost: 'The connection to the GPU was lost',
  memory: 'There was not enough memory',
  rejected: 'The GPU refused a piece of work',
  wrong: 'The start-up check got a wrong answer',
} as const;

/** A failure of the device itself. Nothing on that device can be trusted afterwards. */
export function deviceFault(kind: keyof typeof EXPLANATIONS, detail = ''): Error {
  const summary = detail.trim().split('\n')[0].replace(/\.$/, '');
  const advice = kind === 'memory' ? ' Closing other tabs and programs may help.' : '';
  return new Error(`${EXPLANATIONS[kind]}${summary ? ` (${summary})` : ''}.${advice}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Called between small steps of long work. It gives the event loop a turn when one is due, so that hovers stay quick. */
export type Pause = () => Promise<void> | undefined;

// The ways in which a check fails.

/** The file cannot be read as an export, so it is neither sound nor unsound. */
export class Unreadable extends Error {}

/** One line cannot be read. The message says why, with "it" for the line. */
export class BadLine extends Error {}

/** The export is not a true record. `seq` is the first bad event, where one is to blame. */
export class Unsound extends Error {
  constructor(message, seq = null) {
    super(message);
    this.seq = seq;
  }
}

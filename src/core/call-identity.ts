/**
 * What tells one call from another, for finding repeats. An id alone is not enough, because model servers reuse their
 * ids.
 */
export interface CallIdentity {
  /** Made from the call's id, tool and arguments. */
  key: string;
  /** The id of the model's response. If two calls both have one, they are copies only if it is the same. */
  response?: string | undefined;
  /**
   * The call's session and those that it was forked from. If two calls both have a family, they are copies only if the
   * families overlap.
   */
  family?: string[] | undefined;
  /**
   * Numbers a stretch of the file within which no call is repeated. By default, each conversation is such a stretch.
   */
  part?: number | undefined;
}

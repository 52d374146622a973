/** A number in letters, for distinct messages: digits would be masked, and the messages would be one cause. */
export const word = (index) => `${index}`.replace(/\d/g, (digit) => "ghijklmnop"[digit]);

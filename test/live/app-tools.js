// How the scenes call the tools of `apps/app.js` and `apps/desk.js`.
import { call } from "./scenes.js";

const read = (path) => call("read_file", { path });

export const own = { read, plain: () => read("plan.txt") };
export const approvals = {
  refused: () => call("remove_file", { path: "precious.txt" }),
  approved: () => call("remove_file", { path: "old.txt" }),
};
export const slow = () => call("watch_ticket", { id: "T-1" });

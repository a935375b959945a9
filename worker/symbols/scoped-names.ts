/** Lets an expression hold a name such as `Player::update@loop`, which its parser would split at the colons. */
import jsep from "jsep";

jsep.hooks.add("gobble-token", function (token) {
  const [name] = /^[A-Za-z_]\w*(::[\w@]+)+/.exec(this.expr.slice(this.index)) ?? [];
  if (name === undefined || token.node) return;
  this.index += name.length;
  token.node = { type: "Identifier", name };
});

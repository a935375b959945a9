/** Lets an expression hold a name such as `Player::update@loop` or `phase.0`, which its parser would split. */
import jsep from "jsep";

jsep.hooks.add("gobble-token", function (token) {
  const [name] = /^[A-Za-z_]\w*((::[\w@]+)+|\.\d+)/.exec(this.expr.slice(this.index)) ?? [];
  if (name === undefined || token.node) return;
  this.index += name.length;
  token.node = this.gobbleTokenProperty({ type: "Identifier", name });
});

const separator = "\n-- next --\n";
const session = new (require("chdb").Session)("data");
const results = require("fs").readFileSync(0, "utf8").split(separator).map((script) => {
  try {
    return session.query(script, "TSV");
  } catch (error) {
    return "error: " + error.message;
  }
});
require("fs").writeFileSync(1, results.join(separator));

const { ZetaSQLClient } = require("@fivetrandevelopers/zetasql");
const separator = "\n-- next --\n";

function freePort() {
  return new Promise((resolve) => {
    const probe = require("net").createServer().listen(0, "127.0.0.1", () => {
      const { port } = probe.address();
      probe.close(() => resolve(port));
    });
  });
}

async function run(client, options, datasets, script) {
  const catalog = () => ({ name: "test", catalog: datasets, builtinFunctionOptions: { languageOptions: options.languageOptions } });
  if (script.startsWith("WITH")) {
    const request = { sql: script, options, simpleCatalog: catalog() };
    const { content } = await client.promisify(request, ZetaSQLClient.API.evaluateQuery.bind(ZetaSQLClient.API));
    return content.tableData.row.map((row) => row.cell.map((cell) => cell.stringValue).join("\t")).join("\n");
  }
  for (const sqlStatement of script.split(/;$/m).filter((statement) => statement.replace(/^--.*/gm, "").trim())) {
    const { resolvedStatement } = await client.analyze({ sqlStatement, options, simpleCatalog: catalog() });
    const table = resolvedStatement.resolvedCreateStatementNode?.resolvedCreateTableStmtBaseNode?.resolvedCreateTableStmtNode?.parent;
    if (table) {
      const [dataset, name] = table.parent.namePath;
      if (!datasets.some((d) => d.name === dataset)) datasets.push({ name: dataset, table: [] });
      const column = table.columnDefinitionList.map(({ name, type }) => ({ name, type, isWritableColumn: true }));
      datasets.find((d) => d.name === dataset).table.push({ name, column });
    }
  }
  return "";
}

(async () => {
  const port = await freePort();
  const program = require.resolve("@fivetrandevelopers/zetasql").replace(/index\.js$/, "zetasql/remote_server.so");
  const server = require("child_process").spawn(program, ["127.0.0.1", port], { stdio: "ignore" });
  process.on("exit", () => server.kill("SIGKILL"));
  ZetaSQLClient.init(port);
  const client = ZetaSQLClient.getInstance();
  await client.testConnection();
  const features = await client.getLanguageOptions({ maximumFeatures: true });
  const options = { defaultTimezone: "Asia/Tokyo", languageOptions: { ...features, productMode: "PRODUCT_EXTERNAL", supportedStatementKinds: [] } };
  const datasets = [], results = [];
  for (const script of require("fs").readFileSync(0, "utf8").split(separator)) {
    results.push(await run(client, options, datasets, script).catch((error) => "error: " + error.message));
  }
  require("fs").writeFileSync(1, results.join(separator));
  process.exit(0);
})();

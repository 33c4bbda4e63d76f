// Runs one of the scenarios beside this file in Chromium. The text above a txtar's files is the scenario, and it
// may use what `tools` returns. The arguments are the scenario, the project's folder, the URL of a database if there
// is one, and a folder for screenshots if any.
const assert = require("assert");
const { execSync, spawn } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const net = require("net");
const { chromium } = require("playwright-core");

const [scenario, folder, databaseURL, shots] = process.argv.slice(1);

// relay stands between the editor and the database, so that a scenario can take the database away.
async function relay() {
  const url = new URL(databaseURL);
  const { hostname, port } = url;
  const database = { isUp: true };
  const server = net.createServer((near) => {
    if (!database.isUp) return near.destroy();
    const far = net.connect(port, hostname);
    near.on("error", () => far.destroy()).pipe(far).on("error", () => near.destroy()).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.host = `127.0.0.1:${server.address().port}`;
  database.url = url.href;
  return database;
}

// gate can hold back the server's replies, as a busy machine would.
async function gate(page) {
  let held = null;
  let onHeld = () => {};
  await page.route("**/api/*", async (route) => {
    if (!held) return route.continue();
    const response = await route.fetch();
    const deliver = () => route.fulfill({ response }).catch(() => {}); // the page may have given the request up
    if (!held) return deliver();
    held.push(deliver);
    onHeld();
  });
  return {
    hold() {
      held = [];
    },
    // arrived waits until the server has answered.
    arrived: () => new Promise((resolve) => (held.length > 0 ? resolve() : (onHeld = resolve))),
    async release() {
      const waiting = held;
      held = null;
      await Promise.all(waiting.map((deliver) => deliver()));
    },
  };
}

async function tools(page, editor, database) {
  const settled = () => page.waitForSelector('body[aria-busy="false"]');
  const button = (name) => page.getByRole("button", { name, exact: true }).first();
  const field = (label) => page.getByLabel(label, { exact: true });
  const path = (name) => `${folder}/${name}`;
  return {
    assert, page, editor, database, settled, button, field,
    replies: await gate(page),
    click: (name) => button(name).click().then(settled),
    press: (key) => page.keyboard.press(key).then(settled),
    fill: (label, text) => field(label).fill(text).then(settled),
    // keys types as a quick person does, and does not wait for the server.
    keys: (text) => page.keyboard.type(text, { delay: 60 }),
    choose: (label, option) => field(label).selectOption(option).then(settled),
    async pick(label, option) {
      await button(label).click();
      await page.locator(".options").getByRole("button", { name: option, exact: true }).click();
      await settled();
    },
    sees: (text) => page.getByText(text).first().waitFor(),
    lacks: async (text) => assert.equal(await page.getByText(text).count(), 0, `the page has ${text}`),
    holds: async (label, text) => assert.equal(await field(label).inputValue(), text),
    invalid: () => page.locator('[aria-invalid="true"]').evaluateAll((all) => all.map((one) => one.ariaLabel)),
    texts: (selector) => page.locator(selector).allInnerTexts(),
    exists: (name) => fs.existsSync(path(name)),
    read: (name) => fs.readFileSync(path(name), "utf8"),
    write: (name, text) => fs.writeFileSync(path(name), text),
    chmod: (name, mode) => fs.chmodSync(path(name), mode),
    rename: (from, to) => fs.renameSync(path(from), path(to)),
    shot: (name) => shots && page.screenshot({ path: `${shots}/${name}.png` }),
  };
}

async function main() {
  const database = databaseURL && (await relay());
  const env = { ...process.env, DB: database?.url };
  const editor = spawn("typejig", ["ui"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => editor.kill());
  const url = String(await once(editor.stdout, "data")).split("\n")[0];
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  const page = await browser.newPage({
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.setDefaultTimeout(30000);
  page.on("pageerror", (error) => console.log("page error:", error.stack));
  const { origin } = new URL(url);
  page.on("request", (request) => request.url().startsWith(origin) || console.log("fetched", request.url()));
  page.on("dialog", (dialog) => dialog.accept());
  const given = await tools(page, editor, database);
  await page.goto(url);
  await given.settled();
  try {
    await eval(`(async ({ ${Object.keys(given)} }) => { ${scenario} })`)(given);
  } catch (error) {
    await given.shot("failure");
    console.log(error, "\nThe page says:\n", (await given.texts("#notices, #status, main")).join("\n").slice(0, 2000));
  }
  await browser.close();
}

main().catch(console.log).finally(() => process.exit());

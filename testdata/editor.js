// The editor's main flows. Arguments: the URL, the project's folder, and a folder for screenshots if any.
const assert = require("assert");
const fs = require("fs");
const { chromium } = require("playwright-core");
const [url, folder, shots] = process.argv.slice(1);
const file = (name) => fs.readFileSync(`${folder}/${name}`, "utf8");

(async () => {
  const browser = await chromium.launch({
    executablePath: require("child_process").execSync("command -v chromium").toString().trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(20000);
  page.on("pageerror", (error) => console.log("page error:", error.message));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || console.log("fetched", request.url()));
  const settled = () => page.waitForSelector('body[aria-busy="false"]');
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click().then(settled);
  const field = (label) => page.getByLabel(label, { exact: true });
  const type = (label, text) => field(label).fill(text).then(() => field(label).press("Enter")).then(settled);
  const choose = (label, option) => field(label).selectOption(option).then(settled);
  const sees = (text) => page.getByText(text).first().waitFor();
  const shot = (name) => shots && page.screenshot({ path: `${shots}/${name}.png` });
  await page.goto(url);

  // An override shows in the preview before it is saved, and saving keeps the rest of the file.
  const project = file("typejig.yaml");
  await click("orders");
  await choose("Target", "bigquery");
  await type("Gift rename", "is_gift");
  await sees("`is_gift` BOOL");
  await shot("export");
  assert.equal(file("typejig.yaml"), project);
  await page.keyboard.press("Control+s");
  await sees("Saved.");
  assert.equal(file("typejig.yaml"), project.replace("{type: uuid}\n", "{type: uuid}\n      Gift: {rename: is_gift}\n"));
  await page.click("#project").then(settled);
  await click("Publish");
  await sees("It is up to date.");

  // Rules count their columns, and move by keyboard.
  await click("house-style");
  await sees("loses 1");
  await field("rule 1 target mask").focus();
  await shot("profile");
  await field("Move rule 1 down").press("Enter");
  await sees("shadowed_rule");
  await click("Discard");

  // An invalid edit is marked, and never saved.
  const profile = file("profiles/house-style.yaml");
  await type("rule 1 target mask", "YYYY");
  assert.equal(await field("rule 1 target mask").getAttribute("aria-invalid"), "true");
  await click("Save");
  await sees("nothing was saved");
  await click("Discard");
  await type("rule 2 target length", "many");
  await page.locator("p.finding", { hasText: "must be a whole number" }).waitFor();
  await shot("fault");
  assert.equal(file("profiles/house-style.yaml"), profile);

  // Nor is an edit to a file that has changed meanwhile.
  await type("rule 2 target length", "300");
  fs.appendFileSync(`${folder}/profiles/house-style.yaml`, "# by hand\n");
  await click("Save");
  await sees("has changed on disk");
  await click("Discard");

  // A new profile is attached to every export, and the catalog then shows as stale.
  await type("New profile", "pii");
  await click("+ Add a rule");
  await choose("Add to rule 1 match", "name");
  await type("rule 1 match name", "phone, *mail*");
  await choose("Add to rule 1 target", "drop");
  await choose("rule 1 target drop", "true");
  await page.click("#project").then(settled);
  await choose("Attach to default profiles", "pii");
  await click("Apply pii earlier");
  await sees("phone dropped");
  await shot("catalog");
  await click("Save");
  assert.equal(file("profiles/pii.yaml"), `description: ""\nrules:\n  - name: rule-1\n    match: {name: [phone, '*mail*']}\n    target: {drop: true}\n`);
  assert.match(file("typejig.yaml"), /default_profiles: \[house-style, pii, money\]/);

  // A hostile name stays text.
  fs.writeFileSync(`${folder}/data/events.jsonl`, '{"payload": 1, "<img src=x onerror=alert(1)>": 1}');
  await click("Reload");
  await click("events");
  await sees("<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("img").count(), 0);

  // An added column is shown, and takes no override.
  fs.appendFileSync(`${folder}/profiles/pii.yaml`, "add: [{name: _line, value: source.line}]\n");
  await click("Reload");
  await sees("source.line");
  assert.equal(await field("_line rename").count(), 0);
  await shot("added");
  await browser.close();
})().catch((error) => {
  console.error(error);
  process.exit(1);
});

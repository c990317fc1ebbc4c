// Usage: node sarif-verdict.mjs CHECKED VERDICT
// Fails unless sarif-multitool, which wrote VERDICT, found nothing wrong in CHECKED.
import { readFileSync } from "node:fs";

// SARIF2005 asks for the tool's web address, and it has none yet.
const expected = new Set(["SARIF2005"]);

const [checked, verdict] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8").trim()).runs[0]);

const problems = (verdict.results ?? [])
  .filter((result) => !expected.has(result.ruleId))
  .map((result) => `${result.ruleId}: ${JSON.stringify(result.message)}`);
if (!verdict.invocations?.[0].executionSuccessful) problems.push("The validator did not finish.");
if (checked.results.length === 0) problems.push("There were no results to validate.");

for (const problem of problems) console.error(problem);
process.exit(problems.length === 0 ? 0 : 1);

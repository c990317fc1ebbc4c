package prose

import (
	"strings"
	"testing"
	"time"
)

func TestDeadlinesAreRead(t *testing.T) {
	for source, want := range map[string]string{
		"Until 2025-01-15, hold all changes to payments.":                    "2025-01-15",
		"Do not touch payments until **January 15, 2025**.":                  "2025-01-15",
		"Use the shared runner until\nFriday, 3rd of Jan. 2025.":             "2025-01-03",
		"- Deploys are frozen through 15 March 2025":                         "2025-03-15",
		"## Code freeze (until `2025-01-15`)":                                "2025-01-15",
		"Pin the driver until February 2024.":                                "2024-02-29",
		"Avoid the new API until Q1 2025.":                                   "2025-03-31",
		"Keep the old endpoint until the end of 2025.":                       "2025-12-31",
		"Until 2025-01-15, all pull requests need two approvals.":            "2025-01-15",
		"Don't touch the data pipeline or deprecated jobs until 2025-01-15.": "2025-01-15",
		"Skip the flaky suite (expires 2025-06-01).":                         "2025-06-01",
		"This rule expires on 2025/6/1.":                                     "2025-06-01",
		"Valid until: 2025-06-01T00:00Z":                                     "2025-06-01",
		"TODO: remove this workaround after 2025-06-01.":                     "2025-06-01",
		"Do not deploy before 2025-06-01.":                                   "2025-06-01",
		"All callers must be migrated by 2025-06-01.":                        "2025-06-01",
		"Hold releases until 01/02/2025.":                                    "2025-02-01",
		"Hold releases until 02/01/2025.":                                    "2025-02-01",
		"Hold releases until 13/02/2025.":                                    "2025-02-13",
		"Hold releases until 2025-01-15 (extended to 2027-01-15).":           "2027-01-15",
		"From 2024-12-20 until 2025-01-05, do not deploy.":                   "2025-01-05",
		"Không triển khai cho đến ngày 15 tháng 1 năm 2025.":                 "2025-01-15",
		"No desplegar hasta el 15 de enero de 2025.":                         "2025-01-15",
		"Não faça deploy até 15/01/2025.":                                    "2025-01-15",
		"Bis zum 15.01.2025 keine Änderungen an den Zahlungen machen":        "2025-01-15",
		"Ne pas déployer jusqu'au 1er mars 2025.":                            "2025-03-01",
		"2025年1月15日之前不要修改支付代码。":                                              "2025-01-15",
		"2025年1月15日までデプロイしないでください。":                                          "2025-01-15",
	} {
		got := Parse(source, 0).Deadlines()
		if len(got) != 1 || got[0].LastDay.Format(time.DateOnly) != want {
			t.Errorf("%q: got %v, want %s", source, got, want)
		}
	}
}

func TestOtherDatesAreNoDeadline(t *testing.T) {
	for _, source := range []string{
		"We moved to Postgres on 2024-03-02; write portable SQL.",
		"We used MySQL until 2024-03-02; write portable SQL.",
		"Until 2024-03-02 the API was public, so keep the old routes.",
		"Until March 2024 we shipped from a branch; never do that again.",
		"The queue stayed paused until 2024-03-02, so check for gaps.",
		"Orders created before 2024-01-01 must keep their old tax.",
		"Never delete invoices issued until 2024-01-01.",
		"Never change migrations before 2024-01-01.",
		"Use the archive for data through 2023-12-31.",
		"Your knowledge runs until January 2025, so always search.",
		"Since 2024-01-01, always sign commits.",
		"Last updated: 2024-01-15",
		"Reviewed by 2024-01-15 at the latest count",
		`Give a waiver a date, as in "hold until 2025-01-15".`,
		"Pass `--until 2025-01-15` to limit the log.",
		"Run git log --until 2025-01-15 and use the result.",
		"lexicon.Set `expires: 2025-01-15` in the header.",
		"Write deadlines in full, e.g. until 2025-01-15.",
		"```\nHold releases until 2025-01-15.\n```",
		"## Examples\n\n- Hold releases until 2025-01-15.",
		"## Changelog\n\n- Hold releases until 2025-01-15.",
		"~~Hold releases until 2025-01-15.~~",
		"- [x] Hold releases until 2025-01-15.",
		"Use every API version through 2024-10-21-preview.",
		"Support all API versions through 2024-10-21.",
		"Hold releases until 2025-02-30.",
		"Use ports 2000 through 2024.",
		"The test card expires 12/2024.",
		"Keep reading until 2024-01-15.md ends.",
		"Chúng tôi đã dùng MySQL đến ngày 15/01/2024.",
		"Usamos MySQL hasta el 15 de enero de 2024.",
		"2024年1月15日之前的数据不要修改。",
	} {
		if got := Parse(source, 0).Deadlines(); len(got) != 0 {
			t.Errorf("%q: got a deadline on %v", source, got[0].LastDay)
		}
	}
}

func TestASequelIsNoted(t *testing.T) {
	for source, want := range map[string]bool{
		"Use v1 until 2025-01-15, then use v2.":         true,
		"Use v1 until 2025-01-15. After that, use v2.":  true,
		"Use v1 until 2025-01-15. Ask before a change.": false,
	} {
		if got := Parse(source, 0).Deadlines(); len(got) != 1 || got[0].HasSequel != want {
			t.Errorf("%q: got %+v", source, got)
		}
	}
}

func BenchmarkDatedLines(b *testing.B) {
	source := strings.Repeat("- On 2024-03-02 the team moved the ledger and all of its reports to the new cluster in Dublin.\n", 1000)
	for b.Loop() {
		Parse(source, 0).Deadlines()
	}
}

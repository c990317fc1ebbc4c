package main

import (
	"bytes"
	"database/sql"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/edit/edittest"
)

const (
	chatLog    = "~/.claude/projects/p/11111111-0000-4000-8000-000000000000.jsonl"
	chatIndex  = "~/.copilot/session-store.db"
	packedChat = "~/.codex/sessions/2026/01/01/rollout-2026-01-01T10-00-00-22222222-0000-4000-8000-000000000000.jsonl.zst"
)

func chatLine(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"type":"user","timestamp":"2026-01-01T10:00:00Z","message":{"role":"user","content":` + string(quoted) + "}}\n"
}

// plantKey saves a key in a log, a packed log, and a database with a search index and deleted rows.
func plantKey(w *world, key string) {
	w.write(chatLog, chatLine("use "+key))
	w.write("~/.claude/history.jsonl", `{"display":"use `+key[:15]+`…"}`+"\n")
	packer, _ := zstd.NewWriter(nil)
	w.write(packedChat, string(packer.EncodeAll([]byte(`{"type":"event_msg","payload":{"message":"`+key+`"}}`+"\n"), nil)))
	w.check(runSQL(w.path(chatIndex), `PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF;
		CREATE TABLE turns (id integer PRIMARY KEY, said text); CREATE VIRTUAL TABLE search USING fts5(said);
		CREATE TABLE notes (name text PRIMARY KEY, data blob) WITHOUT ROWID;
		INSERT INTO turns (said) VALUES ('use `+key+`'), (hex(zeroblob(9000)) || ' `+key+`'); DELETE FROM turns WHERE id = 2;
		INSERT INTO search VALUES ('use `+key+`'); INSERT INTO notes VALUES ('a', CAST('`+key+`' AS BLOB))`))
}

func (w *world) expectNoCopy(t *testing.T, key string) {
	t.Helper()
	unpacker, _ := zstd.NewReader(nil)
	defer unpacker.Close()
	for name, file := range edittest.Read(t, w.home) {
		unpacked, _ := unpacker.DecodeAll([]byte(file.Text), nil)
		if strings.Contains(strings.ToLower(file.Text+string(unpacked)), strings.ToLower(key[4:12])) {
			t.Fatalf("%s holds a copy", name)
		}
	}
}

func (w *world) query(name, query string) (answer string) {
	w.tb.Helper()
	db, err := sql.Open("sqlite", w.path(name))
	w.check(err)
	defer db.Close()
	w.check(db.QueryRow(query).Scan(&answer))
	return answer
}

func TestRedactMasksEachSpellingAndNothingElse(t *testing.T) {
	w, key := newWorld(t), fakeKey("github", "spelt")
	other, body := key[:39]+"0", base64.StdEncoding.EncodeToString([]byte(randomText(seeded("pem"), "abcdefghijklmnopqrstuvwxyz0123456789!#%&", 153)))
	pem := func(body string) string {
		return "-----BEGIN RSA PRIVATE KEY-----\n" + body[:64] + "\n" + body[64:128] + "\n" + body[128:192] + "\n" + body[192:] + "\n-----END RSA PRIVATE KEY-----"
	}
	forms := func(key, body string) string {
		return chatLine("use "+key) + chatLine(strings.ToLower(key)) + chatLine(key[:9]+"…") + chatLine("[cut]\n"+key[20:]) +
			chatLine(hex.EncodeToString([]byte(key))) + chatLine(base64.StdEncoding.EncodeToString([]byte("GH_AUTH: " + key + " !"))[:64]) +
			chatLine("not ghp_ nor a"+other[8:30]+"zzzz") + chatLine(pem(body))
	}
	w.write(chatLog, forms(key, body))
	before := w.tree(t)
	w.mustRun("redact", "--all")
	w.tree(t).Expect(t, before)
	if said := w.mustRun("redact", "--all", "--write"); !strings.HasSuffix(said, "1 file cleaned, 0 copies left.\n") {
		t.Error(said)
	}
	name := "home/" + chatLog[2:]
	got, want := w.tree(t)[name], before[name]
	wanted := strings.Split(forms(strings.Repeat("x", 40), strings.Repeat("x", len(body))), "\n")
	for i, line := range strings.Split(got.Text, "\n") {
		if isBase64 := i == 5; line != wanted[i] && (!isBase64 || !strings.Contains(line, strings.Repeat("eHh4", 12))) {
			t.Errorf("line %d is %s, want %s", i+1, line, wanted[i])
		}
	}
	if len(got.Text) != len(want.Text) || got.Mode != want.Mode || got.Modified != want.Modified {
		t.Error("the size, mode or date has changed")
	}
}

func TestRedactSparesThePublicPartsOfAKey(t *testing.T) {
	w, slack := newWorld(t), fakeKey("slack", "parts")
	tail := randomText(seeded("tail"), "abcdefghijkLMNOPQRSTUV0123456789", 33)
	const hooks, bot = "https://hooks.slack.com/services/T04HQ7K2M9B/B05RX8N3P1C/", "7412589630"
	public := chatLine("see "+hooks+"…") + `{"type":"user","toolUseResult":{"id":` + bot + `,"team":` + slack[5:17] + "}}\n"
	secret := []string{slack, hooks + tail[:24], bot + ":AA" + strings.ToUpper(tail[:9]) + tail[9:]}
	line := func() string { return chatLine(secret[0] + " " + secret[1] + " TELEGRAM_BOT_TOKEN=" + secret[2]) }
	w.write(chatLog, line()+public)
	w.mustRun("redact", "--all", "--write")
	for i := range secret {
		secret[i] = strings.Repeat("x", len(secret[i]))
	}
	if got := w.tree(t)["home/"+chatLog[2:]].Text; got != line()+public {
		t.Errorf("got %s", got)
	}
}

// Without it, a command that was copied from the demo would act on the user's own home.
func TestAPrintedCommandKeepsToItsHome(t *testing.T) {
	w := newWorld(t)
	w.write(chatLog, chatLine("use "+fakeKey("github", "home")))
	w.write(".agents/rules/a.md", misspeltRule+"Be brief.\n")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
	t.Setenv("COLUMNS", "1000")
	for _, line := range []string{"fix --write", "clean --write", "redact --all", "scan"} {
		result := w.run(strings.Fields(line)...)
		said := result.stdout + result.stderr
		if n := strings.Count(said, `--write"`); n == 0 || n != strings.Count(said, " --home ") {
			t.Errorf("%s said:\n%s", line, said)
		}
	}
}

func TestAFaultAtEveryWriteOfRedact(t *testing.T) {
	w, key := newWorld(t), fakeKey("github", "fault")
	plantKey(w, key)
	planted := edittest.Read(t, w.home)
	edittest.EachFault(t, &edit.BeforeWrite, func(inject func(func())) {
		w.check(os.RemoveAll(w.path("~/.local")))
		for name, file := range planted {
			if file.Mode.IsRegular() {
				w.write("~/"+name, file.Text)
			}
		}
		inject(func() { w.run("redact", "--all", "--write") })
		if log, _ := os.ReadFile(w.path(chatLog)); !bytes.Equal(log, []byte(chatLine("use "+key))) && string(log) != chatLine("use "+strings.Repeat("x", 40)) {
			t.Fatalf("the log is not whole: %s", log)
		}
		w.mustRun("redact", "--all", "--write")
		w.expectNoCopy(t, key)
		const summary = "SELECT integrity_check || (SELECT said FROM turns) || (SELECT count(*) FROM search('use')) || (SELECT typeof(data) FROM notes) FROM pragma_integrity_check"
		if got := w.query(chatIndex, summary); got != "okuse "+strings.Repeat("x", 40)+"1blob" {
			t.Fatalf("the database holds %q", got)
		}
	}, "full", "kill")
}

func TestAFaultAtEveryWriteOfClean(t *testing.T) {
	w := newWorld(t)
	w.write(chatLog, chatLine("hello"))
	w.write(strings.TrimSuffix(chatLog, ".jsonl")+"/tool-results/a.txt", "output")
	before := w.tree(t)
	edittest.EachFault(t, &edit.BeforeWrite, func(inject func(func())) {
		inject(func() { w.run("clean", "--write") })
		w.tree(t).ExpectWhole(t, before, nil)
		w.undoAll()
		w.tree(t).Expect(t, before)
		w.check(os.RemoveAll(w.path("~/.local")))
	}, "full", "kill")
}

func TestRedactLosesNoRowOfALiveWriter(t *testing.T) {
	w, key := newWorld(t), fakeKey("github", "live")
	plantKey(w, key)
	db, err := sql.Open("sqlite", w.path(chatIndex)+"?_pragma=busy_timeout(30000)&_pragma=synchronous(off)")
	w.check(err)
	defer db.Close()
	rows, write := 0, func(said string) {
		_, err := db.Exec("INSERT INTO turns (said) VALUES (?)", said)
		w.check(err)
	}
	write("in the WAL only: " + key)
	// The agent writes before each step of ours, but for those between BEGIN and COMMIT, where it would wait.
	impatient, err := sql.Open("sqlite", w.path(chatIndex))
	w.check(err)
	defer impatient.Close()
	harmless := edit.BeforeWrite
	defer func() { edit.BeforeWrite = harmless }()
	edit.BeforeWrite = func() error {
		if _, err := impatient.Exec("INSERT INTO turns (said) VALUES ('live')"); err == nil {
			rows++
		}
		return nil
	}
	w.mustRun("redact", "--all", "--write")
	write("live")
	if got := w.query(chatIndex, "SELECT count(*) || ' ' || sum(said = 'live') FROM turns"); rows < 5 || got != fmt.Sprint(rows+3, rows+1) {
		t.Errorf("after %d writes the rows, and those of the writer, are %s", rows+1, got)
	}
	w.expectNoCopy(t, key)
}

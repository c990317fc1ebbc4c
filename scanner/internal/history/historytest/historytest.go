// Package historytest builds real conversation stores for tests.
package historytest

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	_ "modernc.org/sqlite" // the driver
)

// CLI is the Antigravity CLI's store in a home.
const CLI = ".gemini/antigravity-cli"

// Start is when a conversation begins unless it says otherwise. Its steps are a second apart.
var Start = time.Date(2026, time.June, 1, 9, 0, 0, 0, time.UTC)

// Home is a scratch home folder. Its files are named from there, with "/".
type Home struct {
	Dir string
	tb  testing.TB
}

// NewHome returns an empty home.
func NewHome(tb testing.TB) *Home {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	h := &Home{Dir: dir, tb: tb}
	h.Check(err)
	return h
}

// Check ends the test if there is an error.
func (h *Home) Check(err error) {
	h.tb.Helper()
	if err != nil {
		h.tb.Fatal(err)
	}
}

// Path returns the absolute path of a file.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Write writes a file that has the given lines, and returns its name.
func (h *Home) Write(name string, lines ...string) string {
	h.tb.Helper()
	h.Check(os.MkdirAll(filepath.Dir(h.Path(name)), 0o750))
	h.Check(os.WriteFile(h.Path(name), []byte(strings.Join(lines, "\n")), 0o600))
	return name
}

// Open opens a database in WAL mode, as a running agent would, until the test ends.
func (h *Home) Open(name string) *sql.DB {
	h.tb.Helper()
	h.Check(os.MkdirAll(filepath.Dir(h.Path(name)), 0o750))
	db, err := sql.Open("sqlite", h.Path(name))
	h.Check(err)
	h.tb.Cleanup(func() { h.Check(db.Close()) })
	db.SetMaxOpenConns(1)
	h.Exec(db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
	return db
}

// Exec runs statements in an open database.
func (h *Home) Exec(db *sql.DB, statements string, args ...any) {
	h.tb.Helper()
	_, err := db.Exec(statements, args...)
	h.Check(err)
}

// SQL runs statements in a database, closes it, and returns its name.
func (h *Home) SQL(name, statements string, args ...any) string {
	h.tb.Helper()
	db := h.Open(name)
	h.Exec(db, statements, args...)
	h.Check(db.Close())
	return name
}

// Field wraps a value in length-delimited protobuf fields, outermost first.
func Field(value string, path ...protowire.Number) string {
	for _, number := range slices.Backward(path) {
		value = string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), value))
	}
	return value
}

// Number is a protobuf field that holds a number.
func Number(number protowire.Number, value int64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value))) //nolint:gosec // as on the wire
}

// Step is one step of an Antigravity conversation.
type Step struct {
	Type int64
	// Payload is protobuf.
	Payload string
}

// Typed is a prompt.
func Typed(text string) Step { return Step{14, Field(text, 19, 2)} }

// Reply is what the model said.
func Reply(text string) Step { return Step{15, Field(text, 20, 1)} }

// ToolOutput is the result of a tool call.
func ToolOutput(text string) Step { return Step{132, Field(text, 140, 2, 1)} }

// Checkpoint gives the conversation a title.
func Checkpoint(title string) Step { return Step{23, Field(title, 30, 4)} }

// Chat describes an Antigravity conversation.
type Chat struct {
	// Root defaults to CLI, and At to Start.
	Root string
	At   time.Time
	ID   string
	// Workspace is a folder.
	Workspace             string
	ForkedFrom, SpawnedBy string
	Steps                 []Step
	// OnlyInWAL leaves the rows in the -wal file, as an agent that was killed does.
	OnlyInWAL bool
}

const schema = `PRAGMA user_version = 1;
CREATE TABLE steps (idx integer PRIMARY KEY, step_type integer, status integer DEFAULT 3, metadata blob,
	step_payload blob, step_format integer NOT NULL DEFAULT 0);
CREATE TABLE gen_metadata (idx integer PRIMARY KEY, data blob);
CREATE TABLE parent_references (idx integer PRIMARY KEY, data blob);
CREATE TABLE trajectory_metadata_blob (id text DEFAULT "main" PRIMARY KEY, data blob);
PRAGMA wal_checkpoint(TRUNCATE);`

// Database writes a conversation's database, and returns its name.
func (h *Home) Database(c Chat) string {
	h.tb.Helper()
	if c.Root == "" {
		c.Root = CLI
	}
	if c.At.IsZero() {
		c.At = Start
	}
	name := c.Root + "/conversations/" + c.ID + ".db"
	db := h.Open(name)
	h.Exec(db, schema)
	header := Field(c.SpawnedBy, 5)
	if c.Workspace != "" {
		header += Field("file:///"+strings.TrimPrefix(filepath.ToSlash(c.Workspace), "/"), 1, 1)
	}
	h.Exec(db, "INSERT INTO trajectory_metadata_blob (data) VALUES (?)", []byte(header))
	if c.ForkedFrom != "" {
		h.Exec(db, "INSERT INTO parent_references (data) VALUES (?)", []byte(Number(5, 2)+Field(c.ForkedFrom, 6)))
	}
	for i, step := range c.Steps {
		metadata := Field(Number(1, c.At.Unix()+int64(i))+Number(2, int64(c.At.Nanosecond())), 1)
		payload := Number(1, step.Type) + Field(metadata, 5) + step.Payload + Number(4, 3)
		h.Exec(db, "INSERT INTO steps (idx, step_type, metadata, step_payload) VALUES (?, ?, ?, ?)", i, step.Type, []byte(metadata), []byte(payload))
	}
	main, mainErr := os.ReadFile(h.Path(name))
	wal, walErr := os.ReadFile(h.Path(name + "-wal"))
	h.Check(errors.Join(mainErr, walErr, db.Close()))
	if c.OnlyInWAL {
		h.Write(name, string(main))
		h.Write(name+"-wal", string(wal))
	}
	return name
}

// Transcript names the full transcript of a conversation of the CLI.
func Transcript(id string) string {
	return CLI + "/brain/" + id + "/.system_generated/logs/transcript_full.jsonl"
}

// LogLine is a line of a transcript. kind is a step type such as USER_INPUT.
func LogLine(index int, kind, content string) string {
	source := "MODEL"
	if kind == "USER_INPUT" {
		source, content = "USER_EXPLICIT", "<USER_REQUEST>\n"+content+"\n</USER_REQUEST>"
	}
	line, _ := json.Marshal(struct {
		Index   int       `json:"step_index"`
		Source  string    `json:"source"`
		Type    string    `json:"type"`
		At      time.Time `json:"created_at"`
		Content string    `json:"content"`
	}{index, source, kind, Start.Add(time.Duration(index) * time.Second), content})
	return string(line)
}

package formats

import (
	"cmp"
	"fmt"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

// Antigravity publishes no schema. The numbers here were read from its own
// descriptors and from real databases (CLI 1.2, 2026). They only label what is
// found: every table and field is scanned, known or not.
const (
	knownVersion = 1

	stepViewFile        = 8
	stepUserInput       = 14
	stepPlannerResponse = 15
	stepCheckpoint      = 23

	sourceUser = 4

	referenceFork         = 2
	referenceSubagentFork = 6
)

// systemSteps are errors, checkpoints, ephemeral messages, history, knowledge and system messages.
var systemSteps = []int64{17, stepCheckpoint, 90, 98, 99, 101}

var (
	toolCallSignatures = history.FieldTree{6: nil, 7: nil}
	metadataNoise      = history.FieldTree{4: toolCallSignatures}
	// stepNoise names the signatures and the attached media in a step.
	stepNoise = history.FieldTree{5: metadataNoise, 19: {5: {1: nil}, 9: {2: nil}}, 20: {4: nil, 7: toolCallSignatures, 14: nil}}
)

var antigravitySchema = history.Schema{
	Note:   noteAntigravityDatabase,
	Skip:   map[string]history.FieldTree{"step_payload": stepNoise, "metadata": metadataNoise},
	Origin: originInAntigravityRow,
	Tools:  toolsInAntigravityRow,
}

func noteAntigravityDatabase(r *history.Reader, f *history.File, db *sqlite.DB) error {
	c := f.Conversation
	tables, err := db.Int("SELECT count(*) FROM sqlite_schema")
	if err != nil {
		return err
	}
	if tables == 0 { // what deleting a conversation can leave behind
		c.SetSteps("database", 0)
		return nil
	}
	// Older and newer builds may lack these tables. Damage to them shows when they are scanned.
	_ = db.Each("SELECT "+history.Bounded("data")+" FROM trajectory_metadata_blob", func(row sqlite.Row) { noteTrajectory(c, row.Bytes(0)) })
	_ = db.Each("SELECT "+history.Bounded("data")+" FROM parent_references ORDER BY idx", func(row sqlite.Row) { noteReference(c, row.Bytes(0)) })
	if r.Depth == history.Header {
		return nil
	}
	if version, _ := db.Int("PRAGMA user_version"); version > knownVersion {
		r.Warn(f, history.ReasonUnknown, fmt.Sprintf("its text was scanned, but version %d is newer than we know", version))
	}
	return noteSteps(r, f, db)
}

func noteTrajectory(c *history.Conversation, metadata history.Message) {
	var folders []string
	for _, workspace := range metadata.All(1) {
		folders = append(folders, workspace.Text(1))
	}
	for _, uri := range metadata.All(7) {
		folders = append(folders, string(uri))
	}
	c.SetWorkspaces(folders...)
	c.SetParent(metadata.Text(5), facts.RelationSubagent)
	c.Spawned = metadata.Text(5) != ""
}

// noteReference finds the conversation that this one was forked from. A reference to itself is a rewind.
func noteReference(c *history.Conversation, reference history.Message) {
	if kind := reference.At(5).Value; !c.Spawned && (kind == referenceFork || kind == referenceSubagentFork) {
		c.SetParent(reference.Text(6), facts.RelationFork)
	}
}

func noteSteps(r *history.Reader, f *history.File, db *sqlite.DB) error {
	c, count, odd := f.Conversation, 0, 0
	withPayload := fmt.Sprintf("%d, %d", stepUserInput, stepCheckpoint)
	if r.WantsActs() {
		withPayload += fmt.Sprintf(", %d, %d", stepPlannerResponse, stepViewFile)
	}
	query := func(format string) string {
		return fmt.Sprintf("SELECT idx, step_type, %s, CASE WHEN step_type IN (%s) THEN %s END, %s != 0 FROM steps ORDER BY idx",
			history.Bounded("metadata"), withPayload, history.Bounded("step_payload"), format)
	}
	note := func(row sqlite.Row) {
		count, odd = count+1, odd+int(row.Int(4))
		metadata, payload := history.Message(row.Bytes(2)), history.Message(row.Bytes(3))
		c.SawTime(timestamp(metadata, 1))
		locate := func([]byte) history.Origin {
			return history.Origin{Step: new(int(row.Int(0))), Author: history.User, At: timestamp(metadata, 1)}
		}
		switch source := metadata.At(3).Value; {
		case row.Int(1) == stepCheckpoint:
			c.SetTitle(payload.Text(30, 4), "checkpoint")
			c.SetTitle(payload.Text(30, 10), "checkpoint-title")
		case row.Int(1) == stepUserInput && (source == sourceUser || source == 0) && r.WantsPrompts(c):
			r.Typed(promptInStep(payload), f, locate)
		}
		if r.WantsActs() {
			r.Did(actsInAntigravityStep(row.Int(0), row.Int(1), metadata, payload), f, locate)
		}
	}
	err := db.Each(query("step_format"), note)
	if sqlite.IsMismatch(err) { // older builds lack the column
		err = db.Each(query("0"), note)
	}
	if err != nil {
		return err
	}
	c.SetSteps("database", count)
	if odd > 0 {
		r.Warn(f, history.ReasonUnknown, fmt.Sprintf("%d of its steps have a newer encoding, and were scanned only for plain text", odd))
	}
	return nil
}

func promptInStep(payload history.Message) string {
	return cmp.Or(payload.Text(19, 2), payload.Text(19, 1))
}

func originInAntigravityRow(row history.TableRow, _ []byte) history.Origin {
	index, ok := row.Int("idx")
	if row.Table != "steps" || !ok {
		return history.Origin{Author: history.System}
	}
	origin := history.Origin{Step: new(int(index)), At: timestamp(history.Message(row.Bytes("metadata")), 1), Author: history.Tool}
	switch kind, _ := row.Int("step_type"); {
	case kind == 0:
		origin.Author = ""
	case kind == stepUserInput:
		origin.Author = history.User
	case kind == stepPlannerResponse:
		origin.Author = history.Model
	case slices.Contains(systemSteps, kind):
		origin.Author = history.System
	}
	return origin
}

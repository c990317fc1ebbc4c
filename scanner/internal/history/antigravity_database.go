package history

import (
	"cmp"
	"fmt"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history/sqlite"
)

// Antigravity publishes no schema. The numbers here were read from its own
// descriptors and from real databases (CLI 1.2, 2026). They only label what is
// found: every table and field is scanned, known or not.
const (
	knownVersion = 1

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
	toolCallSignatures = fieldTree{6: nil, 7: nil}
	metadataNoise      = fieldTree{4: toolCallSignatures}
	// stepNoise names the signatures and the attached media in a step.
	stepNoise = fieldTree{5: metadataNoise, 19: {5: {1: nil}, 9: {2: nil}}, 20: {4: nil, 7: toolCallSignatures, 14: nil}}
)

var antigravitySchema = schema{
	note:  noteAntigravityDatabase,
	skip:  map[string]fieldTree{"step_payload": stepNoise, "metadata": metadataNoise},
	place: placeAntigravityRow,
}

func noteAntigravityDatabase(r *Reader, f *File, db *sqlite.DB) error {
	c := f.Conversation
	tables, err := db.Int("SELECT count(*) FROM sqlite_schema")
	if err != nil {
		return err
	}
	if tables == 0 { // what deleting a conversation can leave behind
		c.setSteps("database", 0)
		return nil
	}
	// Older and newer builds may lack these tables. Damage to them shows when they are scanned.
	_ = db.Each("SELECT "+bounded("data")+" FROM trajectory_metadata_blob", func(row sqlite.Row) { c.noteTrajectory(row.Bytes(0)) })
	_ = db.Each("SELECT "+bounded("data")+" FROM parent_references ORDER BY idx", func(row sqlite.Row) { c.noteReference(row.Bytes(0)) })
	if r.depth == Header {
		return nil
	}
	if version, _ := db.Int("PRAGMA user_version"); version > knownVersion {
		r.warn(f, reasonUnknown, fmt.Sprintf("its text was scanned, but version %d is newer than we know", version))
	}
	return noteSteps(r, f, db)
}

func (c *Conversation) noteTrajectory(metadata message) {
	var folders []string
	for _, workspace := range metadata.all(1) {
		folders = append(folders, workspace.text(1))
	}
	for _, uri := range metadata.all(7) {
		folders = append(folders, string(uri))
	}
	c.setWorkspaces(folders...)
	c.setParent(metadata.text(5), facts.RelationSubagent)
	c.spawned = metadata.text(5) != ""
}

// noteReference finds the conversation that this one was forked from. A reference to itself is a rewind.
func (c *Conversation) noteReference(reference message) {
	if kind := reference.at(5).value; !c.spawned && (kind == referenceFork || kind == referenceSubagentFork) {
		c.setParent(reference.text(6), facts.RelationFork)
	}
}

func noteSteps(r *Reader, f *File, db *sqlite.DB) error {
	c, count := f.Conversation, 0
	query := fmt.Sprintf("SELECT idx, step_type, %s, CASE WHEN step_type IN (%d, %d) THEN %s END FROM steps ORDER BY idx",
		bounded("metadata"), stepUserInput, stepCheckpoint, bounded("step_payload"))
	err := db.Each(query, func(row sqlite.Row) {
		count++
		metadata, payload := message(row.Bytes(2)), message(row.Bytes(3))
		c.sawTime(metadata.time(1))
		switch source := metadata.at(3).value; {
		case row.Int(1) == stepCheckpoint:
			c.setTitle(payload.text(30, 4), "checkpoint")
			c.setTitle(payload.text(30, 10), "checkpoint-title")
		case row.Int(1) == stepUserInput && (source == sourceUser || source == 0) && r.wantsPrompts(c):
			r.typed(cmp.Or(payload.text(19, 2), payload.text(19, 1)), f, func([]byte) Place {
				return Place{Step: new(int(row.Int(0))), Author: User, At: metadata.time(1)}
			})
		}
	})
	if err != nil {
		return err
	}
	c.setSteps("database", count)
	if odd, _ := db.Int("SELECT count(*) FROM steps WHERE step_format != 0"); odd > 0 {
		r.warn(f, reasonUnknown, fmt.Sprintf("%d of its steps have a newer encoding, and were scanned only for plain text", odd))
	}
	return nil
}

func placeAntigravityRow(row tableRow, _ []byte) Place {
	index, ok := row.int("idx")
	if row.table != "steps" || !ok {
		return Place{Author: System}
	}
	place := Place{Step: new(int(index)), At: message(row.bytes("metadata")).time(1), Author: Tool}
	switch kind, _ := row.int("step_type"); {
	case kind == 0:
		place.Author = ""
	case kind == stepUserInput:
		place.Author = User
	case kind == stepPlannerResponse:
		place.Author = Model
	case slices.Contains(systemSteps, kind):
		place.Author = System
	}
	return place
}

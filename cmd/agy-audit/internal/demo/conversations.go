package demo

import (
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	_ "modernc.org/sqlite" // the driver
)

// The conversations that the archive refers to, and the age of the first.
const (
	newest, leak = 0, 1
	leakDays     = 40
)

const repeated = "Always write the failing test before you change the code."

type conversation struct {
	title, prompt string
	// project is a folder beside the shop that no longer exists; empty means the shop.
	project            string
	daysAgo, kilobytes int
}

func conversations(key string) []conversation {
	return []conversation{
		newest: {title: "Rounding in the basket", prompt: repeated, kilobytes: 60},
		leak:   {title: "Debug the refund webhook", prompt: "The webhook fails with " + key + ", why?", daysAgo: leakDays, kilobytes: 220},
		{title: "Speed up the order list", prompt: repeated, daysAgo: 6, kilobytes: 340},
		{title: "Add gift cards", prompt: repeated, daysAgo: 21, kilobytes: 900},
		{title: "Tax for EU customers", prompt: "Work out VAT by country.", daysAgo: 75, kilobytes: 150},
		{title: "Move to vitest", prompt: "Replace the test runner.", daysAgo: 210, kilobytes: 1400},
		{title: "First checkout page", prompt: "Sketch a checkout page.", daysAgo: 380, kilobytes: 700},
		{title: "Try a landing page", prompt: "Make a landing page.", project: "landing", daysAgo: 260, kilobytes: 2100},
	}
}

func conversationID(n int) string {
	return fmt.Sprintf("%08x-0000-4000-8000-%012d", crc32.ChecksumIEEE(fmt.Append(nil, n)), n)
}

func writeConversations(world World, key string, now time.Time) error {
	dir := filepath.Join(world.Home, ".gemini", "antigravity-cli", "conversations")
	for n, c := range conversations(key) {
		workspace := world.Project
		if c.project != "" {
			workspace = filepath.Join(world.Project, "..", c.project)
		}
		path, at := filepath.Join(dir, conversationID(n)+".db"), now.AddDate(0, 0, -c.daysAgo)
		if err := writeFile(path, nil, at); err != nil {
			return err
		}
		if err := c.write(path, workspace, at); err != nil {
			return err
		}
	}
	return nil
}

// write saves a conversation as Antigravity does: protobuf steps in SQLite.
func (c conversation) write(path, workspace string, at time.Time) (err error) {
	db, err := sql.Open("sqlite", fileURI(path)+"?_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	_, err = db.Exec(`pragma user_version = 1;
		create table steps (idx integer primary key, step_type integer, metadata blob, step_payload blob);
		create table trajectory_metadata_blob (id text primary key, data blob);
		insert into trajectory_metadata_blob values ('main', ?)`, nest([]byte(fileURI(workspace)), 1, 1))
	if err != nil {
		return err
	}
	const userInput, reply, checkpoint = 14, 15, 23
	const sentence = "I read the code, changed it and ran the tests.\n"
	metadata := nest(varintField(1, uint64(max(0, at.Unix()))), 1)
	for i, step := range []struct {
		kind uint64
		text []byte
	}{
		{userInput, nest([]byte(c.prompt), 19, 2)},
		{reply, nest([]byte(strings.Repeat(sentence, c.kilobytes*1000/len(sentence))), 20, 1)},
		{checkpoint, nest([]byte(c.title), 30, 4)},
	} {
		payload := slices.Concat(varintField(1, step.kind), nest(metadata, 5), step.text)
		if _, err := db.Exec(`insert into steps values (?, ?, ?, ?)`, i, step.kind, metadata, payload); err != nil {
			return err
		}
	}
	return nil
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// nest wraps data in length-delimited fields, outermost first.
func nest(data []byte, fields ...protowire.Number) []byte {
	for _, field := range slices.Backward(fields) {
		data = protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), data)
	}
	return data
}

func varintField(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

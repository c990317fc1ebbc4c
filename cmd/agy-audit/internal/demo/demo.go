// Package demo builds a small faulty project and the home of someone who works on it.
package demo

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"agy-audit/fixtures"
)

// World is where a demo was built.
type World struct{ Project, Home string }

// Build writes the demo into dir, which must be empty or not yet exist.
func Build(ctx context.Context, dir string, now time.Time) (World, error) {
	world := World{Project: filepath.Join(dir, "shop"), Home: filepath.Join(dir, "home")}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return world, fmt.Errorf("%s is not empty: give the demo a new folder", dir)
	}
	key := fakeKey()
	err := writeFiles(dir, key, now)
	if err == nil {
		err = errors.Join(writeConversations(world, key, now), writeHistory(ctx, world.Project, now))
	}
	if err != nil {
		return world, fmt.Errorf("cannot build the demo in %s: %w", dir, err)
	}
	return world, nil
}

// fakeKey has a payment provider's shape and opens nothing. It is made here so that the source holds no key.
func fakeKey() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The demo must repeat.
	key := []byte("sk_live_")
	for range 32 {
		key = append(key, alphabet[random.IntN(len(alphabet))])
	}
	return string(key)
}

func writeFiles(dir, key string, now time.Time) error {
	const enoughToBeCut = 305
	codes := make([]int, enoughToBeCut)
	for i := range codes {
		codes[i] = 1000 + i
	}
	var archive strings.Builder
	values := map[string]any{"Key": key, "ErrorCodes": codes, "LeakID": conversationID(leak), "NewestID": conversationID(newest)}
	if err := template.Must(template.New("demo").Parse(fixtures.Demo)).Execute(&archive, values); err != nil {
		return err
	}
	for _, file := range txtar.Parse([]byte(archive.String())).Files {
		at := now
		if strings.Contains(file.Name, conversationID(leak)) {
			at = now.AddDate(0, 0, -leakDays).Add(time.Hour)
		}
		if err := writeFile(filepath.Join(dir, file.Name), file.Data, at); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, data []byte, at time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, at, at)
}

// writeHistory commits the project, then moves a file that a rule names. Without git the
// demo goes on, and its scan says what evidence is missing.
func writeHistory(ctx context.Context, project string, now time.Time) error {
	for _, step := range []struct {
		daysAgo int
		args    []string
	}{
		{0, []string{"init", "--quiet", "--template="}},
		{0, []string{"add", "--all"}},
		{leakDays - 1, []string{"commit", "--quiet", "--message=Open the shop"}},
		{0, []string{"mv", "src/utils/money.ts", "src/currency.ts"}},
		{12, []string{"commit", "--quiet", "--message=Move the money helpers"}},
	} {
		date := now.AddDate(0, 0, -step.daysAgo).Truncate(24 * time.Hour).Format(time.RFC3339)
		git := exec.CommandContext(ctx, "git", step.args...) //nolint:gosec // The arguments are those above.
		git.Dir = project
		git.Env = []string{
			"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=Demo", "GIT_AUTHOR_EMAIL=demo@example.com", "GIT_AUTHOR_DATE=" + date,
			"GIT_COMMITTER_NAME=Demo", "GIT_COMMITTER_EMAIL=demo@example.com", "GIT_COMMITTER_DATE=" + date,
		}
		out, err := git.CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			return nil
		} else if err != nil {
			return fmt.Errorf("git %s: %w: %s", step.args[0], err, out)
		}
	}
	return nil
}

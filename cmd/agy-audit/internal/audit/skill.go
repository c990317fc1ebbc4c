package audit

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/scanner"
)

// IsSkillToVet says whether path is a skill, a pack of skills or a plugin that the user names from outside, and so may be a stranger's.
func IsSkillToVet(ctx context.Context, path string) bool {
	here, _ := filepath.Abs(".")
	folder, _ := filepath.Abs(path)
	if _, inside := config.Below(config.ResolveLinks(folder), config.ResolveLinks(here)); inside {
		return false
	}
	_, err := os.Lstat(filepath.Join(path, "SKILL.md"))
	return err == nil || scanner.IsPack(ctx, path)
}

// OpenSkill is Open for such a folder, which is judged alone. A config or baseline that came with it has no say.
func (e *Engine) OpenSkill(path string, request config.Request) (*Target, error) {
	root, err := scanner.Root(path)
	if err != nil {
		return nil, err
	}
	flags := config.Flags{"scope": {"workspace"}}
	if folder, _ := filepath.Abs(path); root == config.ResolveLinks(folder) {
		flags["config"], flags["baseline"] = []string{""}, []string{""}
	}
	maps.Copy(flags, request.Flags)
	request.Flags = flags
	t, err := e.Open(path, request)
	if err == nil {
		t.Options.Skill = true
	}
	return t, err
}

// isBesideSkill says whether a path belongs to the project around a skill that is judged alone.
func (r *Result) isBesideSkill(path string) bool {
	workspace := r.Inventory.Workspace
	return r.target.Options.Skill && workspace != nil && workspace.Start != "." && !strings.HasPrefix(path+"/", workspace.Start+"/")
}

package scanner

import (
	"context"

	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
)

// IsPack says whether path is a plugin's folder, or one with skills that no agent would load from there. Options.Skill vets it.
func IsPack(ctx context.Context, path string) bool {
	dir, file, err := locate(memory.Source{}, path)
	return err == nil && file == "" && agents.IsPack(ctx, dir)
}

package conversations

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/instructions"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/memory"
)

const (
	// listedPlaces is how many conversations a repeated instruction names.
	listedPlaces = 10
	// mostOtherProjects bounds the projects whose rules are read only to see whether they hold an instruction.
	mostOtherProjects = 40
)

// addInstructions notes the instructions that were typed again and again, and those that a compaction took.
func (s *stage) addInstructions(prompts []*instructions.Prompt, compactions []usage.Compaction) {
	typed := instructions.Sentences(prompts, compactions)
	repeated, compacted := instructions.Compare(
		instructions.Repeats(typed, s.catalog), instructions.Compacted(typed, compactions, s.catalog), s.Masker.RedactFreeText, s.rulesOf)
	for _, r := range repeated {
		instruction := facts.RepeatedInstruction{
			Text: r.Text, Conversations: len(r.Sentences), Workspace: s.showWorkspace(r.Workspace), HeldBy: r.HeldBy, Cause: r.Cause,
		}
		for _, sentence := range r.Sentences[:min(len(r.Sentences), listedPlaces)] {
			instruction.Places = append(instruction.Places, s.place(sentence.File, sentence.Origin))
		}
		s.RepeatedInstructions = append(s.RepeatedInstructions, instruction)
	}
	for _, r := range compacted {
		first := r.Sentences[0]
		s.CompactedInstructions = append(s.CompactedInstructions, facts.CompactedInstruction{
			Text: r.Text, Conversations: len(r.Sentences), Workspace: s.showWorkspace(r.Workspace), HeldBy: r.HeldBy, Cause: r.Cause,
			Typed: s.place(first.File, first.Origin), Compaction: s.place(first.Compaction.File, first.Compaction.Origin), Probable: first.Compaction.Probable,
		})
	}
}

func (s *stage) place(file *history.File, origin history.Origin) facts.InstructionPlace {
	return facts.InstructionPlace{Path: s.Plan.InHome(file.Path), Line: origin.Line, Step: origin.Step, At: timestamp(origin.At)}
}

func (s *stage) showWorkspace(workspace string) string {
	if workspace == "" {
		return ""
	}
	return history.ShowWorkspace(s.Plan.Places, workspace)
}

// rulesOf returns the rules that this scan has read, and those of the first few other projects among the workspaces.
func (s *stage) rulesOf(workspaces []string) (rules []instructions.Rule) {
	add := func(root string, files []facts.File, name func(path string) string) {
		loading := newLoading(files)
		for _, file := range files {
			if !memory.Instructs(file.Kind) {
				continue
			}
			rule := instructions.Rule{Path: name(file.Path), Text: file.Text, Loading: loading.of(file)}
			if file.Scope == facts.ScopeWorkspace {
				rule.Covers = func(workspace string) bool {
					dirs := s.folders(workspace)
					return len(dirs) == 0 || memory.IsBelow(root, dirs[0])
				}
			}
			rules = append(rules, rule)
		}
	}
	var own []facts.File
	for _, doc := range s.Store.Documents() {
		own = append(own, doc.File)
	}
	add(s.Plan.Root, own, func(path string) string { return path })
	for _, root := range s.otherProjects(workspaces) {
		add(root, s.FilesOf(root), func(path string) string { return s.Plan.InHome(filepath.Join(root, path)) })
	}
	return rules
}

// loading is what the files of one scan say of the agents, beyond each file's own readings.
type loading struct {
	// modelled holds the agents that have a reading of any file, and inlined the files that each takes in through another.
	modelled map[string]bool
	inlined  map[[2]string]facts.Activation
}

func newLoading(files []facts.File) loading {
	l := loading{map[string]bool{}, map[[2]string]facts.Activation{}}
	for _, file := range files {
		for _, reading := range file.Readings {
			l.modelled[reading.Agent] = true
			for _, include := range reading.Includes {
				if key := [2]string{reading.Agent, include.Target}; reading.Activation != facts.Never && l.inlined[key] != facts.Always {
					l.inlined[key] = reading.Activation
				}
			}
		}
	}
	return l
}

// of returns how a file's lines reach each agent. Where that is not known, they may.
func (l loading) of(file facts.File) func(agent string, line int) (facts.Activation, string) {
	return func(agent string, line int) (facts.Activation, string) {
		if activation, ok := l.inlined[[2]string{agent, file.Path}]; ok {
			return activation, "the file that includes it loads only on request"
		}
		i := slices.IndexFunc(file.Readings, func(r facts.Reading) bool { return r.Agent == agent })
		switch {
		case i < 0 && (!l.modelled[agent] || len(file.Readings) == 0):
			return facts.MayLoad, ""
		case i < 0:
			return facts.Never, "it does not read that file"
		}
		switch reading := file.Readings[i]; {
		case reading.Activation == facts.Never && reading.Obstacle != nil:
			return facts.Never, reading.Obstacle.Detail
		case reading.Cut != nil && reading.Cut.Certain && line > reading.Cut.Line && (reading.Cut.ResumeLine == 0 || line < reading.Cut.ResumeLine):
			return facts.Never, fmt.Sprintf("the file is cut at line %d", reading.Cut.Line)
		case reading.Activation == facts.Manual && reading.Kind != facts.KindRule: // a command is called by name, as meant
			return facts.OnDemand, "it loads only on request"
		default:
			return reading.Activation, "it loads only on request"
		}
	}
}

func (s *stage) otherProjects(workspaces []string) (roots []string) {
	seen := map[string]bool{}
	for _, workspace := range workspaces {
		dir, local := history.Local(workspace)
		if !local || seen[dir] || len(roots) == mostOtherProjects {
			continue
		}
		seen[dir] = true
		dir = s.Plan.Source.Resolved(dir)
		root, _ := s.Plan.Source.RepoRoot(dir)
		root = cmp.Or(root, dir)
		_, holdsHome := memory.Below(root, s.Plan.Home) // no project, and vast
		isScanned := root == s.Plan.Root && s.Plan.Covers(facts.ScopeWorkspace)
		if s.Plan.Source.IsFolder(dir) && !holdsHome && !isScanned && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

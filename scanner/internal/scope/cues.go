package scope

import (
	"maps"
	"regexp"
	"slices"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/references"
)

// cues says, by name, which signs argue against a clue. The policy decides which of them quiet it.
type cues map[string]bool

// weakCue marks a sign that habits for every project show too.
const weakCue = "weak"

func (c cues) names() []string {
	maps.DeleteFunc(c, func(_ string, seen bool) bool { return !seen })
	return slices.Sorted(maps.Keys(c))
}

// pattern is a slow regular expression, behind a quick look for stems of which each match holds one.
type pattern struct {
	stems  lexicon.Stems
	regexp func() *regexp.Regexp
}

func guarded(stems, expression string) pattern {
	return pattern{lexicon.StemsOf(stems), lazy.Regexp(expression)}
}

func (p pattern) matches(text string) bool { return p.stems.In(text) && p.regexp().MatchString(text) }

const projectStems = "proj repo code dự proy проект 项目 項目 專案 仓库 プロジェクト リポジトリ 프로젝트"

// frameworks each prescribe a layout, so a path in a tip about one of them is no single project's.
const frameworks = `(?:android|angular|astro|django|expo|fastapi|flask|flutter|laravel|nest\.?js|next\.?js|nuxt|phoenix|rails|react|remix|` +
	`shadcn|spring|svelte(?:kit)?|symfony|tanstack|tauri|vue)\b`

const frameworkStems = "android angular astro django expo fastapi flask flutter laravel nest next nuxt phoenix rails react remix " +
	"shadcn spring svelte symfony tanstack tauri vue"

var (
	everyProject = guarded(projectStems+" workspace convention scaffolding other similar", `(?i)\b(?:every|each|all|any|new|most|across)(?: of)?(?: my| the)?(?: [\w.+#-]+)? (?:projects?|repos?|repositor(?:y|ies)|codebases?|workspaces?)\b|`+
		`\b(?:my|in|for) [\w.+#-]* ?(?:projects|repos|repositories)\b|\bper[- ](?:project|repo)|\bconventionally\b|\bby convention\b|\bscaffolding\b|`+
		`\bor (?:any other|other|similar)\b|`+
		`(?:mọi|mỗi|các) (?:dự án|repo)|(?:cada|todos? os|todos los|todo|cualquier|qualquer) (?:proyecto|projeto|repo)|(?:chaque|tous les) projet|`+
		`(?:jede[ms]?|allen?) projekt|(?:каждом|всех|любом) проект|(?:所有|每个|每個|任何|新)的?(?:项目|項目|專案|仓库)|(?:全|すべての|全ての|各)プロジェクト|모든 프로젝트`)

	framework    = guarded(frameworkStems, `(?i)\b`+frameworks)
	forFramework = guarded(frameworkStems, `(?i)^\W*(?:for|in|with|when using) (?:an? |my )?`+frameworks)
	// showsAPath matches what leads to a path that is only a sample: talk of naming, or a quoted sentence.
	showsAPath = guarded(`paths nam mirror "`, `(?i)\b(?:paths|(?:file)?names|naming|mirrors?)\b|^[^"]*"\pL[^"]* [^"]*$`)
	// afterFailure matches "if the tests fail, run", whose condition is not that the thing is there.
	afterFailure = lazy.Regexp(`(?i)\bif\b[^\n.,]*\b(?:fails?|breaks?|hangs?|changes?|errors?|touch|edit|add|see|stuck|empty|stale)\b[^\n.,]*,[^\n.]*$`)
)

// reach is how many bytes on each side of a clue can speak of it.
const reach = 300

func (s *Subject) cuesOf(ref references.Reference) cues {
	before := s.text.Document.Text[max(s.text.Document.BodyStart, ref.Start-reach):ref.Start]
	return cues{
		"example": ref.Example, "placeholder": ref.Placeholder, "tree": ref.Form == references.FormTree,
		// It is meant only for the projects that happen to have it.
		"hedged": (ref.Hedged || ref.Conditional) && !afterFailure().MatchString(before),
	}
}

// isForEveryProject says whether a line, or what leads into it, calls itself a
// convention. A title such as "Rules for all projects" says so of misplaced lines too.
func (s *Subject) isForEveryProject(block *prose.Block, offset int) bool {
	says := func(text string) bool { return everyProject.matches(text) || forFramework.matches(text) }
	for b := block.Parent; b != nil && (b.Kind != prose.Heading || b.Level > 1); b = b.Parent {
		if says(s.text.Introduction(b)) {
			return true
		}
	}
	return says(s.text.Source[max(block.Start, offset-reach):min(block.End, offset+reach)])
}

func (s *Subject) isAboutFramework(block *prose.Block, before string) bool {
	for b := block.Parent; b != nil; b = b.Parent {
		if framework.matches(s.text.Introduction(b)) {
			return true
		}
	}
	return framework.matches(before)
}

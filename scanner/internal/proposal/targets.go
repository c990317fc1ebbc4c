package proposal

import (
	"path"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/references"
	"agy-audit/scanner/internal/registry"
)

// strength is how surely a mention names a file that is to change.
type strength int

const (
	inSentence strength = iota
	// announced is a heading, a diff's header, or a sentence such as "add this to".
	announced
	labelled
)

// mention is one place where the proposal names a memory file.
type mention struct {
	target   string
	offset   int
	strength strength
	// at indexes the elements.
	at int
}

var (
	// candidate matches a link's destination, a code span, or a bare word that ends like a memory file.
	candidate = lazy.Regexp("\\[[^\\]]*\\]\\(<?([^<>)]+)>?\\)|`([^`]+)`|" +
		`(\buser_global\b(?:\.md)?|(?:[A-Za-z]:|file:(?:/+[A-Za-z]:)?)?[^\s\p{Han}\p{Hiragana}\p{Katakana}*"'(),:;<>|\[\]` + "`" + `「」（）：，。]*\.(?:mdc?|\w+rules))\b`)
	// inRulesFolder matches a rule, workflow or loose skill by its path below an agent's folder.
	inRulesFolder = lazy.Regexp(`^(?:[^/]+/)*(?:rules/(?:[^/]+/)*|(?:global_)?workflows/|skills/)[^/]+\.mdc?$`)
	// variant matches what people add to a name, whether or not its agent then reads the file.
	variant = lazy.Regexp(`\.(?:local|override)\.md$`)
	// shortName matches a file that only a longer mention elsewhere can place.
	shortName = lazy.Regexp(`^(?:(?:rules|workflows)/)?[^/]+\.mdc?$`)
	homeName  = lazy.Regexp(`(?i)^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE|<home>)/`)
	wslShare  = lazy.Regexp(`(?i)^/*wsl(?:\.localhost|\$)/[^/]+`)
	drive     = lazy.Regexp(`^/?[A-Za-z]:/`)

	// label matches the text before a path that a label introduces.
	label = lazy.Regexp(`(?i)^[\s\d.#*+|-]*(?:\[(?:new|modify|update|create|edit)\]|[^:：.|]{0,24}` +
		`(?:target|path|file|location|destination|ruta|archivo|destino|arquivo|caminho|fichier|datei|tệp|đường dẫn|vị trí|` +
		`目标|目標|路径|路徑|文件|檔案|位置|対象|ファイル|パス|保存先|대상|파일|경로|файл|путь)[^:：.|]{0,24}[:：|])[\s*_]*$`)
	// anyLabel matches a short label in any language, and at most a few words between it and a path.
	anyLabel = lazy.Regexp(`^[\s\d.#*+|-]*[^:：.|]{1,32}[:：][\s*_]*(?:[\pL-]+ ?){0,3}[\s*_(（]*$`)
	// secondChoice matches the heading or the lead of what the proposal did not choose.
	secondChoice = lazy.Regexp(`(?i)alternat[ií]|альтернатив|fallback|otherwise|second choice|(?:option|opción|opção|opsi|phương án|вариант|方案|案) ?[2-9B-D二]\b|thay thế|hoặc|备选|备用|備選|或者|代替|대안|` +
		`(?:^|[\s(,])(?:or|o|ou|oder|atau|или)[\s*_]*$|[或]\s*$|(?:または|또는)\s*$`)
	// joined matches what stands between two paths that are both meant.
	joined = lazy.Regexp(`(?i)^[\s*_]*(?:[,+&、]|and|y|e|et|und|và|dan|и|和|与|と|및)?[\s*_]*$`)
	// aside matches the text before a path that is cited, or ruled out.
	aside = lazy.Regexp(`(?i)(?:\b(?:not|instead of|rather than|unlike|see|per|already|covered by|evidence|source|related|references?|reviewed|checked)\b)[^.;]{0,30}$`)
	// announcement matches the text before a path that is about to change.
	announcement = lazy.Regexp(`(?i)\b(?:(?:add|append|insert|writ|sav|put)\w*\b[^.;]{0,80}\b(?:to|in|into|at|as)|(?:updat|creat|modif|edit|extend)\w*\b[^.;]{0,40})[\s*:]*$`)
	saysGlobal   = lazy.Regexp(`(?i)\bglobal(?: rules?| file| instructions)?[\s*(:]*$`)
)

// longestNamingLine is the size in bytes past which a line is not searched for targets.
const longestNamingLine = 4096

// mentionsIn returns the Markdown files that a line names.
func mentionsIn(l line, isHeading bool) []mention {
	if len(l.text) > longestNamingLine {
		return nil
	}
	var found []mention
	previousEnd := 0
	for _, at := range candidate().FindAllStringSubmatchIndex(l.text, -1) {
		group := 2 + slices.IndexFunc(at[2:], func(i int) bool { return i >= 0 })
		target, head := normalise(l.text[at[group]:at[group+1]]), l.text[:at[0]]
		if !isTarget(target) && !shortName().MatchString(target) {
			continue
		}
		if (target == "GEMINI.md" || target == "AGENTS.md") && saysGlobal().MatchString(head) && !aside().MatchString(head) {
			target = "~/.gemini/" + target
		}
		m := mention{target: target, offset: l.offset + at[group]}
		switch {
		case aside().MatchString(head) || secondChoice().MatchString(head):
			continue
		case len(found) > 0 && found[len(found)-1].strength > inSentence && !joined().MatchString(l.text[previousEnd:at[0]]):
			// In any language, the choice comes first.
		case label().MatchString(head):
			m.strength = labelled
		case isHeading || announcement().MatchString(head) || anyLabel().MatchString(head) && len(strings.Fields(l.text[at[1]:])) <= 3:
			m.strength = announced
		}
		found, previousEnd = append(found, m), at[1]
	}
	return found
}

// isTarget says whether a path is an agent's memory file by its name, and names one file.
func isTarget(target string) bool {
	return namesMemory(target) && !strings.ContainsAny(target, "*<>{}$…") && !strings.Contains(target, ".../") &&
		!strings.Contains(target, "://") && !strings.Contains(target, "/brain/") && target != "SKILL.md"
}

// namesMemory is wider than registry.IsMemoryPath, since a proposal may well choose a file that will not load.
func namesMemory(target string) bool {
	steps := strings.Split(target, "/")
	name, folder := steps[len(steps)-1], slices.IndexFunc(steps, registry.IsAgentFolder)
	return name == "SKILL.md" || registry.IsMemoryName(name) || registry.IsMemoryName(variant().ReplaceAllString(name, ".md")) ||
		folder >= 0 && inRulesFolder().MatchString(strings.Join(steps[folder+1:], "/"))
}

// globalRulesName is what the global rules are called in the prompt that the agent gets.
const globalRulesName = "user_global"

// normalise turns each way of writing a path into one with "/".
func normalise(written string) string {
	link, _ := references.LinkTarget(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")) // "$env:USERPROFILE/a.md" will do too
	if strings.Contains(link.Path, "://") {
		return ""
	}
	if strings.TrimSuffix(path.Base(link.Path), ".md") == globalRulesName {
		return GlobalScope + "GEMINI.md"
	}
	target := wslShare().ReplaceAllString(homeName().ReplaceAllString(link.Path, "~/"), "")
	if drive().MatchString(target) {
		target = strings.TrimPrefix(target, "/")
		target = strings.ToUpper(target[:1]) + target[1:]
	}
	for _, root := range []string{"<workspace>/", "<repo>/", "<project>/", "<workspace-root>/", "<project-root>/"} {
		target = strings.TrimPrefix(target, root)
	}
	return path.Clean(target)
}

// IsRooted says whether a target starts at the home, at the root or at a drive.
func IsRooted(target string) bool {
	return strings.HasPrefix(target, "/") || strings.HasPrefix(target, "~/") || drive().MatchString(target)
}

var someonesGemini = lazy.Regexp(`^(?:/root|(?:[A-Z]:|/mnt/[a-z]|/[a-z])?(?i:/(?:home|Users))/[^/]+)/\.gemini/`)

// InGeminiFolder returns the rest of a target that starts in the .gemini folder of any
// home: that is global scope, even as another machine or the other side of WSL spells it.
func InGeminiFolder(target string) (rest string, ok bool) {
	if home := someonesGemini().FindString(target); home != "" {
		return target[len(home):], true
	}
	return strings.CutPrefix(target, GlobalScope)
}

var hiddenInHome = lazy.Regexp(`(?:^~|^/root|(?i:/(?:home|Users))/[^/]+)/\.`)

// InSomeProject returns the rest of a rooted target from an agent's folder on, unless that folder is in a home.
func InSomeProject(target string) (rest string, ok bool) {
	steps := strings.Split(target, "/")
	folder := slices.IndexFunc(steps, registry.IsAgentFolder)
	if folder < 0 || hiddenInHome().MatchString(target) {
		return "", false
	}
	return strings.Join(steps[folder:], "/"), true
}

// unify gives the short mentions of a file its longest name, and drops those that name no memory file.
func unify(mentions []mention) []mention {
	strongest := map[string]strength{}
	for _, m := range mentions {
		strongest[m.target] = max(strongest[m.target], m.strength)
	}
	fullName := map[string]string{}
	for short := range strongest {
		fullName[short] = longerName(short, strongest)
	}
	for i, m := range mentions {
		mentions[i].target = fullName[m.target]
	}
	return slices.DeleteFunc(mentions, func(m mention) bool { return !isTarget(m.target) })
}

// longerName returns the one longer name that stands for the same file, or else short.
// A passing word on the global GEMINI.md does not move the project's there.
func longerName(short string, strongest map[string]strength) string {
	var longer []string
	for long, sureness := range strongest {
		if IsRooted(short) || !strings.HasSuffix(long, "/"+short) {
			continue
		}
		isProjectPath := IsRooted(long) && !hiddenInHome().MatchString(long) && !registry.InAgentHome(long)
		if isProjectPath || !isTarget(short) || strongest[short] < labelled && sureness >= strongest[short] {
			longer = append(longer, long)
		}
	}
	slices.SortFunc(longer, func(a, b string) int { return len(b) - len(a) })
	if len(longer) == 0 || slices.ContainsFunc(longer[1:], func(name string) bool { return !strings.HasSuffix(longer[0], "/"+name) }) {
		return short
	}
	return longer[0]
}

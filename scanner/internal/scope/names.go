package scope

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/references"
	"agy-audit/scanner/internal/registry"
)

// conventional are the words that layouts, frameworks and habits give to files,
// scripts and folders in any project. A name made of nothing else proves nothing.
var conventional = lexicon.SetOf(`src source lib libs app apps packages pkg cmd internal bin scripts script tools test tests spec specs e2e unit
	integration fixtures mocks docs doc config configs conf settings public static assets images styles css components ui pages views
	routes router api hooks utils util helpers types models services service controllers controller providers provider middleware features shared common core modules
	main java kotlin resources index mod init layout page route globals global conftest setup teardown schema prisma migrations db
	dist build out target debug release coverage tmp temp vendor logs log data env example examples sample demo templates
	readme changelog contributing license todo todos plan plans tasks task lessons notes adr adrs decisions architecture design prd roadmap
	progress context active memory bank project projects product brief system patterns tech status handoff requirements conventions
	guidelines guide style development testing security agents rules skills workflows prompts references reports research
	run start dev serve preview watch lint format fmt fix check checks typecheck type tsc ci all clean install bootstrap deploy publish
	generate gen verify validate help up down migrate seed update pre commit push prod production staging local docker compose
	manage gradlew mvnw rails rake bundle console application database web server client backend frontend mobile site website
	dotfiles code work workspace repo repos scratch sandbox playground home desktop documents downloads new my personal any every each per mono current default cli
	github pull request template issue codeowners dependabot instructions actions
	storybook cov bench benchmark fuzz smoke analyze audit prettier eslint biome vitest jest playwright cypress codegen reset studio
	tidy vet clippy knip ruff mypy pyright pytest tox nox mocha stylelint oxlint changeset changesets size prepare postinstall deps sync
	get mock bump version tag doctor image stop restart nuxt svelte angular laravel spring expo tauri electron supabase firebase
	tmux fish wezterm kitty alacritty ghostty hyprland zellij starship obsidian vscode homebrew ansible helm redis postgres
	general writing english git nix vim nvim neovim emacs linux macos windows shell bash zsh sql haskell elixir scala zig lua aws kubernetes
	python go golang rust node react vue next js ts typescript javascript flutter django android ios swift ruby php terraform`)

// isConventional says whether every word of a name is one that any project may use.
func isConventional(name string) bool {
	return !slices.ContainsFunc(wordsOf(name), func(word string) bool { return len(word) > 1 && !conventional[word] && !registry.IsID(word) })
}

// wordsOf splits a name in any style into its words, in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(strings.ReplaceAll(spaced.String(), "e2e", ""), func(r rune) bool { return !unicode.IsLetter(r) })
}

var (
	// toolFolders hold what tools put in every project.
	toolFolders   = lexicon.SetOf("node_modules vendor venv target dist build origin upstream")
	sourceFolders = lexicon.SetOf("src lib libs app apps packages pkg cmd internal scripts tests services")
	// standardFiles are the source files that a language or a framework puts in every project.
	standardFiles = lexicon.SetOf("index main app mod init lib layout page route routes globals conftest utils types settings config " +
		"application setup bootstrap install test lint format build check ci dev run")
	scriptTypes   = lexicon.SetOf(".sh .bash .ps1 .bat .py .rb .sql")
	documentTypes = lexicon.SetOf(".md .mdx .mdc .txt .rst .json .jsonl .csv .pdf .png .html .prisma")
)

// isParticular says whether a relative path could tell one project from another.
// A lone name can only if it is a script's, and a phrase.
func isParticular(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	switch {
	case !filepath.IsLocal(name) || strings.Contains(name, ":") || strings.HasPrefix(name, "~"):
		return false
	case !nested:
		return scriptTypes[path.Ext(name)] && strings.ContainsAny(strings.Trim(name, "_"), "-_") && !hasConventionalStem(name)
	case strings.HasPrefix(first, ".") && first != ".github" || toolFolders[first]:
		return false
	case first == ".github" || !isSourceFile(name):
		return !hasConventionalStem(name)
	}
	// Few source files are named by convention, and those lie near the root.
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return !hasConventionalStem(name) || !standardFiles[strings.ToLower(strings.Trim(stem, "_"))] || strings.Count(name, "/") > 2
}

func hasConventionalStem(name string) bool {
	if references.HasExtension(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return isConventional(name)
}

func isSourceFile(name string) bool {
	return references.HasExtension(name) && !documentTypes[path.Ext(name)]
}

package conversations

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
)

// The kinds of text whose secrets are samples as a rule.
const inDependency, inTest, inManual = "dependency", "test", "manual"

var (
	// installed matches the places outside a project where package managers and toolchains keep code.
	installed = lazy.Regexp(`/(?:pkg/mod|dist-packages|\.cargo/(?:registry|git)|\.rustup|\.m2/repository|\.nuget/packages|\.pub-cache|\.npm|\.bun/install|` +
		`gems|third[_-]?party|Cellar|lib/python\d[\d.]*|Python\d+/Lib)/|/[^/]+@v\d+\.\d+\.\d+[^/]*/|^/usr/(?:local/)?(?:lib|lib64|share|include|go)/`)
	// generated matches what lies among dependencies, and is made from the person's own settings.
	generated = lazy.Regexp(`\.next/|\.tfstate|gradle\.properties$`)
	testPath  = lazy.Regexp(`(?i:(?:^|/)(?:tests?|testdata|testing|__tests__|__mocks__|__snapshots__|specs?|(?:test[_-]?|__)?fixtures(?:__)?|e2e)/|` +
		`(?:^|/)(?:test_[^/]*|conftest\.py)$|[._-](?:tests?|spec)\.\w+$)|[a-z]Tests?\.\w+$`)
	manualPath = lazy.Regexp(`(?i)(?:^|/)(?:docs?|documentation|man|examples?|samples?|tutorials?)/|(?:^|/)(?:readme|changelog|contributing)[^/]*$|\.(?:example|sample|template|dist)(?:\.\w+)?$`)
	// envFile matches a file of real settings, wherever it lies.
	envFile = lazy.Regexp(`(?:^|/)(?:\.env(?:\.[\w.]+)?|[^/]+\.env|\.envrc|\.netrc|\.npmrc|\.pypirc)$`)
	// privateHost matches a server that may be the person's own, and an API, whose answer is no manual.
	privateHost = lazy.Regexp(`^(?:[^.]*|[\d.]+|api\..*|.*\.(?:local|localhost|internal|lan|test|corp))$`)
)

// describeTool says which kind of tool handled a secret, and where the tool got it.
func (s *search) describeTool(chat *facts.SecretChat, event history.ToolEvent, workspaces []string) {
	chat.Tool = cmp.Or(string(event.Kind), "other")
	switch {
	case !event.IsResult:
	case event.Kind == history.ToolWeb:
		// What the call itself put in the address is listed as the call's.
		if address, err := url.Parse(event.URL); err == nil && !privateHost().MatchString(address.Hostname()) {
			chat.Source, chat.SourceKind = address.Hostname(), inManual
		}
	case event.Kind == history.ToolRead:
		for _, file := range event.Paths {
			chat.Source, chat.SourceKind = s.stage.Plan.InHome(filepath.FromSlash(file)), sourceKind(file, workspaces)
			if chat.SourceKind == "" {
				return // of several files, this one may hold it
			}
		}
	}
}

// sourceKind judges a path from the project's root on, since a project may itself lie in a folder named "docs".
func sourceKind(file string, workspaces []string) string {
	file = path.Clean(file)
	for _, workspace := range workspaces {
		if dir, local := history.Local(workspace); local {
			file = strings.TrimPrefix(file, filepath.ToSlash(dir)+"/")
		}
	}
	matches := func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(file) || path.Ext(file) == "" && pattern.MatchString(file+"/") // a folder that was searched
	}
	switch {
	case memory.InDependency(file) && !generated().MatchString(file), matches(installed()):
		return inDependency
	case envFile().MatchString(file) && !manualPath().MatchString(path.Base(file)):
		return ""
	case matches(testPath()):
		return inTest
	case matches(manualPath()):
		return inManual
	}
	return ""
}

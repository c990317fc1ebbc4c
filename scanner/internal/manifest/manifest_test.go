package manifest

import (
	"fmt"
	"strings"
	"testing"
)

var samples = []struct{ file, text, scripts, dependencies string }{
	{"package.json", `{"scripts": {"a": ""}, "devDependencies": {"vite": "^6"}, "engines": {"node": ">=20"}}`, "a", "map[node:>=20 vite:^6]"},
	{"Makefile", "X := a:b\nY ::= c\n.PHONY: a\na \\\n b: c\n\techo d: e\n%.o:: %.c\n", ".PHONY a b %.o", "map[]"},
	{"justfile", "set shell := [\"sh\"]\nx := \"a\"\nalias t := test\n@test *args:\n  echo a: b\nup url=\"http://a\": test\nmod db\n", "t test up db db::*", "map[]"},
	{"Taskfile.yml", "includes: {db: ./db}\ntasks:\n  lint: {aliases: [l]}\n  fmt: gofmt\n", "db db:* fmt l lint", "map[]"},
	{"go.mod", "module a\ngo 1.22\nrequire (\n\ta.example/b/v2 v2.1.0\n\ta.example/c v1.0.0 // indirect\n)\n", "", "map[a.example/b:v2.1.0 a.example/c: go:1.22]"},
	{"pyproject.toml", "[project]\nrequires-python = \">=3.11\"\ndependencies = [\"a[x]>=2; os_name=='nt'\"]\n[dependency-groups]\ndev = [\"b\"]\n[tool.poetry.group.t.dependencies]\nc = {version = \"^1\"}\n", "", "map[a:>=2 b: c:^1 python:>=3.11]"},
	{"requirements/dev.txt", "# a\n-r base.txt\nDjango==5.0  # web\nb\nhttps://example.com/c.zip\n", "", "map[Django:==5.0 b:]"},
	{"Cargo.toml", "[dependencies]\na = {workspace = true}\n[workspace.dependencies]\na = \"0.7\"\n[target.'cfg(unix)'.dependencies]\nb = \"1\"\n", "", "map[a:0.7 b:1]"},
	{"Gemfile", "gem 'rails', '~> 7.1'\n  gem \"pg\"\n# gem 'old'\n", "", "map[pg: rails:~> 7.1]"},
	{"composer.json", `{"require": {"php": "^8.3"}, "scripts": {"dev": []}, "scripts-aliases": {"dev": ["up"]}}`, "dev up", "map[php:^8.3]"},
	{"app/build.gradle.kts", "implementation(\"a.b:c:1.2\")\n// api(\"a.b:old:1\")\napi(\"a.b:d:$v\")\njvmToolchain(17)\n", "", "map[a.b:c:1.2 a.b:d: java:17]"},
	{"build.gradle", "api group: 'a.b', name: 'c', version: '2'\nurl 'https://example.com'\n", "", "map[a.b:c:2]"},
	{"gradle/libs.versions.toml", "[versions]\nv = \"2.6\"\n[libraries]\na = {module = \"g.h:a\", version.ref = \"v\"}\nb = \"g.h:b:1\"\nc = {group = \"g.h\", name = \"c\"}\n", "", "map[g.h:a:2.6 g.h:b:1 g.h:c:]"},
	{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><project><properties><v>3.1</v><java.version>8</java.version></properties><dependencies>
		<dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version></dependency><!-- <dependency/> --></dependencies></project>`, "", "map[g:a:3.1 java:1.8]"},
	{"src/Shop.csproj", `<Project><TargetFrameworks>net8.0;net9.0</TargetFrameworks><PackageReference Include="Dapper" Version="[2.1.0]"/></Project>`, "", "map[.NET:8.0 || 9.0 Dapper:2.1.0]"},
	{"pubspec.yaml", "dependencies:\n  dio: ^5.0.0\n  flutter: {sdk: flutter}\nname: shop\n", "dio flutter shop", "map[dio:^5.0.0 flutter:]"},
}

func TestParse(t *testing.T) {
	for _, sample := range samples {
		format, _ := FormatOf(sample.file)
		m, err := format.Parse(sample.text)
		if err != nil {
			t.Fatalf("%s: %v", sample.file, err)
		}
		if strings.Join(m.Scripts, " ") != sample.scripts || fmt.Sprint(m.Dependencies) != sample.dependencies {
			t.Errorf("%s has the scripts %q and the dependencies %v", sample.file, m.Scripts, m.Dependencies)
		}
	}
}

func TestParseCall(t *testing.T) {
	for command, want := range map[string]string{
		"npm run e2e -- --ui":        "[e2e]",
		"npm --prefix web test":      "[test] in web",
		"pnpm --filter=api run dev":  "[dev] in api",
		"yarn workspace api seed":    "[seed] in api",
		"make -C docs -j html V=1":   "[html] in docs",
		"make -j 4 html":             "[html]",
		"poetry run pytest":          "[]",
		"uv tool install ruff":       "",
		"just seed 10":               "[seed]",
		"npm ci":                     "[]",
		"npm install -g tsx":         "",
		"npm run <script>":           "",
		"bun test":                   "",
		"bun run src/a.ts":           "",
		"pnpm exec tsc":              "",
		"make -f other.mk all":       "",
		"composer run dev":           "[dev]",
		"composer -d api lint":       "[lint] in api",
		"composer req a/b":           "",
		"dart run drift_dev:make":    "[drift_dev]",
		"flutter pub run intl_utils": "[intl_utils]",
		"flutter run linux":          "",
		"dart run bin/seed.dart":     "",
		"dart run :seed":             "",
		"cargo build":                "",
	} {
		got := ""
		if call, ok := ParseCall(strings.Fields(command)); ok {
			got = strings.TrimSuffix(fmt.Sprint(call.Scripts, " in ", call.Dir+call.Workspace), " in ")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", command, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint(i), sample.text)
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		format, _ := FormatOf(samples[which%uint(len(samples))].file)
		m, err := format.Parse(text)
		if (m == nil) == (err == nil) {
			t.Fatalf("%q gives %v and %v", text, m, err)
		}
		if call, ok := ParseCall(append([]string{"yarn"}, strings.Fields(text)...)); ok && !call.Installs && len(call.Scripts) == 0 {
			t.Fatalf("%q is a call of nothing", text)
		}
	})
}

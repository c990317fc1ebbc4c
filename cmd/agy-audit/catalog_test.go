package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agy-audit/policies"
	"agy-audit/policies/finding"
)

const project = "../.."

func builtinPolicies(t *testing.T) []finding.Policy {
	t.Helper()
	catalog, err := policies.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return catalog.Policies()
}

func readProjectFile(t *testing.T, name ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(project, filepath.Join(name...)))
	if err != nil {
		t.Error(err)
	}
	return string(content)
}

// TestCatalog holds each policy to its doc, its Rego test and a script in which it fires.
func TestCatalog(t *testing.T) {
	listed := builtinPolicies(t)
	if folders, _ := filepath.Glob(filepath.Join(project, "policies/*/*/policy.rego")); len(folders) != len(listed) {
		t.Errorf("there are %d policy.rego files, but %d policies: does each have METADATA?", len(folders), len(listed))
	}
	for _, policy := range listed {
		t.Run(policy.ID, func(t *testing.T) {
			if policy.Description == "" || policy.Precision == "" {
				t.Error("its METADATA lacks a description or a precision")
			}
			doc := readProjectFile(t, "policies", policy.Family, policy.ID, "doc.md")
			if doc != policy.Doc || !strings.HasPrefix(doc, "# "+policy.ID+"\n") {
				t.Error("its doc.md is not embedded, or does not start with its ID")
			}
			for name := range policy.Params {
				if !strings.Contains(doc, name) {
					t.Errorf("its doc.md does not name the parameter %s", name)
				}
			}
			if !strings.Contains(readProjectFile(t, "policies", policy.Family, policy.ID, "policy_test.rego"), "\ntest_") {
				t.Error("it has no Rego test")
			}
			fires := regexp.MustCompile(`(?m)(^|')(error|warning|note) ` + policy.ID + ` \S`)
			if !fires.MatchString(readProjectFile(t, "fixtures/policies", policy.ID+".txtar")) {
				t.Error("its script asserts no finding of it")
			}
		})
	}
}

func TestGeneratedDocs(t *testing.T) {
	schema, err := policies.InputSchema()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"policies.md": policiesPage(builtinPolicies(t)), "input.schema.json": string(schema) + "\n"} {
		if *update {
			if err := writeFile(filepath.Join(project, "docs", name), []byte(want), sharedFile); err != nil {
				t.Fatal(err)
			}
		}
		if readProjectFile(t, "docs", name) != want {
			t.Errorf("docs/%s is stale: run go test ./cmd/agy-audit -run TestGeneratedDocs -update", name)
		}
	}
}

func policiesPage(listed []finding.Policy) string {
	var page strings.Builder
	page.WriteString("# Policies\n\n<!-- Generated: go test ./cmd/agy-audit -run TestGeneratedDocs -update -->\n\n" +
		"`agy-audit explain ID` prints a policy's page. A policy may lower its severity on one finding. To change a severity\n" +
		"or a parameter, see [configuration](configuration.md). The `cleanup` family runs only in `report`.\n")
	for i, policy := range listed {
		if i == 0 || policy.Family != listed[i-1].Family {
			fmt.Fprintf(&page, "\n## %s\n\n| ID | Severity | Finds | Parameters |\n|---|---|---|---|\n", policy.Family)
		}
		var params []string
		for _, name := range slices.Sorted(maps.Keys(policy.Params)) {
			params = append(params, "`"+name+"`")
		}
		fmt.Fprintf(&page, "| [%[1]s](../policies/%[2]s/%[1]s/doc.md) | %[3]s | %[4]s | %[5]s |\n",
			policy.ID, policy.Family, policy.Severity, policy.Title, strings.Join(params, ", "))
	}
	return page.String()
}

package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// actionStep is a step of the action or of a workflow.
type actionStep struct {
	ID, Name, If, Run, Uses string
	Env, With               map[string]string
}

// runner plays a GitHub runner for the composite action. It runs the shell
// steps for real, and records the other actions that would be called.
type runner struct {
	*world
	action, temp string
	// searchPath is the job's PATH, which starts with the program's folder.
	searchPath []string
	// env holds further variables of the job.
	env []string
	// cached is the program that the cache holds, if any.
	cached string
	// values are what expressions can name, such as inputs.path.
	values map[string]string

	log     strings.Builder
	used    map[string]map[string]string
	summary string
}

func newRunner(t *testing.T) *runner {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the action's steps need bash")
	}
	action, err := filepath.Abs("../../.github/actions/scan")
	r := &runner{world: newWorld(t), action: action, temp: t.TempDir(), searchPath: filepath.SplitList(os.Getenv("PATH"))}
	r.check(err)
	return r
}

// takeProgram removes agy-audit from the job's PATH, and says where it is.
func (r *runner) takeProgram() string {
	program, err := exec.LookPath("agy-audit")
	r.check(err)
	r.searchPath = slices.DeleteFunc(r.searchPath, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "agy-audit"))
		return err == nil
	})
	return program
}

// runAction runs the steps until one fails, and returns that one's exit code.
func (r *runner) runAction(inputs map[string]string) int {
	r.tb.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []actionStep }
	}
	r.check(yaml.Unmarshal([]byte(r.read(filepath.Join(r.action, "action.yml"))), &action))
	r.values, r.used, r.summary = map[string]string{"github.action_path": r.action}, map[string]map[string]string{}, ""
	r.log.Reset()
	for name, input := range action.Inputs {
		r.values["inputs."+name] = cmp.Or(inputs[name], input.Default)
	}
	for _, step := range action.Runs.Steps {
		if !r.holds(step.If) {
			continue
		}
		if step.Uses != "" {
			r.use(step)
		} else if code := r.runShell(step); code != 0 {
			return code
		}
		r.values["steps."+step.ID+".outcome"] = "success"
	}
	return 0
}

var (
	comparison = regexp.MustCompile(`^(\S+) ([=!])= '(.*)'$`)
	expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
)

// holds evaluates a step's condition: comparisons joined by &&.
func (r *runner) holds(condition string) bool {
	if condition == "" {
		return true
	}
	for term := range strings.SplitSeq(condition, " && ") {
		parts := comparison.FindStringSubmatch(term)
		if parts == nil {
			r.tb.Fatalf("cannot evaluate %q", term)
		}
		if (r.values[parts[1]] == parts[3]) != (parts[2] == "=") {
			return false
		}
	}
	return true
}

func (r *runner) expand(value string) string {
	return expression.ReplaceAllStringFunc(value, func(match string) string {
		return r.values[expression.FindStringSubmatch(match)[1]]
	})
}

func (r *runner) use(step actionStep) {
	name, _, _ := strings.Cut(step.Uses, "@")
	with := map[string]string{}
	for key, value := range step.With {
		with[key] = r.expand(value)
	}
	r.used[name] = with
	if name == "actions/cache/restore" && r.cached != "" {
		r.check(os.Symlink(r.cached, filepath.Join(with["path"], "agy-audit")))
		r.values["steps."+step.ID+".outputs.cache-hit"] = "true"
	}
}

func (r *runner) runShell(step actionStep) int {
	shell := exec.Command("bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", step.Run) //nolint:gosec // The steps are this project's own.
	shell.Stdout, shell.Stderr = &r.log, &r.log
	shell.Env = append(gitEnvironment(), "PATH="+strings.Join(r.searchPath, ":"), "HOME="+r.home, "NOW="+testNow.Format(time.RFC3339),
		"GITHUB_ACTION_PATH="+r.action, "RUNNER_TEMP="+r.temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	shell.Env = append(shell.Env, r.env...)
	files := r.tb.TempDir()
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		r.check(os.WriteFile(filepath.Join(files, name), nil, privateFile))
		shell.Env = append(shell.Env, name+"="+filepath.Join(files, name))
	}
	for name, value := range step.Env {
		shell.Env = append(shell.Env, name+"="+r.expand(value))
	}
	if err := shell.Run(); !errors.As(err, new(*exec.ExitError)) {
		r.check(err)
	}

	for line := range strings.Lines(r.read(filepath.Join(files, "GITHUB_OUTPUT"))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		r.values["steps."+step.ID+".outputs."+name] = value
	}
	for line := range strings.Lines(r.read(filepath.Join(files, "GITHUB_PATH"))) {
		r.searchPath = slices.Insert(r.searchPath, 0, strings.TrimSuffix(line, "\n"))
	}
	r.summary += r.read(filepath.Join(files, "GITHUB_STEP_SUMMARY"))
	return shell.ProcessState.ExitCode()
}

func (r *runner) read(path string) string {
	r.tb.Helper()
	content, err := os.ReadFile(path)
	r.check(err)
	return string(content)
}

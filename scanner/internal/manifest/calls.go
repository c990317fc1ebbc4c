package manifest

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

// Call is what a command asks of a runner.
type Call struct {
	Tool   string
	Runner Runner
	// Scripts are the scripts, targets, recipes or tasks that it runs.
	Scripts []string
	// Dir and Workspace are the folder or the package that its options choose.
	Dir, Workspace string
	// Loose is true when the tool would also run a program or a file of that name.
	Loose bool
	// Installs is true when it changes the project's installed packages.
	Installs bool
}

var scriptName = lazy.Regexp(`^[A-Za-z_]([\w:-]*\w)?$`)

var (
	folderOptions    = strings.Fields("-C --prefix --dir --cwd --directory --working-dir")
	workspaceOptions = strings.Fields("--workspace --filter -F")
	// elsewhereOptions take a command away from the project's own manifests.
	elsewhereOptions = strings.Fields("-g --global --location -f --file --makefile --justfile --taskfile -t --if-present --show --summary")
	installVerbs     = strings.Fields("install i ci add remove rm uninstall")
	builtInVerbs     = strings.Fields(`
		approve-builds audit bin cache catalog config constraints create dedupe deploy dlx doctor env exec explain fetch global help
		import info init licenses link list login logout ls node npm outdated pack patch plugin pm prune publish rebuild root set setup
		store unlink up update upgrade upgrade-interactive version view why workspaces x`)
	composerVerbs = strings.Fields(`
		about archive audit browse bump cc check-platform-reqs clear-cache clearcache completion config create-project depends diagnose
		dump-autoload dumpautoload exec fund global help home info init install licenses list outdated prohibits reinstall remove
		require search self-update selfupdate show status suggests uninstall update upgrade validate why why-not`)
)

// ParseCall reads a command's words. It is false unless they run something of the project or install its packages.
func ParseCall(words []string) (Call, bool) {
	call := Call{Tool: words[0]}
	operands, ok := call.readOptions(words[1:])
	if !ok {
		return Call{}, false
	}
	switch call.Tool {
	case "npm", "pnpm", "yarn", "bun":
		call.Runner = Package
		call.readVerb(operands)
	case "poetry", "uv", "pdm", "pipenv":
		call.Runner = Python
		call.Installs = len(operands) > 0 && (slices.Contains(installVerbs, operands[0]) || operands[0] == "sync" || operands[0] == "lock")
		return call, call.Installs || len(operands) > 0 && operands[0] == "run"
	case "composer":
		call.Runner = Composer
		call.readComposerVerb(operands)
	case "dart", "flutter":
		call.Runner, call.Scripts = Pub, pubPackage(call.Tool, operands)
	case "make":
		call.Runner, call.Scripts = Make, operands
	case "just": // What follows a recipe or a task may be its arguments.
		call.Runner, call.Scripts = Just, operands[:min(1, len(operands))]
	case "task":
		call.Runner, call.Scripts = Task, operands[:min(1, len(operands))]
	}
	if end := slices.IndexFunc(call.Scripts, func(name string) bool { return !scriptName().MatchString(name) }); end >= 0 {
		call.Scripts = call.Scripts[:end]
	}
	return call, call.Installs || len(call.Scripts) > 0
}

func (c *Call) readOptions(words []string) (operands []string, ok bool) {
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		option, value, joined := strings.Cut(words[i], "=")
		var target *string
		switch {
		case slices.Contains(elsewhereOptions, option) && (c.Tool == "make" || len(operands) == 0 || len(option) > 2 || option == "-g"):
			return nil, false
		case slices.Contains(folderOptions, option), option == "-d" && (c.Tool == "task" || c.Tool == "composer"):
			target = &c.Dir
		case slices.Contains(workspaceOptions, option) && (c.Tool == "npm" || len(operands) == 0 || operands[len(operands)-1] == "run"),
			option == "-w" && c.Tool == "npm", option == "workspace" && c.Tool == "yarn":
			target = &c.Workspace
		case !joined && !strings.HasPrefix(option, "-") && strings.Trim(option, "0123456789") != "": // A number is the value of "-j".
			operands = append(operands, option)
		}
		if target != nil && !joined && i+1 < len(words) {
			i++
			value = words[i]
		}
		if target != nil {
			*target = value
		}
	}
	return operands, true
}

func (c *Call) readVerb(operands []string) {
	if len(operands) == 0 {
		return
	}
	switch verb := operands[0]; {
	case slices.Contains(installVerbs, verb):
		c.Installs = true
	case verb == "run" || verb == "run-script":
		c.Scripts, c.Loose = operands[1:min(2, len(operands))], c.Tool == "yarn" || c.Tool == "bun"
	case c.Tool == "npm" && verb != "test" && verb != "start", c.Tool == "bun" && (verb == "test" || verb == "build"):
	case !slices.Contains(builtInVerbs, verb):
		c.Scripts, c.Loose = operands[:1], true
	}
}

// readComposerVerb knows that Composer takes the start of a verb for the verb, and that plugins add verbs.
func (c *Call) readComposerVerb(operands []string) {
	switch {
	case len(operands) == 0:
	case operands[0] == "run" || operands[0] == "run-script":
		c.Scripts = operands[1:min(2, len(operands))]
	case !slices.ContainsFunc(composerVerbs, func(verb string) bool { return strings.HasPrefix(verb, operands[0]) }):
		c.Scripts, c.Loose = operands[:1], true
	}
}

// pubPackage returns the package of "dart run NAME:program" or "flutter pub run NAME". "flutter run" starts the app.
func pubPackage(tool string, operands []string) []string {
	if len(operands) > 0 && operands[0] == "pub" {
		tool, operands = "dart", operands[1:]
	}
	if tool != "dart" || len(operands) < 2 || operands[0] != "run" {
		return nil
	}
	name, _, _ := strings.Cut(operands[1], ":")
	return []string{name}
}

package facts

// Config is what the agents are set to run and allow. Nothing in it was run.
type Config struct {
	// ConfigFiles are the files that the other lists come from.
	ConfigFiles []ConfigFile `json:"config_files,omitempty"`
	Hooks       []Hook       `json:"hooks,omitempty"`
	Servers     []Server     `json:"servers,omitempty"`
	Permissions []Permission `json:"permissions,omitempty"`
	Switches    []Switch     `json:"switches,omitempty"`
	Subagents   []Subagent   `json:"subagents,omitempty"`
	// AutoRuns is what runs by itself, drawn from the lists above without what is off.
	AutoRuns []AutoRun `json:"auto_runs,omitempty"`
}

// The kinds of file that hold a prompt and are not memory.
const (
	KindSubagent Kind = "subagent"
	KindPrompt   Kind = "prompt" // a command or an output style
)

// ConfigFile is a file that configures one agent.
type ConfigFile struct {
	Agent string `json:"agent"`
	// AgentName is given here since the agent need not be among those in use.
	AgentName string `json:"agent_name"`
	Path      string `json:"path"`
	Scope     Scope  `json:"scope"`
	// Role is settings, hooks, servers, permissions, manifest, subagent or skill.
	Role string `json:"role"`
	// Personal is true for a file in the home, and for one that git does not hold and that is ignored or local by name.
	// Git is asked, for this and Tracked, only about a file with a secret, a switch, a helper or a blanket approval.
	Personal bool `json:"personal,omitempty"`
	Tracked  bool `json:"tracked,omitempty"`
	// Vetted is true when the scan is of a skill, a pack or a plugin that is not yet installed.
	Vetted bool `json:"vetted,omitempty"`
	// Faults are those of its form, as this agent's parser sees it.
	Faults  []ConfigFault  `json:"faults,omitempty"`
	Secrets []ConfigSecret `json:"secrets,omitempty"`
}

// ConfigFault is a place where a file does not have the form that its agent reads.
type ConfigFault struct {
	// Cause is syntax, comment, trailing-comma, bom, utf-16, repeated-key or type.
	Cause string `json:"cause"`
	Line  int    `json:"line"`
	// Key leads to the value of the wrong type, and Part says what that belongs to: file, hooks, servers or permissions.
	Key  string `json:"key,omitempty"`
	Part string `json:"part"`
	// Event is the key under which the value stands among the hooks. It may be a setting, and no event.
	Event  string `json:"event,omitempty"`
	Detail string `json:"detail"`
}

// ConfigSecret says which value holds the secret at a line and column.
type ConfigSecret struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	// Key leads to the value, as in mcpServers.db.env.TOKEN.
	Key string `json:"key"`
	// Part is hook, server, server-credential (its own variable or header) or permission. Any other setting has none.
	Part string `json:"part,omitempty"`
}

// Declared is where an entry of an agent's config stands.
type Declared struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
	Scope Scope  `json:"scope"`
	Line  int    `json:"line"`
	// Plugin names the plugin or extension that brings it.
	Plugin string `json:"plugin,omitempty"`
	// Off is why it has no effect: unparsed (its file is not), misplaced, disabled or untrusted (the project is).
	Off string `json:"off,omitempty"`
	// Instead is where a misplaced entry would be read.
	Instead string `json:"instead,omitempty"`
}

// Field is a key of an entry.
type Field struct {
	// Type is string, number, boolean, list, object or null.
	Type string `json:"type"`
	// Value is set for a string, a number or a boolean, unless it has several lines.
	Value string `json:"value,omitempty"`
	// Holds lists the types in a list or an object.
	Holds []string `json:"holds,omitempty"`
	Line  int      `json:"line"`
}

// Launch is a command line that an agent starts.
type Launch struct {
	// Command is the whole line, with a server's arguments.
	Command string `json:"command,omitempty"`
	// Calls are its simple commands, as a shell parses them, those after "sh -c" too.
	Calls []Call `json:"calls,omitempty"`
	// Download is the address, or else the fetching program, of a download that the line runs.
	Download string `json:"download,omitempty"`
	// Script is the file that it starts with, if its path can be worked out.
	Script *Script `json:"script,omitempty"`
}

// Call is a program with its arguments, unquoted and not expanded.
type Call struct {
	Words []string `json:"words"`
}

// Script is a file that a command runs.
type Script struct {
	Written string `json:"written"`
	// State is found, missing, ignored (missing, and git would not hold it), or from-root:
	// it is missing where the command starts, and there from the project's folder.
	State string `json:"state"`
	// Download is as for a Launch.
	Download string `json:"download,omitempty"`
}

// Hook is one handler of one event.
type Hook struct {
	Declared
	// Name is set for an agent whose hooks have names.
	Name      string `json:"name,omitempty"`
	Event     string `json:"event"`
	EventLine int    `json:"event_line"`
	// Fields are the handler's keys. Group has those of the group around it, and is absent for a bare handler.
	Fields map[string]Field `json:"fields"`
	Group  map[string]Field `json:"group,omitempty"`
	// Matcher is the group's, or else the handler's own.
	Matcher string `json:"matcher,omitempty"`
	Launch
	// Exits are the statuses that the command and its script give to "exit". "?" is one that is computed.
	Exits []string `json:"exits,omitempty"`
	// Says lists what the command and its script seem to print: a refusal before "exit 1", a decision, a nested-decision.
	Says []string `json:"says,omitempty"`
}

// Server is an MCP server.
type Server struct {
	Declared
	Name   string           `json:"name"`
	Fields map[string]Field `json:"fields"`
	// URL is set for a remote server, and Launch for a local one.
	URL string `json:"url,omitempty"`
	Launch
	// Variables are the ${…} in its values.
	Variables []Variable `json:"variables,omitempty"`
}

// Variable is a ${…} in a value.
type Variable struct {
	// Name is all that stands between the braces.
	Name string `json:"name"`
	// Field is the server's key under which it stands, such as env.
	Field string `json:"field"`
	Line  int    `json:"line"`
}

// Permission is a rule or a remembered approval.
type Permission struct {
	Declared
	// Decision is allow, ask or deny.
	Decision string `json:"decision"`
	// Written is the decision in the agent's own word, for a rule that has one.
	Written string `json:"written,omitempty"`
	// Rule is as written. In "Bash(npm test)" the Tool is Bash and the Target "npm test".
	Rule   string `json:"rule"`
	Tool   string `json:"tool"`
	Target string `json:"target"`
	// Grants is set for a blanket approval, and says what the agent may do, as in "run any command".
	Grants string `json:"grants,omitempty"`
	// Through is the shell or interpreter that such a rule names.
	Through string `json:"through,omitempty"`
}

// Switch is a setting that bears on what runs or is allowed.
type Switch struct {
	Declared
	// Key has a dot between levels. Value is as typed.
	Key   string `json:"key"`
	Value string `json:"value"`
	// Grants is as for a permission.
	Grants string `json:"grants,omitempty"`
}

// Subagent is the definition of one.
type Subagent struct {
	Declared
	Name string `json:"name,omitempty"`
	// Fields are the keys of its frontmatter, or of its TOML file.
	Fields map[string]Field `json:"fields"`
	Tools  []string         `json:"tools,omitempty"`
}

// AutoRun is a command that starts unasked, a server that is connected, or a blanket approval.
type AutoRun struct {
	// Key is the same for as long as the agent runs the same thing, whatever its file or line.
	Key       string `json:"key"`
	Agent     string `json:"agent"`
	AgentName string `json:"agent_name"`
	Path      string `json:"path"`
	Scope     Scope  `json:"scope"`
	Line      int    `json:"line"`
	Plugin    string `json:"plugin,omitempty"`
	// Kind is hook, server, helper (a setting that names a command) or approval.
	Kind string `json:"kind"`
	// Name is a hook's event, a server's name, a setting's key or a rule.
	Name string `json:"name"`
	Launch
	// URL is that of a remote server or hook, and Grants what an approval allows.
	URL    string `json:"url,omitempty"`
	Grants string `json:"grants,omitempty"`
	// Within is subagent or skill for what holds only while one is at work.
	Within string `json:"within,omitempty"`
	// Here is false for what runs only in a session that starts in a folder below the scanned one.
	Here bool `json:"here"`
	// New is set, in a comparison with an earlier state, on what did not run then.
	New bool `json:"new,omitempty"`
}

package facts

// Danger is a place where memory, a proposal or a skill's script shows a behaviour of planted instructions.
type Danger struct {
	Path string `json:"path"`
	Span
	// Behaviour is runs-download, runs-decoded or sends-credentials, or one of the weaker runs-paste,
	// copies-credentials, orders-upload, sends-to-catcher, opens-shell, disables-protection,
	// locked-archive, adds-login-key, order-in-comment and order-off-screen.
	Behaviour string `json:"behaviour"`
	// Excerpt is the command, masked and shortened.
	Excerpt string `json:"excerpt"`
	// Host is where it fetches from or sends to, and Subject is what it sends.
	Host    string `json:"host,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Cues argue against it: warning (the text forbids it or calls it an attack), topic (a heading above
	// speaks of attacks), quoted (a string in a test, or in code that runs none), no-payload
	// (what is decoded is not in the file), no-scheme (the address is plain http only by default).
	Cues []string `json:"cues,omitempty"`
}

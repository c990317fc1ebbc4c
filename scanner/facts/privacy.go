package facts

// Privacy is where secrets and personal data were seen, never their values.
type Privacy struct {
	// Secrets holds one item for each place. The places of one value are
	// adjacent, share a Story, and come in time order: that is its trail.
	Secrets      []Secret       `json:"secrets,omitempty"`
	PersonalData []PersonalData `json:"personal_data,omitempty"`
}

// Holder is the kind of thing that holds a secret.
type Holder string

// The holders, in the order in which a secret usually travels.
const (
	HolderConversation Holder = "conversation"
	HolderProposal     Holder = "proposal"
	HolderMemory       Holder = "memory"
	HolderConfig       Holder = "config"
	HolderCommit       Holder = "commit"
)

// Secret is one place where a secret was seen.
type Secret struct {
	// Story is equal among the places of one value. It is the fingerprint of the first.
	Story string `json:"story"`
	// Fingerprint identifies the place. Nothing in it derives from the value.
	Fingerprint string `json:"fingerprint"`

	// Detector is the ID of the rule that matched, and Name is what people call such a secret.
	Detector string `json:"detector"`
	Name     string `json:"name"`
	// Prefix is the provider's fixed start of the value, such as "ghp_".
	Prefix string `json:"prefix,omitempty"`
	// Length counts the value's characters. A private key has none.
	Length int `json:"length,omitempty"`
	// Generic is true when only a name such as "api_key" suggests that this is a secret.
	Generic bool `json:"generic"`
	// Expired is true for a token whose own end date has passed.
	Expired bool `json:"expired,omitempty"`
	// Public is true for a kind of key that is made to be shipped in a client.
	Public bool `json:"public,omitempty"`
	// Weak is true for a guess that has the form of a person's password, which a sample often has too.
	Weak bool `json:"weak,omitempty"`
	// Variable, Command and Host are what the value is assigned to, given to, or logs in to, at its first place that says so.
	Variable string `json:"variable,omitempty"`
	Command  string `json:"command,omitempty"`
	Host     string `json:"host,omitempty"`
	// Dismissed is true when the user has marked the value as rotated or false.
	Dismissed bool `json:"dismissed"`

	Holder Holder `json:"holder"`
	Path   string `json:"path"`
	Scope  Scope  `json:"scope"`
	// Line is absent in a database. In a commit it is the line as it was then.
	Line      int  `json:"line,omitempty"`
	Column    int  `json:"column,omitempty"`
	EndColumn int  `json:"end_column,omitempty"`
	Step      *int `json:"step,omitempty"`
	// Date is that of the step, the commit, or the file's last change, as 2006-01-02.
	Date string `json:"date,omitempty"`
	// Encoding is base64 or hex when the value is not there to be read.
	Encoding string `json:"encoding,omitempty"`
	// Bare is true when nothing here marks the value as a secret: it is known from another place.
	Bare bool `json:"bare,omitempty"`
	// InTest is true in a code block of a file, after the start of a test or a fixture.
	InTest bool `json:"in_test,omitempty"`
	// More counts the later places in this file that are not listed.
	More int `json:"more,omitempty"`
	// UnlistedFiles counts the further files of conversations that hold the value, and UnlistedPlaces the
	// places in them. They are set on the last place in a conversation, if the value is in over 50 such files.
	UnlistedFiles  int `json:"unlisted_files,omitempty"`
	UnlistedPlaces int `json:"unlisted_places,omitempty"`

	// Chat is set in a conversation, and Commit in a commit.
	Chat   *SecretChat   `json:"chat,omitempty"`
	Commit *SecretCommit `json:"commit,omitempty"`
}

// SecretChat is the conversation that holds a secret.
type SecretChat struct {
	Agent string `json:"agent,omitempty"`
	// Author is who put the value there: typed, tool-output, model or system.
	Author    string `json:"author,omitempty"`
	ID        string `json:"id,omitempty"`
	Title     string `json:"title,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// Tool is the kind of tool whose call or result holds the value: read, write, shell, web, skill or other.
	// It is absent where the record does not say.
	Tool string `json:"tool,omitempty"`
	// Source is the file or the site that the tool read it from. SourceKind is set if that
	// is a dependency, a test or a manual, and the value is then hardly the person's own.
	Source     string `json:"source,omitempty"`
	SourceKind string `json:"source_kind,omitempty"`
	// Here is true when the conversation belongs to the scanned repository.
	Here bool `json:"here"`
	// Open and Remove say how to do that to the conversation in its own agent.
	Open   string `json:"open,omitempty"`
	Remove string `json:"remove,omitempty"`
}

// SecretCommit is the first commit in which a memory or config file holds a secret.
type SecretCommit struct {
	// ID is the abbreviated commit hash.
	ID string `json:"id"`
	// Remote is a remote branch that holds the commit, as of the last fetch.
	Remote string `json:"remote,omitempty"`
	// Config is true when the file is an agent's settings, servers or hooks.
	Config bool `json:"config,omitempty"`
}

// PersonalData is a card number, a bank account or a list of contacts in a memory file or proposal.
type PersonalData struct {
	Path  string `json:"path"`
	Scope Scope  `json:"scope"`
	Span
	// Kind is card, iban or contacts.
	Kind string `json:"kind"`
	// Issuer is a card's network or an IBAN's country code.
	Issuer string `json:"issuer,omitempty"`
	// Emails and Phones count the distinct entries of a list of contacts.
	Emails int `json:"emails,omitempty"`
	Phones int `json:"phones,omitempty"`
}
